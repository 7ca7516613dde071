"""The rig's X screen: where the two windows are, photographs of them, and the mouse and keys."""

import subprocess
from typing import NamedTuple

import numpy as np


class Box(NamedTuple):
    """Pixels from the top left of the screen."""

    x: int
    y: int
    width: int
    height: int


EYES = Box(0, 0, 960, 540)
DESKTOP = Box(960, 0, 1440, 1000)


def photograph(box, path):
    """Save a part of the screen as a PNG, and return it as RGB bytes with the top row first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    dump = subprocess.check_output(["xwd", "-root", "-silent"])
    crop = ["-crop", f"{box.width}x{box.height}+{box.x}+{box.y}", "+repage", "-depth", "8"]
    pixels = subprocess.check_output(
        ["convert", "xwd:-", *crop, "-write", path, "rgb:-"], input=dump
    )
    return np.frombuffer(pixels, np.uint8).reshape(box.height, box.width, 3)


def xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True)


def move_mouse(x, y):
    """Move to Blender's window coordinates, which count from the bottom left."""
    xdotool("mousemove", DESKTOP.x + round(x), DESKTOP.y + DESKTOP.height - 1 - round(y))
