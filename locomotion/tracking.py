"""Tells a lost controller from a still one.

Blender does not pass on tracking or focus flags. It keeps the last values of a controller that is
lost, or hidden behind the system menu. A tracked controller is never perfectly still, though.
"""

from __future__ import annotations

from .frame import Hand
from .vectors import Pose

LOST_AFTER = 0.25  # seconds
ROUNDING = 2e-6  # of a quaternion that has been through float32 transforms
TREMOR = 1e-3  # a smaller change of the quaternion is no deliberate move
TREMORS_NEEDED = 3  # an emulator's controller never trembles, and so is never lost


class Liveness:
    def __init__(self) -> None:
        self._last: tuple[Hand, Pose] | None = None
        self._tremors = 0
        self._still_for = 0.0

    def update(self, hand: Hand, navigation: Pose, elapsed: float) -> bool:
        """Whether the controller is still there. Its pose was read through `navigation`."""
        (last, last_navigation), self._last = self._last or (hand, navigation), (hand, navigation)
        a, b = hand.pose.rotation, last.pose.rotation
        turn = min((a - b).magnitude, (a + b).magnitude)
        # Under a new navigation, rounding alone moves the position.
        same_way = navigation.position[:] == last_navigation.position[:]
        shift = (hand.pose.position - last.pose.position).length if same_way else 0
        if ROUNDING < turn < TREMOR or 0 < shift < TREMOR:
            self._tremors += 1
        moved = turn > ROUNDING or shift > 0 or hand[1:] != last[1:]
        self._still_for = 0 if moved else self._still_for + elapsed
        return self._tremors < TREMORS_NEEDED or self._still_for < LOST_AFTER
