"""One straight ray of the bent world, pulled back into the flat one.

This is `Bend.inverse` and `Bend.forward` again, for one point at a time in plain doubles: a pick
needs dozens of points in turn, and a numpy call costs more than a whole pick. The bowl has a
closed form, which is here, and `table_pullback.py` has all other shapes.
"""

from __future__ import annotations

from collections.abc import Callable
from math import acos, cos, hypot, sqrt

from ...core.arrays import Point
from .bowl import Bowl
from .table_pullback import TablePullback

# One point of the pulled-back ray. It is a plain tuple, which is the quickest to make:
#   x, y, z  in the flat world
#   t        the distance along the straight ray
#   shown    g, the height above the bowl
#   climb    dg/dt
#   r        the flat distance from the origin
Sample = tuple[float, float, float, float, float, float, float]
ROOT_HALF = sqrt(0.5)


def pullback(bend: Bowl, start: Point, direction: Point) -> BowlPullback | TablePullback:
    """A ray with a unit direction, in any shape."""
    return (TablePullback if bend.table else BowlPullback)(bend, start, direction)


class BowlPullback:
    """A ray in the bowl. `sx`, `sy` and `sz` count its start from the origin.

    The ground's *lean* is its slope over the distance from the axis, which spares divisions.
    """

    def __init__(self, bend: Bowl, start: Point, direction: Point) -> None:
        (ox, oy, oz), (x, y, z) = bend.origin, start
        self.ox, self.oy, self.oz = ox, oy, oz
        self.sx, self.sy, self.sz = x - ox, y - oy, z - oz
        self.dx, self.dy, self.dz = direction
        self.k, self.p, self.knee, self.reach = bend.curvature, bend.exponent, bend.knee, bend.reach
        self.rim, self.rim_slope = bend.rim_height, bend.profile.rim_slope
        self.foot = None if self.p == 2.0 or self.k == 0.0 else _foot_finder(bend)

    def sample(self, t: float) -> Sample:
        """The curve at t. Above the cap, z is meaningless and the rest holds."""
        x, y, z = self.sx + t * self.dx, self.sy + t * self.dy, self.sz + t * self.dz
        rho = hypot(x, y) + 1e-12
        is_inside = rho + self.rim_slope * (z - self.rim) <= self.reach
        if is_inside and self.foot is None:
            # The one positive root of 2 k^2 r^3 + (1 - 2 k z) r - rho.
            k = self.k
            b, q = 1 / 3 - 2 / 3 * k * z, ROOT_HALF * k * rho
            discriminant = q * q + b * b * b
            if discriminant >= 0.0:
                u = (q + sqrt(discriminant)) ** (2 / 3)
                scale = u / (u * (u + b) + b * b)
            else:
                scale = sqrt(-2.0 * b) * cos(acos(min(1.0, q / (-b) ** 1.5)) / 3.0) / (k * rho)
            r = rho * scale
            rise, slope, lean = k * r * r, 2.0 * k * r, 2.0 * k * scale
        else:
            foot = self.foot if is_inside and self.foot else self._past_the_rim
            r, rise, slope = foot(rho, z)
            scale, lean = r / rho, slope / rho
        w = sqrt(1.0 + slope * slope)
        height = shown = (z - rise) * w  # the point is on the normal
        if shown > self.knee and shown < 2.0 * self.knee:
            height = self.knee * self.knee / (2.0 * self.knee - shown)
        climb = (self.dz - lean * (x * self.dx + y * self.dy)) / w
        return self.ox + x * scale, self.oy + y * scale, self.oz + height, t, shown, climb, r

    def _past_the_rim(self, rho: float, z: float) -> Point:
        slope = self.rim_slope
        run = (rho - self.reach + slope * (z - self.rim)) / (1.0 + slope * slope)
        return self.reach + run, self.rim + slope * run, slope

    def off_ray(self, x: float, y: float, z: float) -> float:
        """How far from the straight ray a flat point is shown, in metres."""
        x, y, shown = x - self.ox, y - self.oy, z - self.oz
        if shown > self.knee:
            shown = self.knee * (2.0 - self.knee / shown)
        squared = x * x + y * y
        if squared > self.reach * self.reach:
            r = sqrt(squared)
            lean, rise = self.rim_slope / r, self.rim + self.rim_slope * (r - self.reach)
        elif self.foot is None:
            lean, rise = 2.0 * self.k, self.k * squared
        else:
            lean = self.rim_slope / self.reach * (sqrt(squared) / self.reach) ** (self.p - 2.0)
            rise = lean * squared / self.p
        lift = shown / sqrt(1.0 + lean * lean * squared)
        scale = 1.0 - lift * lean
        x, y, z = x * scale - self.sx, y * scale - self.sy, rise + lift - self.sz
        t = x * self.dx + y * self.dy + z * self.dz
        return hypot(x - t * self.dx, y - t * self.dy, z - t * self.dz)


def _foot_finder(bend: Bowl) -> Callable[[float, float], Point]:
    """For any exponent: r, F(r) and F'(r) where r - rho + F'(r) (F(r) - z) = 0, inside the rim."""
    p, reach, rim_slope = bend.exponent, bend.reach, bend.rim_slope
    stretch = 1.0  # r / rho of the last call, which is a good first guess

    def foot(rho: float, z: float) -> Point:
        nonlocal stretch
        low, high, r = 0.0, reach, min(rho * stretch, reach)
        for _ in range(80):  # Newton's method, kept inside a bracket
            slope = rim_slope * (r / reach) ** (p - 1.0)
            rise = slope * r / p
            excess = r - rho + slope * (rise - z)
            if -1e-7 < excess < 1e-7 and (z < bend.fold_height or r > 1e-3):
                break
            low, high = (low, r) if excess > 0.0 else (r, high)
            rate = 1.0 + slope * slope + (p - 1.0) * slope / r * (rise - z)
            r = r - excess / rate if rate > 0.0 else high
            if not low < r < high:
                r = (low + high) / 2.0
        stretch = r / rho
        return r, rise, slope

    return foot
