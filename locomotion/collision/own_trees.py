"""Trees of single meshes, for the objects that were edited or that move."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats, Singles, bounds
from .bvh_builder import FLATTEST, TreeMaker
from .bvh_nodes import BOX_MARGIN, InstancedTree, tree_from_lists
from .solids import Solid

SMALLEST_SCALE = 1e-9  # an object that is scaled to less has vanished
DIGITS = 6  # of a matrix in single precision
MOST_SQUASHED = 8  # trees that are kept of one mesh


class OwnTree(NamedTuple):
    """A mesh's tree and its box, both in the mesh's own space."""

    tree: Any
    gauge: Floats  # (9, 2): see `PlacedBoxes`
    squashed: dict[tuple[float, ...], tuple[Any, Singles]]  # trees and vertices, by their squash

    def placed(self, solid: Solid, copy: int, matrix: Floats) -> InstancedTree | None:
        """One copy under any matrix, or None if it has vanished.

        No ray can be taken back through a matrix that squashes the mesh flat. So such a copy has
        a tree of the squashed mesh, which the rest of the matrix places.
        """
        tree, vertices = self.tree, solid.vertices
        scales = np.linalg.svd(matrix[:3, :3], compute_uv=False)
        if scales[0] < SMALLEST_SCALE:
            return None
        if scales[2] < FLATTEST * scales[0]:
            squash, matrix = _parted(matrix)
            tree, vertices = self._squashed(solid, squash)
            scales = np.linalg.svd(matrix[:3, :3], compute_uv=False)
        one = solid._replace(vertices=vertices, matrices=matrix[None], names=(solid.names[copy],))
        return InstancedTree(tree, one, 0, np.linalg.inv(matrix), scales.tolist())

    def _squashed(self, solid: Solid, squash: Floats) -> tuple[Any, Singles]:
        key = tuple(squash.ravel().tolist())
        if key not in self.squashed:
            if len(self.squashed) == MOST_SQUASHED:
                del self.squashed[next(iter(self.squashed))]
            vertices = (solid.vertices @ squash).astype(np.float32)
            self.squashed[key] = tree_from_lists(vertices, solid.triangles), vertices
        return self.squashed[key]


def _parted(matrix: Floats) -> tuple[Floats, Floats]:
    """A flat matrix as a squash in the mesh's own space, and then a matrix with a good inverse.

    The squash is rounded, so that it stays the same while the object moves, turns and stretches.
    """
    left, scales, right = np.linalg.svd(matrix[:3, :3])
    flat = scales < FLATTEST * scales[0]
    kept = np.where(flat, scales / scales[0], 1).round(DIGITS)
    if not kept[2]:  # with no thickness nothing is mirrored, and faces keep their winding
        left[:, 2] *= np.linalg.det(left @ right)
    rest = matrix.copy()
    rest[:3, :3] = left * np.where(flat, scales[0], scales) @ right
    return (right.T * kept @ right).round(DIGITS), rest


class OwnTrees:
    """Makes each mesh's tree once, and keeps it for as long as its two arrays live."""

    def __init__(self, make_tree: TreeMaker) -> None:
        self.make_tree = make_tree
        self._kept: dict[tuple[int, int], OwnTree] = {}

    def of(self, solid: Solid) -> OwnTree:
        key = id(solid.vertices), id(solid.triangles)
        if key not in self._kept:
            low, high = bounds(solid.vertices).reshape(2, 3)
            tree = self.make_tree(solid.vertices, solid.triangles)
            centre, half = np.append((low + high) / 2, 1), np.append((high - low) / 2, 0)
            gauge = np.array([[*sign * centre, *half, BOX_MARGIN] for sign in (-1, 1)]).T
            self._kept[key] = OwnTree(tree, gauge, {})
            for array in (solid.vertices, solid.triangles):
                weakref.finalize(array, self._kept.pop, key, None)
        return self._kept[key]


class PlacedBoxes:
    """The boxes round some trees' own, under matrices."""

    def __init__(self, trees: Sequence[OwnTree]) -> None:
        self._gauges = np.array([tree.gauge for tree in trees])
        self._factors = np.ones((len(trees), 3, 9))
        self._signed, self._unsigned = self._factors[..., :4], self._factors[..., 4:8]

    def outward_sides(self, matrices: Floats) -> Floats:
        """[copy, axis]: minus the low side, and the high side.

        Each is the placed centre, with that sign, plus the half sizes under the unsigned matrix,
        plus a margin. One product gives all, since in a frame it is numpy's calls that count.
        """
        self._signed[...] = rows = matrices[:, :3]
        self._unsigned[...] = abs(rows)
        sides: Floats = self._factors @ self._gauges
        return sides
