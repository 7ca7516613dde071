"""What each input on a Touch controller does. A technique lists the controls that it uses."""

from __future__ import annotations

from enum import Flag, IntEnum, auto
from functools import cache
from typing import TYPE_CHECKING, NamedTuple


class Side(IntEnum):
    """A hand."""

    LEFT = 0  # the left hand
    RIGHT = 1  # the right hand


class Input(Flag):
    """The inputs of one controller, as flags."""

    NONE = 0  # nothing
    TRIGGER = auto()  # under the index finger
    GRIP = auto()  # under the middle finger
    LOWER = auto()  # A on the right, X on the left
    UPPER = auto()  # B on the right, Y on the left
    STICK = auto()  # pushed well off its centre
    STICK_CLICK = auto()  # the stick, pressed in
    MENU = auto()  # the Menu button

    # Python works out each operation on flags anew, which takes microseconds.
    __hash__ = object.__hash__
    if not TYPE_CHECKING:
        __or__, __and__, __invert__ = map(cache, (Flag.__or__, Flag.__and__, Flag.__invert__))
        __contains__, __bool__ = map(cache, (Flag.__contains__, Flag.__bool__))


class Control(NamedTuple):
    """What an input does in a technique, and on which hands."""

    action: str  # what the menu calls it
    input: Input  # the button or stick
    sides: tuple[Side, ...] = (Side.LEFT, Side.RIGHT)  # the hands on which it works

    def name(self, swapped: bool = False) -> str:
        """What it is called on the controller. A left-hander's sticks are `swapped`."""
        side = Side(self.sides[0] ^ (swapped and bool(self.input & STICKS)))
        one_side = f"{side.name} " if len(self.sides) == 1 else ""
        names = {
            Input.LOWER: " or ".join("XA"[side] for side in reversed(self.sides)),
            Input.UPPER: " or ".join("YB"[side] for side in reversed(self.sides)),
            Input.MENU: "Menu",
        }
        return " or ".join(
            names.get(button) or f"{one_side}{button.name}".replace("_", " ").capitalize()
            for button in self.input
        )


STICKS = Input.STICK | Input.STICK_CLICK

AIM = Control("Aim, release to go", Input.TRIGGER)
CANCEL = Control("Cancel", Input.GRIP)
BACK = Control("Step back", Input.UPPER)
THRUST = Control("Thrust", Input.TRIGGER)
REVERSE = Control("Reverse", Input.GRIP)
FIX = Control("Fix that hand", Input.LOWER)
FREE = Control("Free that hand", Input.UPPER)
CALIBRATE = Control("Calibrate and fly", Input.LOWER)
MOVE = Control("Move", Input.STICK, (Side.LEFT,))
TURN = Control("Turn", Input.STICK, (Side.RIGHT,))
LAND = Control("Stop and land", Input.STICK_CLICK, (Side.RIGHT,))
MENU = Control("Menu", Input.STICK_CLICK | Input.MENU, (Side.LEFT,))  # in every technique
