"""What a marker and a caption look like."""

from __future__ import annotations

import math
from functools import cache, lru_cache

import gpu
from mathutils import Matrix

from ...locomotion.authoring.shapes import GREEN, RED, WHITE, Marker
from . import primitives
from .primitives import FONT_PIXELS, Draw, Sketch, draw_sketch

INK = (0.03, 0.05, 0.07, 0.85)
RING_ANGLE = math.radians(1.3)  # the least radius of a ring, as seen
SIGN_ANGLE = math.radians(1.1)  # one unit of the pin, the cross and the caption, as seen
CAPTION_HEIGHT = 1.7  # in those units


def add_marker(marker: Marker, eye: Matrix, rings: Sketch, signs: Sketch) -> None:
    """Add what lies on the ground, and the sign that faces the eye."""
    point, normal, valid, caption, radius, heading = marker
    toward_eye = eye.translation - point
    distance = toward_eye.length
    ahead = toward_eye.normalized()
    right = eye.col[1].xyz.cross(ahead).normalized()
    facing = Matrix((right, ahead.cross(right), ahead)).transposed()
    upright = Matrix.LocRotScale(point, facing, (SIGN_ANGLE * distance,) * 3)
    signs.append((upright, _pin() if valid else _cross()))
    if valid:
        turn = normal.to_track_quat("Z", "Y")
        ring = Matrix.LocRotScale(point, turn, (max(radius, RING_ANGLE * distance),) * 3)
        rings.append((ring, _ring()))
        if heading is not None:
            x, y, _ = turn.inverted() @ heading
            rings.append((ring @ Matrix.Rotation(math.atan2(-x, y), 4, "Z"), _arrow()))
            angle = heading.xy.angle_signed(-toward_eye.xy, 0)
            signs.append((upright @ _compass(angle), _arrow()))
    if caption:
        place, draw = _caption(caption, 5.6 if valid else 2.8)
        signs.append((upright @ place, draw))


def draw_notice(text: str, y: float = 0) -> None:
    """A line of text in front of the face."""
    with gpu.matrix.push_pop():
        draw_sketch([_caption(text, y)], Matrix.Translation((0, 0, -30)))


@lru_cache(maxsize=1024)
def _caption(text: str, y: float) -> tuple[Matrix, Draw]:
    """Text on a dark plate, centred over a point of a sign's Y axis."""
    width = primitives.text_width(text)
    plate = _plate(width)

    def draw() -> None:
        plate()
        primitives.write(text, WHITE)

    return primitives.text_place(-width * CAPTION_HEIGHT / 2, y, CAPTION_HEIGHT), draw


def _compass(angle: float) -> Matrix:
    """The arrow again in the pin's head, since from afar the ring is seen edge on. Up is away."""
    head, tail = Matrix.Translation((0, 3, 0)), Matrix.Translation((0, -1.25, 0))
    return head @ Matrix.Rotation(angle, 4, "Z") @ tail


@lru_cache(maxsize=64)
def _plate(text_width: float) -> Draw:
    """In the font's pixels, so that it shares its text's matrix."""
    left, right, bottom, top = (FONT_PIXELS * x for x in (-0.3, text_width + 0.3, -0.35, 1.05))
    shape = primitives.TriangleBatch()
    shape.polygon([(left, bottom), (right, bottom), (right, top), (left, top)], INK)
    return shape.uploaded()


@cache
def _ring() -> Draw:
    shape = primitives.TriangleBatch()
    shape.ring(0, 0.7, (*GREEN[:3], 0.25))
    shape.ring(0.66, 1.06, INK)
    shape.ring(0.72, 1, GREEN)
    shape.ring(0, 0.1, GREEN)
    return shape.uploaded()


@cache
def _arrow() -> Draw:
    """From the middle of the ring, out along +Y."""
    shape = primitives.TriangleBatch()
    for grow, colour in ((0.08, INK), (0, WHITE)):
        shaft, barb = 0.2 + grow, 0.7 + 2.2 * grow
        shape.polygon([(-shaft, -grow), (shaft, -grow), (shaft, 1.4), (-shaft, 1.4)], colour)
        shape.polygon([(-barb, 1.4 - grow), (barb, 1.4 - grow), (0, 2.5 + 2 * grow)], colour)
    return shape.uploaded()


@cache
def _pin() -> Draw:
    shape = primitives.TriangleBatch()
    for grow, colour in ((0.22, INK), (0, GREEN)):
        shape.polygon([(0, 0.3 - 2 * grow), (1.05 + grow, 2.4), (-1.05 - grow, 2.4)], colour)
        shape.ring(0, 1.2 + grow, colour, y=3)
    shape.ring(0, 0.45, INK, y=3)
    return shape.uploaded()


@cache
def _cross() -> Draw:
    shape = primitives.TriangleBatch()
    for long, wide, colour in ((1.3, 0.45, WHITE), (1.15, 0.28, RED)):
        a, b = long + wide, long - wide
        for side in (1, -1):
            shape.polygon([(side * a, b), (side * b, a), (-side * a, -b), (-side * b, -a)], colour)
    return shape.uploaded()
