"""A pulled-back ray: casting one short stretch of it, and moving a hit onto the curve itself."""

from __future__ import annotations

from collections.abc import Callable
from math import dist, hypot, inf, radians
from typing import Protocol

from ...core.arrays import Point, Triple
from ..bend.bowl import Bowl
from ..bend.ray_pullback import Sample, pullback
from ..collision.solids import Hit

OVERSHOOT = 2e-3  # metres: each cast is this much too long, so nothing slips between two chords
SETTLED = 1e-3  # metres: a chord that ends this close behind a face has hit it on the curve
GRAZING_GAP = 0.02  # metres: unless it ends farther than this from its hit
MOST_SPLITS = 60
# A chord may be shown this far from the straight ray: an angle at the hand, plus a length.
ALLOWED_ANGLE = radians(0.2)
ALLOWED_GAP = 0.005  # metres
CARE = 0.15  # the share of that which is allowed among things that overhang

# How far a sample is in front of a plane, and a measure of that which is better for secants.
Clearance = Callable[[Sample], tuple[float, float]]


class Target(Protocol):
    """What a ray is cast at: a World, or a part of one."""

    low: Point
    high: Point

    def cast(self, start: Triple, direction: Triple, distance: float, /) -> Hit | None: ...

    def touches(self, point: Triple, radius: float, /) -> bool: ...


class Curve:
    """A straight ray of the bent world, as the curve that it is in the flat one.

    A false hit of a stretch is found out by `settle`, but a false miss is not, and most things
    stand on the ground. So it is safer to pass under the curve, as the bowl's chords do. Where
    something is overhead, galleries and beams are likely, so the chords keep closer to it.
    """

    def __init__(self, world: Target, bowl: Bowl, start: Point, aim: Point) -> None:
        self.world, self.bowl, self.start, self.aim = world, bowl, start, aim
        ray = pullback(bowl, start, aim)
        self.sample, self.off_ray = ray.sample, ray.off_ray
        (x, y, _), (x0, y0, _), (x1, y1, _) = bowl.origin, world.low, world.high
        # Farther than this from the origin there is nothing.
        self.radius = hypot(max(x - x0, x1 - x), max(y - y0, y1 - y))
        self.highest = world.high[2] + 0.01  # a sample with a greater z is over everything
        self.leeway = CARE if world.cast(start, (0.0, 0.0, 1.0), 100.0) else 1.0
        self.longest = inf  # of a stretch
        self.corner = start  # where the last straight piece began

    def point(self, sample: Sample) -> Point:
        """A sample's place in the flat world."""
        return sample[:3]

    def skip(self, a: Sample) -> Sample:
        """A later sample before which nothing can be hit, or `a` itself."""
        return a

    def cast(self, a: Sample, b: Sample) -> Hit | None:
        """The first hit of the stretch between two samples."""
        if a[4] + b[4] <= self.bowl.cap:  # their middle is under the knee
            return self._cast_line(a[:3], b)
        # The bowl's own squeeze bends the curve the other way, so here its tangents are under it.
        (x, y, _, _, a_shown, _, _), knee, cap = a, self.bowl.knee, self.bowl.cap
        first, last = min(cap - a_shown, knee), min(cap - b[4], knee)  # the room under the cap
        height = 2.0 * knee * knee / (first + last)
        shown = cap - 2.0 * first * last / (first + last)
        share = (shown - a_shown) / (b[4] - a_shown) if abs(first - last) > 1e-9 else 0.5
        corner = x + share * (b[0] - x), y + share * (b[1] - y), self.bowl.origin[2] + height
        return self._cast_line(a[:3], corner) or self._cast_line(corner, b)

    def cast_over_crest(self, a: Sample, b: Sample) -> Hit | None:
        """`cast` where the ground curves down. The curve sags, so its tangents are under it."""
        x, y, z, t, shown, climb, r = self.sample((a[3] + b[3]) / 2.0)
        sag = (b[5] - a[5]) * (b[3] - a[3]) / 8.0
        corner = x, y, z - sag, t, shown - sag, climb, r
        return self.cast(a, corner) or self.cast(corner, b)

    def _cast_line(self, start: Point, end: Point | Sample) -> Hit | None:
        x, y, z = self.corner = start
        dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
        length = hypot(dx, dy, dz) or 1e-12
        unit = 1.0 / length
        return self.world.cast(start, (dx * unit, dy * unit, dz * unit), length + OVERSHOOT)

    def clearance(self, hit: Hit) -> Clearance:
        """That of samples from a plane just behind the hit's face."""
        (x, y, z), (nx, ny, nz) = hit.location, hit.normal
        offset = nx * x + ny * y + nz * z - 0.5 * SETTLED

        def clearance(sample: Sample) -> tuple[float, float]:
            front = nx * sample[0] + ny * sample[1] + nz * sample[2] - offset
            return front, front

        return clearance

    def settle(self, a: Sample, b: Sample, hit: Hit | None) -> Hit | None:
        """The curve's own hit between `a` and `b`, given the stretch's. None if it passes by.

        The stretch is split where the curve crosses the plane of the face that was hit, or else
        near the hit, and the pieces are cast in turn. The chain stays unbroken, so it never ends up
        behind a wall. The result's distance is along the straight ray.
        """
        ends, splits = [b], 0
        while True:
            if hit is None:
                a = ends.pop()
                if not ends:
                    return None
            else:
                b = self._crossing(a, ends[-1], self.clearance(hit))
                point, ends_there = self.point(b), b is ends[-1]
                own = None if ends_there else self._cast_line(self.corner, point)
                if own and dist(own.location, point) < GRAZING_GAP:  # nothing else is in the way
                    return _at(own, b)
                before, after = dist(self.point(a), hit.location), dist(point, hit.location)
                splits += 1
                if splits > MOST_SPLITS or (ends_there and after < GRAZING_GAP):
                    return _at(hit, b)
                if before < SETTLED:
                    return _at(hit, a)
                if ends_there:
                    share = min(max(before / (before + after), 0.1), 0.9)
                    b = self.sample(a[3] + share * (b[3] - a[3]))
                ends.append(b)
            hit = self.cast(a, ends[-1])

    def _crossing(self, a: Sample, b: Sample, clearance: Clearance) -> Sample:
        """The curve's point where the clearance is 0, by secants in a bracket.

        That is `b` itself if it is no farther behind.
        """
        (before, f0), (front, f1), near = clearance(a), clearance(b), 0.4 * SETTLED
        if front > -SETTLED / 2 or before <= 0.0:
            return b
        low, high = t0, t1 = a[3], b[3]
        for _ in range(60):
            t = t1 - f1 * (t1 - t0) / (f1 - f0) if f1 != f0 else low
            if not low < t < high:
                t = (low + high) / 2
            b, t0, f0, t1 = self.sample(t), t1, f1, t
            front, f1 = clearance(b)
            if -near < front < near:
                break
            low, high = (t, high) if front > 0.0 else (low, t)
        return b


def _at(hit: Hit, sample: Sample) -> Hit:
    """The hit, with the sample's distance along the straight ray."""
    return Hit(hit.location, hit.normal, sample[3], hit.surface, hit.name)
