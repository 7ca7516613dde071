"""Tiled meshes and their images on the GPU."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ..materials.batches import Texels
from ..tiles.tiled_meshes import TiledMesh
from . import shaders

EXTENSIONS = ("REPEAT", "EXTEND", "CLIP", "MIRROR")  # images.glsl relies on the order


class Uploaded(NamedTuple):
    """One tiled mesh on the GPU."""

    batch: gpu.types.GPUBatch
    samplers: dict[str, gpu.types.GPUTexture]  # by their names in the shader
    state: Matrix

    def bind(self, shader: gpu.types.GPUShader, patches: gpu.types.GPUTexture | None) -> None:
        for name, texture in self.samplers.items():
            shader.uniform_sampler(name, patches if patches and name == "list" else texture)
        shader.uniform_float("draw_state", self.state)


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
        codes = np.arange(len(tiled.vertices), dtype=np.float32)
        batch = shaders.coded_batch(codes, tiled.triangles)
        uploaded.append(Uploaded(batch, samplers, _packed(tiled)))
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
