"""Placed copies of vertex buffers, on their way into one merged mesh."""

from __future__ import annotations

from collections.abc import Sequence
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
from ...core.progress import Progress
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


class SlabStack:
    """Joins pieces into slabs as they come, so that the next ones can have their memory."""

    def __init__(self, size: int, edge: float, landmarks: Landmarks | None) -> None:
        self.slabs: list[Slab] = []  # of about `size` triangles each
        self.looks: list[Singles] = []  # those of the slabs' pieces, numbered in turn
        self.triangles = 0  # before any is cut
        self._size, self._edge, self._landmarks = size, edge, landmarks
        self._waiting: list[Piece] = []
        self._joined_triangles = self._first_look = 0

    def add_steps(self, piece: Piece) -> Progress[None]:
        self._waiting.append(piece)
        self.triangles += piece.size
        if self.triangles - self._joined_triangles >= self._size:
            yield from self.join_steps()

    def join_steps(self) -> Progress[None]:
        """Make a slab of the pieces that wait."""
        pieces, self._waiting, self._joined_triangles = self._waiting, [], self.triangles
        if not pieces:
            return
        halved = yield from halving_steps(*_joined(pieces), self._edge)
        width = max(piece.buffer.width for piece in pieces)
        vertices, row = np.empty((halved.points.shape[1], width), np.float32), 0
        for piece in pieces:
            piece.write(vertices[row : row + len(piece.positions)], self._first_look)
            self.looks.append(piece.looks)
            self._first_look += len(piece.looks)
            row += len(piece.positions)
        halved.extend(vertices)
        if self._landmarks:
            vertices = _with_landmarks(vertices, halved.triangles, self._landmarks)
        self.slabs.append(Slab(vertices, halved.triangles, halved.longest))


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
