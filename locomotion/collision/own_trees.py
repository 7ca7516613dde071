"""Trees of single meshes, for the objects that were edited or that move."""

from __future__ import annotations

import weakref
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from .bvh_builder import FLATTEST, TreeMaker, bounds
from .bvh_nodes import BOX_MARGIN, InstancedTree
from .solids import Solid

SMALLEST_SCALE = 1e-9  # an object that is scaled to less has vanished


class OwnTree(NamedTuple):
    """A mesh's tree and its box, both in the mesh's own space."""

    tree: Any
    gauge: Floats  # (8, 2): see `outward_sides`

    def placed(self, solid: Solid, copy: int, matrix: Floats) -> InstancedTree | None:
        """One copy under any matrix, or None if it has vanished. A flattened one is made thin."""
        scales = np.linalg.svd(matrix[:3, :3], compute_uv=False)
        if scales[0] < SMALLEST_SCALE:
            return None
        if scales[2] < FLATTEST**2 * scales[0]:
            left, _, right = np.linalg.svd(matrix[:3, :3])
            scales, matrix = np.maximum(scales, FLATTEST**2 * scales[0]), matrix.copy()
            matrix[:3, :3] = left * scales @ right
        one = solid._replace(matrices=matrix[None], names=(solid.names[copy],))
        return InstancedTree(self.tree, one, 0, np.linalg.inv(matrix), scales.tolist())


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
            self._kept[key] = OwnTree(tree, np.array([[*-centre, *half], [*centre, *half]]).T)
            for array in (solid.vertices, solid.triangles):
                weakref.finalize(array, self._kept.pop, key, None)
        return self._kept[key]


def outward_sides(matrices: Floats, gauges: Floats) -> Floats:
    """[copy, axis]: minus the low side, and the high side, of the box round each placed box.

    Each is the placed centre, with that sign, plus the half sizes under the unsigned matrix. One
    product gives both, since in a frame it is the number of numpy's calls that counts.
    """
    rows = matrices[:, :3]
    return np.asarray(np.concatenate([rows, np.abs(rows)], axis=2) @ gauges + BOX_MARGIN)
