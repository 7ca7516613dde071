"""What all teleports share: aim, cancel, fade, jump, step back and turn."""

from __future__ import annotations

import math
from abc import abstractmethod
from typing import ClassVar, NamedTuple

from ...core.arrays import Point
from ..collision.anchor import Anchor, anchor_at
from ..collision.solids import Hit
from ..collision.world import World
from ..input.aim_filter import STEADYING, AimFilter
from ..input.controls import AIM, BACK, CANCEL, MOVE, TURN, Control, Side
from ..input.frame import Frame
from ..landing import NO_ROOM, Landing, has_room, is_gone, judge, through_wall
from ..pose import Pose, Vector
from ..settings import Settings
from .also_walk import AlsoWalk
from .anchors import Anchors, anchor_problems
from .events import Cancelled, Refused, SteppedBack, Teleported, Turned
from .see_through import SEE_THROUGH
from .shapes import RED, Line, Marker, Shape
from .sight import Sight
from .technique import Step, Technique, User
from .teleport_settings import (
    ALSO_WALK,
    FADE,
    HAPTICS,
    HISTORY,
    NUDGE,
    REACH,
    SHOW_DISTANCE,
    SHOW_REFUSALS,
    SLOPE_LIMIT,
    TELEPORT_SETTINGS,
)
from .transitions import HEADING, TRANSITION, HeadingChoice, Jump, dash, follow_target
from .turning import Turning, smooth_rate

THROUGH_WALL = "Your hand is through a wall"
OUT_OF_REACH = "Out of reach"
STOREY = 3.0  # metres: the marker tells of a greater drop or climb
ON_THE_SPOT = 1.0  # metres within which a marker stands at its landing, and not on a map of it
__all__ = [
    "FADE",
    "HAPTICS",
    "HISTORY",
    "NUDGE",
    "OUT_OF_REACH",
    "REACH",
    "SHOW_DISTANCE",
    "SHOW_REFUSALS",
    "SLOPE_LIMIT",
    "TELEPORT_SETTINGS",
    "THROUGH_WALL",
    "Aim",
    "Teleport",
    "judged",
    "markers",
]


class Aim(NamedTuple):
    """Where a pointer leads, in the flat world, and how to show that."""

    landing: Landing | None  # None if it leads nowhere
    shapes: list[Shape]  # what to draw, such as a beam and a marker
    see_through: bool = False  # whether what hides the landing turns transparent


def judged(world: World, hit: Hit, start: Vector, settings: Settings, scale: float = 1) -> Landing:
    """The landing for a hit, for a teleport from `start` with a rig of this scale."""
    if (Vector(hit.location) - start).xy.length > settings[REACH]:
        return Landing(hit.location, hit.normal, OUT_OF_REACH)
    return judge(world, hit, slope_limit=settings[SLOPE_LIMIT], nudge=settings[NUDGE], scale=scale)


def markers(
    landing: Landing,
    point: Vector,
    normal: Vector,
    start: Vector,
    settings: Settings,
    radius: float = 0.4,
) -> list[Shape]:
    """The marker for a landing that is seen at `point`, if the settings show one."""
    if landing.refusal:
        return [Marker(point, normal, False, landing.refusal)] if settings[SHOW_REFUSALS] else []
    caption = _distance(Vector(landing.point) - start) if settings[SHOW_DISTANCE] else ""
    return [Marker(point, normal, True, caption, radius)]


def _distance(way: Vector) -> str:
    """Such as "12 m", or "12 m, 16 m down"."""
    level = f"{round(way.xy.length)} m"
    if abs(way.z) < STOREY + 0.05:
        return level
    return f"{level}, {round(abs(way.z))} m {'up' if way.z > 0 else 'down'}"


class ShownAim(NamedTuple):
    """An aim as the user was shown it."""

    aim: Aim
    carrier: Anchor | None  # if its landing lies on something that moves
    yaw: float | None  # of the anchor that it has snapped to


class Teleport(Technique):
    """A technique in which the user points at a spot and jumps there.

    A subclass says where a pointer leads, in `aim`. It gets the buttons, steadying, the fade or
    the dash, the heading, anchors, the history, turning and Also Walk.
    """

    controls: ClassVar[tuple[Control, ...]] = (AIM, CANCEL, BACK, TURN)

    def __init__(self) -> None:
        self.side: Side | None = None  # the hand that aims
        self.held_for = 0.0  # seconds
        self.shown: Aim | None = None  # what `aim` last gave, while a hand aims
        self.pointer: Pose | None = None  # in the world and steadied, as `aim` last got it
        self.jump: Jump | None = None  # from the release until the arrival
        self._fade = self._fading = 0.0  # how dark it is, and by how much a frame changes that
        self._heading = HeadingChoice()
        self._steadying: AimFilter[ShownAim] | None = None
        self._target: ShownAim | None = None  # what `shown` is a part of
        self._also_walk = AlsoWalk()
        self._turning = Turning()

    @abstractmethod
    def aim(self, user: User, pointer: Pose, settings: Settings, world: World) -> Aim:
        """Where a pointer in the world leads, and what to show for that."""

    @classmethod
    def sight(cls, world: World, feet: Point, settings: Settings) -> Sight | None:
        """`aim` in closed form, which only makes planning quicker. Subclasses do not inherit it."""
        return None

    @classmethod
    def controls_with(cls, settings: Settings) -> tuple[Control, ...]:
        return (*cls.controls, MOVE) if settings[ALSO_WALK] else tuple(cls.controls)

    @classmethod
    def problems(cls, settings: Settings, world: World) -> list[str]:
        return [*super().problems(settings, world), *anchor_problems(world, settings)]

    @classmethod
    def anchors_for(cls, user: User, settings: Settings, world: World) -> Anchors:
        """The anchors, from where the user stands."""
        reach = settings[REACH] if REACH in cls.settings else math.inf
        return Anchors(world, user.feet, settings, reach, user.rig.scale)

    def interrupt(self) -> None:
        self.side = self.shown = self.jump = None
        self._also_walk.interrupt()

    def on_edit(self, before: World, after: World) -> None:
        if self._steadying:
            self._steadying.forget()
        if self.shown and self.shown.landing and is_gone(self.shown.landing.point, before, after):
            self.shown = None
        if self.jump and is_gone(self.jump.target, before, after):
            if self.jump.departed:  # a dash turns back
                self.jump.target, self.jump.anchor = self.jump.start, None
            else:
                self.jump = None

    def assume_heading(self, heading: float) -> None:
        """A hook for planners: aim from now on as if the user had faced this way all along."""

    def shown_at(self, point: Vector, step: Step) -> Vector:
        """Where this frame shows a point of the flat world."""
        return Vector(step.bend.shown(point[:])) if step.bend else point

    def anchor_signs(self, user: User, settings: Settings, world: World, step: Step) -> list[Shape]:
        """What shows the anchors in this frame."""
        anchors = self.anchors_for(user, settings, world)
        return anchors.shapes(user.head.position, lambda spot: self.shown_at(spot, step))

    def animate(self, user: User, frame: Frame, settings: Settings, step: Step) -> None:
        """A hook for every frame, once the buttons are read and before `aim`."""

    def on_pointer(
        self, user: User, pointer: Pose, settings: Settings, world: World, step: Step
    ) -> None:
        """A hook just before `aim`, for the user's own pointer. Planners call `aim` with others."""

    def transition(
        self, user: User, jump: Jump, settings: Settings, world: World, step: Step
    ) -> Vector | None:
        """A hook for each frame of a jump: where the feet are now, or None to arrive.

        It may set `step.fade` and add shapes.
        """
        if settings[TRANSITION] == "dash":
            return dash(user, jump, settings, world, step)
        dark = min(1, self._fade + self._fading)
        step.fade = dark if settings[FADE] else 0
        return user.feet if dark < 1 else None

    def step(self, user: User, frame: Frame, settings: Settings, world: World) -> Step:
        step = Step(user.rig)
        if settings[SEE_THROUGH]:
            _ = world.bare  # among hills this takes frames to make, so not in the middle of an aim
        if self.jump is None:
            self._read_buttons(user, frame, step)
        self.animate(user, frame, settings, step)
        if self.side is not None:
            self._follow_hand(user, frame, settings, world, step)
        else:
            self._heading.follow(_choosing(frame, settings), None)
        snap, rate = self._turning.snap(frame, settings), smooth_rate(frame, settings)
        if self._heading.holds_stick:
            snap = rate = 0
        if snap:
            step.events.append(Turned(snap))
        if angle := snap + rate * frame.elapsed:
            user = user._replace(rig=user.turned(angle))
            step.rig = user.rig
        self._walk_too(user, frame, settings, world, step)
        self._advance_jump(user, frame, settings, world, step)
        if world.anchors:
            step.shapes += self.anchor_signs(user, settings, world, step)
        return step

    def _walk_too(
        self, user: User, frame: Frame, settings: Settings, world: World, step: Step
    ) -> None:
        if self.jump is None:
            step.rig = self._also_walk.walked(user, frame, settings, world)
        walks = step.rig is not user.rig
        self.smooth = walks or type(self).smooth
        if walks:
            self.airborne = self._also_walk.falling
            self.on_carried(user.rig, step.rig)

    def _follow_hand(
        self, user: User, frame: Frame, settings: Settings, world: World, step: Step
    ) -> None:
        assert self.side is not None
        hand = frame.hand(self.side)
        steady = self._steadying if settings[STEADYING] else None
        pose = steady.pointer(hand, frame.elapsed) if steady else hand.pose
        self.pointer = pointer = user.rig @ pose
        yaw = None
        if through_wall(world, user.head.position, pointer.position):
            self.shown = self._blocked(user, pointer, settings)
        else:
            self.on_pointer(user, pointer, settings, world, step)
            self.shown = aim = self.aim(user, pointer, settings, world)
            if aim.landing and not aim.landing.refusal:
                landing, yaw = self.anchors_for(user, settings, world).snapped(aim.landing)
                if user.rig.scale > 1 and not has_room(world, landing, user.rig.scale):
                    landing = landing._replace(refusal=NO_ROOM)
                if landing is not aim.landing:
                    self.shown = self._overruled(aim, landing, user, settings, step)
        if settings[HEADING]:
            self._heading.follow(_choosing(frame, settings), pointer)
        step.shapes += self._heading.shown_on(self.shown.shapes, user, yaw)
        shown = self.shown.landing
        if self.shown.see_through and shown and not shown.refusal:
            step.peephole = shown.point
        self._target = ShownAim(self.shown, anchor_at(world, shown.point) if shown else None, yaw)
        if steady:
            steady.remember(self._target)

    def _overruled(
        self, aim: Aim, landing: Landing, user: User, settings: Settings, step: Step
    ) -> Aim:
        """An aim whose valid landing was moved or refused, with its marker and beam to match."""
        assert aim.landing is not None
        assert self.pointer is not None
        old, new = (self.shown_at(Vector(spot.point), step) for spot in (aim.landing, landing))
        shapes: list[Shape] = []
        for shape in aim.shapes:
            if isinstance(shape, Marker):
                point = new if (Vector(shape.point) - old).length < ON_THE_SPOT else shape.point
                shapes += markers(landing, point, shape.normal, user.feet, settings, shape.radius)
            elif landing.refusal and isinstance(shape, Line):
                is_beam = any(Vector(end) == self.pointer.position for end in shape.points[:1])
                shapes.append(shape._replace(colour=RED) if is_beam else shape)
            else:
                shapes.append(shape)
        return aim._replace(landing=landing, shapes=shapes)

    def _read_buttons(self, user: User, frame: Frame, step: Step) -> None:
        back = frame.pressed(BACK)
        if self.side is None:
            if sides := frame.pressed(AIM):
                self.side, self.held_for = sides[-1], 0
                self._heading.yaw = None
                self._steadying = AimFilter(frame.hand(self.side))
        elif back or frame.pressed(CANCEL) or not frame.hand(self.side).tracked:
            self._stop_aiming(step, Cancelled(self.held_for))
            return
        elif self.side in frame.held(AIM):
            self.held_for += frame.elapsed
        else:
            self._let_go(user, self.side, step)
        if back and user.history and self.side is None:
            self.jump = Jump(user.history[-1], back[0], [], back=True)

    def _let_go(self, user: User, side: Side, step: Step) -> None:
        """A marker that was shown counts, not the pose at the release."""
        meant = self._steadying.meant() if self._steadying else None
        target = meant.shown if meant else self.shown and self._target
        if target and (landing := target.aim.landing) and not landing.refusal:
            shapes = self._heading.shown_on(target.aim.shapes, user, target.yaw)
            yaw = self._heading.on_arrival(target.yaw)
            self.jump = Jump(
                Vector(landing.point), side, shapes, heading=yaw, anchor=target.carrier
            )
            self.side = self.shown = None
        else:
            self._stop_aiming(step, Refused(self.held_for))

    def _stop_aiming(self, step: Step, why: Cancelled | Refused) -> None:
        step.events.append(why)
        self.side = self.shown = None

    def _advance_jump(
        self, user: User, frame: Frame, settings: Settings, world: World, step: Step
    ) -> None:
        self._fading = 2 * frame.elapsed / settings[FADE] if settings[FADE] else 1
        if self.jump and not follow_target(
            self.jump, world, user.rig.scale, lambda spot: self.shown_at(spot, step)
        ):
            step.events.append(Refused(self.held_for))
            self.jump = None
        if (jump := self.jump) is None:
            self._fade = step.fade = max(0, self._fade - self._fading)
            return
        if not jump.departed:
            jump.start = user.feet
        jump.seconds += frame.elapsed
        feet = self.transition(user, jump, settings, world, step)
        self._fade = step.fade
        if not jump.departed:
            step.shapes += jump.shapes
            if feet is not None and feet == user.feet:
                return
            _note_departure(user, jump, settings)
            if self._also_walk.falling:
                self.airborne = False
            self._also_walk = AlsoWalk()
        else:
            step.bend = None  # it was made for the place that the user has left
        turn = 0.0 if jump.heading is None else jump.heading - user.head.heading
        facing = user._replace(rig=user.turned(turn)) if turn else user
        there = facing.standing_at(jump.target)
        if feet is not None:
            step.rig, step.destination = user.standing_at(feet), there
            return
        ends = jump.start[:], jump.target[:]
        step.events.append(SteppedBack(*ends) if jump.back else Teleported(*ends, self.held_for))
        step.rig, self.jump = there, None
        if settings[HAPTICS]:
            step.pulses[jump.side] = 0.6

    @staticmethod
    def _blocked(user: User, pointer: Pose, settings: Settings) -> Aim:
        toward_head = (user.head.position - pointer.position).normalized()
        refused = Landing(pointer.position[:], toward_head[:], THROUGH_WALL)
        return Aim(None, markers(refused, pointer.position, toward_head, user.feet, settings))


def _choosing(frame: Frame, settings: Settings) -> Frame:
    """The frame without a stick that walks, which so chooses no heading."""
    return frame._replace(left=frame.left._replace(stick=(0, 0))) if settings[ALSO_WALK] else frame


def _note_departure(user: User, jump: Jump, settings: Settings) -> None:
    jump.departed = True
    if jump.back:
        user.history.pop()
        return
    if settings[HISTORY] == "one_step":
        user.history.clear()
    user.history.append(jump.start)
