"""The GPU program that draws the scene, and the tables that it reads."""

from __future__ import annotations

import math
from functools import cache
from pathlib import Path
from typing import Any

import gpu
import numpy as np

from ...core.colour import to_linear
from ...core.errors import TsunamiError
from ...locomotion.terrain.ground import Ground
from ...scenes.meshing.adaptive_subdivision import ANGLE
from ..overlay.backdrop import BAND
from ..tiles.tiled_meshes import TABLE_WIDTH

DEPTH_RANGE = 1e8
GHOST = 4.0  # added to the alpha of what See Through keeps for its outline
SAMPLERS = ("vertices", "list", "image", "glow_image", "ground", "bare", "shadows")
OBJECT_SAMPLERS = ("looks", "objects")
CELL, CELLS = 0.4, (160, 160, 48)  # of the grid in surroundings.py: metres, and how many
# Corners and lamps show this many metres sideways, and up and down, from a little over the eye.
SURVEY_REACH, SURVEY_RISE = (25.0, 7.0), 1.5
FRAGMENT = ("bend", "images", "shadow", "peephole", "detail", "cues", "shade")


class CompileError(TsunamiError):
    """The graphics driver has refused one of our programs."""


def compiled(info: gpu.types.GPUShaderCreateInfo) -> gpu.types.GPUShader:
    """A program. Blender prints the driver's reasons for refusing one."""
    try:
        return gpu.shader.create_from_info(info)
    except Exception as error:  # Blender raises no narrower kind
        card = f"{gpu.platform.renderer_get()}, {gpu.platform.backend_type_get()}"
        raise CompileError(
            f"Tsunami's shader did not compile on this computer ({card})."
        ) from error


def source(*names: str) -> str:
    """The text of some GLSL files, joined."""
    return "\n".join(Path(__file__).with_name(f"{name}.glsl").read_text("utf-8") for name in names)


@cache
def scene_program(bent: bool, fragment: str = "") -> gpu.types.GPUShader:
    """The flat one writes no depth of its own, so the GPU can skip hidden pixels early.

    Another `fragment` shader can read back where vertices went.
    """
    return compiled(scene_info(bent, fragment))


def scene_info(bent: bool, fragment: str) -> gpu.types.GPUShaderCreateInfo:
    """What `scene_program` is made from."""
    between = gpu.types.GPUStageInterfaceInfo("tsunami_between")
    for name in ("flat_point", "bent_point", "normal", "colour"):
        between.smooth("VEC3", name)
    between.smooth("VEC2", "uv")
    between.flat("VEC3", "polish")
    between.flat("VEC3", "patch_face")
    between.flat("FLOAT", "landmark")
    info = gpu.types.GPUShaderCreateInfo()
    info.typedef_source(source("scene"))
    info.uniform_buf(0, "Scene", "scene")
    info.push_constant("IVEC4", "call")
    info.push_constant("MAT4", "draw_state")
    for slot, name in enumerate(SAMPLERS + OBJECT_SAMPLERS):
        info.sampler(slot, "FLOAT_2D", name)
    info.sampler(len(SAMPLERS + OBJECT_SAMPLERS), "FLOAT_3D", "surroundings")
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "result")
    info.define("GHOST", str(GHOST))
    info.define("CELL", str(CELL))
    info.define("CELLS", f"vec3{CELLS}")
    info.define("SURVEY_REACH", f"vec2{SURVEY_REACH}")
    info.define("SURVEY_RISE", str(SURVEY_RISE))
    if bent:
        info.define("BENT", "1")
        info.define("DEPTH_RANGE", str(DEPTH_RANGE))
        info.define("STRAY", str(ANGLE))
        info.define("BAND_COLOUR", f"vec3{tuple(to_linear(BAND[:3]).tolist())}")
        if not fragment:
            info.depth_write("ANY")
    info.vertex_source(source("bend", "place"))
    info.fragment_source(fragment or source(*FRAGMENT))
    return info


def table(values: Any) -> gpu.types.GPUTexture:
    """Floats as a texture, four a texel."""
    texels = math.ceil(values.size / 4) or 1
    width, rows = min(TABLE_WIDTH, texels), math.ceil(texels / TABLE_WIDTH)
    floats = np.ascontiguousarray(values, np.float32).ravel()
    if missing := 4 * width * rows - floats.size:
        floats = np.concatenate([floats, np.zeros(missing, np.float32)])
    data = gpu.types.Buffer("FLOAT", floats.size, floats)
    return gpu.types.GPUTexture((width, rows), format="RGBA32F", data=data)


@cache
def no_grid() -> gpu.types.GPUTexture:
    """What is bound in place of the surroundings, where there are none."""
    return gpu.types.GPUTexture((1, 1, 1), format="RGBA8")


def height_map(ground: Ground) -> gpu.types.GPUTexture:
    """The ground's heights above its lowest."""
    heights = (ground.heights - ground.lowest).astype(np.float32)
    data = gpu.types.Buffer("FLOAT", heights.size, heights.ravel())
    return gpu.types.GPUTexture(heights.shape[::-1], format="R32F", data=data)


def numbered_batch(triangles: Any) -> gpu.types.GPUBatch:
    """Triangles whose vertices have only their numbers. Blender wants a vertex buffer anyway."""
    layout = gpu.types.GPUVertFormat()
    layout.attr_add(id="unread", comp_type="F32", len=1, fetch_mode="FLOAT")
    buffer = gpu.types.GPUVertBuf(layout, 1)
    buffer.attr_fill("unread", [0])
    indices = gpu.types.GPUIndexBuf(type="TRIS", seq=np.ascontiguousarray(triangles, np.int32))
    return gpu.types.GPUBatch(type="TRIS", buf=buffer, elem=indices)
