"""Draws what a technique's `Step` shows, on top of whichever picture of the scene is in use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import bpy
import gpu
from mathutils import Matrix, Vector

from ...locomotion.authoring.meshes import Mesh
from ...locomotion.authoring.shapes import (
    Board,
    FormPanel,
    Line,
    Marker,
    Model,
    Picture,
    Shape,
    SmallScene,
)
from ...locomotion.authoring.technique import Step
from ...locomotion.play.safety_line import SafetyLine
from ...locomotion.play.shown_controllers import ButtonLabels
from ..display import Display
from . import backdrop, primitives
from .board import draw_board
from .button_labels import draw_button_labels
from .form_panel import draw_form_panel
from .markers import INK, draw_notice, marker_sketches
from .pictures import LoadedPicture
from .primitives import Sketch

NEEDS_SHADER = "Set Draw With to Shader to see the model"
# Only vertices are bent, so the shown ground floats a little over the ideal one. Shrinking a shape
# towards the eye keeps it in front without moving it in the picture.
DEPTH_BIAS = Matrix.Scale(0.96, 4).freeze()
# An upright sign needs more, or a wall beside the spot would swallow half of it.
SIGN_BIAS = Matrix.Scale(0.62, 4).freeze()

PANELS = Board, Picture, FormPanel

PlacedLine = tuple[gpu.types.GPUBatch, Matrix, Line]


class PlacedShapes(NamedTuple):
    """A frame's shapes, as both eyes draw them."""

    painted: Sketch
    solid: Sketch
    lines: list[PlacedLine]
    markers: list[tuple[Sketch, Sketch]]
    safety_lines: list[PlacedLine]


class Overlay:
    """What a frame shows besides the scene: sky, shapes, vignette and fade."""

    def __init__(self) -> None:
        self.notice = ""  # a line of text in front of the face
        self.say: Callable[[str], str] = str  # puts notices and labels into the user's language
        self._step: Step | None = None
        self._shapes: dict[type, list[Any]] = {}
        self._meshes: WeakKeyDictionary[Mesh, gpu.types.GPUBatch] = WeakKeyDictionary()
        self._pictures: dict[Path, LoadedPicture] = {}  # those of this frame
        self._unit = 1.0
        self._sky = False
        self._placed: PlacedShapes | None = None

    def update(
        self, step: Step, more: Sequence[Shape | ButtonLabels], unit: float, *, sky: bool
    ) -> None:
        self._step, self._unit, self._sky, self._placed = step, unit, sky, None
        self._shapes = {}
        for shape in (*more, *step.shapes):
            kind = Model if isinstance(shape, Model) else type(shape)
            self._shapes.setdefault(kind, []).append(shape)
        paths = {picture.path for picture in self._shapes.get(Picture, ())}
        self._pictures = {path: self._pictures.get(path) or LoadedPicture(path) for path in paths}

    def draw(self, display: Display | None) -> None:
        """Once for each eye. Before the first step the view is dark."""
        step = self._step
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_mask_set(False)
        try:
            with gpu.matrix.push_pop():
                gpu.matrix.scale_uniform(1 / self._unit)
                view = gpu.matrix.get_model_view_matrix()
                if step is not None:
                    self._draw_world(step, display)
                    if step.lit_shapes:
                        gpu.state.depth_test_set("NONE")
                        backdrop.draw_fade(step.fade)
                    self._draw_shapes(view, hidden_lines=not (step.lit_shapes and step.fade == 1))
                gpu.state.depth_test_set("NONE")
                if step and step.vignette:
                    backdrop.draw_vignette(step.vignette)
                if step and step.field_of_view:
                    backdrop.draw_field_of_view(step.field_of_view)
                if step is None or (step.fade and not step.lit_shapes):
                    backdrop.draw_fade(step.fade if step else 1)
                if step and self._placed:
                    _draw_lines(self._placed.safety_lines, view)
                if self.notice:
                    draw_notice(self.say(self.notice))
        finally:
            gpu.state.blend_set("NONE")
            gpu.state.depth_test_set("NONE")

    def _draw_world(self, step: Step, display: Display | None) -> None:
        if display is None or not display.draws:
            gpu.state.depth_test_set("LESS_EQUAL")
            if step.bend is not None:
                backdrop.draw_band(step.bend)
            if self._sky:
                backdrop.draw_sky()
        if display is None:
            return
        display.draw(sky=self._sky)
        for small in self._shapes.get(SmallScene, ()):
            if not display.draw_small(small):
                draw_notice(self.say(NEEDS_SHADER), -4)

    def _draw_shapes(self, view: Matrix, *, hidden_lines: bool) -> None:
        biased = DEPTH_BIAS @ view
        self._placed = self._placed or self._place(view.inverted())
        painted, solid, lines, markers, _ = self._placed
        gpu.state.depth_test_set("LESS_EQUAL")
        painted.draw(biased)
        if not self._shapes.keys().isdisjoint(PANELS):
            self._draw_panels(view)  # before the hands, which come in front of them
        gpu.state.depth_mask_set(True)
        solid.draw(view)
        gpu.state.depth_mask_set(False)
        if FormPanel in self._shapes or not hidden_lines:  # a ray reaches a form through any wall
            gpu.state.depth_test_set("NONE")
        _draw_lines(lines, biased)
        for lying, sign in markers:
            lying.draw(biased)
            sign.draw(SIGN_BIAS @ view)
        for labels in self._shapes.get(ButtonLabels, ()):
            gpu.matrix.load_matrix(view)
            draw_button_labels(labels, self.say)

    def _draw_panels(self, view: Matrix) -> None:
        for board in self._shapes.get(Board, ()):
            gpu.matrix.load_matrix(view)
            draw_board(board)
        for picture in self._shapes.get(Picture, ()):
            gpu.matrix.load_matrix(view)
            self._pictures[picture.path].draw(picture)
        for panel in self._shapes.get(FormPanel, ()):
            gpu.matrix.load_matrix(view)
            draw_form_panel(panel)
        gpu.state.depth_test_set("LESS_EQUAL")

    def _place(self, eye: Matrix) -> PlacedShapes:
        painted, solid = Sketch(), Sketch()
        for model in self._shapes.get(Model, ()):
            if (batch := self._meshes.get(model.mesh)) is None:
                batch = self._meshes[model.mesh] = primitives.mesh_batch(model.mesh)
            matrix = Matrix.LocRotScale(*model.pose, (model.pose.scale * model.scale,) * 3)
            (painted if model.painted else solid).batches.append((matrix, batch))
        lines = [(*_placed(line.points), line) for line in self._shapes.get(Line, ())]
        markers = [marker_sketches(marker, eye) for marker in self._shapes.get(Marker, ())]
        safety_lines = [(*_placed(line.points), line) for line in self._shapes.get(SafetyLine, ())]
        return PlacedShapes(painted, solid, lines, markers, safety_lines)


def draw_in_viewport(display: Display | None, scene: bpy.types.Scene) -> None:
    """The scene alone, in a desktop view."""
    if display and display.draws:
        with gpu.matrix.push_pop():
            gpu.matrix.scale_uniform(1 / scene.unit_settings.scale_length)
            display.draw()
        gpu.state.blend_set("NONE")
        gpu.state.depth_test_set("NONE")


def _draw_lines(lines: list[PlacedLine], view: Matrix) -> None:
    for batch, matrix, line in lines:
        gpu.matrix.load_matrix(view @ matrix)
        outline = (*INK[:3], 0.5 * line.colour[3]), line.width * 1.9
        primitives.draw_line(batch, outline, (line.colour, line.width))


def _placed(points: primitives.Points) -> tuple[gpu.types.GPUBatch, Matrix]:
    """A straight beam needs no upload: it is one segment, stretched into place."""
    if len(points) != 2:
        return primitives.line_batch(points), Matrix()
    start, end = Vector(points[0]), Vector(points[1])
    matrix = Matrix.Diagonal((end - start).to_4d())
    matrix.translation = start
    return _segment(), matrix


@cache
def _segment() -> gpu.types.GPUBatch:
    return primitives.line_batch([(0, 0, 0), (1, 1, 1)])
