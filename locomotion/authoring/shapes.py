"""What a technique can show. Points are world metres, where they are seen: already bent."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..pose import Pose, Vector
from .meshes import Colour, Mesh

GREEN: Colour = (0.15, 1.0, 0.35, 1.0)
RED: Colour = (1.0, 0.16, 0.12, 1.0)
WHITE: Colour = (1.0, 1.0, 1.0, 1.0)
TEXT_LINE = 1.5  # from one line of a form to the next, in heights of the text


class Line(NamedTuple):
    """A line through points, equally wide at any distance."""

    points: Sequence[Sequence[float]]  # in the world, as it is shown
    colour: Colour = WHITE  # red, green, blue and opacity, each from 0 to 1
    width: float = 0.3  # degrees of the view


class Marker(NamedTuple):
    """A green ring and pin where the user will land, or a red cross where they cannot."""

    point: Vector  # in the world, as it is shown
    normal: Vector  # of the ground there, as it is shown
    valid: bool  # whether the user can land there
    caption: str = ""  # written over it
    radius: float = 0.4  # metres; from afar it is drawn larger
    heading: Vector | None = None  # the way that the user will face, in the world: an arrow


class Model(NamedTuple):
    """A mesh, shown at a pose."""

    mesh: Mesh  # what is shown
    pose: Pose  # in the world
    scale: float = 1  # times the mesh's own size
    painted: bool = False  # it lies on the ground or is see-through, so it must hide nothing


class SmallScene(NamedTuple):
    """A round piece of the scene itself, shown at a pose. The full-size scene never hides it."""

    pose: Pose  # where `centre` is shown, and how the piece is turned
    centre: Vector  # in the flat world
    radius: float  # of the piece, on the level, in the world's metres
    scale: float  # 0.001 shows a metre as a millimetre
    top: float = math.inf  # the z in the flat world above which all is cut off, such as a ceiling

    def shown(self, point: Sequence[float]) -> Vector:
        """Where a point of the world is seen in it."""
        return self.pose @ ((Vector(point) - self.centre) * self.scale)

    def meant(self, seen: Vector) -> Vector:
        """The point of the world that is seen there: the inverse of `shown`."""
        return self.centre + (self.pose.inverted() @ seen) / self.scale


class Row(NamedTuple):
    """One line of a board. Text that is too long wraps."""

    text: str  # on the left
    value: str = ""  # on the right
    colour: Colour = WHITE  # of the text
    chosen: bool = False  # whether it is highlighted


class Board(NamedTuple):
    """A panel of text, centred on a pose and facing its +Z.

    The scene never hides it. Lines and markers are drawn over it, also from behind.
    """

    pose: Pose  # in the world
    title: str  # the heading
    rows: Sequence[Row]  # from the top down
    footer: str = ""  # a last line, such as a hint
    width: float = 1.3  # metres

    @staticmethod
    def facing(head: Pose, distance: float = 1.5) -> Pose:
        """In front of a face, and level unless the face looks steeply up or down."""
        steep = abs(head.direction.z) > 0.7
        rotation = head.rotation if steep else Pose.pointing(head.position, head.direction).rotation
        return Pose(head.position + head.direction * distance, rotation)

    @staticmethod
    def following(pose: Pose | None, head: Pose) -> Pose:
        """The same pose for as long as it is in view, and else one in front of the face."""
        way = pose.position - head.position if pose else Vector()
        in_view = 0.7 < way.length < 2.5 and head.direction.angle(way) < 1
        return pose if pose and in_view else Board.facing(head)


class Picture(NamedTuple):
    """A picture file, centred on a pose and facing its +Z. The scene never hides it."""

    path: Path
    pose: Pose  # in the world
    size: float = 1.0  # metres along its longer side


class Widget(NamedTuple):
    """One text, button or field of a form, in heights of the text from the top left."""

    style: str
    text: str
    x: float
    y: float
    width: float = 0
    height: float = TEXT_LINE
    action: Any = None  # what a click means: a word, or a question and a value


class FormPanel(NamedTuple):
    """A page of a form, centred on a pose and facing its +Z. The scene never hides it."""

    pose: Pose
    widgets: Sequence[Widget]
    width: float  # in heights of the text
    height: float
    unit: float  # metres for that height
    hovered: Sequence[Any] = ()  # the actions that are pointed at


Shape = Line | Marker | Model | SmallScene | Board | Picture | FormPanel
