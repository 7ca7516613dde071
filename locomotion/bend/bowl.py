"""The bent ground, and the height g(h) at which a flat height is shown over it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Point
from .profile import BendProfile, Lengths, PowerProfile
from .table import Table, TableProfile

CAP_SHARE = 0.8  # of the fold height: nothing is shown taller


@dataclass(frozen=True)
class Bowl:
    """The shape of a bend: a profile, swept round `origin` or along `heading`.

    r is the level distance from `origin`, and h the height above it.
    """

    origin: Point
    curvature: float
    reach: float
    exponent: float
    skyline: float | None
    table: Table | None
    heading: float

    @cached_property
    def profile(self) -> BendProfile:
        """Where the ground is shown."""
        if self.table is None:
            return PowerProfile(self.curvature, self.reach, self.exponent)
        return (
            self.table.risen
            if math.isclose(self.amount, 1)
            else TableProfile(self.table, self.amount)
        )

    @property
    def amount(self) -> float:
        """How far a table has risen, from 0 to 1."""
        return self.curvature * self.reach

    @cached_property
    def axis(self) -> tuple[float, float] | None:
        """The level direction in which the profile runs. None if it runs every way."""
        if self.table is None or not self.table.along:
            return None
        return -math.sin(self.heading), math.cos(self.heading)

    @cached_property
    def tall(self) -> Bowl:
        """The same with no skyline."""
        shape = self.origin, self.curvature, self.reach, self.exponent
        tall = Bowl(*shape, None, self.table, self.heading)
        vars(tall)["profile"] = self.profile  # which takes a while to work out
        return tall

    @cached_property
    def rim_height(self) -> float:
        """How high the ground is shown at the reach."""
        return self.profile.at_one(self.reach)[1]

    @property
    def rim_slope(self) -> float:
        """How much higher for each metre past the reach."""
        return self.profile.rim_slope

    @property
    def fold_height(self) -> float:
        """The smallest radius by which the ground curves up. Anything taller would fold over."""
        return self.profile.fold_height

    @cached_property
    def tightest(self) -> float:
        """The smallest radius by which the ground curves, up or down."""
        return min(self.fold_height, self.profile.fold_depth)

    @cached_property
    def cap(self) -> float:
        """The height that shown heights approach and never reach."""
        return min(CAP_SHARE * self.fold_height, self.skyline or math.inf)

    @cached_property
    def knee(self) -> float:
        """The height up to which nothing is squeezed."""
        return self.cap / 2

    @cached_property
    def depth_knee(self) -> float:
        """The depth down to which nothing is squeezed. It is finite if the ground curves down."""
        return CAP_SHARE * self.profile.fold_depth / 2

    def distance(self, points: Lengths) -> Lengths:
        """r of each point."""
        x, y, _ = self.origin
        return np.asarray(np.hypot(points[..., 0] - x, points[..., 1] - y))

    def least_shown_distance(self, r: Lengths) -> Lengths:
        """How far from the origin the ground at r is shown, at least."""
        outward, up, _, _ = self.profile.at(r)
        shown = np.sqrt(outward * outward + up * up)
        return np.asarray(np.minimum(shown, r) if self.axis else shown)

    def shown_height(self, height: ArrayLike) -> Lengths:
        """g(h): the height above the bowl at which a flat height is shown."""
        shown = _squeezed(np.asarray(height), self.knee)
        return shown if self.depth_knee == math.inf else -_squeezed(-shown, self.depth_knee)

    def flat_height(self, shown: Lengths) -> Lengths:
        """The inverse of g. NaN at the cap and beyond, where nothing is shown."""
        return -_unsqueezed(-_unsqueezed(shown, self.knee), self.depth_knee)

    def squeezed(self, height: float) -> float:
        """g(h) for one height, without numpy's overhead."""
        if height > self.knee:
            return self.cap - self.knee * self.knee / height
        knee = self.depth_knee
        return height if height >= -knee else -2 * knee - knee * knee / height


def _squeezed(flat: Lengths, knee: float) -> Lengths:
    excess = np.maximum(flat - knee, 0)
    return np.asarray(np.minimum(flat, knee) + excess / (1 + excess / knee))


def _unsqueezed(shown: Lengths, knee: float) -> Lengths:
    shown = np.where(shown < 2 * knee, shown, np.nan)
    excess = np.maximum(shown - knee, 0)
    return np.asarray(np.minimum(shown, knee) + excess / (1 - excess / knee))
