"""A scene as a few large meshes for the shader, sorted into tiles that can be skipped.

Nothing here depends on the bend or on where the user stands, so it is uploaded once.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Indices, Singles, sorted_runs
from ...core.progress import Progress, batches, between
from ...locomotion.terrain.landmarks import Landmarks
from ...scenes.meshing.halving import corner_values, halving_steps
from ..materials.batches import BatchedMesh, DrawState
from .pieces import Piece, Slab, SlabStack
from .vertex_buffer import PLAIN, POSITION, VertexBuffer, vertex_buffers

MOST_TRIANGLES = 1_000_000  # triangles; with them, a vertex's number fits in a float
SLICE = 32_768  # triangles worked on at once, whose memory the next slice can use again
TILE, MOST_TILES_ACROSS = 4_000, 9  # with the size classes, a tile's number fits in a byte
SAMPLE = 5000  # triangles, by which the tiles' borders are chosen
SIZE_CLASSES = (3.0, 12.0)  # metres: small triangles need no cutting even where large ones do
LONGEST_EDGE, MOST_EDGES_ACROSS = 64.0, 200  # metres, unless the scene is larger than that allows
INSTANCED_FROM = 200_000  # triangles in all copies together
INSTANCE_SLICE = 250_000  # triangles; each slice of an instanced mesh has its own draw calls
INSTANCE_EDGE, INSTANCE_EDGES_ACROSS = 4.0, 8  # an instanced mesh is cut once, for any distance
TABLE_WIDTH = 4096  # texels in a row of a table on the GPU; place.glsl relies on it


@dataclass(frozen=True, eq=False)
class TiledMesh:
    """A mesh with one state. Tiles divide its triangles or, if it has any, its copies."""

    vertices: Singles  # (v, 4) or (v, 12), of which the last may be unused
    looks: Singles  # (n, 8)
    triangles: Indices
    state: DrawState
    # (n, 16): three rows of a matrix, a tint, and the object's number n, or -1 - n for a landmark
    copies: Singles | None
    starts: Indices  # (tiles + 1,)
    low: Singles  # (tiles, 3)
    high: Singles
    longest: Singles  # (tiles,) the longest edge; 0 for copies


def tile_steps(
    batched_meshes: Sequence[BatchedMesh],
    landmarks: Landmarks | None = None,
    numbers: Mapping[str, int] | None = None,
    edge: float | None = None,
) -> Progress[list[TiledMesh]]:
    """Merge or instance the meshes, and sort them into tiles. `numbers` are their objects'.

    Edges are halved until none is longer than `edge`, or than the meshes' own `edge_limit`.
    """
    meshes = [batched.mesh for batched in batched_meshes]
    total = sum(len(mesh.triangles) * len(mesh.matrices) for mesh in meshes)
    edge = edge or edge_limit(batched_meshes)
    tiled_meshes: list[TiledMesh] = []
    stacks: dict[DrawState, SlabStack] = defaultdict(lambda: SlabStack(SLICE, edge, landmarks))
    done, share = 0, 0.0
    for mesh, batched in zip(meshes, batched_meshes, strict=True):
        copies = len(mesh.matrices)
        owners = np.array([numbers[name] for name in mesh.names] if numbers else [0] * copies, "f")
        many = copies > 3 and len(mesh.triangles) * copies > INSTANCED_FROM
        for buffer in vertex_buffers(batched, INSTANCE_SLICE if many else SLICE):
            size = len(buffer.triangles)
            if many and size > 24:
                steps = _instanced(buffer, mesh.matrices, landmarks, owners)
                tiled_meshes.append((yield from between(share, share, steps)))
            else:
                for some in batches(copies, max(1, SLICE // size)):
                    piece = Piece(buffer, mesh.matrices[some], buffer.tints[some], owners[some])
                    yield from between(share, share, stacks[buffer.state].add_steps(piece))
                    if stacks[buffer.state].triangles >= MOST_TRIANGLES:
                        steps = _merged(stacks.pop(buffer.state), buffer.state)
                        tiled_meshes.append((yield from between(share, share, steps)))
                    yield share
            done += size * copies
            yield (share := 0.9 * done / total)
    for state, stack in stacks.items():
        end = min(share + (1 - 0.9) / len(stacks), 1)
        tiled_meshes.append((yield from between(share, end, _merged(stack, state))))
        share = end
    yield 1
    return tiled_meshes


def edge_limit(batched_meshes: Sequence[BatchedMesh], least: float = LONGEST_EDGE) -> float:
    """A length of edges that leaves no mesh with too many across."""
    meshes = (batched.mesh for batched in batched_meshes)
    sizes = (np.ptp(mesh.positions) * np.abs(mesh.matrices[:, :3, :3]).max() for mesh in meshes)
    return max(least, float(max(sizes, default=0)) / MOST_EDGES_ACROSS)


def _merged(stack: SlabStack, state: DrawState) -> Progress[TiledMesh]:
    """It empties the stack. Fresh memory is slow, so only the result is made in one piece."""
    yield from between(0, 0.6, stack.join_steps())
    slabs, looks = stack.slabs, np.concatenate(stack.looks)
    count = sum(len(slab.triangles) for slab in slabs)
    stride = 1 + count // SAMPLE
    sample = np.vstack([slab.vertices[slab.triangles[::stride, 0], :2] for slab in slabs])
    cells = _Cells(sample.T, count)
    width = max(slab.vertices.shape[1] for slab in slabs)
    table = empty_table(sum(len(slab.vertices) for slab in slabs), width)
    shares: dict[int, list[_Share]] = defaultdict(list)
    first, total = 0, len(slabs)
    while slabs:
        slab = slabs.pop(0)
        rows, own = table[first : first + len(slab.vertices)], slab.vertices.shape[1]
        rows[:, :own], rows[:, own:] = slab.vertices, PLAIN[own:width]
        for key, share in _shares(slab, cells, first):
            shares[key].append(share)
        first += len(slab.vertices)
        yield 1 - 0.4 * len(slabs) / total
    in_order = [share for key in sorted(shares) for share in shares[key]]
    firsts = np.cumsum([0, *(len(shares[key]) for key in sorted(shares))])
    parts, lows, highs, longest = zip(*in_order, strict=True)
    starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)[firsts]
    low, high = boxes(np.array(lows), np.array(highs), firsts)
    longest_in = np.maximum.reduceat(longest, firsts[:-1])
    triangles = np.concatenate(parts)
    return TiledMesh(table, looks, triangles, state, None, starts, low, high, longest_in)


class _Share(NamedTuple):
    """What one slab has of one tile."""

    triangles: Indices
    low: Singles
    high: Singles
    longest: float


def _shares(slab: Slab, cells: _Cells, first_vertex: int) -> Iterator[tuple[int, _Share]]:
    """Each with its tile's key. Their triangles count the slab's vertices from `first_vertex`."""
    points = np.ascontiguousarray(slab.vertices[:, POSITION].T)
    keys = cells.of(points).take(slab.triangles[:, 0])
    for size in SIZE_CLASSES:
        keys += (slab.longest >= size) * np.uint8(MOST_TILES_ACROSS**2)
    order, starts = runs(keys)
    triangles = slab.triangles.take(order, axis=0)
    corners = corner_values(points, triangles)
    low, high = boxes(corners.min(axis=1).T, corners.max(axis=1).T, starts)
    longest = np.maximum.reduceat(slab.longest.take(order), starts[:-1])
    parts = np.split(triangles + np.int32(first_vertex), starts[1:-1])
    tiles = keys[order[starts[:-1]]].tolist()
    return zip(tiles, map(_Share, parts, low, high, longest), strict=True)


def empty_table(count: int, width: int) -> Singles:
    """For so many entries. A large one fills whole rows of a texture, which spares a copy."""
    spare = -count % TABLE_WIDTH if count > 16 * TABLE_WIDTH else 0
    table = np.empty((count + spare, width), np.float32)
    table[count:] = 0
    return table


def _instanced(
    buffer: VertexBuffer, matrices: Any, landmarks: Landmarks | None, owners: Singles
) -> Progress[TiledMesh]:
    points = buffer.positions
    centre, half = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0) / 2
    scale = np.linalg.norm(matrices[:, :3, :3], axis=1).max()
    edge = max(INSTANCE_EDGE / max(scale, 1e-9), 2 * half.max() / INSTANCE_EDGES_ACROSS)
    halved = yield from halving_steps(np.ascontiguousarray(points.T), buffer.triangles, edge)
    vertices = np.empty((halved.points.shape[1], buffer.width), np.float32)
    buffer.write(vertices[: len(points)])
    halved.extend(vertices)
    triangles = halved.triangles
    centres = matrices[:, :3, :3] @ centre + matrices[:, :3, 3]
    halves = np.abs(matrices[:, :3, :3]) @ half
    order, starts = runs(_Cells(centres.T[:2], len(triangles) * len(matrices)).of(centres.T))
    copies = np.zeros((len(matrices), 16), np.float32)
    copies[:, :12], copies[:, 12:15] = matrices[:, :3].reshape(-1, 12), buffer.tints
    copies[:, 15] = np.where(landmarks.cover(centres), -1 - owners, owners) if landmarks else owners
    low, high = boxes((centres - halves)[order], (centres + halves)[order], starts)
    never = np.zeros(len(low), np.float32)
    return TiledMesh(
        vertices, buffer.looks, triangles, buffer.state, copies[order], starts, low, high, never
    )


def boxes(low: Any, high: Any, starts: Indices) -> tuple[Singles, Singles]:
    """The box around each run of boxes."""
    return np.minimum.reduceat(low, starts[:-1]), np.maximum.reduceat(high, starts[:-1])


def runs(keys: Any) -> tuple[Any, Indices]:
    """The order that sorts small whole numbers, and where each run of equal ones starts."""
    order, starts = sorted_runs(keys)
    return order, np.unique(starts).astype(np.int32)


class _Cells:
    """A grid whose cells hold about as many of a (2, n) sample each, for so many triangles.

    They are numbered row by row, to and fro, so that those in view make a few long runs.
    """

    def __init__(self, sample: Any, triangles: int) -> None:
        across = min(MOST_TILES_ACROSS, 1 + math.isqrt(4 * triangles // TILE))
        borders = np.quantile(sample, np.arange(1, across) / across, axis=1)
        self._borders = borders.astype(sample.dtype).reshape(-1, 2, 1)
        self._numbers = np.arange(across**2, dtype=np.uint8).reshape(across, across)
        self._numbers[1::2] = self._numbers[1::2, ::-1]

    def of(self, points: Any) -> Any:
        """The cell of each of (3, n) points."""
        column, row = (points[:2] > self._borders).sum(axis=0, dtype=np.uint8)
        return self._numbers.take(row * np.uint8(len(self._numbers)) + column)
