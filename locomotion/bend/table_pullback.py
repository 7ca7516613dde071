"""`ray_pullback.py` for a profile that is a table."""

from __future__ import annotations

from math import hypot, sqrt

from ...core.arrays import Point
from .bowl import Bowl
from .table import STEPS, TableProfile


class TablePullback:
    """`BowlPullback` for any other shape."""

    __slots__ = ("_bend", "_profile", "_ray", "_row", "_shape")

    def __init__(self, bend: Bowl, start: Point, direction: Point) -> None:
        assert isinstance(bend.profile, TableProfile)
        (ox, oy, oz), (x, y, z), (dx, dy, dz) = bend.origin, start, direction
        self._bend, self._profile = bend, bend.profile
        self._ray = ox, oy, oz, x - ox, y - oy, z - oz, dx, dy, dz, bend.axis
        self._shape = bend.reach, bend.cap, bend.knee, bend.depth_knee, bend.profile.table.step
        self._row = 0  # before the last sample's foot, which is a good first guess

    def sample(self, t: float) -> tuple[float, float, float, float, float, float, float]:
        """The curve at t. Beyond a cap, z is only on the right side of all things."""
        ox, oy, oz, sx, sy, sz, dx, dy, dz, axis = self._ray
        reach, cap, knee, depth_knee, step = self._shape
        rim_x, rim_z, rim_run, rim_rise = self._profile.rim
        east, north, z = x, y, _ = sx + t * dx, sy + t * dy, sz + t * dz
        if axis:
            ahead = x * axis[0] + y * axis[1]
            east, north = ahead * axis[0], ahead * axis[1]
        rho = hypot(east, north) or 1e-12
        past_rim = (rho - rim_x) * rim_run + (z - rim_z) * rim_rise
        if past_rim >= 0.0:
            distance = reach + past_rim / (rim_run * rim_run + rim_rise * rim_rise)
            across, above, run, rise = rho - rim_x, z - rim_z, rim_run, rim_rise
        else:
            # The foot is after a row that the point is ahead of, and before one that it is not.
            low, high, row, steps = 0, STEPS, self._row, self._profile.steps
            while True:
                x0, z0, run, rise, wider, higher, more_run, more_rise, a, b = steps[row]
                across, above = rho - x0, z - z0
                # At a share s of the step, the point is ahead by c - b s - a s².
                b, c = b - across * more_run - above * more_rise, across * run + above * rise
                if c < 0.0 and row > low:
                    high = row
                elif c >= a + b and row + 1 < high:
                    low = row + 1
                else:
                    break
                row += int(c // b) if b > 1e-9 else STEPS  # Newton's method, inside the bracket
                if not low <= row < high:
                    row = (low + high) // 2
            share = 2.0 * c / (b + sqrt(abs(b * b + 4.0 * a * c)) or 1.0)
            self._row, distance = row, (row + share) * step
            across, above = across - share * wider, above - share * higher
            run, rise = run + share * more_run, rise + share * more_rise
        w = hypot(run, rise)
        height = shown = (above * run - across * rise) / w
        if knee < shown < cap:
            height = knee + knee * (shown - knee) / (cap - shown)
        elif shown < -depth_knee:
            height = -depth_knee * depth_knee / max(2.0 * depth_knee + shown, 1e-3)
        climb = (dz * run - rise * (east * dx + north * dy) / rho) / w
        gain = distance / rho - 1.0
        x, y = x + east * gain, y + north * gain
        return ox + x, oy + y, oz + height, t, shown, climb, hypot(x, y)

    def off_ray(self, x: float, y: float, z: float) -> float:
        """How far from the straight ray a flat point is shown, in metres."""
        ox, oy, oz, sx, sy, sz, dx, dy, dz, axis = self._ray
        east, north = x, y = x - ox, y - oy
        if axis:
            ahead = x * axis[0] + y * axis[1]
            east, north = ahead * axis[0], ahead * axis[1]
        distance = hypot(east, north) or 1e-12
        outward, up, run, rise = self._profile.at_one(distance)
        lift = self._bend.squeezed(z - oz) / hypot(run, rise)
        gain = (outward - lift * rise) / distance - 1.0
        x, y, z = x + east * gain - sx, y + north * gain - sy, up + lift * run - sz
        t = x * dx + y * dy + z * dz
        return hypot(x - t * dx, y - t * dy, z - t * dz)
