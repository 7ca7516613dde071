"""Notices which objects of a scene have been edited."""

from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy

from ...display.materials.sockets import all_nodes
from ...scenes.reading.anchors import read_anchors
from ...scenes.reading.marks import MARKER_KEY, SURFACE_KEY, marked
from ...scenes.reading.motion import blinks
from ...scenes.reading.visibility import shown_among, visibility_summary
from .pending_changes import QUIET

FACELESS = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}


@dataclass
class Edits:
    """What has happened to a scene since it was last looked at."""

    names: set[str] = field(default_factory=set)  # of objects
    with_frame: set[str] = field(default_factory=set)  # came with a new frame, so may be motion
    reshaped: set[str] = field(default_factory=set)  # those of them that have a new mesh
    blinked: set[str] = field(default_factory=set)  # the frame has shown or hidden them
    materials: set[int] = field(default_factory=set)  # their session_uid
    images: set[int] = field(default_factory=set)  # likewise
    new_frame: bool = False
    unshaped: bool = False  # a light, the world or a keyframe, which no load reads
    everything: bool = False


class EditWatcher:
    """The edits to a scene, by object."""

    def __init__(self, scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> None:
        self._scene_uid = scene.session_uid
        self._frame = scene.frame_current_final
        self._edits = Edits()
        self._regrouped = False
        self._count: int | None = None  # of the updates that came with the last frame
        self._usual_count: int | None = None
        self._summary: object = None  # of the last frame, if that updated the scene or a collection
        self._compare_at: float | None = None  # when such frames count as having stopped
        self._looks: dict[str, list[object]] = {}
        self._copiers: dict[str, set[str]] = {}
        self._common: object = None
        self._hidden_by_frame: dict[str, list[bool]] = {}  # by the object that shows them
        self._blinkers: list[tuple[Any, bool]] = []  # with animated visibility: whether hidden
        self._compare(scene, layer, Edits())

    @property
    def has_news(self) -> bool:
        """Whether `take` would find anything."""
        if self._compare_at and time.monotonic() > self._compare_at:
            self._regrouped, self._compare_at = True, None
        return self._regrouped or any(vars(self._edits).values())

    def note(self, depsgraph: bpy.types.Depsgraph) -> bool:
        """Take note of an evaluation. False if it is only another frame of the expected motion."""
        scene = depsgraph.scene
        if scene.session_uid != self._scene_uid or depsgraph.mode != "VIEWPORT":
            return True
        # Turning a window to a scene counts as a frame change too, so Blender's word is not taken.
        new_frame, self._frame = scene.frame_current_final != self._frame, scene.frame_current_final
        updates = depsgraph.updates
        self._count = len(updates) if new_frame else None
        if new_frame and self._blinkers and not self._regrouped:  # no update tells of these
            self._regrouped = self._has_blinked()
        expected = new_frame and self._count == self._usual_count  # an edit would have added one
        if expected and not (self._summary or self._regrouped):
            return False
        self._edits.new_frame |= new_frame
        if expected:
            regrouped = bool(self._summary)
        else:
            regrouped = self._note_updates(updates, new_frame=new_frame)
        if regrouped:
            self._note_regrouping(depsgraph, new_frame=new_frame)
        elif new_frame:
            self._summary = None
        return True

    def expect_again(self, *, only_motion: bool) -> None:
        """Say whether what was just taken was only motion. Frames like it are then no news."""
        self._usual_count = self._count if only_motion else None

    def note_undo(self) -> None:
        """Take note that anything may have come or gone."""
        self._regrouped = True

    def take(self, scene: bpy.types.Scene, layer: bpy.types.ViewLayer) -> Edits:
        """The edits since the last call."""
        edits, self._edits = self._edits, Edits()
        if self._regrouped:
            self._regrouped, self._count = False, None
            old = self._hidden_by_frame
            self._compare(scene, layer, edits)
            new = self._hidden_by_frame
            edits.blinked = {name for name in old.keys() & new if old[name] != new[name]}
            edits.names -= edits.blinked
        copied = list(edits.names & self._copiers.keys())
        for name in copied:
            copied += self._copiers.get(name, set()) - edits.names
            edits.names.update(copied)
        return edits

    def _note_updates(self, updates: Any, *, new_frame: bool) -> bool:
        """Returns whether the scene or a collection is among them."""
        edits, regrouped = self._edits, False
        for update in updates:
            data = update.id.original
            edits.unshaped |= not new_frame and _is_unshaped(data, update)
            if isinstance(data, bpy.types.Object):
                self._note_object(data, update, new_frame=new_frame)
            elif isinstance(data, bpy.types.Material):
                if not (new_frame and _is_animated(data)):
                    edits.materials.add(data.session_uid)
                    self._regrouped = True
            elif isinstance(data, bpy.types.Image) and not new_frame:
                edits.images.add(data.session_uid)
            elif isinstance(data, bpy.types.Collection | bpy.types.Scene):
                regrouped = True
        return regrouped

    def _note_regrouping(self, depsgraph: bpy.types.Depsgraph, *, new_frame: bool) -> None:
        """Rigid bodies update the scene in every frame, and what moves an instanced collection."""
        before, self._summary = self._summary, new_frame and visibility_summary(depsgraph)
        if new_frame and before == self._summary:
            self._compare_at = time.monotonic() + QUIET
        else:
            self._regrouped = True

    def _has_blinked(self) -> bool:
        try:
            return any(obj.hide_viewport != hidden for obj, hidden in self._blinkers)
        except ReferenceError:  # one was deleted
            return True

    def _note_object(self, obj: Any, update: Any, *, new_frame: bool) -> None:
        name, edits = obj.name, self._edits
        if name not in self._looks and name not in self._copiers:
            self._regrouped |= not new_frame and obj.type not in FACELESS  # it may be renamed
            return
        if new_frame and update.is_updated_transform:
            edits.with_frame.add(name)
            if update.is_updated_geometry:
                edits.reshaped.add(name)
        elif update.is_updated_geometry or update.is_updated_transform:
            (edits.reshaped if new_frame else edits.names).add(name)
        # Not its shading flag: Blender sets that on all whenever any data-block comes or goes.
        elif name in self._looks and (look := _look(obj)) != self._looks[name][0]:
            self._looks[name][0] = look
            (edits.reshaped if new_frame else edits.names).add(name)

    def _compare(self, scene: bpy.types.Scene, layer: bpy.types.ViewLayer, edits: Edits) -> None:
        """Find what can change without a telling update. Selecting, too, updates only the scene."""
        shown = shown_among(layer.objects, layer)
        shown = [obj for obj in shown if obj.type not in FACELESS and MARKER_KEY not in obj]
        looks: dict[str, list[object]] = {}
        copiers: dict[str, set[str]] = defaultdict(set)
        blinkers = [(obj.name, obj) for obj in layer.objects if obj and blinks(obj)]
        contents: dict[Any, _Copied] = {}  # instancers of one collection share its entry
        for obj in shown:
            own = looks.setdefault(obj.name, [])  # a linked object may have another's name
            own.append(_look(obj))
            if obj.instance_type != "NONE":
                name, key = obj.name, obj.instance_type == "COLLECTION" and obj.instance_collection
                copied = contents[key or obj] = contents.get(key or obj) or _Copied.by(obj)
                own.append(copied.looks)
                blinkers += [(name, original) for original in copied.blinkers]
                for original in copied.looks:
                    copiers[original[0]].add(name)
        self._blinkers = [(obj, obj.hide_viewport) for _, obj in blinkers]
        self._hidden_by_frame = defaultdict(list)
        for name, obj in blinkers:
            self._hidden_by_frame[name].append(obj.hide_viewport)
        for collection in marked(*bpy.data.collections):
            for obj in collection.all_objects:
                looks.get(obj.name, []).append(collection.session_uid)
        # What nodes copy may be hidden, or in no scene at all.
        unseen = [obj for obj in marked(*bpy.data.objects) if obj.name not in layer.objects]
        marks = marked(*unseen, *bpy.data.collections, *bpy.data.materials, scene.collection)
        common = (
            scene.unit_settings.scale_length,
            read_anchors(scene),
            {block.name: str(block[SURFACE_KEY]) for block in marks if not block.is_runtime_data},
        )
        old = self._looks
        edits.names.update(name for name in old | looks if old.get(name) != looks.get(name))
        edits.everything |= common != self._common
        self._looks, self._copiers, self._common = looks, dict(copiers), common


class _Copied(NamedTuple):
    """The objects of which one makes instances."""

    looks: list[tuple[str, object, bool]]  # the name, the look, and whether the user has hidden it
    blinkers: list[Any]

    @classmethod
    def by(cls, instancer: Any) -> _Copied:
        objects = _copied_by(instancer)
        looks = [(obj.name, _look(obj), obj.hide_viewport and not blinks(obj)) for obj in objects]
        return cls(looks, list(filter(blinks, objects)))


def _is_unshaped(data: Any, update: Any) -> bool:
    if isinstance(data, bpy.types.Object):
        return bool(data.type == "LIGHT" and update.is_updated_transform)
    return isinstance(data, bpy.types.Light | bpy.types.World | bpy.types.Action)


def _look(obj: Any) -> object:
    offset = obj.instance_collection and obj.instance_collection.instance_offset[:]
    return obj.session_uid, obj.display_type, obj.color[:], str(obj.get(SURFACE_KEY)), offset


def _is_animated(material: Any) -> bool:
    blocks = [material, material.node_tree]
    for node in all_nodes(material.node_tree):
        if (image := getattr(node, "image", None)) and image.source in {"SEQUENCE", "MOVIE"}:
            return True
        blocks.append(getattr(node, "node_tree", None))
    return any(block and block.animation_data for block in blocks)


def _copied_by(obj: Any) -> list[Any]:
    """The objects of which it makes instances. Those of nodes update it by themselves."""
    copied = list(obj.children) if obj.instance_type in {"VERTS", "FACES"} else []
    copiers = [obj]
    for copier in copiers:
        if copier.instance_type == "COLLECTION" and copier.instance_collection:
            members = copier.instance_collection.all_objects[:]
            copied += members
            copiers += [member for member in members if member.is_instancer]
    return copied
