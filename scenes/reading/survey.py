"""What the viewport shows of a scene, as evaluated meshes and the places where they appear."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.errors import TsunamiError
from ...locomotion.collision.solids import Authored, Solid, Surface
from ...locomotion.collision.teleport_anchor import TeleportAnchor
from .anchors import read_anchors
from .face_marks import ObjectMarks, face_marks, object_marks
from .geometry import Geometry, read_geometry, triangle_count
from .marks import LANDING, MARKER_KEY, PASSABLE, ROLES, Mark, Marks
from .motion import Motion, Motions
from .node_sources import NodeSources
from .parts import Parts
from .recognition.foliage import with_foliage
from .recognition.sky import with_sky
from .scene_mesh import SceneMesh

__all__ = ["TRIANGLE_LIMIT", "SceneMesh", "Survey", "survey", "survey_some"]

EDIT_LIMIT = 100_000  # triangles that are read again on their own
TRIANGLE_LIMIT = 30_000_000  # every copy of an instanced mesh counts

_OUTLINES = {"WIRE", "BOUNDS"}
DISTANCE_LIMIT = 30_000  # metres; up to here, positions are 2 mm apart at most


class Survey(list[SceneMesh]):
    """A scene's meshes, and the anchors that go into its World with them."""

    def __init__(self, meshes: Iterable[SceneMesh], anchors: Sequence[TeleportAnchor]) -> None:
        super().__init__(meshes)
        self.anchors = anchors


class _Itself(NamedTuple):
    """An object that makes no instances, as `object_instances` would list it."""

    object: Any
    matrix_world: Any
    show_self: bool = True
    is_instance: bool = False


@dataclass
class _Copies:
    """A SceneMesh while its copies are being gathered."""

    mesh: Any
    materials: tuple[Any, ...]
    triangles: int
    marks: ObjectMarks
    drawn: bool
    motion: Motion
    names: list[str] = field(default_factory=list)
    colours: list[tuple[float, ...]] = field(default_factory=list)
    matrices: list[Any] = field(default_factory=list)

    def finished(self, geometry: Geometry, metres_per_unit: float, nodes: NodeSources) -> SceneMesh:
        matrices = np.array(self.matrices, dtype=np.float64)
        matrices[:, :3] *= metres_per_unit
        marks, noted = face_marks(self.marks, self.mesh, geometry, self.materials, nodes)
        surface, authored = self.marks.direct, None
        if noted or (surface is not None and (self.drawn or surface != Surface.AUTO)):
            solid = Solid(*geometry[:2], matrices, tuple(self.names), surface or Surface.AUTO)
            authored = Authored(solid, noted)
        if not self.drawn:  # an outline is solid only where a mark says so
            marks[(marks | int(self.marks.if_solid)) & int(LANDING) == 0] = Mark.IGNORED
        if self.motion == Motion.DEFORMING:
            marks[marks & int(PASSABLE) == 0] = Mark.IGNORED
        return SceneMesh(
            self.names[0],
            self.mesh,
            self.materials,
            matrices,
            np.array(self.colours, dtype=np.float32),
            geometry,
            marks,
            self.drawn,
            tuple(self.names),
            authored=authored,
            motion=self.motion,
        )


def survey(scene: Any, layer: Any = None, *, anywhere: bool = False) -> Survey:
    """Everything with faces that the viewport shows of `scene`, without our own markers.

    A scene that is too far from the origin is refused, unless it may be `anywhere`.
    """
    depsgraph, marks = depsgraph_of(scene, layer), Marks(scene)
    nodes = NodeSources(depsgraph, marks)
    groups = _gather(depsgraph, depsgraph.object_instances, marks, nodes)
    if not groups:
        raise TsunamiError(
            f'The scene "{scene.name}" is empty: it shows nothing with faces. '
            "Add or unhide some ground, or click New City."
        )
    _check_size(groups)
    sources = _with_plants(groups, _read(groups, scene, nodes))
    return Survey(_parts(with_sky(sources), anywhere=anywhere), read_anchors(scene))


def survey_some(
    depsgraph: Any, objects: Sequence[Any], *, to_show: Container[str] | None = None
) -> list[SceneMesh] | None:
    """What some visible objects show, or None if that is too much to read in a frame.

    No sky is looked for. If only some names are wanted `to_show`, no foliage is either, and any
    size will do.
    """
    marks = Marks(depsgraph.scene)
    nodes = NodeSources(depsgraph, marks)
    groups = _gather(depsgraph, _instances_of(depsgraph, objects), marks, nodes)
    if to_show is not None:
        return _read(
            [group for group in groups if group.names[0] in to_show], depsgraph.scene, nodes
        )
    if sum(group.triangles * len(group.names) for group in groups) > EDIT_LIMIT:
        return None
    return _parts(_with_plants(groups, _read(groups, depsgraph.scene, nodes))) if groups else []


def _instances_of(depsgraph: Any, objects: Sequence[Any]) -> Iterator[Any]:
    """Blender lists instances only for the whole scene, which plain meshes can be spared."""
    if all(map(_is_plain, objects)):
        for obj in objects:
            evaluated = obj.evaluated_get(depsgraph)
            yield _Itself(evaluated, evaluated.matrix_world)
        return
    wanted = set(objects)
    for instance in depsgraph.object_instances:
        if (instance.parent if instance.is_instance else instance.object).original in wanted:
            yield instance


def _is_plain(obj: Any) -> bool:
    copies = obj.is_instancer or (obj.parent and obj.parent.is_instancer) or obj.particle_systems
    return obj.type in {"MESH", "EMPTY"} and not (
        copies or any(modifier.type == "NODES" for modifier in obj.modifiers)
    )


def _read(groups: list[_Copies], scene: Any, nodes: NodeSources) -> list[SceneMesh]:
    # A mesh is in several groups if its copies differ in materials or marks.
    meshes = {group.mesh.as_pointer(): group.mesh for group in groups}
    shapes = {address: read_geometry(mesh) for address, mesh in meshes.items()}
    unit = scene.unit_settings.scale_length
    sources = [group.finished(shapes[group.mesh.as_pointer()], unit, nodes) for group in groups]
    for source in sources:
        _check_finite(source)
    return sources


def _with_plants(groups: list[_Copies], sources: list[SceneMesh]) -> list[SceneMesh]:
    sources = with_foliage(sources)
    for number, group in enumerate(groups):
        if group.marks.if_solid:
            source = sources[number]
            for mark in source.kinds:
                source = source.marked_as(mark.over(group.marks.if_solid), source.marks == mark)
            sources[number] = source
    return sources


def _parts(sources: list[SceneMesh], *, anywhere: bool = False) -> list[SceneMesh]:
    parts = [part for source in sources for part in _backdrop_apart(source)]
    if not anywhere:
        check_distance(parts)
    return parts


def _backdrop_apart(source: SceneMesh) -> Iterator[SceneMesh]:
    kinds = [mark for mark in source.kinds if mark & Mark.BACKDROP]
    if len(kinds) < len(source.kinds):
        yield source.faces(~source.having(kinds)) if kinds else source
    if kinds:
        yield replace(source.faces(source.having(kinds)), backdrop=True)


def depsgraph_of(scene: Any, layer: Any = None) -> Any:
    """The evaluated scene. Without a view layer, in the one that a window shows, or its first."""
    windows = (bpy.context.window, *bpy.context.window_manager.windows)
    shown = (window.view_layer for window in windows if window and window.scene == scene)
    layer = layer or next(shown, scene.view_layers[0])
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        return bpy.context.evaluated_depsgraph_get()


def _in_hidden_collections(view_layer: Any) -> set[Any]:
    """The depsgraph keeps these objects, because a viewport could show their collection locally."""
    # LayerCollection.is_visible would be shorter, but is stale in a scene that no window shows.
    layers, hidden = [(view_layer.layer_collection, True)], set()
    for layer, visible in layers:
        layers += [
            (child, visible and not (child.hide_viewport or child.collection.hide_viewport))
            for child in layer.children
        ]
        if not visible:
            hidden.update(layer.collection.objects)
    if hidden:
        shown = (layer for layer, visible in layers if visible and not layer.exclude)
        hidden.difference_update(*(layer.collection.objects for layer in shown))
    return hidden


def _gather(
    depsgraph: Any, instances: Iterable[Any], marks: Marks, nodes: NodeSources
) -> list[_Copies]:
    hidden, motions = _in_hidden_collections(depsgraph.view_layer), Motions()
    parts = Parts(motions, depsgraph)
    groups: dict[tuple[Any, ...], _Copies] = {}
    # What one object shows of one mesh is worked out once, however many instances it makes.
    known: dict[tuple[Any, ...], tuple[_Copies | None, str, tuple[float, ...]]] = {}
    for instance in instances:
        shown = instance.object
        # Curves, text and metaballs come a second time, as an instance of their mesh.
        if shown.type != "MESH" or not instance.show_self:
            continue
        instancer = instance.parent.original if instance.is_instance else None
        key = (shown.original, instancer, shown.data.as_pointer())
        if (found := known.get(key)) is None:
            owner = instance.parent if instance.is_instance else shown
            name, motion = parts.name_of(owner.original), motions.of(owner.original)
            if is_part := parts.may_move(shown.original, instancer):
                name, motion = parts.identify(instance)
            visible = owner.original not in hidden
            group = _group(instance, marks, nodes, motion, groups) if visible else None
            found = group, name, owner.color[:]
            if not (is_part and parts.has_several(shown.original, instancer)):
                known[key] = found
        group, name, colour = found
        if group is not None:
            group.names.append(name)
            group.colours.append(colour)
            group.matrices.append([row[:] for row in instance.matrix_world])
    return list(groups.values())


def _group(
    instance: Any,
    marks: Marks,
    nodes: NodeSources,
    motion: Motion,
    groups: dict[tuple[Any, ...], _Copies],
) -> _Copies | None:
    """The group that this object's mesh belongs in, or None if it is left out."""
    shown = instance.object
    obj, instancer = shown.original, instance.parent.original if instance.is_instance else None
    involved = (obj,) if instancer is None else (obj, instancer)
    if any(MARKER_KEY in holder for holder in involved):
        return None
    given = object_marks(obj, instancer, marks, nodes)
    drawn = not any(holder.display_type in _OUTLINES for holder in involved)
    if not drawn and not given.mark & LANDING:
        return None
    materials = tuple(slot.material and slot.material.original for slot in shown.material_slots)
    if motion == Motion.DEFORMING and given.mark & (LANDING | ROLES):  # the author wants it solid
        motion = Motion.STILL
    key = (shown.data.as_pointer(), materials, given, drawn, motion)
    if key not in groups:
        mesh = _readable_mesh(instance, groups)
        triangles = triangle_count(mesh)
        if not triangles:
            return None
        groups[key] = _Copies(mesh, materials, triangles, given, drawn, motion)
    return groups[key]


def _readable_mesh(instance: Any, groups: dict[tuple[Any, ...], _Copies]) -> Any:
    mesh = instance.object.data
    if not mesh.is_editmode:
        return mesh
    # In edit mode the evaluated mesh only wraps the BMesh, so it is converted. Converting it a
    # second time would free the first result.
    for (address, *_), group in groups.items():
        if address == mesh.as_pointer():
            return group.mesh
    evaluated = instance.instance_object if instance.is_instance else instance.object
    return evaluated.to_mesh() if evaluated.data == mesh else mesh


def _check_size(groups: list[_Copies]) -> None:
    total = sum(group.triangles * len(group.names) for group in groups)
    if total <= TRIANGLE_LIMIT:
        return
    weights: Counter[str] = Counter()
    for group in groups:
        for name, copies in Counter(group.names).items():
            weights[name] += copies * group.triangles
    heaviest = ", ".join(f'"{name}" ({count:,})' for name, count in weights.most_common(3))
    raise TsunamiError(
        f"The scene shows {total:,} triangles, and the limit is {TRIANGLE_LIMIT:,}. "
        f"Hide or simplify the heaviest objects: {heaviest}."
    )


def _check_finite(source: SceneMesh) -> None:
    if not np.isfinite(source.matrices).all():
        copy = np.isfinite(source.matrices).all(axis=(1, 2)).argmin()
        raise TsunamiError(
            f'The location, rotation or scale of "{source.names[copy]}" is not a finite number.'
        )
    if not np.isfinite(source.box).all():
        finite = np.isfinite(source.geometry.positions)
        raise TsunamiError(
            f'Vertex {finite.all(axis=1).argmin()} of "{source.name}" is not a finite number. '
            "Delete it or hide the object."
        )


def check_distance(sources: Sequence[SceneMesh]) -> None:
    """Most triangles must be in objects that reach within the limit. Backdrops do not count."""
    near, far, example = 0, 0, ("", 0.0)
    for source in sources:
        if source.backdrop or not len(source.geometry.triangles):
            continue
        low, high = source.box
        linear, offsets = source.matrices[:, :3, :3], source.matrices[:, :3, 3]
        gaps = np.abs(linear @ (low + high) / 2 + offsets) - np.abs(linear) @ (high - low) / 2
        distances = np.linalg.norm(np.maximum(gaps, 0), axis=1)
        outside = int((distances > DISTANCE_LIMIT).sum())
        far += outside * len(source.geometry.triangles)
        near += (len(distances) - outside) * len(source.geometry.triangles)
        if outside:
            example = source.names[distances.argmax()], distances.max()
    if far > near:
        raise TsunamiError(
            f'Most of the scene is too far from the origin: "{example[0]}" is '
            f"{example[1] / 1000:,.0f} km out, and the limit is {DISTANCE_LIMIT // 1000} km. "
            "Move the scene to the origin. If its unit is wrong, Check Scene can mend that."
        )
