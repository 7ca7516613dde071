"""The topmost faces at the points of a grid, by drawing the triangles from above."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Floats, Indices, Point, Singles, ranges
from ...core.progress import Progress, batches
from ..terrain.ground_finder import Grid
from .bvh_builder import chunks, merge, worth_sharing
from .solids import Hit, Solid

TRIANGLES, POINTS = 32_768, 1_000_000  # in one step
DOWN = (0.0, 0.0, -1.0)

Cast = Callable[[Point, Point], Hit | None]


def top_face_steps(solids: Sequence[Solid], cast: Cast, top: float, grid: Grid) -> Progress[Floats]:
    """[row, column]: the height and the upward normal, or four NaNs over nothing.

    `cast` meets the solids, and nothing lies above `top`.
    """
    seen = np.full((grid.rows, grid.columns, 4), -np.inf)
    if any(map(worth_sharing, solids)):  # too many copies to draw, as in a forest
        yield from _cast_steps(cast, top, grid, seen)
    else:
        for chunk in chunks(solids):
            vertices, triangles, _, _ = merge(chunk)
            yield from _drawing_steps(vertices, triangles, grid, seen)
    seen[np.isinf(seen[..., 0])] = np.nan
    seen[..., 1:] *= np.where(seen[..., 3:] < 0, -1, 1)
    return seen


def _cast_steps(cast: Cast, top: float, grid: Grid, seen: Floats) -> Progress[None]:
    for row in range(grid.rows):
        for column in range(grid.columns):
            start = grid.west + column * grid.cell, grid.south + row * grid.cell, top + 1
            if hit := cast(start, DOWN):
                seen[row, column] = hit.location[2], *hit.normal
        yield row / grid.rows


def _drawing_steps(
    vertices: Singles, triangles: Indices, grid: Grid, seen: Floats
) -> Progress[None]:
    sides = (grid.west, grid.columns), (grid.south, grid.rows)
    next_lines = np.empty((len(vertices), 2), np.int16)
    for rows in batches(len(vertices)):
        for axis, (origin, count) in enumerate(sides):
            next_lines[rows, axis] = _line_after(vertices[rows, axis], origin, grid.cell, count)
    covering, covered = [], []  # most triangles lie between two lines, and cover no point
    for rows in batches(len(triangles), TRIANGLES):
        a, b, c = next_lines.take(triangles[rows].T, axis=0)
        across, along = (np.maximum(np.maximum(a, b), c) - np.minimum(np.minimum(a, b), c)).T
        some = np.flatnonzero(np.minimum(across, along))
        covering.append(triangles[rows].take(some, axis=0))
        covered.append(across.take(some).astype(np.int32) * along.take(some))
        yield rows.stop / len(triangles) / 2
    drawn, points = np.concatenate(covering), np.concatenate(covered)
    for rows in batches(len(drawn)):
        for part in np.array_split(drawn[rows], math.ceil(np.sum(points[rows]) / POINTS)):
            _draw(vertices.take(part, axis=0).astype(float), grid, seen.reshape(-1, 4))
            yield (1 + rows.start / len(drawn)) / 2


def _draw(corners: Floats, grid: Grid, seen: Floats) -> None:
    """Row by row. Two triangles find the same ends on an edge that they share, so none leaks."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    corners, normals = corners[normals[:, 2] != 0], normals[normals[:, 2] != 0]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    corners = np.take_along_axis(corners, corners[..., 1:2].argsort(axis=1), axis=1)
    first, bend, end = _line_after(corners[..., 1].T, grid.south, grid.cell, grid.rows)
    triangle, row = ranges(first, end)
    south, middle, north = corners[triangle].transpose(1, 0, 2)
    y, lower = grid.south + row * grid.cell, (row < bend[triangle])[:, None]
    short_side = np.where(lower, south, middle), np.where(lower, middle, north)
    ends = np.sort([_x_at(y, south, north), _x_at(y, *short_side)], axis=0)
    span, column = ranges(*_line_after(ends, grid.west, grid.cell, grid.columns))
    corner, normal = south[span], normals[triangle[span]]
    east, ahead = grid.west + column * grid.cell - corner[:, 0], y[span] - corner[:, 1]
    heights = corner[:, 2] - (normal[:, 0] * east + normal[:, 1] * ahead) / normal[:, 2]
    place = row[span] * grid.columns + column
    np.maximum.at(seen[:, 0], place, heights)
    on_top = heights == seen[place, 0]
    seen[place[on_top], 1:] = normal[on_top]


def _line_after(values: Any, origin: float, cell: float, count: int) -> Any:
    """The number of the first line of the grid at or after each value."""
    return np.ceil((values.astype(float) - origin) / cell).clip(0, count).astype(np.intp)


def _x_at(y: Floats, a: Floats, b: Floats) -> Any:
    return a[:, 0] + (b[:, 0] - a[:, 0]) * (y - a[:, 1]) / (b[:, 1] - a[:, 1])
