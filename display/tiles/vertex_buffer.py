"""One mesh as the shader reads it: a table of vertices, which each have one of a few looks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Indices, Singles
from ...core.progress import batches
from ..materials.batches import BatchedMesh, DrawState, MaterialBatch

# A vertex is one texel: its position and the number n of its look, or -1 - n over a landmark.
# If any vertex of its table has more to tell, two texels follow: normal and u, paint and v.
NARROW, WIDE = 4, 12
POSITION, LOOK, NORMAL, U, PAINT, V = slice(0, 3), 3, slice(4, 7), 7, slice(8, 11), 11
PLAIN = (0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0)  # a wide vertex with nothing to tell
# A look is two texels: colour and polish, then the number of the object.
LOOK_WIDTH = 8
COLOUR, POLISH, OWNER = slice(0, 3), 3, 4
SHARING_ROUNDS = 4  # a box's corner has three sides


class VertexBuffer(NamedTuple):
    """The triangles of one mesh that share a state, in the mesh's own space.

    Fresh memory is slow, so the table of vertices is only written where it will stay.
    """

    positions: Singles  # (v, 3)
    triangles: Indices
    state: DrawState
    tints: Singles  # (n, 3): each copy's colour multiplies the vertices'
    looks: Singles  # (batches, 8)
    varying: dict[str, Any]  # (v, n) each: whichever of look, normal, uvs and paint it has

    @property
    def width(self) -> int:
        """The floats that each vertex needs."""
        return WIDE if self.varying.keys() - {"look"} else NARROW

    def write(self, table: Singles, first_look: Any = 0) -> None:
        """Fill a table that is at least as wide, or a stack of them."""
        varying = self.varying
        for axis in range(3):  # six times as quick as row by row
            table[..., axis] = self.positions[..., axis]
        table[..., LOOK] = first_look + (varying["look"][:, 0] if "look" in varying else 0)
        if table.shape[-1] == WIDE:
            table[..., NORMAL] = varying.get("normal", PLAIN[NORMAL])
            table[..., [U, V]] = varying.get("uvs", (PLAIN[U], PLAIN[V]))
            table[..., PAINT] = varying.get("paint", PLAIN[PAINT])


def vertex_buffers(batched: BatchedMesh, most: int) -> Iterator[VertexBuffer]:
    """A mesh as the shader reads it, in slices of at `most` so many triangles."""
    mesh = batched.mesh
    for group in _groups(batched.batches, most):
        looks = np.zeros((len(group), LOOK_WIDTH), np.float32)
        looks[:, COLOUR] = [batch.colour for batch in group]
        looks[:, POLISH] = [_polish(batch) for batch in group]
        rows = np.concatenate([batch.rows for batch in group])
        columns = _corner_values(group)
        for some in batches(len(rows), most):
            varying = {name: values[some] for name, values in columns.items()}
            if mesh.normals is not None:
                varying["normal"] = mesh.normals.take(rows[some], axis=0)
            varying = {
                name: values.reshape(-1, values.shape[2]) for name, values in varying.items()
            }
            corners = mesh.triangles.take(rows[some], axis=0).ravel()
            first, numbers = _shared(corners, list(varying.values()))
            yield VertexBuffer(
                mesh.positions.take(corners.take(first), axis=0),
                numbers.reshape(-1, 3),
                group[0].state,
                batched.tints,
                looks,
                {name: values.take(first, axis=0) for name, values in varying.items()},
            )


def _groups(batches: list[MaterialBatch], large: int) -> Iterator[list[MaterialBatch]]:
    """Each large batch alone, which is quicker, and the small ones of each state together."""
    small: dict[DrawState, list[MaterialBatch]] = {}
    for batch in batches:
        if len(batch.rows) >= large:
            yield [batch]
        else:
            small.setdefault(batch.state, []).append(batch)
    yield from small.values()


def _corner_values(batches: list[MaterialBatch]) -> dict[str, Any]:
    """Those that differ between the batches' corners, each as (t, 3, n)."""
    counts, columns = [len(batch.rows) for batch in batches], {}
    if len(batches) > 1:
        looks = np.arange(len(batches), dtype=np.int32).repeat(3 * np.array(counts))
        columns["look"] = looks.reshape(-1, 3, 1)
    for name, width in (("uvs", 2), ("paint", 3)):
        parts = [getattr(batch, name) for batch in batches]
        if any(part is not None for part in parts):
            columns[name] = np.concatenate(
                [
                    np.ones((count, 3, width), np.float32) if part is None else part
                    for part, count in zip(parts, counts, strict=True)
                ]
            )
    return columns


def _shared(corners: Indices, values: list[Any]) -> tuple[Indices, Indices]:
    """Let corners with one vertex and equal values share a row, without sorting.

    Returns a corner for each row, and the row of each corner.
    """
    corners = np.subtract(corners, corners.min(), dtype=np.intp)  # as numpy indexes
    left, count = np.arange(len(corners), dtype=np.int32), int(corners.max()) + 1
    first, numbers = _one_for_each_vertex(corners, left, count)
    for _ in range(SHARING_ROUNDS - 1):
        if not len(left := _unlike(left, first, numbers, values)):
            return first, numbers
        more, rows = _one_for_each_vertex(corners.take(left), left, count)
        first, numbers[left] = np.concatenate([first, more]), rows + len(first)
    left = _unlike(left, first, numbers, values)
    numbers[left] = len(first) + np.arange(len(left))
    return np.concatenate([first, left]), numbers


def _one_for_each_vertex(
    vertices: Indices, corners: Indices, count: int
) -> tuple[Indices, Indices]:
    """A corner for each vertex that is used, and for each corner the place of its own in those."""
    chosen = np.full(count, -1, np.int32)
    chosen[vertices] = corners
    used = np.flatnonzero(chosen >= 0)
    first = chosen.take(used)
    chosen[used] = np.arange(len(used), dtype=np.int32)
    return first, chosen.take(vertices)


def _unlike(corners: Indices, first: Indices, numbers: Indices, values: list[Any]) -> Indices:
    """Those of some corners whose values are not those of their row."""
    if not values:
        return corners[:0]
    model, differs = first.take(numbers.take(corners)), np.zeros(len(corners), bool)
    for column in values:
        for unequal in (column.take(corners, axis=0) != column.take(model, axis=0)).T:
            differs |= unequal
    return corners.compress(differs)


def _polish(batch: MaterialBatch) -> int:
    """A byte each of roughness, metallic, and the opacity of glass or else the kind of detail."""
    last = batch.opacity if batch.state.see_through else batch.detail / 255
    shares = batch.roughness**0.5, batch.metallic, last
    return sum(round(255 * min(max(share, 0), 1)) << 8 * i for i, share in enumerate(shares))
