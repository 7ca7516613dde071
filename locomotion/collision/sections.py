"""A level's faces, cut by the upright lines and planes of a grid. Lengths are metres."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import tee
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats, Indices, Point, Singles, Triple, cross, lengths, ranges
from ...core.progress import Progress, batches
from ..terrain.body import BODY_RADIUS
from ..terrain.columns import Crossings, MetFace, WallCuts
from ..terrain.grids import Extent, Grid, Labels
from .bvh_builder import chunks, merge, worth_sharing
from .solids import Hit, Solid, Surface

TRIANGLES = 32_768  # looked at in one step
DRAWN, POINTS = 4096, 1_000_000  # triangles drawn in one step, and the points that they cover
MOST_COPIED = 6_000_000  # triangles in the copies of shared meshes, beyond which rays are quicker
RAY_CELLS = 160
UPRIGHT = 0.02  # a normal's z under which a face is a wall, whatever its mark
SHOULDER = 0.9 * BODY_RADIUS
DOWN, PAST = (0.0, 0.0, -1.0), 0.01

Cast = Callable[[Triple, Triple, float], Hit | None]


class _Mesh(NamedTuple):
    """Some solids of one surface, in world space."""

    share: float  # of all triangles, that came before it
    surface: Surface
    vertices: Singles
    triangles: Indices


class Sections:
    """The `Probe` of some solids. `cast` meets them, and gives each face's own normal."""

    def __init__(self, solids: Sequence[Solid], cast: Cast, low: Point, high: Point) -> None:
        self._cast, self._top = cast, high[2] + 1
        self.extent, self.lowest = Extent.around([low, high]), low[2]
        copied = sum(len(s.triangles) * len(s.names) for s in solids if worth_sharing(s))
        self._by_rays = copied > MOST_COPIED  # as in a forest, whose trunks are then no walls
        self._solids = [s for s in solids if not (self._by_rays and worth_sharing(s))]
        self._not_plumb: Iterator[_Mesh] = map(_without_plumb, _meshes(self._solids))
        self.most_cells = RAY_CELLS if self._by_rays else math.inf

    def face(self, start: Triple, direction: Triple, distance: float) -> MetFace | None:
        hit = self._cast(start, direction, distance)
        return hit and MetFace(hit.location[2], hit.normal[2], *_allows(hit.surface), hit.normal)

    def crossing_steps(self, grid: Grid, *, top_only: bool = False) -> Progress[Crossings]:
        parts = []
        for share, part in self._cast_rows(grid, top_only) if self._by_rays else self._drawn(grid):
            parts.append(part)
            yield share
        found = Crossings.together(parts)
        return found.topmost(grid) if top_only else found

    def has_floors(self, low: float, high: float, least_up: float) -> bool:
        for _, _, vertices, triangles in self._from_above():
            side = (vertices[:, 2] > high).view(np.int8) - (vertices[:, 2] < low).view(np.int8)
            for rows in batches(len(triangles), TRIANGLES):
                a, b, c = side.take(triangles[rows].T)
                corners = vertices.take(triangles[rows][np.abs(a + b + c) < 3], axis=0)
                if (np.abs(_normals(corners)[:, 2]) > least_up).any():
                    return True
        return self._by_rays

    def walls(self, grid: Grid, least_up: float) -> Iterator[tuple[float, WallCuts]]:
        for share, surface, vertices, triangles in _meshes(self._solids):
            for rows in batches(len(triangles), TRIANGLES):
                corners = vertices.take(triangles[rows], axis=0).astype(float)
                up = np.abs(_normals(corners)[:, 2])
                steep = corners[up < (UPRIGHT if surface == Surface.WALKABLE else least_up)]
                for axis in (0, 1):
                    for aside in (0, -SHOULDER, SHOULDER):
                        yield share, _walls(steep, grid, axis, aside)

    def _from_above(self) -> Iterator[_Mesh]:
        """The meshes without their plumb faces, which are most of a town's. Each is sorted once."""
        self._not_plumb, meshes = tee(self._not_plumb)
        return meshes

    def _drawn(self, grid: Grid) -> Iterator[tuple[float, Crossings]]:
        sides = (grid.west, grid.columns), (grid.south, grid.rows)
        for share, surface, vertices, triangles in self._from_above():
            lines = np.empty((len(vertices), 2), np.int16)
            for rows in batches(len(vertices)):
                for axis, (origin, count) in enumerate(sides):
                    lines[rows, axis] = _line_after(vertices[rows, axis], origin, grid.cell, count)
            for rows in batches(len(triangles), TRIANGLES):
                a, b, c = lines.take(triangles[rows].T, axis=0)
                across, along = (
                    np.maximum(np.maximum(a, b), c) - np.minimum(np.minimum(a, b), c)
                ).T
                # Most triangles lie between two lines, and cover no point.
                covering = triangles[rows][np.minimum(across, along) > 0]
                points = np.dot(across.astype(float), along)
                for part in np.array_split(
                    covering, 1 + max(points // POINTS, len(covering) // DRAWN)
                ):
                    yield (
                        share,
                        _crossings(vertices.take(part, axis=0).astype(float), grid, surface),
                    )

    def _cast_rows(self, grid: Grid, top_only: bool) -> Iterator[tuple[float, Crossings]]:
        for row in range(grid.rows):
            places, hits = [], []
            for column in range(grid.columns):
                x, y, z = grid.west + column * grid.cell, grid.south + row * grid.cell, self._top
                while hit := self._cast((x, y, z), DOWN, z - self.lowest + 1):
                    places.append(row * grid.columns + column)
                    hits.append((hit.location[2], *hit.normal, *_allows(hit.surface)))
                    if top_only:
                        break
                    z = hit.location[2] - PAST
            found = np.array(hits).reshape(-1, 6)
            marks = found[:, 4:].T.astype(bool)
            yield (
                row / grid.rows,
                Crossings(np.array(places, np.intp), found[:, 0], found[:, 1:4], *marks),
            )


def _meshes(solids: Sequence[Solid]) -> Iterator[_Mesh]:
    done, total = 0, sum(len(solid.triangles) * len(solid.names) for solid in solids)
    for surface in Surface:
        for chunk in chunks([solid for solid in solids if solid.surface == surface]):
            vertices, triangles, _, _ = merge(chunk)
            yield _Mesh(done / total, surface, vertices, triangles)
            done += len(triangles)


def _without_plumb(mesh: _Mesh) -> _Mesh:
    """Leave out the triangles with one corner straight over another."""
    x, y, _ = mesh.vertices.T
    places = np.column_stack([x, y]).view(np.int64).ravel()  # both singles as one number
    kept = np.empty(len(mesh.triangles), bool)
    for rows in batches(len(kept)):
        a, b, c = places.take(mesh.triangles[rows].T)
        kept[rows] = (a != b) & (b != c) & (c != a)
    return mesh if kept.all() else mesh._replace(triangles=mesh.triangles.compress(kept, axis=0))


def _allows(surface: Surface) -> tuple[bool, bool]:
    return surface == Surface.WALKABLE, surface == Surface.BLOCKING


def _normals(corners: Floats | Singles) -> Floats:
    normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray(normals / lengths(normals)[:, None])


def _crossings(corners: Floats, grid: Grid, surface: Surface) -> Crossings:
    normals = _normals(corners)
    seen = np.abs(normals[:, 2]) > 1e-6
    triangle, row, west, east = _cuts(corners[seen], grid.south, grid.cell, grid.rows)
    first, end = (_line_after(x[0], grid.west, grid.cell, grid.columns) for x in (west, east))
    normals = normals[seen][triangle]
    rise = -normals[:, 0] / normals[:, 2]
    at_west = west[1] + rise * (grid.west - west[0])
    cut, column = ranges(first, end)
    heights = at_west[cut] + (rise * grid.cell)[cut] * column
    marks = (np.full(len(cut), mark) for mark in _allows(surface))
    return Crossings((row * grid.columns)[cut] + column, heights, normals.take(cut, axis=0), *marks)


def _walls(corners: Floats, grid: Grid, axis: int, aside: float) -> WallCuts:
    along, across = (grid.south, grid.west) if axis else (grid.west, grid.south)
    turned = corners[..., [1, 0, 2]] if axis else corners
    _, line, first, last = _cuts(turned, across + aside, grid.cell, grid.shape[axis])
    begin, end = ((x[0] - along) / grid.cell for x in (first, last))
    return WallCuts(axis, not aside, line, begin, end, first[1], last[1])


def _cuts(
    corners: Floats, south: float, cell: float, rows: int
) -> tuple[Labels, Labels, Floats, Floats]:
    """Where rows cut triangles: each cut's triangle, its row, and the x and z of its western end
    and of its eastern one.

    Two triangles find the same end on an edge that they share, so nothing leaks between them.
    """
    a, b, c = lines = _line_after(corners[..., 1].T, south, cell, rows)
    some = np.flatnonzero((a != b) | (b != c))
    order = (corners[some, :, 1].argsort(axis=1) + 3 * some[:, None]).T
    low, middle, high = np.ascontiguousarray(corners.reshape(-1, 3)[order].transpose(0, 2, 1))
    first, bend, end = lines.T.ravel()[order]
    triangle, row = ranges(first, end)
    y, upper = south + row * cell, row >= bend[triangle]
    one = _at(y, low, high, triangle)
    short_side = triangle + upper * len(some)
    other = _at(y, np.hstack([low, middle]), np.hstack([middle, high]), short_side)
    swap = one[0] > other[0]
    return some[triangle], row, np.where(swap, other, one), np.where(swap, one, other)


def _line_after(values: Any, origin: float, cell: float, count: int) -> Any:
    """The number of the first line of the grid at or after each value."""
    return np.ceil((values.astype(float) - origin) / cell).clip(0, count).astype(np.intp)


def _at(y: Floats, a: Floats, b: Floats, edge: Labels) -> Any:
    """The x and z at which each y meets its edge. The edges' ends are (3, n)."""
    rates = (b[::2] - a[::2]) / np.maximum(b[1] - a[1], 1e-30)
    return a[::2].take(edge, axis=1) + rates.take(edge, axis=1) * (y - a[1].take(edge))
