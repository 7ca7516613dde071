"""What a straight ray hits in the bent world.

The ray is pulled back into the flat world, where it is a curve, and cast there as a chain of
chords. A hit is then moved onto the curve itself.
"""

from __future__ import annotations

from collections.abc import Callable
from math import hypot, inf, radians, sqrt

from .bend import Bend, Point
from .bezier import bezier_cast
from .parts import Vector
from .pullback import Sample, gauge, sampler
from .world import Hit, World

# A chord may be shown this far from the straight ray: an angle at the hand, but at least a length.
ALLOWED_ANGLE = radians(0.1)
ALLOWED_GAP = 0.005  # metres

OVERSHOOT = 2e-3  # metres: each cast is this much too long, so nothing slips between two chords
SETTLED = 1e-3  # metres: a chord that ends this close behind a face has hit it on the curve
MOST_SPLITS = 40


def pick(world: World, bend: Bend, start: Vector, direction: Vector) -> Hit | None:
    """The first hit of a straight ray in the bent world, within the reach or past it.

    Its location and normal are the flat world's, and its distance is along the straight ray.
    """
    return _shoot(world, bend, start, direction, None)


def trace(
    world: World, bend: Bend, start: Vector, direction: Vector
) -> tuple[Hit | None, list[Point]]:
    """`pick`, and the ray's curved path through the flat world, for drawing.

    Where the ray is above the whole scene, the path goes straight across.
    """
    path: list[Point] = []
    hit = _shoot(world, bend, start, direction, path)
    if hit is not None:
        path.append(hit.location)
    return hit, path


def _shoot(
    world: World, bend: Bend, start: Vector, direction: Vector, path: list[Point] | None
) -> Hit | None:
    x, y, z = map(float, start)
    dx, dy, dz = map(float, direction)
    length = hypot(dx, dy, dz)
    if not 0 < length < inf:
        raise ValueError(f"The direction must be finite and not zero, not {(dx, dy, dz)}")
    if not hypot(x, y, z) < inf:
        raise ValueError(f"The start must be finite, not {(x, y, z)}")
    hand, aim = (x, y, z), (dx / length, dy / length, dz / length)
    if bend.curvature == 0 and (bend.thesis_form or bend.skyline is None):
        return _straight(world, hand, aim, path)
    if bend.thesis_form:
        return bezier_cast(world, bend.curvature, hand, aim, path)
    return _march(world, bend, hand, aim, path)


def _straight(world: World, start: Point, aim: Point, path: list[Point] | None) -> Hit | None:
    hit = world.cast(start, aim)
    if path is not None:
        path.append(start)
        if hit is None:
            t = hypot(_radius(world, start), start[2] - world.low[2])
            path.append((start[0] + t * aim[0], start[1] + t * aim[1], start[2] + t * aim[2]))
    return hit


def _radius(world: World, centre: Point) -> float:
    """The horizontal distance to the world's farthest corner."""
    (x, y, _), (x0, y0, _), (x1, y1, _) = centre, world.low, world.high
    return hypot(max(x - x0, x1 - x), max(y - y0, y1 - y))


def _march(
    world: World, bend: Bend, start: Point, aim: Point, path: list[Point] | None
) -> Hit | None:
    """Along the ray the shown height g is concave, and r has one minimum at most.

    So the ray is above the scene for one stretch at most, and it never comes back once it sinks
    below the scene or leaves its radius. No tangent of g ever underestimates it.
    """
    sample, off_ray, cast = sampler(bend, start, aim), gauge(bend, start, aim), world.cast
    radius, bottom = _radius(world, bend.origin), world.low[2] - OVERSHOOT
    top, lid = _sky(world, bend)
    longest = min(bend.fold_height / 2, radius + 1.0)
    step = min(sqrt(4 * ALLOWED_GAP * bend.fold_height), longest)

    a: Sample | None = sample(0.0)
    while a is not None:
        ax, ay, az, t, shown, climb, r = a
        if path is not None and shown < bend.cap:
            path.append((ax, ay, az))
        if shown >= top and (climb >= 0.0 or shown > lid):
            a = _descend(sample, bend, start, a, radius, top, lid)
            continue
        if az < bottom and climb <= 0.0:
            return None
        if climb * step > lid - shown:
            step = (lid - shown) / climb
        while True:
            b = sample(t + step)
            bx, by, bz = b[0], b[1], b[2]
            error = off_ray((ax + bx) * 0.5, (ay + by) * 0.5, (az + bz) * 0.5) + 1e-12
            allowed = ALLOWED_ANGLE * (t + 0.5 * step)
            slack = (allowed if allowed > ALLOWED_GAP else ALLOWED_GAP) / error
            # A chord's error grows with the square of its length.
            step *= 0.9 * sqrt(slack) if slack < 8.0 else 2.5
            if slack >= 1.0:
                break
        if step > longest:
            step = longest
        dx, dy, dz = bx - ax, by - ay, bz - az
        length = hypot(dx, dy, dz) or 1.0
        hit = cast(a[:3], (dx / length, dy / length, dz / length), length + OVERSHOOT)
        if hit is not None and (hit := _settle(world, sample, a, b, hit)):
            return hit
        if b[6] > radius and b[6] > r:
            return None
        a = b
    return None


def _sky(world: World, bend: Bend) -> tuple[float, float]:
    """The shown height above which there is nothing, and a greater one that is under the cap."""
    top, knee = world.high[2] - bend.origin[2] + 0.01, bend.cap / 2
    if top > knee:
        top = 2 * knee - knee * knee / top
    return top, top + min(5.0, (bend.cap - top) / 2)


def _descend(
    sample: Callable[[float], Sample],
    bend: Bend,
    start: Point,
    above: Sample,
    radius: float,
    top: float,
    lid: float,
) -> Sample | None:
    """Where the ray comes down again to between `top` and `lid`, by Newton's method."""
    here = above
    if here[5] > -1e-3:
        # No point of the bent world is farther along the ray than this.
        beyond = radius * (1 + bend.rim_slope) + abs(top) + hypot(*start) + hypot(*bend.origin)
        here = sample(above[3] + beyond)
    target = (top + 3 * lid) / 4
    for _ in range(60):
        _, _, _, t, shown, climb, _ = here
        if climb > -1e-9:
            return None
        if top <= shown <= lid:
            return here
        here = sample(t + (target - shown) / climb)
    return None


def _settle(
    world: World, sample: Callable[[float], Sample], a: Sample, b: Sample, hit: Hit | None
) -> Hit | None:
    """The curve's own hit between `a` and `b`, given the chord's. None if it passes by.

    The chord is split where the curve crosses the plane of the face that was hit, and the pieces
    are cast in turn. The chain stays unbroken, so it can never end up behind a wall.
    """
    ends = [b]
    for _ in range(MOST_SPLITS):
        if hit is None:
            a = ends.pop()
            if not ends:
                return None
        else:
            location, normal, distance, surface, name = hit
            if distance < SETTLED:
                return Hit(location, normal, a[3], surface, name)
            b = _crossing(sample, a, ends[-1], location, normal)
            x, y, z = location
            if b is ends[-1] or hypot(b[0] - x, b[1] - y, b[2] - z) < OVERSHOOT:
                return Hit(location, normal, b[3], surface, name)
            ends.append(b)
        hit = _cast_chord(world, a, ends[-1])
    # Only a ray that skims many faces gets here. The chords are tiny by now, so trust them.
    while hit is None and len(ends) > 1:
        a = ends.pop()
        hit = _cast_chord(world, a, ends[-1])
    return hit and hit._replace(distance=ends[-1][3])


def _cast_chord(world: World, a: Sample, b: Sample) -> Hit | None:
    dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    length = hypot(dx, dy, dz) or 1.0
    return world.cast(a[:3], (dx / length, dy / length, dz / length), length + OVERSHOOT)


def _crossing(
    sample: Callable[[float], Sample], a: Sample, b: Sample, location: Point, normal: Point
) -> Sample:
    """The curve's point just behind a plane, by secants inside a bracket. `b` if that is one."""
    nx, ny, nz = normal
    half = SETTLED / 2
    offset = nx * location[0] + ny * location[1] + nz * location[2] - half
    t0, f0 = a[3], nx * a[0] + ny * a[1] + nz * a[2] - offset
    t1, f1 = b[3], nx * b[0] + ny * b[1] + nz * b[2] - offset
    if f1 > -half:
        return b
    low, high = t0, t1
    for _ in range(60):
        t = t1 - f1 * (t1 - t0) / (f1 - f0) if f1 != f0 else low
        if not low < t < high:
            t = (low + high) / 2
        b = sample(t)
        t0, f0, t1, f1 = t1, f1, t, nx * b[0] + ny * b[1] + nz * b[2] - offset
        if -0.8 * half < f1 < 0.8 * half:
            break
        low, high = (t, high) if f1 > 0 else (low, t)
    return b
