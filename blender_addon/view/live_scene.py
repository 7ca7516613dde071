"""A loaded scene that takes single objects' edits and motion without another load."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...display.display import Display
from ...locomotion.collision.world import World
from ...scenes.reading.mesh_arrays import read_mesh_arrays
from ...scenes.reading.parts import owner_of
from ...scenes.reading.scene_mesh import SceneMesh
from ...scenes.reading.snapshot import note_changing, with_objects
from ...scenes.reading.survey import survey_some
from .movers import Movers
from .object_index import ObjectIndex
from .scene_in_window import SceneInWindow

DEFORMING_TIME = 0.003  # seconds of a frame for reading deforming meshes, which take turns


def _not_moved_yet(world: World, before: World) -> World:
    """What was read again stays where it was until `follow`, so that it takes its rider along."""
    matrices = world.moving.matrices.copy()
    for name, rows in world.moving.rows_of.items():
        if len(old := before.moving.rows_of.get(name, ())) == len(rows):
            matrices[rows] = before.moving.matrices[old]
    world.move(matrices)
    return world


class LiveScene:
    """The objects and the World of one load. Make it when `sources` have just been read."""

    world: World

    def __init__(self, sources: Sequence[SceneMesh], depsgraph: Any) -> None:
        self.index = ObjectIndex(sources)
        self.movers = Movers(depsgraph.scene.unit_settings.scale_length)
        self.movers.replace((), sources, depsgraph)
        self.deforming = self.index.deforming()
        self.edits = 0  # how often objects were read again
        self._stale: list[str] = []  # deforming objects that the picture shows in an old shape
        self._placed = False
        self._frame: float | None = None

    @property
    def animated(self) -> bool:
        """Whether anything moves or deforms."""
        return bool(self.movers.rows or self.deforming)

    def begin(self, world: World, before: World | None) -> None:
        """Take the World that the load has made, in place of the one `before` it."""
        self._take(_not_moved_yet(world, before) if before else world)
        self.frame_changed()

    def edit(
        self, names: set[str], objects: Sequence[Any], depsgraph: Any, display: Display
    ) -> bool:
        """Read some objects again, of which `objects` are shown. False if it takes a load."""
        level = self.world.still_box
        if not display.follows_changes or not self.index.light(names, level):
            return False
        sources = survey_some(depsgraph, objects)
        if sources is None:
            return False
        new = ObjectIndex(sources)
        # Foliage may have been known only by its neighbours.
        lost = new.holding(self.index.leafy(names)) - new.leafy(names)
        if lost or not new.light(names, level):
            return False
        if sources or self.index.holding(names):
            gone = self.index.with_parts(names)
            self.index.replace(names, new)
            self.deforming = (self.deforming - gone) | new.deforming()
            self.movers.replace(gone, sources, depsgraph)
            display.replace(gone, read_mesh_arrays(sources), bake=True)
            self._take(_not_moved_yet(with_objects(self.world, gone, sources), self.world))
            self.edits += 1
        return True

    def frame_changed(self) -> None:
        """Take note that what moves may be elsewhere."""
        self._placed = False
        if self.deforming:
            self._stale += sorted(set(map(owner_of, self.deforming)).difference(self._stale))

    def follow(
        self, source: SceneInWindow, display: Display | None, move: Callable[[Floats], None] | None
    ) -> None:
        """Put what moves where Blender has it. `move` stands in for the World's own."""
        if (frame := source.scene.frame_current_final) != self._frame:
            self._frame = frame
            self.frame_changed()
        if self._stale and display and display.follows_changes:
            self._reshape(source.layer.depsgraph, display)
        if self._placed or not self.movers.rows:
            return
        self._placed = True
        try:
            shifts = self.movers.shifts()
        except ReferenceError:  # the file has other objects now, which no edit has told of yet
            self.find_again(source.layer.depsgraph)
            shifts = self.movers.shifts()
        if display:
            display.shift(self.movers.rows, shifts)
        if len(self._rows):
            (move or self.world.move)(shifts.take(self._rows, axis=0) @ self._rests)

    def find_again(self, depsgraph: Any) -> None:
        """Look the moving objects up again, after an undo or the loss of one."""
        self.movers.find_again(depsgraph)
        self._take(self.world)

    def _take(self, world: World) -> None:
        self.world, self._placed = world, False
        note_changing(world, self.deforming, self.movers.rows)
        rests = (self.movers.at_rest(solid.names, solid.matrices) for solid in world.moving.solids)
        self._rests = np.concatenate([np.empty((0, 4, 4)), *rests])
        self._rows = np.array([self.movers.rows.get(name, -1) for name in world.moving.names], int)

    def _reshape(self, depsgraph: Any, display: Display) -> None:
        end = time.perf_counter() + DEFORMING_TIME
        while self._stale and time.perf_counter() < end:
            name = self._stale.pop(0)
            names = self.index.with_parts({name}) & self.deforming
            if names and (obj := depsgraph.view_layer.objects.get(name)):
                sources = survey_some(depsgraph, [obj.original], to_show=names)
                display.replace(names, read_mesh_arrays(sources or ()), bake=False)
