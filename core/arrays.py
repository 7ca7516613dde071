"""Names for points and numpy arrays, and placing the copies of a mesh."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .progress import BATCH, batches

Point = tuple[float, float, float]
Triple = Sequence[float]  # any three numbers: a Point, a list or a mathutils Vector
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.int32]

IDENTITY = np.eye(4)


def place_copies(points: NDArray[Any], matrices: Floats) -> Floats:
    """(v, 3) points under each of (n, 4, 4) matrices, as an (n, v, 3) array."""
    moved: Floats = points @ matrices[:, :3, :3].transpose(0, 2, 1)
    moved += matrices[:, None, :3, 3]
    return moved


def placed_singles(points: Singles, matrices: Floats) -> Singles:
    """`place_copies` in single precision. A lone copy in place shares the points' memory."""
    if len(matrices) == 1 and (matrices == IDENTITY).all():
        return points[None]
    if len(points) <= BATCH:
        return place_copies(points, matrices).astype(np.float32)
    moved = np.empty((len(matrices), len(points), 3), np.float32)
    for rows in batches(len(points)):
        moved[:, rows] = place_copies(points[rows], matrices)
    return moved


def copied_triangles(triangles: Indices, first: int, vertices: int, copies: int) -> Indices:
    """(copies, t, 3): the triangles of copies whose vertices follow each other, from `first` on."""
    starts = np.arange(copies, dtype=np.int32) * np.int32(vertices) + np.int32(first)
    return np.asarray(triangles + starts[:, None, None])


def bounds(vertices: Singles) -> Floats:
    """The low and the high corner of some points, in a row."""
    # Column by column is many times quicker than along axis 0.
    return np.array([end(column) for end in (np.min, np.max) for column in vertices.T], np.float64)


def compacted(vertices: Singles, triangles: Indices) -> tuple[Singles, Indices]:
    """The same mesh without the vertices that no triangle uses."""
    is_used = np.zeros(len(vertices), bool)
    is_used[triangles] = True
    used, numbers = np.flatnonzero(is_used), np.empty(len(vertices), np.int32)
    numbers[used] = np.arange(len(used), dtype=np.int32)
    return vertices.take(used, axis=0), looked_up(numbers, triangles)


def turned_normals(normals: Singles, matrices: Floats) -> Singles:
    """(v, 3) normals under each of (n, 4, 4) matrices, as unit vectors. Outward stays outward."""
    # The cofactors are the inverse transpose times the determinant, and exist for a scale of 0.
    axes = matrices[:, :3, :3].transpose(0, 2, 1)
    cofactors = cross(axes[:, [1, 2, 0]], axes[:, [2, 0, 1]])
    cofactors[np.linalg.det(axes) < 0] *= -1
    turned = normals @ cofactors
    length = np.sqrt(np.einsum("...i,...i", turned, turned))[..., None]
    return np.asarray(turned / np.maximum(length, 1e-300), np.float32)


def cross(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """As np.cross, without its fixed cost, which counts with thousands of small meshes."""
    i, j = [1, 2, 0], [2, 0, 1]
    return np.asarray(a.take(i, -1) * b.take(j, -1) - a.take(j, -1) * b.take(i, -1))


def looked_up(table: NDArray[Any], numbers: NDArray[Any]) -> NDArray[Any]:
    """`table[numbers]` for a flat table. numpy alone would first copy all numbers to 64 bits."""
    values = np.empty(numbers.shape, table.dtype)
    for rows in batches(len(numbers)):
        values[rows] = table.take(numbers[rows])
    return values


def sorted_runs(keys: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The stable order of small whole numbers, and where each from 0 starts in it, and the end."""
    count = int(keys.max(initial=0)) + 1
    keys = keys.astype(np.min_scalar_type(count), copy=False)  # numpy sorts them byte by byte
    order = keys.argsort(kind="stable")
    return order, keys.searchsorted(np.arange(count + 1, dtype=keys.dtype), sorter=order)


def first_at_same_place(positions: Singles) -> Indices:
    """For each vertex, the one that stands for all at exactly its place."""
    bits = (positions + np.float32(0)).view(np.uint32)  # adding 0 turns -0 into 0
    mixed = np.zeros(len(bits), np.uint64)
    for column in bits.T:
        mixed = (mixed ^ mixed >> np.uint64(29) ^ column) * np.uint64(0x9E3779B97F4A7C15)
    order = mixed.argsort().astype(np.int32)  # one sort of hashes is four times as fast as three
    ordered = bits.take(order, axis=0)
    new = np.ones(len(order), bool)
    new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first = np.empty_like(order)
    first[order] = order[new].take(new.cumsum() - 1)
    return first


def ranges(starts: NDArray[Any], ends: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """All the numbers of some ranges: the index of each one's range, and the number."""
    counts = ends - starts
    index = np.arange(len(counts)).repeat(counts)
    return index, np.arange(len(index)) - (counts.cumsum() - ends)[index]


def area_vectors(corners: NDArray[Any]) -> NDArray[Any]:
    """The normals of (..., 3, 3) triangles, each as long as its triangle's area."""
    first = corners[..., 0, :]
    return np.asarray(np.cross(corners[..., 1, :] - first, corners[..., 2, :] - first) / 2)


def lengths(vectors: NDArray[Any]) -> NDArray[Any]:
    """The length of each vector. It is never quite zero, so that one can divide by it."""
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)) + 1e-20)
