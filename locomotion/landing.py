"""Whether someone can stand at a spot of the flat world. Lengths are metres, at a scale of 1."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..core.arrays import Point, Triple
from .collision.solids import Hit, Surface
from .collision.world import World
from .terrain import body

STEP_HEIGHT, BODY_RADIUS, BODY_HEIGHT = body.STEP_HEIGHT, body.BODY_RADIUS, body.BODY_HEIGHT
SPHERE_HEIGHTS = (0.6, 0.9, 1.2, 1.5)  # the lowest sphere just clears a step
HULL_HEIGHT = (SPHERE_HEIGHTS[0] + SPHERE_HEIGHTS[-1]) / 2  # of a ball round all the spheres
HULL_RADIUS = SPHERE_HEIGHTS[-1] - HULL_HEIGHT + BODY_RADIUS + 0.01
LONGEST_NUDGE = 0.5
SEARCH_RADII = (0, 1, 2, 4, 8, 16, 32, 64)  # around a flyer, for a spot to land on
CLEARANCE = 0.01  # kept from a face when casting away from it

TOO_STEEP = "Too steep"
WALL = "That is a wall"
CEILING = "That is a ceiling"
BLOCKED = "Landing is blocked here"
NO_ROOM = "No room to stand"

UP, DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)
_UPRIGHT = math.sin(math.radians(1))  # a normal's z within which a face is a wall
_AROUND = [(math.cos(turn), math.sin(turn), 0.0) for turn in (0.3, 1.9, 3.4, 5.0)]


class ScaledWorld:
    """A world's queries in a unit of `scale` metres, so that a body keeps its usual sizes."""

    def __init__(self, world: World, scale: float) -> None:
        self._world, self._scale = world, scale

    def in_metres(self, point: Triple) -> Point:
        x, y, z = point
        return x * self._scale, y * self._scale, z * self._scale

    def in_units(self, point: Triple) -> Point:
        x, y, z = point
        return x / self._scale, y / self._scale, z / self._scale

    def cast(self, start: Triple, direction: Triple, distance: float = math.inf) -> Hit | None:
        return self._own(self._world.cast(self.in_metres(start), direction, distance * self._scale))

    def cast_from_inside(self, start: Triple, direction: Triple) -> Hit | None:
        return self._own(self._world.cast_from_inside(self.in_metres(start), direction))

    def nearest(self, point: Triple, radius: float) -> Hit | None:
        return self._own(self._world.nearest(self.in_metres(point), radius * self._scale))

    def _own(self, hit: Hit | None) -> Hit | None:
        if hit is None:
            return None
        location = self.in_units(hit.location)
        return hit._replace(location=location, distance=hit.distance / self._scale)


Scenery = World | ScaledWorld


def scenery(world: World, scale: float) -> Scenery:
    """The world as someone `scale` times life size measures it."""
    return world if scale == 1 else ScaledWorld(world, scale)


class Landing(NamedTuple):
    """A spot that was pointed at, and whether one can stand there."""

    point: Point  # where the feet would stand
    normal: Point  # of the face there
    refusal: str | None  # a short sentence for the user, or None if they can stand here


def judge(
    world: World, hit: Hit, *, slope_limit: float, nudge: bool = True, scale: float = 1
) -> Landing:
    """Where pointing at `hit` puts the feet. `slope_limit` is in degrees.

    With `nudge`, a spot close to a wall moves clear of it, and one on the face of a kerb or stair
    moves onto its top. A refused landing stays at the hit. Body and step grow with `scale`.
    """
    if scale == 1:
        return _judge(world, hit, slope_limit, nudge)
    scaled = ScaledWorld(world, scale)
    own = hit._replace(location=scaled.in_units(hit.location))
    landing = _judge(scaled, own, slope_limit, nudge)
    return landing._replace(point=scaled.in_metres(landing.point))


def _judge(world: Scenery, hit: Hit, slope_limit: float, nudge: bool) -> Landing:
    ground: Hit | None = hit
    if refusal := face_refusal(hit, slope_limit):
        ground = _tread(world, hit, slope_limit) if nudge and refusal != BLOCKED else None
    for _ in range(5):
        if ground is None:
            break
        obstacle = _obstacle(world, ground)
        if obstacle is None:
            return Landing(ground.location, ground.normal, None)
        ground = _step_away(world, ground, obstacle, slope_limit) if nudge else None
        if ground and math.dist(ground.location[:2], hit.location[:2]) > LONGEST_NUDGE:
            break
    return Landing(hit.location, hit.normal, refusal or NO_ROOM)


def has_room(world: World, landing: Landing, scale: float) -> bool:
    """Whether someone `scale` times life size fits on a landing."""
    scaled = ScaledWorld(world, scale)
    ground = Hit(scaled.in_units(landing.point), landing.normal, 0, Surface.AUTO, "")
    return _obstacle(scaled, ground) is None


def is_gone(spot: Triple, before: World, after: World) -> bool:
    """Whether an edit has taken away the ground at a spot, or the room to stand there."""
    x, y, z = spot
    landing = Landing((x, y, z), UP, None)
    ray = (x, y, z + 5 * CLEARANCE), DOWN, 10 * CLEARANCE

    def carries(world: World) -> bool:
        ground = world.cast(*ray)
        return ground is not None and ground.surface != Surface.BLOCKING

    if not carries(after) and carries(before):
        return True
    return not has_room(after, landing, 1) and has_room(before, landing, 1)


def through_wall(world: Scenery, head: Triple, hand: Triple, margin: float = 0) -> bool:
    """Whether anything solid lies between two points, or within `margin` past the second."""
    (x0, y0, z0), (x1, y1, z1) = head[:], hand[:]  # a Vector is slow to iterate
    length = math.hypot(x1 - x0, y1 - y0, z1 - z0)
    if length == 0:
        return False
    towards = (x1 - x0) / length, (y1 - y0) / length, (z1 - z0) / length
    return world.cast(head, towards, length + margin) is not None


def ground_below(
    world: World, point: Triple, *, slope_limit: float, scale: float = 1
) -> Landing | None:
    """The nearest spot to stand at or under `point`, or failing that above it.

    A point up to a step under the ground counts as on it. Ground inside a building's shell does
    not count.
    """
    scaled = ScaledWorld(world, scale)
    landing = _ground_below(scenery(world, scale), scaled.in_units(point), slope_limit)
    return landing and landing._replace(point=scaled.in_metres(landing.point))


def _ground_below(world: Scenery, point: Point, slope_limit: float) -> Landing | None:
    x, y, z = map(float, point)
    level = z + STEP_HEIGHT
    for direction in (DOWN, UP):
        for passed, hit in enumerate(_column(world, (x, y, level), direction)):
            floor = hit if direction is DOWN else hit._replace(normal=_scaled(hit.normal, -1))
            landing = _judge(world, floor, slope_limit, nudge=True)
            arrived_by_wall = passed > 0 or direction is UP
            if not landing.refusal and not _in_shell(world, landing.point, arrived_by_wall):
                return landing
    return None


def ground_near(
    world: World, point: Triple, *, slope_limit: float, scale: float = 1
) -> Landing | None:
    """Like `ground_below`, but failing that, the first such spot on ever wider rings."""
    x, y, z = point
    around = (
        (x + radius * math.cos(turn), y + radius * math.sin(turn), z)
        for radius in SEARCH_RADII
        for turn in (math.tau * i / 8 for i in range(8 if radius else 1))
    )
    spots = (ground_below(world, place, slope_limit=slope_limit, scale=scale) for place in around)
    return next(filter(None, spots), None)


def face_refusal(hit: Hit, slope_limit: float) -> str | None:
    """Why nobody can stand on a face, however much room there is."""
    up = hit.normal[2]
    if hit.surface == Surface.BLOCKING:
        return BLOCKED
    if up < _UPRIGHT:
        return CEILING if up < -_UPRIGHT else WALL
    # The margin lets a ramp built at exactly the limit pass, in single precision.
    if hit.surface == Surface.AUTO and up < math.cos(math.radians(slope_limit)) - 1e-4:
        return TOO_STEEP
    return None


def _obstacle(world: Scenery, ground: Hit) -> Hit | None:
    """What reaches deepest into a body standing there."""
    (x, y, z), up, deepest = ground.location, ground.normal[2], None
    in_the_open = world.nearest((x, y, z + HULL_HEIGHT), HULL_RADIUS) is None
    for height in () if in_the_open else SPHERE_HEIGHTS:
        # On a steep slope the spheres shrink, so that they do not touch the slope itself.
        contact = world.nearest((x, y, z + height), min(BODY_RADIUS, 0.9 * height * up))
        if contact and (deepest is None or contact.distance < deepest.distance):
            deepest = contact
    return deepest or world.cast((x, y, z + STEP_HEIGHT), UP, BODY_HEIGHT - STEP_HEIGHT)


def _step_away(world: Scenery, ground: Hit, obstacle: Hit, slope_limit: float) -> Hit | None:
    feet = ground.location
    dx, dy = feet[0] - obstacle.location[0], feet[1] - obstacle.location[1]
    gap = math.hypot(dx, dy)
    if gap < 1e-3:  # overhead, or so close that there is no telling which side the feet are on
        return None
    away, length = (dx / gap, dy / gap, 0.0), BODY_RADIUS + CLEARANCE - gap
    knee = _moved(feet, UP, STEP_HEIGHT)
    if world.cast(knee, away, length + CLEARANCE):
        return None
    return _footing(world, _moved(knee, away, length), 2 * STEP_HEIGHT, slope_limit)


def _tread(world: Scenery, riser: Hit, slope_limit: float) -> Hit | None:
    """The top of a face that is only a step high, such as a kerb's."""
    nx, ny, nz = riser.normal
    if abs(nz) > 0.5:
        return None
    out = _scaled((nx, ny, 0.0), 1 / math.hypot(nx, ny))
    front = _moved(riser.location, out, 0.05)
    lower = _footing(world, _moved(front, UP, CLEARANCE), STEP_HEIGHT, slope_limit)
    if lower is None:
        return None
    knee = _moved(lower.location, UP, STEP_HEIGHT)
    if world.cast(knee, _scaled(out, -1), 0.1):
        return None
    return _footing(world, _moved(knee, out, -0.1), STEP_HEIGHT, slope_limit)


def _footing(world: Scenery, above: Point, depth: float, slope_limit: float) -> Hit | None:
    hit = world.cast(above, DOWN, depth)
    return None if hit is None or face_refusal(hit, slope_limit) else hit


def _column(world: Scenery, start: Point, direction: Point) -> Iterator[Hit]:
    """Every face along a line."""
    while hit := world.cast(start, direction):
        yield hit
        # Far from the origin, single precision needs a longer stride to get past the face.
        start = _moved(hit.location, direction, CLEARANCE + 1e-6 * math.hypot(*hit.location))


def _in_shell(world: Scenery, feet: Point, arrived_by_wall: bool) -> bool:
    """Whether the backs of faces are overhead and all around, as inside a hollow building.

    A lone box with no ground outside it is taken for a room or a sky, if the user is in it already.
    """
    chest = _moved(feet, UP, 1.0)
    if world.cast_from_inside(chest, UP) is None:
        return False
    outside = []
    for direction in _AROUND:
        wall = world.cast_from_inside(chest, direction)
        if wall is None:
            return False
        outside.append(_moved(wall.location, direction, 0.1))
    return arrived_by_wall or any(world.cast(spot, DOWN) for spot in outside)


def _moved(point: Point, direction: Point, length: float) -> Point:
    (x, y, z), (dx, dy, dz) = point, direction
    return x + length * dx, y + length * dy, z + length * dz


def _scaled(vector: Point, factor: float) -> Point:
    return _moved((0.0, 0.0, 0.0), vector, factor)
