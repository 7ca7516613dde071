"""Writes a GLB through Blender's own exporter, from a temporary scene of world-space meshes."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.errors import TsunamiError
from ...core.progress import Progress, batches, between
from ...geometry_nodes.animated_bend import FLAT_NORMAL
from ..meshing.even_subdivision import even_cut_steps, expected_triangles
from ..meshing.merge import TRIANGLE_LIMIT, MergedMesh, merge_steps
from ..meshing.write_mesh import write_steps
from ..reading.marks import SURFACE_KEY
from ..reading.mesh_arrays import MeshArrays, read_mesh_arrays
from ..reading.survey import SceneMesh
from .glb_file import JoinedGlb

DRAWN_KEY = "tsunami_drawn"
NAME = "Tsunami Export"
PIECE = 65_536  # triangles, about, in one temporary mesh
BATCH = 200_000  # triangles, after the cut, for one call of Blender's exporter
MOST_MESHES = 200  # in one such call, which cannot be cancelled
_OS_ERROR = re.compile(r"Error: \[(Errno|WinError) \d+\] (?P<reason>[^:\n]+)")
# glTF's default material is a metal. Undrawn meshes get one that any viewer leaves out.
_PLAIN = {"name": "Tsunami Plain", "pbrMetallicRoughness": {"metallicFactor": 0}}
_UNSEEN = {
    "name": "Tsunami Not Drawn",
    "alphaMode": "MASK",
    "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]},
}


@dataclass
class GlbNode:
    """All the copies of one mesh that one of the user's objects shows."""

    name: str  # unique in the file
    arrays: MeshArrays  # named after the user's object
    surface: str
    drawn: bool
    triangles: int = 0  # as written


def read_nodes(sources: Sequence[SceneMesh]) -> list[GlbNode]:
    """The GLB's nodes: one for each mesh that each object shows, and each mark on its faces."""
    total = sum(source.triangles * len(source.names) for source in sources)
    if total > TRIANGLE_LIMIT:
        heaviest = max(sources, key=lambda source: source.triangles * len(source.names))
        raise TsunamiError(
            f"The scene has {total:,} triangles, and at most {TRIANGLE_LIMIT:,} can be exported. "
            f'Hide or simplify some, such as "{heaviest.name}"'
        )
    nodes: list[GlbNode] = []
    owners = {name for source in sources for name in source.names}
    last: dict[str, int] = {}
    parts = [(mark, s.faces(s.having([mark]))) for s in sources for mark in s.kinds]
    for mark, source in parts:
        [arrays] = read_mesh_arrays([replace(source, drawn=True)])
        if not source.drawn:
            arrays = replace(
                arrays, materials=[None] * len(arrays.materials), uvs={}, vertex_colours={}
            )
        copies: dict[str, list[int]] = {}
        for row, owner in enumerate(source.names):
            copies.setdefault(owner, []).append(row)
        surface = mark.words or "auto"
        for owner, rows in copies.items():
            name = owner
            while owner in last and name in owners:
                last[owner] += 1
                name = f"{owner} #{last[owner]}"
            last.setdefault(owner, 1)
            own = replace(
                arrays, name=owner, matrices=arrays.matrices[rows], colours=arrays.colours[rows]
            )
            nodes.append(GlbNode(name, own, surface, source.drawn))
    return nodes


def glb_steps(
    source: bpy.types.Scene,
    nodes: Sequence[GlbNode],
    edge: float,
    path: Path,
    asset: dict[str, Any],
) -> Progress[list[GlbNode]]:
    """Write the nodes, cut to `edge` metres. Returns those with faces, in the file's order."""
    if "gltf" not in dir(bpy.ops.export_scene):
        raise TsunamiError('Turn on the add-on "glTF 2.0 format" in Preferences > Add-ons')
    scene = bpy.data.scenes.new(NAME)
    scene.frame_current = source.frame_current  # or animated materials would jump
    joined = JoinedGlb()
    primitives: dict[str, list[Any]] = {node.name: [] for node in nodes}
    waiting: dict[bpy.types.Mesh, str] = {}  # the name of each mesh's node
    total, done, written, cut = sum(_size(node) for node in nodes), 0, 0, 0
    try:
        for node in nodes:
            merged = yield from between(done / total, done / total, merge_steps([node.arrays]))
            for piece in _pieces(merged, edge):
                mesh = bpy.data.meshes.new(f"{NAME} {done}")
                waiting[mesh] = node.name
                start, done = done, done + len(piece.triangles)
                filling = _fill_steps(mesh, piece, edge, cut)
                yield from between(start / total, done / total, filling)
                cut += len(mesh.polygons)
                full = cut - written >= BATCH or len(waiting) >= MOST_MESHES
                if cut > written and (full or done == total):
                    _hand_over(scene, waiting, path, joined, primitives)
                    written = cut
                    yield done / total
    finally:
        bpy.data.batch_remove([*scene.objects, *waiting, scene])
    if not cut:
        raise TsunamiError("There is nothing to export: every face has a size of zero")
    content = joined.content
    filled = [node for node in nodes if primitives[node.name]]
    content["asset"].update(asset)
    content["meshes"] = [{"primitives": primitives[node.name]} for node in filled]
    content["nodes"] = [{"mesh": number} for number in range(len(filled))]
    content["scene"] = 0
    content["scenes"] = [{"name": source.name, "nodes": list(range(len(filled)))}]
    labelled = [_label(content, *pair) for pair in zip(content["nodes"], filled, strict=True)]
    joined.write(path)
    return labelled


def _hand_over(
    scene: bpy.types.Scene,
    waiting: dict[bpy.types.Mesh, str],
    path: Path,
    joined: JoinedGlb,
    primitives: dict[str, list[Any]],
) -> None:
    """Have Blender export the waiting meshes, add them to their nodes, and delete them."""
    owners = {}
    for mesh, owner in waiting.items():
        if mesh.polygons:
            obj = bpy.data.objects.new(mesh.name, mesh)
            scene.collection.objects.link(obj)
            owners[obj.name] = owner
    with _shown(scene):
        _export_active_scene(path)
    for name, taken in joined.take(path).items():
        primitives[owners[name]] += taken
    bpy.data.batch_remove([*scene.objects, *waiting])
    waiting.clear()


def _export_active_scene(path: Path) -> None:
    """A failure to write is an OSError. Blender prints it, and passes it on only as text."""
    printed = io.StringIO()
    try:
        with redirect_stderr(printed):
            bpy.ops.export_scene.gltf(
                filepath=str(path),
                export_format="GLB",
                use_active_scene=True,
                export_animations=False,
                export_current_frame=True,
            )
    except RuntimeError as error:
        if "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from error
        if cause := _OS_ERROR.search(str(error)):
            raise OSError(cause["reason"]) from error
        raise
    print(printed.getvalue(), end="", file=sys.stderr)


def _size(node: GlbNode) -> int:
    return len(node.arrays.triangles) * len(node.arrays.matrices)


def _pieces(merged: MergedMesh, edge: float) -> Iterator[MergedMesh]:
    """Cutting and Blender's exporter both take many times the memory of the mesh in hand."""
    expected = np.empty(len(merged.triangles))
    for rows in batches(len(expected)):
        expected[rows] = expected_triangles(merged.positions[merged.triangles[rows]], edge)
    _, starts = np.unique(expected.cumsum() // PIECE, return_index=True)
    for start, stop in pairwise([*starts, len(expected)]):
        rows = slice(start, stop)
        used, corners = np.unique(merged.triangles[rows], return_inverse=True)
        yield replace(
            merged,
            positions=merged.positions[used],
            triangles=corners.reshape(-1, 3).astype(np.int32),
            normals=None if merged.normals is None else merged.normals[rows],
            uvs={name: layer[rows] for name, layer in merged.uvs.items()},
            vertex_colours={name: layer[rows] for name, layer in merged.vertex_colours.items()},
            material_index=merged.material_index[rows],
        )


def _fill_steps(mesh: bpy.types.Mesh, merged: MergedMesh, edge: float, made: int) -> Progress[None]:
    cut = yield from between(0, 0.6, even_cut_steps(merged.positions, merged.triangles, edge, made))
    for material in merged.materials:
        mesh.materials.append(material)
    yield from between(0.6, 1, write_steps(mesh, merged, cut, unit=1))
    if FLAT_NORMAL in mesh.attributes:
        mesh.attributes[FLAT_NORMAL].name = "custom_normal"


@contextmanager
def _shown(scene: bpy.types.Scene) -> Iterator[None]:
    """The exporter works on the window's scene. A change of scene ends any camera view."""
    window = bpy.context.window or bpy.context.window_manager.windows[0]
    before, layer = window.scene, window.view_layer
    spaces = [space for area in window.screen.areas for space in area.spaces]
    views = [
        (space, space.camera, space.region_3d.view_perspective)
        for space in spaces
        if space.type == "VIEW_3D" and space.region_3d
    ]
    try:
        window.scene = scene
        with bpy.context.temp_override(
            window=window, scene=scene, view_layer=scene.view_layers[0], active_object=None
        ):
            yield
    finally:
        window.scene, window.view_layer = before, layer
        for space, camera, perspective in views:
            space.camera, space.region_3d.view_perspective = camera, perspective


def _label(content: Any, entry: Any, node: GlbNode) -> GlbNode:
    """Give a node its marks and its name, which the copy could not share with the original."""
    mesh = content["meshes"][entry["mesh"]]
    entry["name"] = mesh["name"] = node.name
    entry["extras"] = {DRAWN_KEY: node.drawn}
    if node.surface != "auto":  # as in a scene, so that the GLB works when it is imported again
        entry["extras"][SURFACE_KEY] = node.surface
    materials, fallback = content.setdefault("materials", []), _PLAIN if node.drawn else _UNSEEN
    for primitive in mesh["primitives"]:
        if "material" not in primitive:
            if fallback not in materials:
                materials.append(fallback)
            primitive["material"] = materials.index(fallback)
    corners = sum(
        content["accessors"][primitive["indices"]]["count"] for primitive in mesh["primitives"]
    )
    return replace(node, triangles=corners // 3)
