"""What a technique can show. Points are world metres, where they are seen: already bent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .models import Colour, Mesh
from .vectors import Pose, Vector

GREEN: Colour = (0.15, 1.0, 0.35, 1.0)
RED: Colour = (1.0, 0.16, 0.12, 1.0)
WHITE: Colour = (1.0, 1.0, 1.0, 1.0)


class Line(NamedTuple):
    points: Sequence[Sequence[float]]
    colour: Colour = WHITE
    width: float = 0.3  # degrees of the view


class Marker(NamedTuple):
    """A green ring and pin where the user will land, or a red cross where they cannot."""

    point: Vector
    normal: Vector
    valid: bool
    caption: str = ""


class Model(NamedTuple):
    mesh: Mesh
    pose: Pose
    scale: float = 1


Shape = Line | Marker | Model
