"""Placed copies of vertex buffers, on their way into one merged mesh."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...core.arrays import (
    Floats,
    Indices,
    Singles,
    copied_triangles,
    placed_singles,
    turned_normals,
)
from ...core.progress import Progress, between
from ...locomotion.terrain.landmarks import Landmarks
from ...scenes.meshing.halving import halving_steps
from .vertex_buffer import COLOUR, LOOK, LOOK_WIDTH, NORMAL, OWNER, POSITION, VertexBuffer


class Piece:
    """Some copies of a vertex buffer, each with a matrix, a tint and the number of its object."""

    def __init__(
        self, buffer: VertexBuffer, matrices: Floats, tints: Singles, owners: Singles
    ) -> None:
        self.buffer, self.copies = buffer, len(matrices)
        self.size = self.copies * len(buffer.triangles)  # in triangles
        self._positions = placed_singles(buffer.positions, matrices)
        self._matrices = matrices
        looks = np.repeat(buffer.looks[None], self.copies, axis=0)
        looks[..., COLOUR] *= tints[:, None]
        looks[..., OWNER] = owners[:, None]
        self.looks: Singles = looks.reshape(-1, LOOK_WIDTH)  # copy by copy

    @property
    def positions(self) -> Singles:
        """(v, 3): of all copies, in the world."""
        return self._positions.reshape(-1, 3)

    def write(self, vertices: Singles, first_look: int) -> None:
        """Fill its rows of a table of vertices, given the number that its first look has there."""
        tables, varying = vertices.reshape(self.copies, -1, vertices.shape[1]), self.buffer.varying
        first_looks = first_look + np.arange(0, len(self.looks), len(self.buffer.looks))
        self.buffer._replace(positions=self._positions).write(tables, first_looks[:, None])
        if "normal" in varying and (self._matrices[:, :3, :3] != np.eye(3)).any():
            tables[..., NORMAL] = turned_normals(varying["normal"], self._matrices)


class Slab(NamedTuple):
    """Some pieces as one mesh, whose long edges are cut."""

    vertices: Singles  # a table of them
    triangles: Indices
    longest: Singles  # each triangle's longest edge


def slab_steps(
    pieces: list[Piece], size: int, edge: float, landmarks: Landmarks | None
) -> Progress[list[Slab]]:
    """Use the pieces up, about `size` triangles a slab. Their looks are numbered in turn."""
    width, total = max(piece.buffer.width for piece in pieces), len(pieces)
    slabs, first_look = [], 0
    while pieces:
        sizes = enumerate(accumulate(piece.size for piece in pieces), 1)
        count = next((count for count, so_far in sizes if so_far >= size), len(pieces))
        some, pieces[:count] = pieces[:count], []
        share = 1 - len(pieces) / total
        halved = yield from between(share, share, halving_steps(*_joined(some), edge))
        vertices, row = np.empty((halved.points.shape[1], width), np.float32), 0
        for piece in some:
            piece.write(vertices[row : row + len(piece.positions)], first_look)
            row, first_look = row + len(piece.positions), first_look + len(piece.looks)
        halved.extend(vertices)
        if landmarks:
            vertices = _with_landmarks(vertices, halved.triangles, landmarks)
        slabs.append(Slab(vertices, halved.triangles, halved.longest))
    return slabs


def _with_landmarks(vertices: Singles, triangles: Indices, landmarks: Landmarks) -> Singles:
    """Give the triangles that lie wholly over a landmark vertices of their own, marked as such."""
    over = landmarks.cover(vertices[:, POSITION]).take(triangles).all(axis=1)
    used, corners = np.unique(triangles[over].ravel(), return_inverse=True)
    marked = vertices[used]
    marked[:, LOOK] = -1 - marked[:, LOOK]
    triangles[over] = len(vertices) + corners.reshape(-1, 3)
    return np.vstack([vertices, marked])


def _joined(pieces: Sequence[Piece]) -> tuple[Singles, Indices]:
    """The (3, v) points of all pieces, and the triangles between them."""
    points = np.empty((3, sum(len(piece.positions) for piece in pieces)), np.float32)
    np.concatenate([piece.positions.T for piece in pieces], axis=1, out=points)
    triangles = np.empty((sum(piece.size for piece in pieces), 3), np.int32)
    vertex = row = 0
    for piece in pieces:
        own = copied_triangles(
            piece.buffer.triangles, vertex, len(piece.buffer.positions), piece.copies
        )
        triangles[row : row + piece.size] = own.reshape(-1, 3)
        vertex, row = vertex + len(piece.positions), row + piece.size
    return points, triangles
