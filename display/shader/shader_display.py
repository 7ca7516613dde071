"""Shows the bend in a vertex shader, and follows edits and motion object by object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from ...core.arrays import Floats, Point, Triple
from ...core.progress import Progress, between, finish
from ...locomotion.authoring.shapes import SmallScene
from ...locomotion.bend.bend import Bend
from ...scenes.reading.mesh_arrays import MeshArrays
from ...scenes.reading.motion import Motion
from ...scenes.stand_in.stand_in_scene import StandInScene
from ..display import Display, DisplayMode, ProvideStandIn, Scenery
from ..materials.batches import BatchedMesh
from ..materials.node_batches import node_batch_steps
from ..materials.solid_batches import BY_NODES, solid_batches
from ..shading import Shading
from ..tiles.tiled_meshes import INSTANCE_EDGE, edge_limit, tile_steps
from .canvas import canvas_of_size
from .loose_meshes import LooseGroup, LooseMeshes
from .shaders import CompileError
from .tile_renderer import TileRenderer


class ShaderDisplay(Display):
    """The scene, drawn by our own shader."""

    name, label = "shader", "the shader"
    lacks = "It shows colours and alpha, but no reflections or normal maps."
    follows_changes = True

    def load_steps(self, scenery: Scenery) -> Progress[None]:
        self._unit, self._at_rest, self._bakes = scenery.unit, scenery.at_rest, scenery.bakes
        self._peephole: Point | None = None
        self._plain = True  # whether Blender draws the flat scene alike
        batching = self._batch_steps(scenery.meshes, bake=True, whole_scene=True)
        batched = yield from between(0, 0.6, batching)
        level = [one for one in batched if not (one.mesh.backdrop or one.mesh.motion)]
        numbers, self._edge = _numbered(level), edge_limit(level)
        tiling = tile_steps(level, scenery.relief.landmarks, numbers, self._edge)
        tiles = yield from between(0.6, 0.95, tiling)
        moving = [one for one in batched if one.mesh.motion and not one.mesh.backdrop]
        self.loose = LooseMeshes(numbers)
        self.loose.groups = yield from between(0.95, 0.95, self._group_steps(moving))
        behind = [one for one in batched if one.mesh.backdrop]
        backdrops = yield from between(0.95, 1, tile_steps(behind))
        self.renderer = TileRenderer(tiles, self.shading, backdrops, dim=scenery.immersive)
        self.renderer.loose = self.loose
        self.renderer.stand_on(scenery.relief)
        has_holes = any(tiled.state.see_through or tiled.state.cutoff for tiled in tiles)
        has_detail = any(batch.detail for one in batched for batch in one.batches)
        if backdrops or moving or has_holes or has_detail:
            self.take_over_flat()

    def take_stand_in(self, provide: ProvideStandIn) -> None:
        provide(StandInScene if self.mode.stand_in else None)

    @property
    def draws(self) -> bool:
        return bool(self.bend or self._peephole or self.mode.flat_too)

    @property
    def survives_undo(self) -> bool:
        return not self.renderer.awaits_images

    def adapt(self, mode: DisplayMode, shading: Shading) -> bool:
        old, self.shading = self.shading, shading
        if shading != old:
            self.renderer.light(shading)
        wanted = mode._replace(flat_too=mode.flat_too or not self._plain)
        return wanted == self.mode and shading.colouring == old.colouring

    def prepare(self, bend: Bend, *, hurry: bool) -> None:
        self.renderer.prepare(bend, hurry=hurry)

    def show(self, bend: Bend | None) -> None:
        self.bend = bend
        self.renderer.show(bend)

    def see_through(self, peephole: Point | None, feet: float) -> None:
        if peephole or self._peephole:
            self.renderer.see_through(peephole, feet)
        self._peephole = peephole

    def show_cues(self, viewer: Triple, detail: float) -> None:
        self.renderer.show_cues(viewer, detail)

    def leave_context(self) -> None:
        canvas_of_size.cache_clear()

    def upload(self) -> None:
        self._unless_failed(self.renderer.upload)

    def draw(self, *, sky: bool = False) -> None:
        if self.draws:
            self._unless_failed(self.renderer.draw, sky)
        else:
            self.upload()

    def draw_small(self, small: SmallScene) -> bool:
        self._unless_failed(self.renderer.draw_small, small)
        return not self.failure

    def _unless_failed(self, draw: Callable[..., None], *arguments: object) -> None:
        """A program that does not compile rules this display out, until Blender is restarted."""
        try:
            if not self.failure:
                draw(*arguments)
        except CompileError as error:
            ShaderDisplay.failure = str(error)

    def replace(self, gone: set[str], meshes: Sequence[MeshArrays], *, bake: bool) -> None:
        batched = finish(self._batch_steps(meshes, bake=bake, whole_scene=False))
        self.loose.replace(gone, finish(self._group_steps(batched)))

    def shift(self, rows: Mapping[str, int], shifts: Floats) -> None:
        self.loose.shift(rows, shifts)

    def take_over_flat(self) -> None:
        self._plain, self.mode = False, self.mode._replace(flat_too=True)

    def recast_shadows(self) -> None:
        self.renderer.recast_shadows()

    def _batch_steps(
        self, meshes: Sequence[MeshArrays], *, bake: bool, whole_scene: bool
    ) -> Progress[list[BatchedMesh]]:
        if self.shading.colouring.mode != BY_NODES:
            return solid_batches(meshes, self.shading.colouring)
        bakes = self._bakes if bake else None
        return (yield from node_batch_steps(meshes, self._unit, bakes, whole_scene=whole_scene))

    def _group_steps(self, batched: Sequence[BatchedMesh]) -> Progress[list[LooseGroup]]:
        """What moves is cut once for any place. The rest is cut as the level that it meets is."""
        groups = []
        for motion in sorted({one.mesh.motion for one in batched}):
            own = [self._resting(one) for one in batched if one.mesh.motion == motion]
            numbers, moves = _numbered(own), motion != Motion.STILL
            edge = edge_limit(own, INSTANCE_EDGE) if moves else self._edge
            tiles = yield from tile_steps(own, None, numbers, edge)
            groups.append(LooseGroup(tiles, numbers, moves=moves))
        return groups

    def _resting(self, batched: BatchedMesh) -> BatchedMesh:
        matrices = self._at_rest(batched.mesh.names, batched.mesh.matrices)
        return batched._replace(mesh=replace(batched.mesh, matrices=matrices))


def _numbered(batched: Iterable[BatchedMesh]) -> dict[str, int]:
    """A number for each object that shows one of these meshes."""
    names = dict.fromkeys(name for one in batched for name in one.mesh.names)
    return {name: number for number, name in enumerate(names)}
