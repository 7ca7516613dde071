"""The bent copy of a scene, in a scene of its own that is never saved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..geometry_nodes import drive
from ..locomotion import Bend
from ..locomotion.vectors import UP
from .cut import cut_steps, serves
from .layers import headroom_steps
from .merge import Merged, merge_steps
from .picture import Part, Singles
from .stage_materials import attributes_for, pinned
from .stage_mesh import write_steps
from .steps import Steps, between, finish

STAGE_KEY = "tsunami_stage"  # on all that a stage makes; holds the source scene's name
NAME = "Tsunami Bent View"
_KINDS = ("scenes", "objects", "meshes", "materials", "node_groups")
_SETTINGS = ("unit_settings", "display_settings", "view_settings", "display", "display.shading")
_UNSET = "wireframe_color_type"  # invalid in a new scene, so reading it prints a warning


class _Ready(NamedTuple):
    """What every cut of the same parts starts from."""

    parts: list[Part]
    merged: Merged
    headroom: Singles
    materials: list[bpy.types.Material | None]
    copies: list[bpy.types.ID]  # made for `materials`


class Stage:
    """Shows parts bent. After an undo or a file load, drop it and call `purge_stages`."""

    def __init__(self, source_scene: bpy.types.Scene) -> None:
        self._source_name: str = source_scene.name
        self._made: list[bpy.types.ID] = []
        self._cut_for: Bend | None = None
        self._shown: Bend | None = None
        self._merged: _Ready | None = None
        self._lights: list[tuple[bpy.types.Object, Any]] = []  # with their flat matrices

        self.scene = self._own(bpy.data.scenes.new(NAME))
        self.object = self._add_object(NAME, self._own(bpy.data.meshes.new(NAME)))
        self._drive = drive(self.object, source_scene)
        self._fixed = [self.scene, self.object, *map(self._own, self._drive.ids)]
        self.refresh(source_scene)

    def refresh(self, source_scene: bpy.types.Scene) -> None:
        """After an edit: take over settings and lights again, and ask for a new fill.

        This is much quicker than making a new Stage, whose nodes take tenths of a second.
        """
        self.scene[STAGE_KEY] = self._source_name = source_scene.name
        self._unit: float = source_scene.unit_settings.scale_length
        self._drive = replace(self._drive, metres_per_unit=self._unit)
        self._cut_for = self._merged = None
        _take_settings(source_scene, self.scene)
        self._discard([obj for obj, _ in self._lights])
        self._lights = []
        for light, matrix in _lights(source_scene):
            obj = self._add_object(f"{NAME} Light", light)
            obj.matrix_world = matrix
            self._lights.append((obj, matrix))
        self._lamps = [each for each in self._lights if each[0].data.type != "SUN"]
        shown, self._shown = self._shown, None
        self.show(shown)

    def fill(self, parts: Sequence[Part], bend: Bend) -> None:
        """Cut the parts for this full bend, and show that mesh from now on."""
        finish(self.fill_steps(parts, bend))

    def fill_steps(self, parts: Sequence[Part], bend: Bend) -> Steps[None]:
        """`fill` in short steps. The old mesh stays until the last, so it is safe to stop early."""
        if self._merged is None or list(parts) != self._merged.parts:
            self._merged = yield from between(0, 0.3, self._merge_steps(parts))
        _, merged, headroom, materials, copies = self._merged
        cut = yield from between(
            0.3, 0.8, cut_steps(merged.positions, merged.triangles, bend, headroom)
        )
        mesh = self._own(bpy.data.meshes.new(NAME))
        for material in materials:
            mesh.materials.append(material)
        yield from between(0.8, 1, write_steps(mesh, merged, cut, self._unit))
        self.object.data, self.object.color = mesh, _main_colour(parts)
        self._cut_for = bend
        # The old mesh, any that an unfinished fill left, and the copies of older materials.
        kept = {mesh, *copies, *self._fixed, *(obj for obj, _ in self._lights)}
        self._discard([each for each in self._made if each not in kept])

    def fits(self, bend: Bend) -> bool:
        """Whether the present cut is good enough for this full bend."""
        return self._cut_for is not None and serves(self._cut_for, bend)

    def show(self, bend: Bend | None) -> None:
        """Show this bend, or the flat copy for None."""
        self._drive.set(bend)
        if bend != self._shown and self._lamps:
            self._move_lamps(bend)
        self._shown = bend

    def remove(self) -> None:
        """Remove all that this stage made. Windows that show it go back to the source scene."""
        self._discard(self._made)
        self._cut_for = self._merged = None

    def _merge_steps(self, parts: Sequence[Part]) -> Steps[_Ready]:
        used = {material for part in parts for material in part.materials}
        inputs = sorted({name for material in used for name in attributes_for(material)})
        merged = yield from between(0, 0.6, merge_steps(parts, inputs, self._unit))
        headroom = yield from between(0.6, 1, headroom_steps(merged.positions, merged.triangles))
        copies: list[bpy.types.ID] = []

        def copy_of(block: bpy.types.ID) -> Any:
            copies.append(self._own(block.copy()))
            return copies[-1]

        materials = [pinned(material, copy_of) for material in merged.materials]
        return _Ready(list(parts), merged, headroom, materials, copies)

    def _own(self, block: bpy.types.ID) -> Any:
        block[STAGE_KEY] = self._source_name
        block.is_runtime_data = True
        self._made.append(block)
        return block

    def _add_object(self, name: str, data: bpy.types.ID) -> bpy.types.Object:
        obj = self._own(bpy.data.objects.new(name, data))
        obj.hide_select = True
        self.scene.collection.objects.link(obj)
        return obj

    def _discard(self, blocks: Sequence[bpy.types.ID]) -> None:
        # Python's references can outlive an undo or a purge without knowing, so none is followed.
        gone = {id(each) for each in blocks}
        doomed = set(blocks)
        _remove([each for each in _leftovers() if each in doomed])
        self._made = [each for each in self._made if id(each) not in gone]

    def _move_lamps(self, bend: Bend | None) -> None:
        """A lamp rises and tilts with the ground under it."""
        if bend is None:
            for lamp, matrix in self._lamps:
                lamp.matrix_world = matrix
            return
        flat = np.array([matrix.translation for _, matrix in self._lamps]) * self._unit
        places = bend.forward(flat)
        ups = places - bend.forward(flat - (0, 0, 1))
        for (lamp, matrix), place, up in zip(self._lamps, places, ups, strict=True):
            moved = UP.rotation_difference(up).to_matrix().to_4x4() @ matrix
            moved.translation = place / self._unit
            lamp.matrix_world = moved


def source_of(scene: bpy.types.Scene) -> bpy.types.Scene:
    """The scene that a stage scene shows. Any other scene is its own source."""
    if STAGE_KEY not in scene:
        return scene
    own = [each for each in bpy.data.scenes if STAGE_KEY not in each]
    named = [each for each in own if each.name == scene[STAGE_KEY]]
    return (named or own or [bpy.data.scenes.new(scene[STAGE_KEY])])[0]


def purge_stages() -> None:
    """Remove every stage, also those that an undo brought back. The user's additions are kept."""
    _remove(_leftovers())


def rescue_additions(stage_scene: bpy.types.Scene) -> None:
    """Move what the user added to a stage scene into its source, where it will be saved."""
    root, home = stage_scene.collection, source_of(stage_scene).collection
    for here, there in ((root.objects, home.objects), (root.children, home.children)):
        for each in [each for each in here if STAGE_KEY not in each]:
            if each not in there[:]:
                there.link(each)
            here.unlink(each)


def _leftovers() -> list[bpy.types.ID]:
    return [each for kind in _KINDS for each in getattr(bpy.data, kind) if STAGE_KEY in each]


def _remove(blocks: Sequence[bpy.types.ID]) -> None:
    for scene in blocks:
        if isinstance(scene, bpy.types.Scene):
            rescue_additions(scene)
            for manager in bpy.data.window_managers:
                for window in manager.windows:
                    if window.scene == scene:
                        window.scene = source_of(scene)
    if blocks:
        bpy.data.batch_remove(blocks)


def _take_settings(source: bpy.types.Scene, stage: bpy.types.Scene) -> None:
    stage.world, stage.frame_current = source.world, source.frame_current
    stage.render.engine = source.render.engine
    # Reading Cycles' settings makes it look for graphics cards, which is slow.
    for path in (*_SETTINGS, "eevee", *["cycles"] * (source.render.engine == "CYCLES")):
        given, own = source.path_resolve(path), stage.path_resolve(path)
        # The view transform decides which looks there are.
        for prop in sorted(given.bl_rna.properties, key=lambda each: each.identifier == "look"):
            name = prop.identifier
            if prop.is_readonly or prop.type in {"POINTER", "COLLECTION"} or name == _UNSET:
                continue
            if getattr(own, name) != getattr(given, name):
                with suppress(TypeError):  # a choice that this machine does not offer
                    setattr(own, name, getattr(given, name))


def _lights(scene: bpy.types.Scene) -> Iterable[tuple[bpy.types.Light, Any]]:
    """The visible lights, instanced ones too, with their world matrices."""
    layer = bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        depsgraph = bpy.context.evaluated_depsgraph_get()
    if not bpy.data.lights:
        return []
    return [
        (each.object.data.original, each.matrix_world.copy())
        for each in depsgraph.object_instances
        if each.object.type == "LIGHT"
    ]


def _main_colour(parts: Sequence[Part]) -> Sequence[float]:
    """The object colour of the most copies, since the merged object can have only one."""
    if not parts:
        return (1, 1, 1, 1)
    every = np.concatenate([part.colours for part in parts])
    colours, counts = np.unique(every, axis=0, return_counts=True)
    return list(colours[counts.argmax()])
