"""One frame of input, in tracking space: metres from the room's floor, Z up, +Y forward."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..pose import Pose, Vector
from .controls import STICKS, Control, Input, Side

PRESS, RELEASE = 0.55, 0.35  # two thresholds, so that a half-held trigger does not chatter
LONGEST_FRAME = 0.1  # seconds; a stall drops the rest


class Hand(NamedTuple):
    """One controller in one frame."""

    pose: Pose  # where it points from
    trigger: float = 0  # 0 to 1
    grip: float = 0  # 0 to 1
    stick: tuple[float, float] = (0, 0)  # to the right and forward, -1 to 1
    held: Input = Input.NONE  # what is down
    tracked: bool = True  # if not, its pose means nothing
    pad: bool = False  # the controller is lost, but a gamepad supplies the stick and buttons
    pressed: Input = Input.NONE  # went down in this frame; `Presses` fills it in
    grip_pose: Pose | None = None  # in the palm, where `pose` is ahead of it; None means `pose`
    frozen: bool = False  # the cameras have lost it, so only its rotation is true; `BodyFit` tells

    @property
    def located(self) -> bool:
        """Whether its position can be steered by."""
        return self.tracked and not self.frozen

    @property
    def palm(self) -> Vector:
        """Where the hand itself is. A turn of the wrist leaves it in place."""
        return (self.grip_pose or self.pose).position


class Frame(NamedTuple):
    """The head and both hands at one time, in tracking space."""

    elapsed: float  # seconds since the last frame
    head: Pose  # between the eyes, pointing where they look
    left: Hand  # the left controller
    right: Hand  # the right controller

    def hand(self, side: Side) -> Hand:
        """The hand on one side."""
        return self.right if side else self.left

    def pressed(self, control: Control) -> list[Side]:
        """The hands on which this control went down in this frame."""
        if self.left.pressed is self.right.pressed is Input.NONE:  # as in most frames
            return []
        return [side for side in control.sides if self.hand(side).pressed & control.input]

    def held(self, control: Control) -> list[Side]:
        """The hands on which this control is down."""
        return [side for side in control.sides if self.hand(side).held & control.input]


def either_stick(frame: Frame) -> tuple[float, float]:
    """The one that is pushed further."""
    return max(frame.left.stick, frame.right.stick, key=lambda stick: math.hypot(*stick))


class Presses:
    """The state that turns one controller's raw values into holds and presses."""

    def __init__(self) -> None:
        self._swallowed = self._down = ~Input.NONE  # what is already down at the start is no press

    def swallow(self) -> None:
        """Ignore everything that is down now, until it has been released."""
        self._swallowed = self._down = ~Input.NONE

    def read(self, hand: Hand, frozen: bool = False) -> Hand:
        """The hand as a technique gets it, with what `FreezeDetector` has found."""
        if not (hand.tracked or hand.pad):
            # Blender keeps a lost controller's last values.
            self.swallow()
            return Hand(hand.pose, tracked=False)
        down = hand.held
        for axis, value in (
            (Input.TRIGGER, hand.trigger),
            (Input.GRIP, hand.grip),
            (Input.STICK, math.hypot(*hand.stick)),
        ):
            if value > RELEASE and (value > PRESS or axis in self._down):
                down |= axis
        swallowed = self._swallowed & down
        # With a gamepad standing in, the controller may come back with anything held.
        self._swallowed = swallowed | ~(STICKS | Input.MENU) if hand.pad else swallowed
        held = down & ~swallowed
        pressed, self._down = held & ~self._down, down
        return Hand(
            hand.pose,
            0 if Input.TRIGGER in swallowed else hand.trigger,
            0 if Input.GRIP in swallowed else hand.grip,
            (0, 0) if Input.STICK in swallowed else hand.stick,
            held,
            hand.tracked,
            False,  # whether a gamepad stands in is no matter to a technique
            pressed,
            hand.grip_pose,
            hand.frozen or frozen,
        )
