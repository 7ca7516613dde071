"""One mesh of a scene, with its copies and the marks of its faces."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Indices, bounds, compacted, looked_up
from ...locomotion.collision.solids import Authored, Solid, Surface
from .geometry import Geometry, read_slots
from .marks import FaceMarks, Mark
from .motion import Motion


@dataclass(frozen=True, eq=False)
class SceneMesh:
    """One evaluated mesh and everywhere it appears with the same materials and marks."""

    name: str  # the user's object responsible; the first of them if several share the mesh
    mesh: Any  # valid until the next depsgraph update or survey
    materials: tuple[Any, ...]  # the original Material of each slot, or None
    matrices: Floats  # (n, 4, 4), from object space to world metres
    colours: NDArray[np.float32]  # (n, 4)
    geometry: Geometry
    marks: FaceMarks
    drawn: bool
    names: tuple[str, ...]  # the user's object responsible for each copy
    backdrop: bool = False  # drawn behind everything, never bent, never hit
    rows: Indices | None = None  # which of the mesh's triangles these are; None for all
    authored: Authored | None = None  # for the digest; of a mesh in parts, only one has it
    motion: Motion = Motion.STILL  # of all its copies

    @property
    def triangles(self) -> int:
        """The number of triangles in one copy."""
        return len(self.geometry.triangles)

    @cached_property
    def box(self) -> Floats:
        """(2, 3): the low and the high corner of its vertices, in its own space."""
        return bounds(self.geometry.positions).reshape(2, 3)

    @cached_property
    def kinds(self) -> list[Mark]:
        """The marks that its faces have."""
        if not (self.marks != self.marks[0]).any():
            return [Mark(int(self.marks[0]))]
        return [Mark(value) for value in np.flatnonzero(np.bincount(self.marks)).tolist()]

    @property
    def surface(self) -> Surface | None:
        """What its first solid faces allow. None if no face is solid."""
        return next((mark.surface for mark in self.kinds if mark.surface is not None), None)

    def slots(self) -> Indices:
        """The material slot of each triangle."""
        slots = read_slots(self.mesh, len(self.materials) or 1)
        return slots if self.rows is None else slots.take(self.rows)

    def solid(self, wanted: Iterable[Mark], surface: Surface = Surface.AUTO) -> Solid:
        """The faces that have one of these marks."""
        positions, triangles, _ = self.faces(self.having(wanted)).geometry
        return Solid(positions, triangles, self.matrices, self.names, surface)

    def having(self, wanted: Iterable[Mark]) -> NDArray[np.bool_]:
        """Which triangles have one of these marks."""
        table = np.zeros(256, bool)
        table[[int(mark) for mark in wanted]] = True
        return looked_up(table, self.marks)

    def faces(self, chosen: NDArray[np.bool_]) -> SceneMesh:
        """Only the chosen triangles, and their vertices."""
        if chosen.all():
            return self
        rows = np.flatnonzero(chosen).astype(np.int32)
        positions, triangles, corners = self.geometry
        positions, triangles = compacted(positions, triangles.take(rows, axis=0))
        return replace(
            self,
            geometry=Geometry(positions, triangles, corners.take(rows, axis=0)),
            marks=self.marks.take(rows),
            rows=rows if self.rows is None else self.rows.take(rows),
            authored=self.authored if chosen[0] else None,
        )

    def copies(self, kept: Sequence[int]) -> SceneMesh:
        """Only these copies."""
        return replace(
            self,
            name=self.names[kept[0]],
            matrices=self.matrices[list(kept)],
            colours=self.colours[list(kept)],
            names=tuple(self.names[copy] for copy in kept),
            authored=self.authored if 0 in kept else None,
        )

    def marked_as(self, mark: Mark, chosen: NDArray[Any]) -> SceneMesh:
        """The same, with another mark on the chosen triangles."""
        marks = self.marks.copy()
        marks[chosen] = mark
        return replace(self, marks=marks)


def owners(sources: Iterable[SceneMesh], mark: Mark) -> list[str]:
    """The names of the objects that show faces with just this mark."""
    return sorted({name for source in sources if mark in source.kinds for name in source.names})
