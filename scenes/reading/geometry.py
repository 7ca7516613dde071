"""The one place that reads a Blender mesh's vertices and triangles."""

from __future__ import annotations

from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Indices, Singles, looked_up
from ..bulk_data import read_array


class Geometry(NamedTuple):
    """A mesh's shape in its own space. The rays and the picture share these arrays."""

    positions: Singles  # (v, 3)
    triangles: Indices  # (t, 3) into positions
    corners: Indices  # (t, 3) into the mesh's face corners


def triangle_count(mesh: bpy.types.Mesh) -> int:
    """How many triangles a mesh's faces make, without cutting them."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def read_geometry(mesh: bpy.types.Mesh) -> Geometry:
    """Copy the shape of an evaluated mesh that has faces."""
    if mesh.is_editmode:  # node instances of a mesh that is being edited have no attributes
        positions = read_array(mesh.vertices, "co", 3)
        vertices = read_array(mesh.loops, "vertex_index")
    else:
        positions = read_array(mesh.attributes["position"].data, "vector", 3)
        vertices = read_array(mesh.attributes[".corner_vert"].data, "value")
    if len(mesh.polygons) == triangle_count(mesh):
        corners = np.arange(len(vertices), dtype=np.intc).reshape(-1, 3)
        return Geometry(positions, vertices.reshape(-1, 3), corners)
    corners = read_array(mesh.loop_triangles, "loops", 3)
    return Geometry(positions, looked_up(vertices, corners), corners)


def read_slots(mesh: bpy.types.Mesh, slots: int) -> Indices:
    """The material slot of each triangle, out of so many slots."""
    if mesh.is_editmode:
        return read_array(mesh.loop_triangles, "material_index").clip(0, slots - 1)
    if slots > 1 and (stored := mesh.attributes.get("material_index")) is not None:
        faces = read_array(mesh.loop_triangle_polygons, "value")
        return looked_up(read_array(stored.data, "value").clip(0, slots - 1), faces)
    return np.zeros(triangle_count(mesh), np.int32)
