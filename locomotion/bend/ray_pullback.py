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
from .table import TableProfile
from .table_pullback import table_gauge, table_sampler

# One point of the pulled-back ray. It is a plain tuple, which is the quickest to make:
#   x, y, z  in the flat world
#   t        the distance along the straight ray
#   shown    g, the height above the bowl
#   climb    dg/dt
#   r        the flat distance from the origin
Sample = tuple[float, float, float, float, float, float, float]
Sampler = Callable[[float], Sample]
ROOT_HALF = sqrt(0.5)


def sampler(bend: Bowl, start: Point, direction: Point) -> Sampler:
    """The curve as a function of t. Above the cap, z is meaningless and the rest holds."""
    if bend.table:
        assert isinstance(bend.profile, TableProfile)
        return table_sampler(bend, bend.profile, start, direction)
    ox, oy, oz = bend.origin
    sx, sy, sz = start[0] - ox, start[1] - oy, start[2] - oz
    dx, dy, dz = direction
    k, reach, cap, knee = bend.curvature, bend.reach, bend.cap, bend.knee
    rim_slope, two_k = bend.profile.rim_slope, 2.0 * k
    rim_normal = reach + rim_slope * k * reach * reach  # where it meets the origin's level
    foot = None if bend.exponent == 2 or k == 0 else _foot_finder(bend)
    b_by_z, q_by_rho = two_k / 3.0, k * ROOT_HALF

    def sample(t: float) -> Sample:
        x, y, z = sx + t * dx, sy + t * dy, sz + t * dz
        rho = hypot(x, y) or 1e-12
        if rho + rim_slope * z > rim_normal:
            run = (rho + rim_slope * z - rim_normal) / (1.0 + rim_slope * rim_slope)
            r, rise, slope = reach + run, k * reach * reach + rim_slope * run, rim_slope
        elif foot is None:
            # The one positive root of 2 k^2 r^3 + (1 - 2 k z) r - rho.
            b, q = 1 / 3 - b_by_z * z, q_by_rho * rho
            discriminant = q * q + b * b * b
            if discriminant >= 0.0:
                u = (q + sqrt(discriminant)) ** (2 / 3)
                r = rho / (u + b + b * b / u)
            else:
                r = sqrt(-2.0 * b) / k * cos(acos(min(1.0, q / (-b) ** 1.5)) / 3.0)
            rise, slope = k * r * r, two_k * r
        else:
            r, rise, slope = foot(rho, z)
        w = sqrt(1.0 + slope * slope)
        height = shown = (z - rise - slope * (rho - r)) / w
        if knee < shown < cap:
            height = knee + knee * (shown - knee) / (cap - shown)
        climb = (dz - slope * (x * dx + y * dy) / rho) / w
        scale = r / rho
        return ox + x * scale, oy + y * scale, oz + height, t, shown, climb, r

    return sample


def gauge(bend: Bowl, start: Point, direction: Point) -> Callable[[float, float, float], float]:
    """A function that says how far from the straight ray a flat point is shown, in metres."""
    if bend.table:
        return table_gauge(bend, start, direction)
    ox, oy, oz = bend.origin
    sx, sy, sz = start[0] - ox, start[1] - oy, start[2] - oz
    dx, dy, dz = direction
    reach, rim, rim_slope, knee = bend.reach, bend.rim_height, bend.profile.rim_slope, bend.knee
    p, parabola, two_k = bend.exponent, bend.exponent == 2, 2.0 * bend.curvature

    def off_ray(x: float, y: float, z: float) -> float:
        x, y, shown = x - ox, y - oy, z - oz
        if shown > knee:
            shown = knee + knee - knee * knee / shown
        r = hypot(x, y) or 1e-12
        if r > reach:
            slope, rise = rim_slope, rim + rim_slope * (r - reach)
        else:
            slope = two_k * r if parabola else rim_slope * (r / reach) ** (p - 1.0)
            rise = slope * r / p
        lift = shown / sqrt(1.0 + slope * slope)
        scale = 1.0 - lift * slope / r
        x, y, z = x * scale - sx, y * scale - sy, rise + lift - sz
        t = x * dx + y * dy + z * dz
        return hypot(x - t * dx, y - t * dy, z - t * dz)

    return off_ray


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
