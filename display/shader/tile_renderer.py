"""Draws tiled meshes: they are uploaded once, and the bend is a few uniforms of a vertex shader."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial
from struct import Struct
from typing import Any

import gpu
import numpy as np
from mathutils import Matrix, Vector

from ...core.arrays import Point, Triple
from ...core.progress import Progress, SlicedJob
from ...locomotion.authoring.shapes import SmallScene
from ...locomotion.bend.bend import Bend
from ...locomotion.bend.relief_form import ReliefForm
from ...locomotion.bend.skyline import PLATEAU, SHOULDER
from ...locomotion.bend.table import STEPS, TableProfile
from ...locomotion.terrain.ground import Ground
from ...locomotion.terrain.relief import Relief
from ...scenes.meshing.adaptive_subdivision import serves
from ..overlay.backdrop import band_strength
from ..shading import Shading
from ..tiles.culling import Frustum
from ..tiles.draw_list import TRIANGLES, Run, draw_list
from ..tiles.tessellation import TOP_LEVEL, is_textured, listing_steps
from ..tiles.tiled_meshes import TiledMesh
from . import shaders
from .canvas import Resolve, canvas_of_size, resolve_program
from .loose_meshes import LooseMeshes, PatchRule
from .shadow_map import ShadowMap
from .surroundings import WHOLE_GRID, Surroundings, programs
from .uploaded import DrawCalls, Uploaded, pattern_batch, upload

SPARE_TIME = 0.0006  # seconds of a frame for listing ahead
RIDING_SLACKS = 2  # how far a rider may get from the last list while the next is made
BACKDROP_NEAR = 8  # times the near clip, for depth that tells far backdrops apart
VIEWS = 4  # whose cullings are kept: two eyes, a window and a small scene
ROWS, ROW = 36 + STEPS + 5, 16  # of the uniforms, and the bytes in each
# What changes in every frame is packed without numpy, which is slow to take a Matrix.
MATRICES, ONE_ROW = Struct("32f"), Struct("4f")


class TileRenderer:
    """The tiles of one load, and the state of the shader that draws them.

    `counts` tallies uploads, cullings, draw calls and triangles drawn.
    """

    def __init__(
        self,
        tiled_meshes: Sequence[TiledMesh],
        shading: Shading,
        backdrops: Sequence[TiledMesh] = (),
        *,
        dim: bool = True,
    ) -> None:
        self._dim = dim
        self.loose = LooseMeshes({})
        self.counts: Counter[str] = Counter()
        self._tiled_meshes = tiled_meshes
        self._uploaded: list[Uploaded] = []
        self._lists: dict[int, gpu.types.GPUTexture] | None = None
        self._flat = self._bent = draw_list(tiled_meshes, {})
        self._listed_for: PatchRule | None = None
        self._listing_for: Bend | None = None
        self._asked_for: Bend | None = None
        self._listing: SlicedJob | None = None
        self._bend: Bend | None = None
        self._recent: deque[tuple[Frustum, DrawCalls]] = deque(maxlen=VIEWS)
        self._bytes = bytearray(ROWS * ROW)  # the struct in scene.glsl
        self._uniforms = np.frombuffer(self._bytes, np.float32).reshape(ROWS, 4)
        self._buffer: gpu.types.GPUUniformBuf | None = None
        self._grounds = (Ground.level(0),) * 2  # with decks, and bare
        self._height_maps: list[gpu.types.GPUTexture] = []
        self._uniforms[[24, 34], 2] = 1
        self._anchor: Triple = (0, 0, 0)  # of the last draw
        self._sun: Point | None = None
        self._shadows: ShadowMap | None = None
        self._viewer: Triple | None = None
        self._surroundings: Surroundings | None = None
        self._shading = shading
        self._backdrop = TileRenderer(backdrops, shading) if backdrops else None
        self.light(shading)

    def light(self, shading: Shading) -> None:
        self._uniforms[10, :3] = shading.turn is not None, shading.lit, shading.specular
        self._uniforms[11:24] = shading.lights()
        darkest = _darkest_wall(*self._uniforms[12, :2])
        self._uniforms[-3] = shading.cues and shading.in_daylight, bool(shading.lamps), *darkest
        self._shading, self._smooth = shading, shading.smooth
        self._surroundings, self._uniforms[-1] = None, 0
        if self._backdrop:
            self._backdrop.light(shading._replace(sun=None))
        if shading.sun != self._sun:
            self._sun, self._shadows, self._uniforms[30] = shading.sun, None, 0

    def recast_shadows(self) -> None:
        """Draw the shadows again, as an edit makes necessary, and the corners with them."""
        self._shadows, self._uniforms[30] = None, 0
        if self._surroundings:
            self._surroundings.centre = None

    def show_cues(self, viewer: Triple, detail: float) -> None:
        """Show corners and lamps round a flat point, and surface detail of this strength."""
        self._viewer = viewer[:]
        ONE_ROW.pack_into(self._bytes, -2 * ROW, *self._viewer, detail)

    @property
    def awaits_images(self) -> bool:
        """Whether it has yet to upload images, which an undo could take away."""
        waiting = [] if self._buffer else [*self._tiled_meshes]
        waiting += [t for g in self.loose.groups if not g.uploaded for t in g.tiled_meshes]
        return is_textured(waiting) or bool(self._backdrop and self._backdrop.awaits_images)

    def prepare(self, bend: Bend, *, hurry: bool) -> None:
        """List the triangles that need cutting from here: a little in each call, or in a `hurry` at
        once, unless the last list can serve meanwhile."""
        is_new, self._asked_for = bend is not self._asked_for, bend
        if is_new and (self._listing_for is None or not serves(self._listing_for, bend)):
            self._listing_for, self._listing = bend, SlicedJob(self._list_patches(bend))
        if self._listing is not None:
            can_wait = self._listed_for and serves(self._listed_for.bend, bend, RIDING_SLACKS)
            self._listing.work(math.inf if hurry and not can_wait else SPARE_TIME)
            if self._listing.done:
                self._listing = None

    def _list_patches(self, bend: Bend) -> Progress[None]:
        rule = PatchRule(bend, is_textured(self._tiled_meshes))
        patches_by_mesh = yield from listing_steps(self._tiled_meshes, bend, textured=rule.textured)
        yield from self.loose.list_steps(rule)
        yield 1
        layout = draw_list(self._tiled_meshes, patches_by_mesh)
        yield 1
        layout.tiles.bend(bend)  # so that the frame of the press need not measure their footprints
        yield 1
        self._bent, self._lists, self._listed_for = layout, None, rule
        if self._bend is not None:
            self._recent.clear()

    def show(self, bend: Bend | None) -> None:
        if bend is self._bend:
            return
        self._bend = bend
        self._recent.clear()
        if bend is not None:
            knee = bend.form.bowl.knee
            self._uniforms[8] = *bend.origin, bend.reach
            self._uniforms[9] = bend.rim_slope, bend.exponent, 1 / knee, bend.thesis_form
            self._uniforms[10, 3] = band_strength(bend) if self._dim else 0
            self._uniforms[25] = self._uniforms[35] = 0
            if isinstance(profile := bend.profile, TableProfile):
                axis = bend.axis or (0, 0)
                self._uniforms[35] = 1 / profile.table.step, 1 / bend.depth_knee, *axis
                self._uniforms[36:-4] = profile.columns.T
            if isinstance(bend.form, ReliefForm):
                assert bend.relief is not None
                self.stand_on(bend.relief)
                skyline = bend.form.skyline
                self._uniforms[25] = skyline.knee, PLATEAU, SHOULDER, skyline.depth

    def stand_on(self, relief: Relief) -> None:
        """Take the grounds that the low skyline and See Through leave as they are."""
        if relief.ground is not self._grounds[0]:
            self._grounds, self._height_maps = (relief.ground, relief.bare or relief.ground), []
            for row, ground in zip((24, 34), self._grounds, strict=True):
                self._uniforms[row] = ground.west, ground.south, 1 / ground.cell, ground.lowest

    def see_through(self, peephole: Point | None, feet: float) -> None:
        """Outline what hides a flat point, in the bend that is shown. `feet` is their height."""
        if peephole is None:
            self._uniforms[31, 3] = 0
        else:
            shown = self._bend.shown(peephole) if self._bend else peephole
            self._uniforms[31:33] = (*shown, 1), (feet, peephole[2], 0, 0)

    def upload(self) -> None:
        """Call it while drawing, also when Blender draws the flat scene: the first press is then
        as quick as any other."""
        if not self._height_maps:
            self._height_maps = [shaders.height_map(ground) for ground in self._grounds]
        if self._buffer is None:
            self._buffer = gpu.types.GPUUniformBuf(self._bytes)
            self._uploaded = upload(self._tiled_meshes)
            self.counts["uploads"] += len(self._tiled_meshes)
            self._warm_up()
        if self._lists is None:
            self._lists = {i: shaders.table(patch.table) for i, patch in self._bent.patches.items()}
            self.counts["uploads"] += len(self._lists)
        self.loose.upload(self._listed_for)
        if self._backdrop:
            self._backdrop.upload()

    def draw(self, sky: bool = False) -> None:
        """Into the current view, whose matrices take metres, and perhaps with the sky behind."""
        self.upload()
        view, projection = gpu.matrix.get_model_view_matrix(), gpu.matrix.get_projection_matrix()
        if self._sun and not (self._shadows and self._shadows.serves(self._anchor)):
            self._cast_shadows(self._sun, view.inverted().translation)
        if self._shading.cues and self._viewer is not None:
            self._survey(self._viewer)
        bent, viewport = self._bend is not None, gpu.state.viewport_get()
        canvas = canvas_of_size(*viewport[2:])
        with canvas.buffer.bind():
            canvas.clear()
            if self._backdrop:
                flat_program = shaders.scene_program(False)
                self._backdrop.draw_with(flat_program, view, _endless(projection), for_the_eye=True)
                canvas.clear(depth_only=True)
            self.draw_with(shaders.scene_program(bent), view, projection, for_the_eye=True)
        gpu.state.viewport_set(*viewport)
        way = Resolve.PEEPHOLE if self._uniforms[31, 3] else Resolve.USUAL
        canvas.resolve(self._buffer, way, smooth=self._smooth, bent=bent, sky=sky)

    def draw_small(self, small: SmallScene) -> None:
        """A piece of the flat scene, over all that is in the current view."""
        self.upload()
        view, projection = gpu.matrix.get_model_view_matrix(), gpu.matrix.get_projection_matrix()
        bend, peephole = self._bend, self._uniforms[31, 3]
        self.show(None)
        self._uniforms[8, :3], self._uniforms[31, 3] = small.centre, 0
        self._uniforms[33, :2] = small.radius, min(small.top - small.centre.z, 1e9)
        # Seen from above, a box round the piece has all its tiles, for both eyes.
        box = Matrix.Translation(-small.centre), Matrix.Scale(1 / small.radius, 4)
        placed = view @ Matrix.LocRotScale(*small.pose, (small.scale,) * 3)
        shader, viewport = shaders.scene_program(False), gpu.state.viewport_get()
        canvas = canvas_of_size(*viewport[2:])
        with canvas.buffer.bind():
            canvas.clear()
            self._draw_calls(shader, placed, projection, self._calls_for(*box), for_the_eye=True)
        gpu.state.viewport_set(*viewport)
        canvas.resolve(self._buffer, Resolve.LAID_OVER, smooth=self._smooth)
        self._uniforms[31, 3], self._uniforms[33, 0] = peephole, 0
        self.show(bend)

    def _cast_shadows(self, sun: Point, eye: Vector) -> None:
        casters = [*self._tiled_meshes, *self.loose.casters]
        shadows, bend, self._shadows = ShadowMap(casters, sun, eye), self._bend, None
        self.show(None)
        shadows.render(self.draw_with)
        self.show(bend)
        self._recent.clear()
        self._shadows, self._anchor, self._uniforms[26:31] = shadows, eye, shadows.uniforms
        self.counts["shadow maps"] += 1

    def _survey(self, viewer: Triple) -> None:
        """Fill the grid of corners and lamps, if the viewer is about to see past it."""
        grid = self._surroundings = self._surroundings or Surroundings()
        if not grid.serves(viewer):
            bend, centre = self._bend, grid.move_to(viewer)
            self.show(None)
            self._uniforms[8, :3], self._uniforms[-1] = centre, (*centre, 1)
            calls = self._calls_for(Matrix.Translation(-centre), WHOLE_GRID)
            grid.fill(partial(self._draw_calls, calls=calls), self._shading.lamps)
            self.show(bend)
            self.counts["surveys"] += 1

    def draw_with(
        self,
        shader: gpu.types.GPUShader,
        view: Matrix,
        projection: Matrix,
        *,
        for_the_eye: bool = False,
    ) -> None:
        """All tiles in view but the backdrop's. Only `for_the_eye` is glass clear."""
        if self._bend is None:
            self._uniforms[8, :3] = anchor = view.inverted().translation
        else:
            anchor = self._bend.origin
        self._anchor = anchor
        # Counting from the anchor keeps single precision fine far from the world's origin.
        anchored, calls = view @ Matrix.Translation(anchor), self._calls_for(view, projection)
        self._draw_calls(shader, anchored, projection, calls, for_the_eye=for_the_eye)

    def _draw_calls(
        self,
        shader: Any,
        anchored: Matrix,
        projection: Matrix,
        calls: DrawCalls,
        *,
        for_the_eye: bool = False,
    ) -> None:
        MATRICES.pack_into(self._bytes, 0, *_by_columns(anchored), *_by_columns(projection))
        eye = anchored.inverted_safe().col[2 if projection[3][3] else 3]
        ONE_ROW.pack_into(self._bytes, -4 * ROW, *eye[:])
        self.bind(shader)
        self.loose.draw_round(calls, shader, bent=self._bend is not None, for_the_eye=for_the_eye)
        self.counts["calls"] += calls.count
        self.counts["triangles"] += calls.triangles

    def _calls_for(self, view: Matrix, projection: Matrix) -> DrawCalls:
        for frustum, calls in self._recent:
            if frustum.covers(view, projection):
                return calls
        layout = self._flat if self._bend is None else self._bent
        frustum = Frustum.after((earlier for earlier, _ in self._recent), view, projection)
        runs = layout.runs(frustum, self._bend, view.inverted_safe().translation[:])
        calls = DrawCalls(runs, self._uploaded, self._lists or {})
        self._recent.appendleft((frustum, calls))
        self.counts["cullings"] += 1
        return calls

    def bind(self, shader: gpu.types.GPUShader) -> None:
        """Make a program current, with the uniforms of scene.glsl."""
        assert self._buffer is not None
        self._buffer.update(self._bytes)
        shader.bind()
        shader.uniform_block("scene", self._buffer)
        ground, bare = self._height_maps  # Vulkan needs even unread ones bound
        shader.uniform_sampler("ground", ground)
        shader.uniform_sampler("bare", bare)
        shader.uniform_sampler("shadows", self._shadows.texture if self._shadows else ground)
        grid = self._surroundings
        shader.uniform_sampler("surroundings", grid.texture if grid else shaders.no_grid())

    def _warm_up(self) -> None:
        """Drivers compile and upload at the first use, so use everything once, unseen."""
        warmed = [shaders.scene_program(bent) for bent in (False, True)]
        for way in Resolve:
            resolve_program(way)
        if self._shading.cues:
            programs()
        gpu.state.color_mask_set(False, False, False, False)
        canvas = canvas_of_size(*gpu.state.viewport_get()[2:])
        firsts = [Run(i, TRIANGLES, 0, 1, 1) for i in range(len(self._tiled_meshes))]
        with canvas.buffer.bind():
            for shader in warmed:
                self.bind(shader)
                self.loose.merged.bind(shader)
                DrawCalls(firsts, self._uploaded, {}).issue(shader)
        for level in range(TOP_LEVEL + 1):
            pattern_batch(level)
        gpu.state.color_mask_set(True, True, True, True)


def _darkest_wall(sun_east: float, sun_north: float) -> tuple[float, float]:
    """The way that the wall with the least skylight faces: about an eighth of a turn from the sun.

    Of two sunlit walls, the one with more sun then has more sky too. Skylight jumps there, so it is
    kept between the axes and the diagonals, along which most walls run.
    """
    eighth = math.tau / 8
    bearing = (math.atan2(sun_north, sun_east) // eighth + 1.5) * eighth
    return math.cos(bearing), math.sin(bearing)


def _by_columns(matrix: Matrix) -> tuple[float, ...]:
    x, y, z, w = matrix.col[:]  # slices are quicker than iterating
    numbers: tuple[float, ...] = x[:] + y[:] + z[:] + w[:]
    return numbers


def _endless(projection: Matrix) -> Matrix:
    """The same view without a far plane."""
    endless = projection.copy()
    if projection[3][3] == 0:
        near = projection[2][3] / (projection[2][2] - 1)
        endless[2] = 0, 0, -(1 - 1e-6), -2 * BACKDROP_NEAR * near
    else:
        endless[2] = 0, 0, -1e-6, 0
    return endless
