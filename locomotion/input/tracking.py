"""What can be trusted of a frame's poses: not every number is one, and a position can freeze."""

from __future__ import annotations

import math

from ..pose import Pose
from .frame import Hand

FURTHEST = 1e4  # metres from the room's origin
FROZEN_AFTER = 0.2  # seconds of turning on the spot
FROZEN_TURN = math.radians(0.5)  # no real hand turns this far without moving
LEAST_TURN = 1e-5  # radians; less is rounding
SINGLE_ROUNDING = 4e-7  # of a position's distance from the origin, after a few transforms


def usable(pose: Pose) -> Pose | None:
    """The pose with a unit rotation, or None if its numbers mean nothing."""
    size = pose.rotation.magnitude
    if not (pose.position.length < FURTHEST and 0.1 < size < 10):
        return None
    return pose if abs(size - 1) < 1e-3 else Pose(pose.position, pose.rotation.normalized())


def usable_hand(hand: Hand) -> Hand:
    """The hand, or a lost one if any of its numbers means nothing."""
    pose, grip_pose = usable(hand.pose), hand.grip_pose and usable(hand.grip_pose)
    if not math.isfinite(hand.trigger + hand.grip + sum(hand.stick)):
        return Hand(pose or Pose.upright(), tracked=False)
    if pose is None or (hand.grip_pose and grip_pose is None):
        return hand._replace(pose=Pose.upright(), grip_pose=None, tracked=False)
    if pose is hand.pose and grip_pose is hand.grip_pose:
        return hand
    return hand._replace(pose=pose, grip_pose=grip_pose)


class FreezeDetector:
    """The watch on a controller that the cameras may lose: it then turns, but stays in place."""

    def __init__(self) -> None:
        # A runtime holds one of the two poses in place, and swings the other round it.
        self._aim, self._grip = _Spot(), _Spot()
        self.frozen = False  # its position, in the last frame

    def update(self, hand: Hand, elapsed: float, from_origin: float) -> None:
        """Take in a frame. Poses are rounded more, the further out the rig is."""
        tolerance = min(1e-3, SINGLE_ROUNDING * (from_origin + 3))
        aim = self._aim.turns_in_place(hand.pose, elapsed, tolerance)
        grip = hand.grip_pose and self._grip.turns_in_place(hand.grip_pose, elapsed, tolerance)
        self.frozen = aim or bool(grip)


class _Spot:
    """Where a pose last came to a stop, and how it has turned since."""

    def __init__(self) -> None:
        self._first: Pose | None = None
        self._last = Pose.upright()
        self._turning_for = self._turned = 0.0
        self._in_place = False

    def turns_in_place(self, pose: Pose, elapsed: float, tolerance: float) -> bool:
        if self._first is None or (pose.position - self._first.position).length > tolerance:
            self._first, self._turning_for, self._turned, self._in_place = pose, 0, 0, False
        elif not self._in_place and pose.angle_to(self._last) > LEAST_TURN:
            self._turning_for += elapsed
            self._turned = max(self._turned, pose.angle_to(self._first))
            self._in_place = self._turning_for >= FROZEN_AFTER and self._turned > FROZEN_TURN
        self._last = pose
        return self._in_place
