"""Sorts solids into a few merged trees and some shared ones."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...core.arrays import Floats, Indices, Singles, bounds, compacted, place_copies, placed_singles
from .bvh_nodes import BoxTree, BvhNode, InstancedTree
from .merged_tree import MergedTree
from .solids import Solid

TreeMaker = Callable[[Singles, Indices], Any]

CHUNK = 1_500_000  # triangles in one merged tree, whose build cannot be interrupted
SHARE_FROM = 200_000  # triangles saved by sharing a tree; merged trees are quicker to cast at
SMALLEST_SHARED = 16  # triangles: a placed copy weighs about as much as this many merged ones
FLATTEST = 1e-4  # least to greatest scale of a copy whose matrix can still be inverted well


def assemble(
    solids: Sequence[Solid], make_tree: TreeMaker
) -> Generator[float, None, tuple[BvhNode, Floats]]:
    """Yields progress. Returns everything as one node, and its low and high corners in a row."""
    nodes: list[BvhNode] = []
    boxes: list[Floats] = []
    merged: list[Solid] = []
    shared: list[Solid] = []
    for solid in solids:
        (shared if worth_sharing(solid) else merged).append(solid)
    for index, solid in enumerate(shared):
        scales = np.linalg.svd(solid.matrices[:, :3, :3], compute_uv=False)
        sound = scales[:, 2] > FLATTEST * scales[:, 0]
        shared[index] = solid.some(np.flatnonzero(sound))
        merged.append(solid.some(np.flatnonzero(~sound)))

    done, total = 0, sum(map(_size, merged)) + sum(len(solid.triangles) for solid in shared)
    for chunk in chunks(merged):
        vertices, triangles, starts, owners = merge(chunk)
        yield (done + len(triangles) / 4) / total
        nodes.append(MergedTree(make_tree(vertices, triangles), starts, owners))
        boxes.append(bounds(vertices)[None])
        done += len(triangles)
        yield done / total
    for solid in shared:
        nodes += _place(solid, make_tree(solid.vertices, solid.triangles))
        boxes.append(_copy_boxes(solid))
        done += len(solid.triangles)
        yield done / total

    rows = np.concatenate(boxes)
    whole = np.concatenate([rows[:, :3].min(axis=0), rows[:, 3:].max(axis=0)])
    return (nodes[0] if len(nodes) == 1 else BoxTree(nodes, rows)), whole


def _size(solid: Solid) -> int:
    return len(solid.triangles) * len(solid.names)


def worth_sharing(solid: Solid) -> bool:
    """Whether its copies share one tree."""
    faces = len(solid.triangles)
    return faces >= SMALLEST_SHARED and _size(solid) - faces >= SHARE_FROM


def chunks(solids: Sequence[Solid]) -> Iterator[list[Solid]]:
    """The solids in groups, each small enough for one merged tree."""
    chunk: list[Solid] = []
    size = 0
    for solid in solids:
        for piece in _pieces(solid):
            if size + _size(piece) > CHUNK:
                yield chunk
                chunk, size = [], 0
            chunk.append(piece)
            size += _size(piece)
    if chunk:
        yield chunk


def _pieces(solid: Solid) -> Iterator[Solid]:
    """The solid in pieces that each fit a chunk."""
    faces, copies = len(solid.triangles), len(solid.names)
    if faces > CHUNK:
        for run in np.array_split(solid.triangles, math.ceil(faces / CHUNK)):
            vertices, triangles = compacted(solid.vertices, run)
            yield from _pieces(solid._replace(vertices=vertices, triangles=triangles))
    elif faces * copies > CHUNK:
        for first in range(0, copies, CHUNK // faces):
            yield solid.some(range(first, min(first + CHUNK // faces, copies)))
    elif copies:
        yield solid


def merge(
    chunk: list[Solid],
) -> tuple[Singles, Indices, list[int], list[tuple[Solid, int]]]:
    """One world-space mesh, only to be read, and where each object's triangles start in it."""
    mirrored = np.linalg.det(np.concatenate([solid.matrices for solid in chunk])) < 0
    if len(mirrored) == 1 and not mirrored[0]:  # a level in one piece needs no copy
        (solid,) = chunk
        return placed_singles(solid.vertices, solid.matrices)[0], solid.triangles, [0], [(solid, 0)]
    vertices = np.empty((sum(len(s.vertices) * len(s.names) for s in chunk), 3), np.float32)
    triangles = np.empty((sum(map(_size, chunk)), 3), np.int32)
    starts: list[int] = []
    owners: list[tuple[Solid, int]] = []
    vertex = triangle = copy = 0
    for solid in chunk:
        copies, points, faces = len(solid.names), len(solid.vertices), len(solid.triangles)
        placed = placed_singles(solid.vertices, solid.matrices)
        vertices[vertex : vertex + copies * points] = placed.reshape(-1, 3)
        block = triangles[triangle : triangle + copies * faces].reshape(copies, faces, 3)
        firsts = np.arange(vertex, vertex + copies * points, points, dtype=np.int32)
        np.add(solid.triangles, firsts[:, None, None], out=block)
        flip = mirrored[copy : copy + copies]
        if flip.any():  # keeps normals pointing out
            block[flip] = block[flip][..., ::-1]
        starts += range(triangle, triangle + copies * faces, faces)
        owners += [(solid, number) for number in range(copies)]
        vertex, triangle, copy = vertex + copies * points, triangle + copies * faces, copy + copies
    return vertices, triangles, starts, owners


def _place(solid: Solid, tree: Any) -> list[InstancedTree]:
    inverses = np.linalg.inv(solid.matrices)
    scales = np.linalg.svd(solid.matrices[:, :3, :3], compute_uv=False).tolist()
    return [InstancedTree(tree, solid, i, inverses[i], scales[i]) for i in range(len(scales))]


def _copy_boxes(solid: Solid) -> Floats:
    corners = np.array(list(product(*bounds(solid.vertices).reshape(2, 3).T)))
    placed = place_copies(corners, solid.matrices)
    return np.concatenate([placed.min(axis=1), placed.max(axis=1)], axis=1)
