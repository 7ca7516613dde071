"""Tells the objects that stand still from those that move or deform with the frame."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import bpy
import numpy as np

from ..bulk_data import read_array

PLACING = ("location", "rotation_", "scale", "delta_", "constraints[")  # how such paths begin
_SIMULATED = {"CLOTH", "SOFT_BODY", "WAVE", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
_LED = {"ARMATURE", "HOOK", "LATTICE", "CURVE", "MESH_DEFORM", "CAST"}  # by another object
_PLAYED = {"TRANSFORM_CACHE", "FOLLOW_TRACK", "OBJECT_SOLVER", "CAMERA_SOLVER"}  # constraints
_CLOCKS = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput"}


class Motion(IntEnum):
    """What the frame does to an object."""

    STILL = 0
    RIGID = 1  # only its matrix changes
    DEFORMING = 2


class Motions:
    """The motion of each object, worked out once. It does not depend on the frame."""

    def __init__(self) -> None:
        self._known: dict[Any, Motion] = {}
        self._carriers: dict[Any, Any] = {None: None}

    def of(self, obj: Any) -> Motion:
        """An original object's motion."""
        if obj not in self._known:
            self._known[obj] = Motion.STILL  # ends a cycle
            if self._deforms(obj):
                self._known[obj] = Motion.DEFORMING
            elif self._carrier(obj):
                self._known[obj] = Motion.RIGID
        return self._known[obj]

    def moves_against(self, obj: Any, other: Any) -> bool:
        """Whether an object moves or deforms as seen from another, and not just along with it."""
        return self.of(obj) == Motion.DEFORMING or self._carrier(obj) != self._carrier(other)

    def _carrier(self, obj: Any) -> Any:
        """The object itself or its nearest parent, whichever moves by itself. None if none does."""
        if obj not in self._carriers:
            self._carriers[obj] = obj if self._moves_itself(obj) else self._carrier(obj.parent)
        return self._carriers[obj]

    def _moves_itself(self, obj: Any) -> bool:
        body, parent = obj.rigid_body, obj.parent
        on_a_piece = parent and obj.parent_type in {"BONE", "VERTEX", "VERTEX_3"}
        return bool(
            _animated(obj, PLACING)
            or any(map(self._pulls, obj.constraints))
            or (body and body.type == "ACTIVE")
            or (parent and _leads_along(parent))
            or (on_a_piece and self.of(parent) == Motion.DEFORMING)
        )

    def _pulls(self, constraint: Any) -> bool:
        """A constraint that only puts an object in its place, as on a terrain, moves nothing."""
        holders = (constraint, *getattr(constraint, "targets", ()))
        targets = [target for one in holders if (target := getattr(one, "target", None))]
        return bool(constraint.enabled) and (
            constraint.type in _PLAYED
            or any(self.of(target) or _leads_along(target) for target in targets)
        )

    def _deforms(self, obj: Any) -> bool:
        if obj.type == "ARMATURE":
            return _animated(obj, "pose.") or any(
                self._pulls(constraint)
                for bone in (obj.pose.bones if obj.pose else ())
                for constraint in bone.constraints
            )
        if _animated(getattr(obj.data, "shape_keys", None)):
            return True
        return any(mod.show_viewport and self._reshapes(obj, mod) for mod in obj.modifiers)

    def _reshapes(self, obj: Any, modifier: Any) -> bool:
        if modifier.type == "NODES":  # a terrain does not deform because its grass sways
            kinds = set(_node_kinds(modifier.node_group))
            return bool(kinds & _CLOCKS) and "GeometryNodeInstanceOnPoints" not in kinds
        if modifier.type in _LED and modifier.object:
            return self.moves_against(modifier.object, obj)
        return modifier.type in _SIMULATED


def blinks(obj: Any) -> bool:
    """Whether the frame decides if an object is shown."""
    return _animated(obj, "hide_viewport")


def _leads_along(parent: Any) -> bool:
    return parent.type == "CURVE" and _animated(parent.data, "eval_time")


def _node_kinds(tree: Any) -> Iterator[str]:
    trees = [tree] if tree else []
    for group in trees:
        for node in group.nodes:
            if node.type == "GROUP" and node.node_tree and node.node_tree not in trees:
                trees.append(node.node_tree)
            elif any(output.is_linked for output in node.outputs):
                yield node.bl_idname


def _animated(block: bpy.types.ID | None, paths: str | tuple[str, ...] = "") -> bool:
    """Whether a property whose path begins so has a driver, or keys that differ."""
    animation = block and block.animation_data
    if not animation:
        return False
    if any(_among(animation.drivers, paths)):
        return True
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    for user in (animation, *strips):
        for layer in user.action.layers if user.action and user.action_slot else ():
            for strip in layer.strips:
                bag = strip.channelbag(user.action_slot)
                if bag and any(strips or _varies(curve) for curve in _among(bag.fcurves, paths)):
                    return True
    return False


def _among(curves: Any, paths: str | tuple[str, ...]) -> Iterator[Any]:
    return (curve for curve in curves if curve.data_path.startswith(paths) and not curve.mute)


def _varies(curve: Any) -> bool:
    """Importers often key everything, also what stands still."""
    keys = curve.keyframe_points
    if curve.modifiers or curve.sampled_points:
        return True
    return len(keys) > 1 and bool(np.ptp(read_array(keys, "co", 2)[:, 1]))
