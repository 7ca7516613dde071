"""Follows the objects that move as a whole."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Floats, Singles
from ...scenes.bulk_data import read_array
from ...scenes.reading.motion import Motion
from ...scenes.reading.parts import Chain, PartName, chain_from, offset_of, owner_of
from ...scenes.reading.scene_mesh import SceneMesh

FLAT = 1e-12  # the determinant of a matrix that cannot be undone
BULK_READ = 8  # objects that Blender hands over together, in the time that it takes for one alone


class _Matrices:
    """Some objects' world matrices, and then so many at rest.

    Blender writes what it evaluates back to the originals, column by column.
    """

    def __init__(self, objects: list[Any], at_rest: int) -> None:
        columns = np.tile(np.eye(4, dtype=np.float32), (len(objects) + at_rest, 1, 1))
        self._read = columns.transpose(0, 2, 1)
        many = len(bpy.data.objects) < BULK_READ * len(objects)
        self._fill = (_from_all if many else _one_by_one)(objects, columns[: len(objects)])

    def read(self) -> Any:
        """It is a ReferenceError if the objects have to be looked up again."""
        self._fill()
        return self._read


def _one_by_one(objects: list[Any], columns: Singles) -> Callable[[], None]:
    buffers = [matrix.ravel().data for matrix in columns]

    def fill() -> None:
        for obj, buffer in zip(objects, buffers, strict=True):
            obj.path_resolve("matrix_world", False).foreach_get(buffer)

    return fill


def _from_all(objects: list[Any], columns: Singles) -> Callable[[], None]:
    uids = read_array(bpy.data.objects, "session_uid")
    known, every = uids.tobytes(), np.empty((len(uids), 4, 4), np.float32)
    places = {uid: place for place, uid in enumerate(uids.tolist())}
    rows, buffer = np.array([places[obj.session_uid] for obj in objects]), every.ravel().data

    def fill() -> None:
        present = bpy.data.objects
        if len(present) == len(uids):
            present.foreach_get("session_uid", uids)
        if len(present) != len(uids) or uids.tobytes() != known:
            raise ReferenceError("An object has come, gone or got another name")
        present.foreach_get("matrix_world", buffer)
        every.take(rows, axis=0, out=columns)

    return fill


class _PartMatrices:
    """Where parts are shown. An object that is in many chains is read once."""

    def __init__(self, chains: list[Chain]) -> None:
        links = list(dict.fromkeys(link for chain in chains for link in chain))
        rows = {link: row for row, link in enumerate(links)}
        self._links = _Matrices(links, 1)
        self._rows = np.full((max(map(len, chains)), len(chains)), -1)  # by depth
        self._offsets = np.tile(np.eye(4), (*self._rows.shape, 1, 1))
        for number, chain in enumerate(chains):
            self._rows[: len(chain), number] = [rows[link] for link in chain]
            for depth, instancer in enumerate(chain[:-1]):
                self._offsets[depth, number, :3, 3] = offset_of(instancer)

    def read(self) -> Any:
        return reduce(np.matmul, self._links.read()[self._rows] @ self._offsets)


class Movers:
    """The moving objects, each with the matrix that it had when its mesh was read."""

    def __init__(self, unit: float) -> None:
        self._to_metres = None if unit == 1 else np.diag([unit, unit, unit, 1])
        self._rests: dict[str, Floats] = {}
        self._flattened: set[str] = set()
        self._follow([], [])
        self._undone: Floats = np.eye(4)[None]
        self.rows: dict[str, int] = {}  # into what `shifts` returns

    def replace(self, gone: Iterable[str], sources: Sequence[SceneMesh], depsgraph: Any) -> None:
        """Forget some objects, and take in those that move among sources that were just read."""
        new = {name for source in sources if source.motion == Motion.RIGID for name in source.names}
        old = self._rests.keys() & gone
        if not (new or old):
            return
        for name in old:
            del self._rests[name]
        self._flattened -= old
        self._rests.update(dict.fromkeys(new, np.eye(4)))
        self.find_again(depsgraph)
        for name, matrix in zip(self.rows, self._matrices()[:-1].astype(float), strict=True):
            if name in new:
                self._rests[name] = matrix
                if abs(np.linalg.det(matrix)) < FLAT:
                    matrix[:3, :3] = np.eye(3)
                    self._flattened.add(name)
        self.find_again(depsgraph)

    def find_again(self, depsgraph: Any) -> None:
        """Look the objects up by name, as an undo makes necessary."""
        shown = depsgraph.view_layer.objects if self._rests else ()
        owners = set(map(owner_of, self._rests))
        objects = {obj.name_full: obj.original for obj in shown if obj and obj.name in owners}
        linked_first = sorted(objects.values(), key=lambda obj: obj.library is None)
        whole = {obj.name: obj for obj in linked_first if obj.name in self._rests}
        parts: dict[str, Chain] = {}
        for name in self._rests:
            if isinstance(name, PartName) and (chain := chain_from(objects, name)):
                parts[name] = chain
        found = [*whole, *parts]
        self._follow(list(whole.values()), list(parts.values()))
        self.rows = {name: row for row, name in enumerate(found)}
        last = np.eye(4) if self._to_metres is None else self._to_metres
        self._undone = np.linalg.inv([*(self._rests[name] for name in found), last])

    def _follow(self, objects: list[Any], parts: list[Chain]) -> None:
        self._whole = _Matrices(objects, len(parts) + 1)
        self._parts = _PartMatrices(parts) if parts else None
        self._first_part = len(objects)

    def at_rest(self, names: Sequence[str], matrices: Floats) -> Floats:
        """Copies' matrices as they were read, but with a size if their object then had none."""
        if self._flattened.isdisjoint(names):
            return matrices
        pairs = zip(names, matrices, strict=True)
        return np.array([self._rests[n] if n in self._flattened else own for n, own in pairs])

    def shifts(self) -> Floats:
        """For each object, the matrix from its rest to where it is. A last one changes nothing."""
        return np.asarray(self._matrices() @ self._undone)

    def _matrices(self) -> Any:
        """And a last one at rest."""
        read = self._whole.read()
        if self._parts:
            read[self._first_part : -1] = self._parts.read()
        return read if self._to_metres is None else self._to_metres @ read
