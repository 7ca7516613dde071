"""The one place that moves the user: it feeds frames to a technique and keeps the rig."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..authoring.comfort import AT_REST, EYE_HEIGHT, Vignette, motion_of
from ..authoring.events import LandingAsked
from ..authoring.shapes import Model, Shape
from ..authoring.technique import Step, Technique, User
from ..authoring.teleport import FADE, SLOPE_LIMIT
from ..bend.bend import Bend
from ..collision.anchor import anchor_at
from ..collision.world import World
from ..input.controls import MENU, Control
from ..input.frame import Frame
from ..landing import ground_near, is_gone
from ..pose import UP, Pose, Vector, pose_of
from ..settings import Settings
from ..techniques import technique_named
from .body_fit import CARRIED, BodyFit
from .head_guard import HeadGuard
from .menu import MeasureAsked, Menu
from .placement import Placement, checked_scale
from .riding import Riding
from .run_over import RunOver, way_out
from .shown_controllers import ButtonLabels, ShownControllers
from .step_faults import check_step

LEFT_START = 0.01  # metres that a technique must move the user in a frame to leave the start
LEAP = 3.0  # metres in a frame from which a ride is hidden like a teleport


class Guide(Protocol):
    """Something that leads the user, such as a study. It steps the player, or holds it still."""

    done: bool

    def step(self, player: Player, frame: Frame) -> Step: ...


class Player:
    """The user, their technique and their world.

    Call `place`, then `step` for every frame.

    Each public method tells `watcher` its name and arguments, and they are all that a recording is.
    """

    def __init__(self, technique: str, settings: Settings, world: World) -> None:
        self.settings = settings  # those in use; `change` takes others
        self.world = world  # the one that the user is in
        self.technique: Technique = technique_named(technique)()  # the one in use
        head = Pose.pointing((0, 0, EYE_HEIGHT.default), (0, 1, 0))
        self.user = User(Pose.upright(), head, [])  # where they are, as of the last frame
        self.home = Vector()  # where the user was last placed
        self.body_fit = BodyFit()  # fits the input to their height and handedness
        self.head_guard = HeadGuard()  # notices a head that is in or behind a wall
        self.riding = Riding()  # their hold on what moves
        self.vignette = Vignette()  # narrows their view
        self.menu: Menu | None = None  # while it is open
        self.has_menu = True  # whether the user may open it
        self.watcher: Callable[..., None] = lambda *_: None  # is told each public call
        self.placement: Placement | None = None  # where the next frame puts them
        self.start: Placement | None = None  # the last one, until the user has begun there
        self.destination: Pose | None = None  # the rig at the end of a move that is under way
        self.carried = 0.0  # metres that the technique moved the user in the last frame
        self.seen: Frame | None = None  # the last frame, as it was fitted to the user
        self._paused = self._recentred = False
        self._dark = 0.0
        self._run_over, self._shown = RunOver(), ShownControllers()

    @property
    def navigation(self) -> Pose:
        """Takes the device's own tracking space to the world."""
        rig, lift = self.user.rig, self.body_fit.lift
        return pose_of(rig @ (UP * lift), rig.rotation, rig.scale) if lift else rig

    @property
    def coming_bend(self) -> Bend | None:
        """The strongest bend that the technique may soon show."""
        return self.technique.coming_bend(self.user, self.settings)

    def controllers(
        self,
        frame: Frame,
        shown: Iterable[Shape] = (),
        controls: Callable[[], Iterable[Control]] | None = None,
    ) -> list[Model | ButtonLabels]:
        """The hands of a frame not yet stepped, to draw. A guide may say which controls work."""
        controls = controls or self._controls
        return self._shown.shapes(frame, self.navigation, self.settings, controls, shown)

    def place(self, feet: Iterable[float], yaw: float = 0) -> None:
        """In the next frame, stand the user here afresh, facing `yaw` radians left of +Y."""
        self.home = Vector(feet)
        self.watcher("place", self.home[:], yaw)
        self.placement = self.start = Placement(self.home, yaw)
        self.user.history.clear()
        self._start(self.technique.name)

    def use(self, technique: str) -> None:
        """Start a technique afresh. A flyer lands first, and a giant shrinks."""
        technique_named(technique)
        self.watcher("use", technique)
        self._arrive()
        self._land()
        self._start(technique)

    def change(self, settings: Settings) -> None:
        """Go on with other settings."""
        self.watcher("change", dict(settings.values))
        self.settings = settings

    def allow_menu(self, allowed: bool) -> None:
        """Close the menu, and let the user open it or not."""
        self.watcher("allow_menu", allowed)
        self.has_menu, self.menu = allowed, None

    def interrupt(self) -> None:
        """Drop whatever is under way. What is held down does nothing until it is released."""
        self.watcher("interrupt")
        self._interrupt()

    def recentre(self) -> None:
        """Measure the eye height again: the room's origin has moved, or someone else is here."""
        self.watcher("recentre")
        self.body_fit.measure_again()
        self.body_fit.worn, self._recentred = False, True

    def enter(self, world: World) -> None:
        """Go on in another world. A marker may stand on what is gone, so aiming stops."""
        self.world = world
        self.watcher("enter", world)
        self._interrupt()

    def edit(self, world: World) -> None:
        """Go on in a world from `World.edited`. Aiming goes on, but no jump to what is gone."""
        before, self.world = self.world, world
        self.watcher("edit", world)
        history = self.user.history
        self.technique.on_edit(before, world)
        history[:] = [spot for spot in history if not is_gone(spot, before, world)]

    def move_things(self, matrices: ArrayLike) -> None:
        """Put the world's moving solids elsewhere, as `World.move` does, with whoever rides one.

        Call it before the frame's `step`, and read `navigation` after it.
        """
        world, user, riding = self.world, self.user, self.riding
        unmoved = np.asarray(matrices).tobytes() == world.moving.matrices.tobytes()
        if unmoved or not world.moving.rows:
            return
        away = self.placement or self.destination or self._run_over.caught
        hold = None if away else riding.foothold(user, self.technique, world)
        placement, start = self.placement, self.start
        under_placement = anchor_at(world, placement.feet) if placement else None
        under_start = anchor_at(world, start.feet) if start else None
        riding.anchor_history(user.history, world)
        before = world.moving.matrices
        world.move(matrices)
        self.watcher("move", before, world.moving.matrices)
        riding.carry_history(world)
        self.placement = placement and placement.gone_along(under_placement, world)
        self.start = start and start.gone_along(under_start, world)
        if hold:
            self._ride(riding.carried(user, hold, world))
        self._run_over.check(self.user, world, hold.anchor.name if hold else None)

    def pause(self, frame: Frame) -> Frame:
        """In place of `step`: hold the technique still, and return the input for a dialog."""
        seen = self._read(self._watched(frame), paused=True)
        self._put_down()
        self.vignette.follow(AT_REST, seen.elapsed, self.settings)
        self.carried = 0
        self.watcher("pause", frame)
        return seen

    def step(self, frame: Frame) -> Step:
        """Take in one frame of input, move the user, and return what is to be shown."""
        watched = self._watched(frame)
        seen = self._read(watched, paused=False)
        if self.has_menu and seen.pressed(MENU):
            self.menu = None if self.menu else Menu(seen)
            self._interrupt()
            seen = self.body_fit.prepared(watched, self.settings)
        buried = self._buried(seen.elapsed)
        if self._put_down() or self.body_fit.head_lost or buried:
            self._arrive()
            step = Step(self.user.rig, fade=1)
        else:
            step = self._outcome(seen)
            self.head_guard.darken(self.user, self.world, step)
        self._take(step)
        fade = self.settings[FADE]
        self._dark = max(0, self._dark - 2 * seen.elapsed / fade) if fade else 0
        step.fade = max(step.fade, self._dark)
        self.watcher("step", frame)
        return step

    def restart(self) -> None:
        """Start the technique afresh, and forget all that a recording's header does not hold."""
        self._start(self.technique.name)
        self.menu, self._paused, self._recentred = None, False, False
        self.riding, self.vignette, self._run_over = Riding(), Vignette(), RunOver()
        self.body_fit.restart(self.user.tracked_head)

    def _controls(self) -> list[Control]:
        own = () if self.menu else self.technique.controls_with(self.settings)
        return [] if self._paused else [*own, *([MENU] if self.has_menu else [])]

    def _ride(self, rig: Pose) -> None:
        """Whoever a wall has swept off their carrier is put on the ground, unless they can fall."""
        before, self.user = self.user, self.user._replace(rig=rig)
        self.technique.on_carried(before.rig, rig)
        if (self.user.feet - before.feet).length > LEAP * rig.scale:
            self._dark = 1
        if not (self.technique.smooth or self.riding.supported(self.user, self.world)):
            feet, limit = self.user.feet, self.settings[SLOPE_LIMIT]
            spot = ground_near(self.world, feet, slope_limit=limit)
            through_ceiling = spot is not None and spot.point[2] > self.user.head.position.z
            self._put_on_ground(self.world.still if through_ceiling else self.world, feet)

    def _buried(self, elapsed: float) -> bool:
        """Whether something has moved over the head. If it stays, the user is put beside it."""
        if self.placement or self.destination:
            return False
        user, run_over, was_buried = self.user, self._run_over, self._run_over.buried
        due = run_over.follow(user, self.world, elapsed)
        if due and (spot := way_out(user, self.world, self.settings[SLOPE_LIMIT])):
            self.placement = Placement(spot, user.head.heading)
            self._start(self.technique.name)
        elif run_over.buried != was_buried:
            self._interrupt()
            self._dark = 1
        return run_over.buried

    def _arrive(self) -> None:
        """A move that is cut short ends where it was going, and not in the air or in a wall."""
        if self.destination:
            self.user, self._dark = self.user._replace(rig=self.destination), 1
            self.destination = None
            self.technique.interrupt()
            self.head_guard.arrive(self.user, self.world)

    def _start(self, technique: str) -> None:
        self._arrive()
        self.technique = technique_named(technique)()
        self.body_fit.swallow()

    def _interrupt(self) -> None:
        self._arrive()
        self.technique.interrupt()
        self.body_fit.swallow()

    def _watched(self, frame: Frame) -> Frame:
        from_origin = self.user.rig.position.length / self.user.rig.scale
        return self.body_fit.watched(frame, from_origin, starting=self.start is not None)

    def _read(self, frame: Frame, *, paused: bool) -> Frame:
        if paused != self._paused:
            self._paused, self.menu = paused, None
            self._interrupt()
        self.seen = seen = self.body_fit.prepared(frame, self.settings)
        self.user = User(self.user.rig, seen.head, self.user.history)
        if self.start and self.body_fit.wearing.putting_on:
            self._stand(self.start)
            self.technique = type(self.technique)()  # but a press in this frame counts
        if self.body_fit.wearing.in_use or self._walked_off():
            self.start = None
        if self.placement is None and self.destination is None:
            self._guard_head()
        self._recentred = False
        return seen

    def _walked_off(self) -> bool:
        """Whether the user has left the start on their own legs, for which nothing is pressed."""
        if self.start is None or self.placement or not self.technique.on_foot:
            return False
        return bool((self.user.feet - self.start.feet).xy.length > 1.5 * CARRIED)

    def _guard_head(self) -> None:
        guard, was_blocked = self.head_guard, self.head_guard.blocked
        guard.follow(self.user, self.world)
        if guard.blocked and self._recentred:  # the room has moved, and not the user
            self.user = self.user._replace(rig=guard.brought_back(self.user))
            self._start(self.technique.name)
            guard.follow(self.user, self.world)
        if guard.blocked and not was_blocked:
            self.technique.interrupt()
        if was_blocked and not guard.blocked:
            self.body_fit.swallow()

    def _outcome(self, seen: Frame) -> Step:
        if self.menu:
            floorless = bool(self.body_fit.floorless)
            return self.menu.step(self.user, seen, self.technique, self.settings, floorless)
        if self.head_guard.blocked:
            return self.head_guard.way_back(self.user)
        step = self.technique.step(self.user, seen, self.settings, self.world)
        check_step(self.technique, step)
        # On foot the body moves too, and a vignette would give the gains away.
        on_foot = self.technique.on_foot
        motion = AT_REST if on_foot else motion_of(self.user, step, seen.elapsed)
        self.vignette.follow(motion, seen.elapsed, self.settings)
        self.vignette.narrow(step, self.settings)
        return step

    def _take(self, step: Step) -> None:
        checked_scale(step.rig.scale)
        before, moved, self.carried = self.user, step.rig is not self.user.rig, 0.0
        if moved:
            self.user = user = before._replace(rig=step.rig)
            self.carried = (user.life_size.head.position - before.life_size.head.position).length
        if self.destination or step.rig.scale != before.rig.scale:
            self.head_guard.arrive(self.user, self.world)
        self.destination = step.destination
        if moved and (self.user.feet - before.feet).xy.length > LEFT_START:
            self.start = None
            if not (self.technique.smooth or self.technique.airborne):
                self.head_guard.arrive(self.user, self.world)
                self._run_over.check(self.user, self.world)
        for event in step.events:
            if isinstance(event, MeasureAsked):
                self.body_fit.measure_again()
            elif isinstance(event, LandingAsked):
                self._land()
                self._start(self.technique.name)

    def _land(self) -> None:
        if (self.technique.airborne or self.user.rig.scale != 1) and self.placement is None:
            clear = self.head_guard.clear
            over = self.user.rig @ clear if clear else self.user.head.position
            self._put_on_ground(self.world, over)

    def _put_on_ground(self, world: World, over: Vector) -> None:
        spot = ground_near(world, over, slope_limit=self.settings[SLOPE_LIMIT])
        feet = Vector(spot.point) if spot else self.home
        self.placement = Placement(feet, self.user.head.heading)

    def _put_down(self) -> bool:
        if self.placement is None:
            return False
        if not self.body_fit.head_missing:
            self._stand(self.placement)
            self.placement = None
        return True

    def _stand(self, placement: Placement) -> None:
        self.user, self._dark = self.user._replace(rig=placement.rig_for(self.user)), 1
        self._run_over = RunOver()
        self.head_guard.arrive(self.user, self.world)
