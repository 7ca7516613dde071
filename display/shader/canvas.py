"""The picture that the scene is drawn into, before it goes into Blender's view."""

from __future__ import annotations

from enum import Enum, auto
from functools import cache, lru_cache
from itertools import pairwise

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...core.colour import to_linear
from ...scenes.meshing.adaptive_subdivision import ANGLE
from ..overlay.backdrop import SKY
from .shaders import DEPTH_RANGE, GHOST, compiled, source

CRACK = 1.5 * ANGLE  # radians: the widest between two bent faces, along a row or a column
CORNERS = [(-1, -1), (3, -1), (-1, 3)]
PASS_CORNER = """
void main()
{
  mat4 lens = scene.projection;
  vec2 aside = (corner + lens[2].xy) / vec2(lens[0].x, lens[1].y);
  sight = (vec4(aside, -1.0, 0.0) * scene.view).xyz;
  place = corner * 0.5 + 0.5;
  gl_Position = vec4(corner, 0.0, 1.0);
}
"""


class Resolve(Enum):
    """The ways of putting the canvas into the view. The usual one is quicker without the others."""

    USUAL = auto()
    PEEPHOLE = auto()  # it outlines what See Through has taken out
    LAID_OVER = auto()  # it leaves the view's depth alone where nothing was drawn


class Canvas:
    """A colour and a depth picture as large as the current view."""

    def __init__(self, width: int, height: int) -> None:
        self._colour = gpu.types.GPUTexture((width, height), format="RGBA16F")
        self._depth = gpu.types.GPUTexture((width, height), format="DEPTH_COMPONENT32F")
        self.buffer = gpu.types.GPUFrameBuffer(depth_slot=self._depth, color_slots=self._colour)

    def clear(self, *, depth_only: bool = False) -> None:
        """Call it while `buffer` is bound. It readies the state for opaque faces."""
        gpu.state.depth_mask_set(True)
        self.buffer.clear(color=None if depth_only else (0, 0, 0, 0), depth=1)
        gpu.state.blend_set("NONE")
        gpu.state.depth_test_set("LESS_EQUAL")

    def resolve(
        self,
        scene: gpu.types.GPUUniformBuf,
        way: Resolve,
        *,
        smooth: bool,
        bent: bool = False,
        sky: bool = False,
    ) -> None:
        """Put it into the current view, with its depth. `scene` is what it was drawn with."""
        gpu.state.blend_set("ALPHA_PREMULT")
        gpu.state.depth_mask_set(True)
        gpu.state.depth_test_set("ALWAYS")
        shader, batch = resolve_program(way)
        shader.bind()
        shader.uniform_block("scene", scene)
        shader.uniform_float("options", (smooth, bent, sky))
        shader.uniform_sampler("picture", self._colour)
        shader.uniform_sampler("depths", self._depth)
        batch.draw(shader)
        gpu.state.depth_mask_set(False)
        gpu.state.blend_set("ALPHA")


canvas_of_size = lru_cache(maxsize=4)(Canvas)


@cache
def resolve_program(way: Resolve) -> tuple[gpu.types.GPUShader, gpu.types.GPUBatch]:
    """The program that copies the canvas into Blender's view, with its batch."""
    between = gpu.types.GPUStageInterfaceInfo("tsunami_finish")
    between.smooth("VEC2", "place")
    between.smooth("VEC3", "sight")
    info = gpu.types.GPUShaderCreateInfo()
    info.typedef_source(source("scene"))
    info.uniform_buf(0, "Scene", "scene")
    info.push_constant("VEC3", "options")
    info.sampler(0, "FLOAT_2D", "picture")
    info.sampler(1, "FLOAT_2D", "depths")
    info.vertex_in(0, "VEC2", "corner")
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "result")
    info.depth_write("ANY")
    info.define("DEPTH_RANGE", str(DEPTH_RANGE))
    info.define("CRACK", str(CRACK))
    info.define("GHOST", str(GHOST))
    for each in (Resolve.PEEPHOLE, Resolve.LAID_OVER):
        info.define(each.name, str(int(way is each)))
    info.vertex_source(PASS_CORNER)
    info.fragment_source(_sky_source() + source("resolve"))
    shader = compiled(info)
    return shader, batch_for_shader(shader, "TRIS", {"corner": CORNERS})


def _sky_source() -> str:
    """A function for the sky's colour at an elevation. Roots mix nearly as the dome's sRGB does."""
    roots = {up: f"vec3{tuple(np.sqrt(to_linear(each)).tolist())}" for up, each in SKY.items()}
    root = roots[min(SKY)]
    for low, high in pairwise(SKY):
        share = f"clamp((up - {low:.1f}) / {high - low:.1f}, 0.0, 1.0)"
        root = f"mix({root}, {roots[high]}, {share})"
    return f"vec3 sky_at(float up)\n{{\n  vec3 root = {root};\n  return root * root;\n}}\n"
