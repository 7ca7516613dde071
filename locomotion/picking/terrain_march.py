"""Follows a pulled-back ray under a low skyline that counts from uneven ground, or from a roof.

The ray is pulled back through the plain bowl, and cut into stretches along which its height above
the ground is nearly linear. Undoing the squeeze turns each into a hyperbola, which is cast as a
chain of tangents. As everywhere in picking, the chain errs under the curve.
"""

from __future__ import annotations

from itertools import pairwise
from math import ceil, hypot, inf, sqrt

from ...core.arrays import Point
from ..bend.bowl import Bowl
from ..bend.ray_pullback import Sample, sampler
from ..bend.skyline import Skyline
from ..collision.solids import Hit
from ..terrain.ground import NEAR
from .chords import ALLOWED_ANGLE, ALLOWED_GAP, OVERSHOOT, Target, settle
from .march import descend, drawn, radius_of

# A stretch whose middle sags is led this many times as far down. Two would do for a parabola, but
# the ground has creases.
DIP = 3.0
UNSEEN_DIP = 1e-3  # metres


class TerrainMarch:
    """One ray's search. In its samples, `base` is the ground and `shown` the height above that."""

    def __init__(
        self, world: Target, bowl: Bowl, skyline: Skyline, start: Point, aim: Point
    ) -> None:
        self._world, self._bowl, self._skyline, self._start = world, bowl, skyline, start
        self._in_bowl, self._ground = sampler(bowl, start, aim), skyline.ground.height
        # Above this squeezed height there is nothing.
        self._top = skyline.squeezed(max(world.high[2] - skyline.ground.lowest, 0) + 0.01)

    def first_hit(self, path: list[Point] | None) -> Hit | None:
        """The hit, if there is one. `path` is given points of the curve."""
        world, bowl, ground = self._world, self._bowl, self._skyline.ground
        radius, bottom = radius_of(world, bowl.origin), world.low[2] - OVERSHOOT
        top = bowl.squeezed(ground.highest + self._top - bowl.origin[2])
        lid = top + min(5.0, (bowl.cap - top) / 2)
        longest = min(radius + 1.0, inf if ground.is_level else 2 * ground.cell)
        step, shortest = longest, longest / 4  # a step through the sky costs a quarter
        here: Sample | None = self._in_bowl(0.0)
        while here is not None:
            if here.shown >= top and (here.climb >= 0.0 or here.shown > lid):
                here = descend(self._in_bowl, bowl, self._start, here, radius, top, lid)
                continue
            if here.z < bottom and here.climb <= 0.0:
                return None
            a = self._lowered(here)
            if path is not None:
                path.append(a.point)
            there = self._through_the_sky(here, a, shortest) if a.shown > self._top else None
            if there is None:
                limit = (
                    longest if here.climb <= 0 else min(longest, (lid - here.shown) / here.climb)
                )
                there, b, dip, step = self._stretch(a, min(step, limit))
                hit = self._cast_dipped(a, b, dip)
                if hit and (hit := settle(self._cast, self.sample, a, b, hit, self._skyline)):
                    drawn(path, self.sample, a, b, hit.distance)
                    return hit
                drawn(path, self.sample, a, b)
            if there.r > radius and there.r > here.r:
                return None
            here = there
        return None

    def sample(self, t: float) -> Sample:
        """The curve at a distance along the straight ray. In the sky it runs over the scene."""
        return self._lowered(self._in_bowl(t))

    def _lowered(self, in_bowl: Sample) -> Sample:
        x, y, z = in_bowl.x, in_bowl.y, in_bowl.z
        ground = self._ground(x, y)
        shown = z - ground
        if shown > self._skyline.knee:
            z = ground + self._skyline.unsqueezed(min(self._top, shown))
        return Sample(x, y, z, in_bowl.t, shown, in_bowl.climb, in_bowl.r, ground)

    def _through_the_sky(self, here: Sample, a: Sample, shortest: float) -> Sample | None:
        """A sample in the bowl, well ahead, before which the ray surely stays over everything."""
        ground, bowl = self._skyline.ground, self._bowl
        nearby = ground.steepest_near(here.x, here.y)
        sinking = max(-here.climb, 0) * bowl.stretch(here.z - here.base)
        step = (a.shown - self._top) / (sinking + 0.7 * nearby + 0.1)
        while step > shortest:
            there = self._in_bowl(here.t + step)
            # In the bowl the height is concave along the ray, so it is least at one end.
            lowest = here.z if there.shown >= here.shown else there.z
            run = hypot(there.x - here.x, there.y - here.y)
            steepest = nearby if run <= NEAR * ground.cell else ground.steepest
            highest = (a.base + self._ground(there.x, there.y) + steepest * run) / 2
            if lowest - highest > self._top:
                return there
            step /= 2
        return None

    def _stretch(self, a: Sample, step: float) -> tuple[Sample, Sample, Sample | None, float]:
        """The next stretch's end, in the bowl and lowered, its dip, and a step for the next."""
        while True:
            there = self._in_bowl(a.t + step)
            b = self._lowered(there)
            dip, error = self._dip(a, b)
            slack = (ALLOWED_GAP + ALLOWED_ANGLE * (a.t + 0.5 * step)) / (error + 1e-12)
            # A chord's error grows with the square of its length.
            step *= 0.9 * sqrt(slack) if slack < 8.0 else 2.5
            if slack >= 1.0 or step < ALLOWED_GAP:
                return there, b, dip, step

    def _dip(self, a: Sample, b: Sample) -> tuple[Sample | None, float]:
        """A point to lead a stretch through if its middle sags, and how far that middle strays."""
        middle = self.sample((a.t + b.t) / 2)
        a_shown, b_shown, shown = a.shown, b.shown, middle.shown
        a_base, b_base, base = a.base, b.base, middle.base
        dx, dy, dz = b.x - a.x, b.y - a.y, b_base + b_shown - a_base - a_shown
        x, y, z = middle.x - a.x, middle.y - a.y, base + shown - a_base - a_shown
        share = (x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz or 1e-30)
        sag, error = share * dz - z, hypot(share * dx - x, share * dy - y, share * dz - z)
        even_shown, even_base = (
            a_shown + share * (b_shown - a_shown),
            a_base + share * (b_base - a_base),
        )
        hollow = 0.0  # of the ground
        if max(a_shown, b_shown, shown) > self._skyline.knee:
            sag, hollow = even_shown - shown, even_base - base
            error = max(error, abs(sag))
        if sag < UNSEEN_DIP and hollow < UNSEEN_DIP:
            return None, error
        shown, base = even_shown - DIP * max(sag, 0), even_base - DIP * max(hollow, 0)
        z = base + self._skyline.unsqueezed(min(shown, self._top))
        return Sample(a.x + share * dx, a.y + share * dy, z, middle.t, shown, 0, 0, base), error

    def _cast(self, a: Sample, b: Sample) -> Hit | None:
        return self._cast_dipped(a, b, self._dip(a, b)[0])

    def _cast_dipped(self, a: Sample, b: Sample, dip: Sample | None) -> Hit | None:
        if dip is None:
            return self._cast_linear(a, b)
        return self._cast_linear(a, dip) or self._cast_linear(dip, b)

    def _cast_linear(self, a: Sample, b: Sample) -> Hit | None:
        """The first hit between two samples, between which the squeezed height is linear."""
        x, y, z, a_shown, a_base = a.x, a.y, a.z, a.shown, a.base
        low, high = (a_shown, b.shown) if a_shown < b.shown else (b.shown, a_shown)
        if low >= self._top:
            return None
        points = [(x, y, z)]
        if high > self._skyline.knee and high > low:
            corners = _corners(self._skyline, low, min(high, self._top), a.t)
            if high > self._top:
                corners.append((self._top, self._skyline.unsqueezed(self._top)))
            dx, dy, rise = b.x - x, b.y - y, b.base - a_base
            for shown, height in corners if a_shown == low else corners[::-1]:
                share = (shown - a_shown) / (b.shown - a_shown)
                points.append((x + share * dx, y + share * dy, a_base + share * rise + height))
        if b.shown <= self._top:
            points.append((b.x, b.y, b.z))
        cast = self._world.cast
        for (x, y, z), (bx, by, bz) in pairwise(points[1:] if a_shown > self._top else points):
            dx, dy, dz = bx - x, by - y, bz - z
            length = hypot(dx, dy, dz) or 1e-12
            if hit := cast((x, y, z), (dx / length, dy / length, dz / length), length + OVERSHOOT):
                return hit
        return None


def _corners(skyline: Skyline, low: float, high: float, t: float) -> list[tuple[float, float]]:
    """Between two squeezed heights, where tangents meet: each corner's squeezed and flat height."""
    corners = _tangents(skyline, low, min(high, skyline.floor), t)
    if low < skyline.floor < high:
        corners.append((skyline.floor, skyline.storey))
    above = _tangents(skyline, low - skyline.floor, high - skyline.floor, t)
    return corners + [(skyline.floor + shown, skyline.storey + flat) for shown, flat in above]


def _tangents(skyline: Skyline, low: float, high: float, t: float) -> list[tuple[float, float]]:
    """`_corners` for one squeeze, where a flat height is knee² over the room left under the cap.

    Two tangents stray by the square of the difference between the square roots of their rooms.
    """
    cap, knee = skyline.cap, skyline.knee
    if high <= knee or high <= low:
        return []
    first, last = sqrt(cap - max(low, knee)), sqrt(cap - high)
    count = ceil((first - last) / sqrt(2 * (ALLOWED_GAP + ALLOWED_ANGLE * t))) or 1
    rooms = [(first + (last - first) * i / count) ** 2 for i in range(count + 1)]
    return [(cap - 2 * a * b / (a + b), 2 * knee * knee / (a + b)) for a, b in pairwise(rooms)]
