"""Draws what a technique's `Step` shows, on top of whichever picture of the scene is in use."""

from __future__ import annotations

import math
from functools import cache
from weakref import WeakKeyDictionary

import bpy
import gpu
from mathutils import Matrix

from ..locomotion.models import Mesh
from ..locomotion.shapes import GREEN, RED, WHITE, Board, Line, Marker, Model, Shape
from ..locomotion.technique import Step
from . import backdrop, paint
from .board import draw_board, plate
from .showing import Showing

INK = (0.03, 0.05, 0.07, 0.85)
RING_ANGLE = math.radians(1.3)  # the least radius of a ring, as seen
SIGN_ANGLE = math.radians(1.1)  # one unit of the pin, the cross and the caption, as seen
# Only vertices are bent, so the shown ground floats a little over the ideal one. Shrinking a shape
# towards the eye keeps it in front without moving it in the picture.
DEPTH_BIAS = 0.96
SIGN_BIAS = 0.65  # an upright sign needs more, or a wall beside the spot would swallow half of it


class Overlay:
    def __init__(self) -> None:
        self.notice = ""  # a line of text in front of the face
        self._step: Step | None = None
        self._shapes: list[Shape] = []
        self._meshes: WeakKeyDictionary[Mesh, gpu.types.GPUBatch] = WeakKeyDictionary()
        self._unit = 1.0
        self._sky = False
        self._lines: list[tuple[gpu.types.GPUBatch, Line]] | None = None

    def update(self, step: Step, more: list[Shape], unit: float, *, sky: bool) -> None:
        self._step, self._unit, self._sky, self._lines = step, unit, sky, None
        self._shapes = more + step.shapes

    def draw(self, showing: Showing) -> None:
        """Once for each eye. Before the first step the view is dark."""
        step = self._step
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_mask_set(False)
        try:
            with gpu.matrix.push_pop():
                gpu.matrix.scale_uniform(1 / self._unit)
                if step is not None:
                    self._draw_world(step, showing)
                    self._draw_shapes()
                gpu.state.depth_test_set("NONE")
                if step and step.vignette:
                    backdrop.draw_vignette(step.vignette)
                if fade := step.fade if step else 1:
                    backdrop.draw_fade(fade)
                if self.notice:
                    gpu.matrix.load_matrix(Matrix.Translation((0, 0, -30)))
                    _caption(self.notice, 0)
        finally:
            gpu.state.blend_set("NONE")
            gpu.state.depth_test_set("NONE")

    def _draw_world(self, step: Step, showing: Showing) -> None:
        gpu.state.depth_test_set("NONE" if showing.draws else "LESS_EQUAL")
        if step.bend is not None and not showing.draws:
            backdrop.draw_band(step.bend)
        if self._sky:
            backdrop.draw_sky()
        showing.draw()

    def _draw_shapes(self) -> None:
        view = gpu.matrix.get_model_view_matrix()
        biased = Matrix.Scale(DEPTH_BIAS, 4) @ view
        models = [shape for shape in self._shapes if isinstance(shape, Model)]
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.matrix.load_matrix(biased)
        for model in (each for each in models if each.painted):
            self._draw_model(model)
        gpu.matrix.load_matrix(view)
        for board in (shape for shape in self._shapes if isinstance(shape, Board)):
            draw_board(board)  # before the hands, which come in front of it
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        for model in (each for each in models if not each.painted):
            self._draw_model(model)
        gpu.state.depth_mask_set(False)
        if self._lines is None:
            lines = (shape for shape in self._shapes if isinstance(shape, Line))
            self._lines = [(paint.line_batch(line.points), line) for line in lines]
        gpu.matrix.load_matrix(biased)
        for batch, line in self._lines:
            paint.draw_line(batch, (*INK[:3], 0.5 * line.colour[3]), line.width * 1.9)
            paint.draw_line(batch, line.colour, line.width)
        for shape in self._shapes:
            if isinstance(shape, Marker):
                _draw_marker(shape, view.inverted())

    def _draw_model(self, model: Model) -> None:
        if model.mesh not in self._meshes:
            self._meshes[model.mesh] = paint.mesh_batch(model.mesh)
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(Matrix.LocRotScale(*model.pose, (model.scale,) * 3))
            paint.draw_coloured(self._meshes[model.mesh])


def draw_in_viewport(showing: Showing, scene: bpy.types.Scene) -> None:
    """The scene alone, in a desktop view."""
    if showing.draws:
        with gpu.matrix.push_pop():
            gpu.matrix.scale_uniform(1 / scene.unit_settings.scale_length)
            showing.draw()
        gpu.state.blend_set("NONE")
        gpu.state.depth_test_set("NONE")


def _draw_marker(marker: Marker, eye: Matrix) -> None:
    toward_eye = eye.translation - marker.point
    distance = toward_eye.length
    gpu.state.depth_test_set("LESS_EQUAL")
    if marker.valid:
        with gpu.matrix.push_pop():
            radius = max(marker.radius, RING_ANGLE * distance)
            lying = marker.normal.to_track_quat("Z", "Y")
            gpu.matrix.multiply_matrix(Matrix.LocRotScale(marker.point, lying, (radius,) * 3))
            paint.draw_coloured(_ring())
    ahead = toward_eye.normalized()
    right = eye.col[1].xyz.cross(ahead).normalized()
    facing = Matrix((right, ahead.cross(right), ahead)).transposed()
    with gpu.matrix.push_pop():
        size, place = (
            SIGN_ANGLE * SIGN_BIAS * distance,
            eye.translation.lerp(marker.point, SIGN_BIAS),
        )
        gpu.matrix.multiply_matrix(Matrix.LocRotScale(place, facing, (size,) * 3))
        paint.draw_coloured(_pin() if marker.valid else _cross())
        if marker.caption:
            _caption(marker.caption, 5.6 if marker.valid else 2.8)


def _caption(text: str, y: float) -> None:
    height = 1.7
    width = paint.text_width(text) * height
    plate(0, y + 0.35 * height, width / 2 + 0.5, 0.7 * height, INK)
    paint.draw_text(text, -width / 2, y, height, WHITE)


@cache
def _ring() -> gpu.types.GPUBatch:
    shape = paint.Triangles()
    shape.ring(0, 0.7, (*GREEN[:3], 0.25))
    shape.ring(0.66, 1.06, INK)
    shape.ring(0.72, 1, GREEN)
    shape.ring(0, 0.1, GREEN)
    return shape.batch()


@cache
def _pin() -> gpu.types.GPUBatch:
    shape = paint.Triangles()
    for grow, colour in ((0.22, INK), (0, GREEN)):
        shape.polygon([(0, 0.3 - 2 * grow), (1.05 + grow, 2.4), (-1.05 - grow, 2.4)], colour)
        shape.ring(0, 1.2 + grow, colour, y=3)
    shape.ring(0, 0.45, INK, y=3)
    return shape.batch()


@cache
def _cross() -> gpu.types.GPUBatch:
    shape = paint.Triangles()
    for long, wide, colour in ((1.3, 0.45, WHITE), (1.15, 0.28, RED)):
        a, b = long + wide, long - wide
        for side in (1, -1):
            shape.polygon([(side * a, b), (side * b, a), (-side * a, -b), (-side * b, -a)], colour)
    return shape.batch()
