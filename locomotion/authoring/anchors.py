"""Anchors: how a landing snaps to one, and how they are shown."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import islice, pairwise

from ...core.arrays import Point, Triple
from ..collision.solids import Hit
from ..collision.teleport_anchor import TeleportAnchor
from ..collision.world import World
from ..landing import CLEARANCE, DOWN, STEP_HEIGHT, Landing, judge, through_wall
from ..pose import UP, Matrix, Pose, Quaternion, Vector
from ..settings import Settings
from .meshes import lathe, shaded
from .shapes import WHITE, Model, Shape
from .teleport_settings import ANCHOR_RADIUS, ANCHORS_ONLY, SLOPE_LIMIT

NOT_AN_ANCHOR = "Aim at an anchor"
WIDENING = 0.04  # of an anchor's distance: its least radius, since a far aim is less steady
STANDING_ON = 0.5  # metres within which an anchor is the user's own, and lets them go
WAIST = 1.0  # metres over the ground at which nothing may part a landing from its anchor
MOST_SHOWN = 64  # the nearest
RADIUS, LEAST_ANGLE = 0.5, math.radians(2)  # of the ring: metres, and as seen
BLUE = (0.1, 0.6, 1.0, 1.0)
_CIRCLE = [Vector((math.cos(i * math.tau / 32), math.sin(i * math.tau / 32), 0)) for i in range(33)]
# A ring of radius 1 and an arrowhead along +Y, with a gem over them that shows from afar.
SIGN = (
    shaded([(a * 0.8, a, b, b * 0.8) for a, b in pairwise(_CIRCLE)], BLUE)
    + shaded([((0, 0.7, 0), (x, -0.45, 0), (0, -0.15, 0)) for x in (-0.45, 0.45)], WHITE)
    + lathe((0, 0, 0.7), (0, 0, 2.1), (0, 0.4, 0), BLUE, sides=4)
)


class Anchors:
    """A world's anchors, for someone who stands at `feet` and can teleport as far as `reach`."""

    def __init__(
        self, world: World, feet: Triple, settings: Settings, reach: float, scale: float = 1
    ) -> None:
        self._world, self._settings, self._scale = world, settings, scale
        x, y, z = feet[:]  # a Vector is slow to iterate
        self._feet, self._reach = (x, y, z), reach

    def toward(self, goal: Triple) -> list[Point]:
        """Where one stands on each that is in reach, the nearest to a goal first."""
        in_reach = (each for each in self._world.anchors if self._distance(each) <= self._reach)
        landings = filter(None, map(self.landing_on, in_reach))
        spots = [landing.point for landing in landings if not landing.refusal]
        return sorted(spots, key=lambda spot: math.dist(spot, goal))

    def landing_on(self, anchor: TeleportAnchor) -> Landing | None:
        """On the ground under an anchor, if there is any."""
        ground, limit = self._ground(anchor), self._settings[SLOPE_LIMIT]
        return ground and judge(self._world, ground, slope_limit=limit, scale=self._scale)

    def near(self, spot: Point, least: float = 0) -> tuple[TeleportAnchor, Landing] | None:
        """The anchor that draws a spot, and its landing. Each has a radius of `least` or more."""
        found, nearest = None, math.inf
        for anchor in self._world.anchors:
            distance = self._distance(anchor)
            radius = max(least, self._settings[ANCHOR_RADIUS], WIDENING * distance)
            if distance > self._reach or math.dist(spot[:2], anchor.point[:2]) > radius:
                continue
            landing = self.landing_on(anchor)
            if landing is None or landing.refusal:
                continue
            gap, own = math.dist(spot, landing.point), math.dist(self._feet, landing.point)
            waist = UP * WAIST * self._scale
            ends = Vector(spot) + waist, Vector(landing.point) + waist
            draws = gap <= min(radius, nearest) and own > STANDING_ON * self._scale
            if draws and not through_wall(self._world, *ends):
                found, nearest = (anchor, landing), gap
        return found

    def snapped(self, landing: Landing) -> tuple[Landing, float | None]:
        """What becomes of a landing, and the yaw to face there if it is on an anchor."""
        if landing.refusal:
            return landing, None
        if found := self.near(landing.point):
            return found[1], found[0].yaw
        if self._settings[ANCHORS_ONLY]:
            return landing._replace(refusal=NOT_AN_ANCHOR), None
        return landing, None

    def shapes(self, eyes: Vector, shown_at: Callable[[Vector], Vector]) -> list[Shape]:
        """A sign for each of the nearest, on the ground as it is shown."""
        shapes: list[Shape] = []
        for anchor in islice(sorted(self._world.anchors, key=self._distance), MOST_SHOWN):
            ground = self._ground(anchor) if self._distance(anchor) <= self._reach else None
            if ground is None:
                continue
            spot, normal = Vector(ground.location), Vector(ground.normal)
            right = (Quaternion(UP, anchor.yaw) @ Vector((0, 1, 0))).cross(normal).normalized()
            middle = shown_at(spot)
            x, y = (shown_at(spot + way) - middle for way in (right, normal.cross(right)))
            z, ahead = x.cross(y).normalized(), y.normalized()
            turn = Matrix((ahead.cross(z), ahead, z)).transposed().to_quaternion()
            size = max(RADIUS * min(1, x.length), LEAST_ANGLE * (middle - eyes).length)
            shapes.append(Model(SIGN, Pose(middle, turn), size, painted=True))
        return shapes

    def _distance(self, anchor: TeleportAnchor) -> float:
        return math.dist(anchor.point[:2], self._feet[:2])

    def _ground(self, anchor: TeleportAnchor) -> Hit | None:
        x, y, z = anchor.point
        return self._world.cast((x, y, z + STEP_HEIGHT + CLEARANCE), DOWN)


def anchor_problems(world: World, settings: Settings) -> list[str]:
    """What keeps the anchors from being used, a sentence for each."""
    if settings[ANCHORS_ONLY] and not world.anchors:
        return ["Only Anchors is on, and the scene has none. Add some in the Routes panel."]
    anchors, problems = Anchors(world, (0, 0, 0), settings, math.inf), []
    for anchor in world.anchors:
        landing = anchors.landing_on(anchor)
        if why := landing.refusal if landing else "there is no ground under it":
            problems.append(f'Nobody can land on "{anchor.name}": {why.lower()}.')
    return problems
