"""Shows the bend in a vertex shader: the scene is uploaded once, and the bend is a few uniforms."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ..locomotion.bend import Bend
from ..locomotion.steps import Steps
from ..scenes.culling import Tiles
from ..scenes.cut import serves
from ..scenes.patches import TOP_LEVEL, Patches, patch_steps, pattern
from ..scenes.sheets import Sheet
from . import programs
from .backdrop import band_strength
from .look import Look

TRIANGLES, COPIES = -1, -2  # kinds of draw call; the others are patch levels
SPARE_TIME = 0.002  # seconds of a frame for listing ahead


class Section(NamedTuple):
    """Tiles whose runs are each one draw call."""

    sheet: int
    kind: int
    first_tile: int
    starts: list[int]


class Layout(NamedTuple):
    tiles: Tiles
    sections: list[Section]  # one entry for each tile
    patches: dict[int, Patches]


class Uploaded(NamedTuple):
    batch: gpu.types.GPUBatch
    vertices: gpu.types.GPUTexture
    image: gpu.types.GPUTexture
    copies: gpu.types.GPUTexture | None


class ShaderDisplay:
    """`counts` tallies uploads, draw calls and triangles drawn."""

    def __init__(self, sheets: Sequence[Sheet], look: Look, *, dim: bool = True) -> None:
        self._dim = dim
        self.counts: Counter[str] = Counter()
        self._sheets = sheets
        self._uploaded: list[Uploaded] = []
        self._lists: dict[int, gpu.types.GPUTexture] | None = None
        self._flat = self._bent = _layout(sheets, {})
        self._planned_for: Bend | None = None
        self._planning: Steps[None] | None = None
        self._bend: Bend | None = None
        self._uniforms = np.zeros((24, 4), np.float32)  # the struct in scene.glsl
        self._buffer: gpu.types.GPUUniformBuf | None = None
        self.light(look)

    def light(self, look: Look) -> None:
        self._uniforms[10, :3] = look.turn is not None, look.lit, look.specular
        self._uniforms[11:] = look.lights()
        self._smooth = bpy.context.preferences.system.viewport_aa != "OFF"

    def prepare(self, bend: Bend, *, hurry: bool) -> None:
        """List the triangles that need cutting from here: at once, or a little in each call."""
        if self._planned_for is None or not serves(self._planned_for, bend):
            self._planned_for, self._planning = bend, self._plan(bend)
        if self._planning is not None:
            end = time.perf_counter() + SPARE_TIME
            if all(hurry or time.perf_counter() < end for _ in self._planning):
                self._planning = None

    def _plan(self, bend: Bend) -> Steps[None]:
        textured, plans = any(sheet.image for sheet in self._sheets), {}
        for i, sheet in enumerate(self._sheets):
            if plan := (yield from patch_steps(sheet, bend, textured=textured)):
                plans[i] = plan
        yield 1
        self._bent, self._lists = _layout(self._sheets, plans), None

    def show(self, bend: Bend | None) -> None:
        self._bend = bend
        if bend is not None:
            self._uniforms[8] = *bend.origin, bend.reach
            self._uniforms[9] = bend.rim_slope, bend.exponent, 2 / bend.cap, bend.thesis_form
            self._uniforms[10, 3] = band_strength(bend) * self._dim

    def upload(self) -> None:
        """Call it while drawing, also when Blender draws the flat scene: the first press is then
        as quick as any other."""
        if self._buffer is None:
            self._buffer = gpu.types.GPUUniformBuf(self._uniforms.tobytes())
            self._uploaded = [_upload(sheet) for sheet in self._sheets]
            self.counts["uploads"] += len(self._sheets)
            self._warm_up()
        if self._lists is None:
            self._lists = {i: programs.table(each.table) for i, each in self._bent.patches.items()}
            self.counts["uploads"] += len(self._lists)

    def draw(self) -> None:
        """Into the current view, whose matrices take metres."""
        self.upload()
        view, projection = gpu.matrix.get_model_view_matrix(), gpu.matrix.get_projection_matrix()
        bent = self._bend is not None
        linear = bent and projection[3][3] == 0
        with programs.canvas(projection, linear_depth=linear, smooth=self._smooth):
            self.draw_with(programs.scene_program(bent), view, projection)

    def draw_with(self, shader: gpu.types.GPUShader, view: Matrix, projection: Matrix) -> None:
        bend = self._bend
        layout = self._flat if bend is None else self._bent
        if bend is None:
            self._uniforms[8, :3] = view.inverted().translation
        # Counting from the anchor keeps single precision fine far from the world's origin.
        anchored = view @ Matrix.Translation(self._uniforms[8, :3].tolist())
        matrices = np.array(
            [row[:] for row in (*anchored.col, *projection.col, *(projection @ view))]
        )
        self._uniforms[:8] = matrices[:8]
        self._bind(shader)
        edges = layout.tiles.runs(matrices[8:], bend)
        bound, drawn = None, 0
        for first, end in zip(edges[::2], edges[1::2], strict=True):
            sheet, kind, offset, starts = layout.sections[first]
            if sheet != bound:
                self._bind_sheet(shader, bound := sheet)
            drawn += self._call(shader, sheet, kind, starts[first - offset], starts[end - offset])
        self.counts["calls"] += len(edges) // 2
        self.counts["triangles"] += drawn

    def _bind(self, shader: gpu.types.GPUShader) -> None:
        assert self._buffer is not None
        self._buffer.update(self._uniforms.tobytes())
        shader.bind()
        shader.uniform_block("scene", self._buffer)

    def _bind_sheet(self, shader: gpu.types.GPUShader, sheet: int) -> None:
        _, vertices, image, copies = self._uploaded[sheet]
        shader.uniform_sampler("vertices", vertices)
        shader.uniform_sampler("list", copies or (self._lists or {}).get(sheet, vertices))
        shader.uniform_sampler("image", image)

    def _call(self, shader: Any, sheet: int, kind: int, first: int, end: int) -> int:
        """Draw one run, and return how many triangles that is."""
        batch, count = self._uploaded[sheet].batch, end - first
        if kind == TRIANGLES:
            shader.uniform_int("call", (kind, 0, 0, 0))
            batch.draw_range(shader, elem_start=3 * first, elem_count=3 * count)
            return count
        if kind == COPIES:
            repeats, size = 1, len(self._sheets[sheet].triangles)
        else:
            (batch, repeats), size = _pattern(kind), 4**kind
        shader.uniform_int("call", (kind, first, end, repeats))
        batch.draw_instanced(shader, instance_count=-(-count // repeats))
        return count * size

    def _warm_up(self) -> None:
        """Drivers compile and upload at the first use, so use everything once, unseen."""
        gpu.state.color_mask_set(False, False, False, False)
        *_, buffer = programs.canvas_parts(*gpu.state.viewport_get()[2:])
        with buffer.bind():
            for bent in (False, True):
                shader = programs.scene_program(bent)
                self._bind(shader)
                for sheet in range(len(self._sheets)):
                    self._bind_sheet(shader, sheet)
                    self._call(shader, sheet, TRIANGLES, 0, 1)
        programs.finish_program()
        for level in range(TOP_LEVEL + 1):
            _pattern(level)
        gpu.state.color_mask_set(True, True, True, True)


def _layout(sheets: Sequence[Sheet], plans: dict[int, Patches]) -> Layout:
    gap = np.zeros((1, 3))
    lows, highs, active = [gap], [gap], [np.zeros(1, bool)]
    sections = [Section(0, 0, 0, [])]

    def add(sheet: int, kind: int, starts: Any, low: Any, high: Any, used: Any) -> None:
        sections.extend([Section(sheet, kind, len(sections), starts.tolist())] * (len(low) + 1))
        lows.extend([low, gap])
        highs.extend([high, gap])
        active.extend([np.broadcast_to(used, len(low)), np.zeros(1, bool)])

    for i, sheet in enumerate(sheets):
        plan = plans.get(i)
        if plan is not None:
            for level in np.unique(plan.levels)[::-1].tolist():  # the nearest first
                a, b = plan.levels.searchsorted([level, level + 1])
                add(i, level, plan.starts[a : b + 1], plan.low[a:b], plan.high[a:b], True)
        kind = TRIANGLES if sheet.copies is None else COPIES
        add(i, kind, sheet.starts, sheet.low, sheet.high, plan is None or ~plan.replaced)
    return Layout(Tiles(np.vstack(lows), np.vstack(highs), np.hstack(active)), sections, plans)


def _upload(sheet: Sheet) -> Uploaded:
    readable = sheet.image is not None and sheet.image.size[0] > 0
    return Uploaded(
        programs.coded_batch(np.arange(len(sheet.vertices), dtype=np.float32), sheet.triangles),
        programs.table(sheet.vertices),
        gpu.texture.from_image(sheet.image) if readable else _white(),
        None if sheet.copies is None else programs.table(sheet.copies),
    )


@cache
def _white() -> gpu.types.GPUTexture:
    return gpu.types.GPUTexture((1, 1), data=gpu.types.Buffer("FLOAT", 4, [1] * 4))


@cache
def _pattern(level: int) -> tuple[gpu.types.GPUBatch, int]:
    codes, triangles, repeats = pattern(level)
    return programs.coded_batch(codes, triangles), repeats
