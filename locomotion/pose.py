"""Blender's vector types, and poses made of them.

With the bpy wheel, mathutils exists only once bpy is loaded. Importing it here alone lets `Bend`
and the settings work without either.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy  # noqa: F401 (mathutils comes with it)
from mathutils import Matrix, Quaternion, Vector
from mathutils.bvhtree import BVHTree

__all__ = ["BVHTree", "Matrix", "Pose", "Quaternion", "Vector"]

UP = Vector((0, 0, 1)).freeze()
RIGHT = Vector((1, 0, 0)).freeze()
POINTING = Vector((0, 0, -1)).freeze()  # heads and hands point along their own -Z, like cameras


class Pose(NamedTuple):
    """A place and a rotation. `a @ b` applies `a` to a point or to another pose.

    One that comes from `scaled` has a `scale` too, and hands it on to what it is applied to.
    """

    position: Vector  # in metres
    rotation: Quaternion  # it points along its own -Z

    @classmethod
    def upright(cls, position: Iterable[float] = (0, 0, 0), yaw: float = 0) -> Pose:
        """A rig. At a yaw of 0 radians it faces +Y."""
        return cls(Vector(position), Quaternion(UP, yaw))

    @classmethod
    def pointing(cls, position: Iterable[float], direction: Iterable[float]) -> Pose:
        """A head or a hand, without roll."""
        x, y, z = direction
        pitch = math.atan2(z, math.hypot(x, y))
        rotation = Quaternion(UP, math.atan2(-x, y)) @ Quaternion(RIGHT, math.pi / 2 + pitch)
        return cls(Vector(position), rotation)

    @property
    def scale(self) -> float:
        """How many metres of the world one of its own is."""
        return 1.0

    @property
    def direction(self) -> Vector:
        """Where a head or a hand points."""
        return self.rotation @ POINTING

    @property
    def heading(self) -> float:
        """The yaw of a head or a hand. It holds when they point straight up or down."""
        ahead = self.direction + UP.cross(self.rotation @ RIGHT) * abs(self.direction.z)
        return math.atan2(-ahead.x, ahead.y)

    def __matmul__(self, other: Pose | Vector) -> Vector:
        rotation = self.rotation
        if isinstance(other, Pose):
            placed = self.position + rotation @ other.position, rotation @ other.rotation
            return Pose(*placed) if type(other) is Pose else pose_of(*placed, other.scale)
        return self.position + rotation @ other

    def inverted(self) -> Pose:
        """The transform that undoes this one."""
        back = self.rotation.conjugated()
        return pose_of(back @ -self.position / self.scale, back, 1 / self.scale)

    def turned(self, turn: Quaternion, about: Vector) -> Pose:
        """This pose, turned about a point."""
        rotation = (turn @ self.rotation).normalized()
        return pose_of(about + turn @ (self.position - about), rotation, self.scale)

    def moved(self, by: Vector) -> Pose:
        """This pose, moved by world metres."""
        return pose_of(self.position + by, self.rotation, self.scale)

    def scaled(self, scale: float, about: Vector) -> Pose:
        """This pose at another scale, with one point of the world staying where it is."""
        if scale == self.scale:
            return self
        return pose_of(about + (self.position - about) * (scale / self.scale), self.rotation, scale)

    def angle_to(self, other: Pose) -> float:
        """The radians between two rotations, precise also where they are tiny."""
        a, b = self.rotation, other.rotation
        return 4 * math.asin(min(1, (a - b if a.dot(b) > 0 else a + b).magnitude / 2))

    def matrix(self) -> Matrix:
        """The same transform as a 4 by 4 matrix."""
        return Matrix.LocRotScale(self.position, self.rotation, (self.scale,) * 3)


class ScaledPose(Pose):
    """A pose whose scale is not 1. Like any pose, it unpacks to a position and a rotation."""

    _scale: float

    @property
    def scale(self) -> float:
        return self._scale

    def __matmul__(self, other: Pose | Vector) -> Vector:
        if isinstance(other, Pose):
            scale = self.scale * other.scale
            return pose_of(self @ other.position, self.rotation @ other.rotation, scale)
        return self.position + self.rotation @ other * self.scale

    def _replace(self, **parts: Any) -> Any:
        return pose_of(**{**self._asdict(), "scale": self.scale, **parts})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pose) and (*self, self.scale) == (*other, other.scale)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.scale))

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, scale={self.scale})"


def pose_of(position: Vector, rotation: Quaternion, scale: float) -> Pose:
    """A pose at any scale."""
    if scale == 1:
        return Pose(position, rotation)
    pose = ScaledPose(position, rotation)
    pose._scale = float(scale)
    return pose
