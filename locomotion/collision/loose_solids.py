"""Solids that each have a tree and a matrix of their own, and so can be put elsewhere at once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf, isfinite
from operator import or_

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Triple
from .bvh_nodes import InstancedTree
from .own_trees import OwnTrees, PlacedBoxes
from .solids import Hit, Solid

PLAY = 4.0  # metres that a row may move before the boxes are sorted again


class LooseSolids:
    """The copies of some solids, a row for each, in the order of the solids.

    `names` says whose each row is, and `matrices` where it is now. Each `move` makes a new array
    of them. `solids` keep the matrices that they came with.
    """

    def __init__(self, solids: Sequence[Solid], trees: OwnTrees) -> None:
        self.solids = solids
        self.rows = [(solid, copy) for solid in solids for copy in range(len(solid.names))]
        self.names = tuple(name for solid in solids for name in solid.names)
        self.rows_of: dict[str, list[int]] = {}
        for row, name in enumerate(self.names):
            self.rows_of.setdefault(name, []).append(row)
        self.box: list[float] = []  # the low and the high corner of them all
        self._top = -inf  # of that box
        self._trees = [trees.of(solid) for solid, _ in self.rows]
        self._boxes = PlacedBoxes(self._trees)
        self._bits = [1 << row for row in range(len(self.rows))]
        self._sorted: Floats | None = None  # the sides as they were sorted, with the play
        self.matrices: Floats = np.concatenate([np.empty((0, 4, 4)), *(s.matrices for s in solids)])
        self.move(self.matrices)

    def move(self, matrices: ArrayLike) -> None:
        """Put every row under a new matrix. A row whose matrix is not finite stays where it is."""
        new = np.array(matrices, np.float64).reshape(self.matrices.shape)
        if not isfinite(np.vdot(new, new)):
            finite = np.isfinite(new).all(axis=(1, 2))
            new = np.where(finite[:, None, None], new, np.nan_to_num(self.matrices))
        self.matrices = new
        self._placed: dict[int, InstancedTree | None] = {}
        if not self.rows:
            return
        self._outward = outward = self._boxes.outward_sides(new)
        self.box = _corners(np.maximum.reduce(outward))
        self._top = self.box[5]
        if self._sorted is None or np.count_nonzero(outward > self._sorted):
            self._sort(outward + PLAY)

    def _sort(self, outward: Floats) -> None:
        """For each side of a box: its values in order, and the set of rows before each, as bits."""
        self._sorted, sides = outward, np.vstack([-outward[..., 0].T, outward[..., 1].T])
        self._sides: list[list[float]] = np.sort(sides).tolist()
        self._before = [
            [0, *accumulate(map(self._bits.__getitem__, order), or_)]
            for order in np.argsort(sides).tolist()
        ]

    def cast(self, start: Triple, direction: Triple, distance: float) -> Hit | None:
        """The first face within `distance` along a unit direction."""
        if start[2] > self._top and start[2] + direction[2] * distance > self._top:
            return None  # as most of a pick passes over traffic
        return self.cast_with_row(start, direction, distance)[0]

    def cast_with_row(
        self, start: Triple, direction: Triple, distance: float
    ) -> tuple[Hit | None, int]:
        """Like `cast`, with the row that was hit."""
        (x, y, z), (dx, dy, dz) = start[:], direction[:]  # a Vector is slow to iterate
        x0, x1 = (x, x + dx * distance) if dx > 0 else (x + dx * distance, x)
        y0, y1 = (y, y + dy * distance) if dy > 0 else (y + dy * distance, y)
        z0, z1 = (z, z + dz * distance) if dz > 0 else (z + dz * distance, z)
        best, best_row = None, -1
        if near := self._within(x0, y0, z0, x1, y1, z1):
            for row in _members(near):
                box = _corners(self._outward[row])
                tree = _crosses(box, start, direction, distance) and self._tree(row)
                if tree and (hit := tree.cast(start, direction, distance)):
                    best, best_row, distance = hit, row, hit.distance
        return best, best_row

    def nearest(self, point: Triple, radius: float) -> Hit | None:
        """The closest point of any face within `radius`."""
        (x, y, z), best = point[:], None
        if z - radius > self._top:
            return None
        if near := self._within(
            x - radius, y - radius, z - radius, x + radius, y + radius, z + radius
        ):
            for row in _members(near):
                tree = _near(_corners(self._outward[row]), point, radius) and self._tree(row)
                if tree and (hit := tree.nearest(point, radius)):
                    best, radius = hit, hit.distance
        return best

    def _within(self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float) -> int:
        """The rows whose boxes may overlap a box, as bits."""
        if not self.rows:
            return 0
        sides, before = self._sides, self._before
        rows = before[0][bisect_right(sides[0], x1)] & ~before[3][bisect_left(sides[3], x0)]
        if rows:
            rows &= before[1][bisect_right(sides[1], y1)] & ~before[4][bisect_left(sides[4], y0)]
        if rows:
            rows &= before[2][bisect_right(sides[2], z1)] & ~before[5][bisect_left(sides[5], z0)]
        return rows

    def _tree(self, row: int) -> InstancedTree | None:
        if row not in self._placed:
            self._placed[row] = self._trees[row].placed(*self.rows[row], self.matrices[row])
        return self._placed[row]


def _corners(outward: Floats) -> list[float]:
    (west, east), (south, north), (down, up) = outward.tolist()
    return [-west, -south, -down, east, north, up]


def _members(bits: int) -> Iterator[int]:
    while bits:
        row = bits.bit_length() - 1
        bits ^= 1 << row
        yield row


def _near(box: list[float], point: Triple, radius: float) -> bool:
    return all(box[axis] - radius <= point[axis] <= box[axis + 3] + radius for axis in (0, 1, 2))


def _crosses(box: list[float], start: Triple, direction: Triple, distance: float) -> bool:
    enters, leaves = 0.0, distance
    for axis in (0, 1, 2):
        pace = direction[axis] or 1e-30
        first, last = (box[axis] - start[axis]) / pace, (box[axis + 3] - start[axis]) / pace
        if pace < 0:
            first, last = last, first
        if first > leaves or last < enters:
            return False
        enters, leaves = max(enters, first), min(leaves, last)
    return True
