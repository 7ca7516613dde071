"""Makes the shader's picture of a scene from its meshes."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.progress import Progress, between, finish
from ...locomotion.terrain.landmarks import Landmarks
from ...scenes.materials.coats import CoatedMesh
from ...scenes.materials.node_coats import node_coat_steps
from ...scenes.materials.oven import Oven
from ...scenes.materials.solid_coats import BY_NODES, Colouring, solid_coats
from ...scenes.reading.mesh_arrays import MeshArrays
from ...scenes.shader_data.tiled_meshes import tile_steps
from .display_mode import Shading
from .live_scene import LiveScene, numbered
from .loose_meshes import LooseMeshes
from .scene_in_window import SceneInWindow
from .shader_display import ShaderDisplay


class ShaderMaker:
    """Coats and tiles meshes, and keeps what it has baked. `live` is false for the preview."""

    def __init__(self, source: SceneInWindow, *, live: bool) -> None:
        self._source, self._live, self._oven = source, live, Oven()

    def coat_now(
        self, colouring: Colouring, meshes: Sequence[MeshArrays], bake: bool
    ) -> list[CoatedMesh]:
        """The colours of a few meshes, at once."""
        return finish(self._coat_steps(colouring, meshes, self._oven if bake else None, False))

    def repainted(self, images: set[int]) -> None:
        """Take note that the images with these session_uid have other pixels."""
        self._oven.drop_showing(images)

    def _coat_steps(
        self, colouring: Colouring, meshes: Sequence[MeshArrays], oven: Oven | None, whole: bool
    ) -> Progress[list[CoatedMesh]]:
        if colouring.mode != BY_NODES:
            return [solid_coats(mesh, colouring) for mesh in meshes]
        unit = self._source.scene.unit_settings.scale_length
        return (yield from node_coat_steps(meshes, unit, oven, whole_scene=whole))

    def steps(
        self,
        meshes: list[MeshArrays],
        shading: Shading,
        landmarks: Landmarks | None,
        live: LiveScene,
    ) -> Progress[tuple[ShaderDisplay, bool]]:
        """The display of a whole scene, and whether Blender would draw that scene alike."""
        coating = self._coat_steps(shading.colouring, meshes, self._oven, True)
        coated = yield from between(0, 0.6, coating)
        level = [one for one in coated if not (one.mesh.backdrop or one.mesh.motion)]
        loose = LooseMeshes(numbers := numbered(one.mesh for one in level))
        tiled_meshes = yield from between(0.6, 0.95, tile_steps(level, landmarks, numbers))
        moving = [one for one in coated if one.mesh.motion and not one.mesh.backdrop]
        loose.groups = yield from between(0.95, 0.95, live.group_steps(moving))
        behind = [one for one in coated if one.mesh.backdrop]
        backdrops = yield from between(0.95, 1, tile_steps(behind))
        finishes = (tiled.finish for tiled in tiled_meshes)
        plain = not (
            backdrops or moving or any(finish.see_through or finish.cutoff for finish in finishes)
        )
        display = ShaderDisplay(tiled_meshes, shading, backdrops, dim=self._live)
        display.loose = loose
        return display, plain
