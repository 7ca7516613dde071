"""Batches as Solid shading colours a mesh."""

from __future__ import annotations

import colorsys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...scenes.reading.mesh_arrays import MeshArrays
from .batches import BatchedMesh, DrawState, MaterialBatch, slot_rows, with_detail

BY_NODES = "NODES"  # a colouring that Solid shading does not have
PLAIN = (0.8, 0.8, 0.8, 1.0)
PLAIN_ROUGHNESS = 0.4
CUTOFF = 0.1


class Colouring(NamedTuple):
    """The Color option of Solid shading, or BY_NODES."""

    mode: str = "MATERIAL"
    single: tuple[float, ...] = PLAIN[:3]


def solid_batches(meshes: Iterable[MeshArrays], colouring: Colouring) -> list[BatchedMesh]:
    """Meshes with their viewport colours. Copies of unlike opacity become meshes of their own."""
    batched = []
    for mesh in meshes:
        mode = colouring.mode
        if mode == "VERTEX" and not mesh.vertex_colours:
            mode = "MATERIAL" if bpy.app.version >= (5, 0) else "OBJECT"  # as Blender falls back
        parts = _by_opacity(mesh) if mode == "OBJECT" else [mesh]
        batched += [_batched(part, mode, colouring) for part in parts]
    return batched


def _by_opacity(mesh: MeshArrays) -> Iterator[MeshArrays]:
    opacities = np.floor(255 * mesh.colours[:, 3].clip(0, 1))  # the shader keeps a byte of each
    for opacity in np.unique(opacities):
        copies = np.flatnonzero(opacities == opacity)
        names = tuple(mesh.names[copy] for copy in copies) if mesh.names else ()
        matrices, colours = mesh.matrices[copies], mesh.colours[copies]
        yield replace(mesh, matrices=matrices, colours=colours, names=names)


def _batched(mesh: MeshArrays, mode: str, colouring: Colouring) -> BatchedMesh:
    by_material = mode in {"MATERIAL", "TEXTURE"}
    count = len(mesh.triangles)
    parts = slot_rows(mesh) if by_material else [(None, np.arange(count, dtype=np.int32))]
    batches = []
    for material, rows in parts:
        image = _image(material) if mode == "TEXTURE" and mesh.uvs else None
        *colour, opacity = material.diffuse_color if material else PLAIN
        if mode == "OBJECT":
            opacity = float(mesh.colours[0, 3])
        batch = MaterialBatch(
            rows,
            DrawState(image, cutoff=CUTOFF if image else 0, see_through=opacity < 1),
            tuple(colour) if by_material and image is None else (1, 1, 1),
            material.roughness if material else PLAIN_ROUGHNESS,
            material.metallic if material else 0,
            opacity,
            next(iter(mesh.uvs.values())).take(rows, axis=0) if image else None,
            next(iter(mesh.vertex_colours.values()))[..., :3] if mode == "VERTEX" else None,
        )
        batches.append(with_detail(batch, material))
    return BatchedMesh(mesh, batches, _tints(mesh, mode, colouring).astype(np.float32))


def _tints(mesh: MeshArrays, mode: str, colouring: Colouring) -> Any:
    if mode == "OBJECT":
        return mesh.colours[:, :3]
    if mode == "RANDOM":
        hues = (zlib.crc32(f"{mesh.name}{i}".encode()) / 2**32 for i in range(len(mesh.matrices)))
        return np.array([colorsys.hsv_to_rgb(hue, 0.5, 0.8) for hue in hues])
    return np.full((len(mesh.matrices), 3), colouring.single if mode == "SINGLE" else 1)


def _image(material: bpy.types.Material | None) -> bpy.types.Image | None:
    """The image that Solid shading shows: the texture node last made active, or the first."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    textures = [node for node in nodes if node.type == "TEX_IMAGE" and node.image]
    return max(textures, key=lambda node: node.show_texture).image if textures else None
