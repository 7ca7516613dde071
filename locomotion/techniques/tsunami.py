"""The Tsunami teleport: hold the trigger, and the world bends up into a bowl to be pointed at."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, NamedTuple

from ..authoring import (
    GREEN,
    HAND_HEIGHT,
    REACH,
    RED,
    SEE_THROUGH,
    STEEPNESS,
    TELEPORT_SETTINGS,
    Aim,
    AnySetting,
    Bend,
    BendShape,
    Board,
    Frame,
    Hit,
    Jumped,
    Landing,
    Line,
    Point,
    Pose,
    Row,
    Setting,
    Settings,
    Sight,
    Step,
    Teleport,
    Triple,
    User,
    Vector,
    World,
    hit_through,
    judged,
    markers,
    pick,
    unit,
)
from ..bend_shapes import (
    BEND_SHAPE,
    EXPONENT,
    FLAT_ZONE,
    THESIS_FORM,
    chosen_table,
    shape_fault,
    shape_named,
)

LOW_SKYLINE = Setting(
    "low_skyline",
    True,
    "Low Skyline",
    "Squeeze buildings as the world rises, so that the streets behind them show",
)
SKYLINE = Setting(
    "skyline",
    5.0,
    "Skyline Height",
    "With Low Skyline, only landmarks are shown taller than this above the ground",
    unit="m",
    low=4,
    high=500,
    section="Bend",
)
RAMP = Setting(
    "ramp",
    0.3,
    "Rise Time",
    "How long the world takes to bend",
    unit="s",
    high=5,
    section="Bend",
)
RAMP_SHAPE = Setting(
    "ramp_shape",
    "ease_out",
    "Rise",
    "Ease out does most of the bending at once",
    choices=("ease_out", "linear"),
    section="Bend",
)
REACTION = Setting(
    "release_compensation",
    0.2,
    "Release Compensation",
    "While the world moves, aim at the picture of this long ago, which is the one you reacted to",
    unit="s",
    high=1,
    section="Landing",
)
SHAPE_SETTINGS = (
    REACH,
    STEEPNESS,
    LOW_SKYLINE,
    BEND_SHAPE,
    FLAT_ZONE,
    SKYLINE,
    EXPONENT,
    THESIS_FORM,
)

MISS_LENGTH = 20.0  # metres of beam when nothing is hit
NORMAL_STEP = 0.01  # metres
KERB = 0.37  # metres: just over a step, so that rounding never decides about one


def bend_at(
    world: World | None,
    feet: Iterable[float],
    settings: Settings,
    amount: float = 1,
    heading: float = 0,
) -> Bend:
    """The bend that the teleport uses at a spot, `amount` of the way up.

    Without a world, the ground is taken to be level with the feet. The user faces `heading` radians
    to the left of +Y.
    """
    (x, y, z), table = feet, chosen_table(settings)
    skyline, relief = None, None
    if settings[LOW_SKYLINE] and amount > 0:
        skyline = settings[SKYLINE] / amount
        if world is not None and not settings[THESIS_FORM]:
            relief = world.relief
            # On level ground with no landmarks, the skyline simply counts from the feet.
            on_the_ground = abs(z - relief.ground.lowest) <= KERB
            if relief.ground.is_level and on_the_ground and not relief.landmarks:
                relief = None
    return Bend(
        (x, y, z),
        amount * (1 if table else settings[STEEPNESS]) / settings[REACH],
        settings[REACH],
        exponent=settings[EXPONENT],
        skyline=skyline,
        thesis_form=settings[THESIS_FORM],
        relief=relief,
        table=table,
        heading=heading,
    )


def beam_hit(
    world: World, bend: Bend, start: Triple, direction: Triple, settings: Settings
) -> Hit | None:
    """`pick`, with these settings."""
    if settings[SEE_THROUGH]:
        return hit_through(world, Vector(bend.origin), lambda at: pick(at, bend, start, direction))
    return pick(world, bend, start, direction)


class BowlSight(Sight):
    """The aim into the risen bowl, by a user who faces it. It rises after `delay` seconds."""

    along_gaze = True

    def __init__(self, world: World, feet: Point, settings: Settings, delay: float = 0) -> None:
        self.world, self.settings, self.bend = world, settings, bend_at(world, feet, settings)
        self.hand = feet[0], feet[1], feet[2] + HAND_HEIGHT
        self.straight_s, self.settles_s = delay, delay + settings[RAMP] + settings[REACTION]

    def directions(self, spot: Point) -> list[Point]:
        x, y, z = self.hand
        bx, by, bz = self._facing(spot[0] - x, spot[1] - y).shown(spot)
        return [unit(bx - x, by - y, bz - z)]

    def hit(self, direction: Triple) -> Hit | None:
        bend = self._facing(direction[0], direction[1])
        return beam_hit(self.world, bend, self.hand, direction, self.settings)

    def _facing(self, east: float, north: float) -> Bend:
        if self.bend.axis is None:
            return self.bend
        return replace(self.bend, heading=math.atan2(-east, north))


class Rise(NamedTuple):
    """How far up the world was shown at a time."""

    seconds: float
    amount: float


class Tsunami(Teleport):
    """The teleport that bends the world into a bowl while the user aims."""

    name = "tsunami"
    label = "Tsunami Teleport"
    settings: ClassVar[tuple[AnySetting, ...]] = (
        *SHAPE_SETTINGS,
        RAMP,
        RAMP_SHAPE,
        REACTION,
        SEE_THROUGH,
        *TELEPORT_SETTINGS,
    )

    def __init__(self) -> None:
        super().__init__()
        self.origin = Vector()
        self.heading = 0.0  # where the user faced as the world began to rise
        self.amount = 0.0  # how far up the world is, 0 to 1
        self._clock = 0.0
        self._notice: Pose | None = None  # of the board that says what is wrong with the shape
        self._seen: deque[Rise] = deque([Rise(0, 0)])
        self._world: World | None = None  # that of the last step
        self._shape: type[BendShape] | None = None  # likewise
        # A frame asks for each bend several times. Whoever gets the same object can skip its work.
        self._same_bend = lru_cache(maxsize=64)(bend_at)

    @classmethod
    def sight(cls, world: World, feet: Point, settings: Settings) -> Sight:
        return BowlSight(world, feet, settings)

    @classmethod
    def check(cls, settings: Settings, world: World) -> list[str]:
        fault = shape_fault(settings)
        return [*super().check(settings, world), *([fault] if fault else [])]

    def coming_bend(self, user: User, settings: Settings) -> Bend | None:
        if shape_fault(settings):
            return None
        return self._bend(settings, 1) if self.amount else bend_at(self._world, user.feet, settings)

    def _bend(self, settings: Settings, amount: float) -> Bend:
        return self._same_bend(self._world, self.origin[:], settings, amount, self.heading)

    def interrupt(self) -> None:
        super().interrupt()
        self._flatten()

    def assume_heading(self, heading: float) -> None:
        self.heading = heading

    def on_carried(self, before: Pose, after: Pose) -> None:
        self.origin = after @ (before.inverted() @ self.origin)
        self.heading += after.heading - before.heading

    def _flatten(self) -> None:
        self.amount, self._seen = 0, deque([Rise(self._clock, 0)])

    def rising(self, settings: Settings) -> bool:
        return self.side is not None

    def step(self, user: User, frame: Frame, settings: Settings, world: World) -> Step:
        shape = shape_named(settings[BEND_SHAPE])  # its file may have been loaded again
        if world is not self._world or shape is not self._shape:
            self._world, self._shape = world, shape
            self._same_bend.cache_clear()
        if fault := shape_fault(settings):
            return self._refuse(user, fault)
        if not self.amount:
            self.heading = user.head.heading
        step = super().step(user, frame, settings, world)
        if step.events and any(isinstance(event, Jumped) for event in step.events):
            # This frame still shows the bowl from the old place, and the next shows the new flat.
            self._flatten()
        return step

    def _refuse(self, user: User, fault: str) -> Step:
        """A curve may be unfit while it is edited, so the session waits for it to be mended."""
        self.interrupt()
        self._notice = Board.following(self._notice, user.head)
        return Step(user.rig, shapes=[Board(self._notice, "No teleport", [Row(fault)])])

    def animate(self, user: User, frame: Frame, settings: Settings, step: Step) -> None:
        if not self.amount:
            self.origin = user.feet
        share = frame.elapsed / settings[RAMP] if settings[RAMP] else 1
        power = 1 if settings[RAMP_SHAPE] == "linear" else 3
        if self.rising(settings):
            self.amount = 1 - _eased(1 - self.amount, share, power)
        elif self.jump is None:
            self.amount = _eased(self.amount, share, power)
        self._clock += frame.elapsed
        self._seen.append(Rise(self._clock, self.amount))
        while (
            len(self._seen) > 1 and self._seen[1].seconds <= self._clock - settings[REACTION] + 1e-9
        ):
            self._seen.popleft()
        if self.amount:
            step.bend = self._bend(settings, self.amount)

    def aim(self, user: User, pointer: Pose, settings: Settings, world: World) -> Aim:
        seen, now = self._bend(settings, self._seen[0].amount), self._bend(settings, self.amount)
        hit = beam_hit(world, seen, pointer.position[:], pointer.direction[:], settings)
        if hit is None:
            end = pointer.position + pointer.direction * MISS_LENGTH
            return Aim(None, [Line([pointer.position, end], (*RED[:3], 0.6))])
        landing = judged(world, hit, self.origin, settings)
        shown = now.shown(landing.point)
        centre, normal = Vector(shown), _shown_normal(now, landing, shown)
        end = Vector(shown if hit.location == landing.point else now.shown(hit.location))
        beam = Line([pointer.position, end], RED if landing.refusal else GREEN)
        return Aim(
            landing,
            [beam, *markers(landing, centre, normal, self.origin, settings)],
            settings[SEE_THROUGH],
        )


def _shown_normal(bend: Bend, landing: Landing, shown: Point) -> Vector:
    """From two short steps along the face, in double precision. The landing is seen at `shown`."""
    normal = Vector(landing.normal)
    side = normal.orthogonal().normalized() * NORMAL_STEP
    (x, y, z), (sx, sy, sz) = landing.point, shown
    steps = []
    for dx, dy, dz in (side[:], normal.cross(side)[:]):
        ex, ey, ez = bend.shown((x + dx, y + dy, z + dz))
        steps.append((ex - sx, ey - sy, ez - sz))
    return Vector(steps[0]).cross(steps[1]).normalized()


def _eased(left: float, share: float, power: int) -> float:
    """What is left to go after a further `share` of the ramp's time. A power of 3 eases out."""
    return max(0.0, float(left ** (1 / power)) - share - 1e-9) ** power
