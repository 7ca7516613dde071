"""Turning with the stick."""

from __future__ import annotations

import math

from .controls import TURN
from .frame import PRESS, RELEASE, Frame
from .settings import Setting, Settings

TURN_MODE = Setting(
    "turn", "snap", "Turning", "How the stick turns you about your head",
    choices=("snap", "off"), section="Comfort",
)  # fmt: skip
SNAP_ANGLE = Setting(
    "snap_angle", 30.0, "Snap Angle", "How far one flick of the stick turns you",
    unit="°", low=5, high=180, section="Comfort",
)  # fmt: skip
TURN_SETTINGS = (TURN_MODE, SNAP_ANGLE)


class Turning:
    def __init__(self) -> None:
        self._centred = True

    def angle(self, frame: Frame, settings: Settings) -> float:
        """Radians to the left in this frame."""
        push = frame.hand(TURN.sides[0]).stick[0]
        flicked = self._centred and abs(push) > PRESS
        self._centred = abs(push) < (PRESS if self._centred else RELEASE)
        if flicked and settings[TURN_MODE] == "snap":
            return -math.copysign(math.radians(settings[SNAP_ANGLE]), push)
        return 0
