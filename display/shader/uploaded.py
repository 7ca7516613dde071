"""Tiled meshes and their images on the GPU, and the calls that draw them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ..materials.batches import Texels
from ..tiles.draw_list import COPIES, TRIANGLES, Run
from ..tiles.tessellation import pattern
from ..tiles.tiled_meshes import TiledMesh
from . import shaders

EXTENSIONS = ("REPEAT", "EXTEND", "CLIP", "MIRROR")  # images.glsl relies on the order

Call = tuple[int, int, int, int]  # the uniform that place.glsl describes
Draw = Callable[[gpu.types.GPUShader], None]


class Uploaded(NamedTuple):
    """One tiled mesh on the GPU."""

    batch: gpu.types.GPUBatch
    samplers: dict[str, gpu.types.GPUTexture]  # by their names in the shader
    state: Matrix
    see_through: bool


class DrawCalls:
    """The calls that draw some runs of tiles. They are worked out once, and serve many frames."""

    def __init__(
        self,
        runs: Sequence[Run],
        uploaded: Sequence[Uploaded],
        patch_lists: Mapping[int, gpu.types.GPUTexture],
    ) -> None:
        self.count, self.triangles = len(runs), sum(run.triangles for run in runs)
        self._meshes = []
        bound: dict[str, gpu.types.GPUTexture] = {}
        for tiled, own in groupby(runs, attrgetter("tiled")):
            mesh = uploaded[tiled]
            wanted = mesh.samplers | ({"list": patch_lists[tiled]} if tiled in patch_lists else {})
            changed = [(name, each) for name, each in wanted.items() if bound.get(name) is not each]
            self._meshes.append((changed, mesh.state, mesh.see_through, _calls(mesh.batch, own)))
            bound = wanted

    def issue(self, shader: gpu.types.GPUShader, *, blend: bool = False) -> None:
        """With the current program. With `blend`, glass turns blending on and leaves it so."""
        for samplers, state, see_through, calls in self._meshes:
            for name, texture in samplers:
                shader.uniform_sampler(name, texture)
            shader.uniform_float("draw_state", state)
            if see_through and blend:
                gpu.state.blend_set("ALPHA_PREMULT")
                gpu.state.depth_mask_set(False)
            for uniform, draws in calls:
                shader.uniform_int("call", uniform)
                for draw in draws:
                    draw(shader)


def _calls(batch: gpu.types.GPUBatch, runs: Iterable[Run]) -> list[tuple[Call, list[Draw]]]:
    calls: dict[Call, list[Draw]] = {}
    for _, kind, first, end, _ in runs:
        if kind == TRIANGLES:
            draw = partial(batch.draw_range, elem_start=3 * first, elem_count=3 * (end - first))
            calls.setdefault((kind, 0, 0, 0), []).append(draw)
        else:
            repeated, repeats = (batch, 1) if kind == COPIES else pattern_batch(kind)
            draw = partial(repeated.draw_instanced, instance_count=-((first - end) // repeats))
            calls[kind, first, end, repeats] = [draw]
    return list(calls.items())


@cache
def pattern_batch(level: int) -> tuple[gpu.types.GPUBatch, int]:
    """The grid for patches of a level, and how many patches it holds."""
    triangles, repeats = pattern(level)
    return shaders.numbered_batch(triangles), repeats


def upload(tiled_meshes: Sequence[TiledMesh]) -> list[Uploaded]:
    """Meshes that share an image share its texture."""
    texture_of, uploaded = cache(_texture), []
    for tiled in tiled_meshes:
        vertices = shaders.table(tiled.vertices)
        samplers = {
            "vertices": vertices,
            "list": vertices if tiled.copies is None else shaders.table(tiled.copies),
            "image": texture_of(tiled.state.image),
            "glow_image": texture_of(tiled.state.glow_image),
            "looks": shaders.table(tiled.looks),
        }
        batch = shaders.numbered_batch(tiled.triangles)
        uploaded.append(Uploaded(batch, samplers, _packed(tiled), tiled.state.see_through))
    return uploaded


def _packed(tiled: TiledMesh) -> Matrix:
    state, texels = tiled.state, tiled.vertices.shape[1] // 4
    options = state.cutoff, state.see_through, EXTENSIONS.index(state.extension), state.closest
    images = state.image is not None, state.glow_image is not None, 0, 0
    return Matrix([(*state.glow, state.lit), options, images, (texels, 0, 0, 0)]).transposed()


def _texture(image: Any) -> gpu.types.GPUTexture:
    if isinstance(image, Texels):
        with bpy.data.temp_data() as data:  # only an image gets mipmaps
            own = data.images.new("Texels", *image.rgba.shape[1::-1], alpha=True)
            own.pixels.foreach_set(image.rgba.ravel() / np.float32(255))
            return gpu.texture.from_image(own)
    if image is not None and image.size[0] > 0:
        return gpu.texture.from_image(image)
    return gpu.types.GPUTexture((1, 1), data=gpu.types.Buffer("FLOAT", 4, [1] * 4))
