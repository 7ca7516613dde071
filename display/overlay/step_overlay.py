"""Draws what a technique's `Step` shows, on top of whichever picture of the scene is in use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import bpy
import gpu
from mathutils import Matrix

from ...locomotion.authoring.shapes import Picture, Shape
from ...locomotion.authoring.technique import Step
from ...locomotion.play.shown_controllers import ButtonLabels
from ..display import Display
from . import backdrop
from .markers import draw_notice
from .pictures import LoadedPicture
from .placed_shapes import PlacedShapes, UploadedMeshes
from .primitives import draw_sketch

NEEDS_SHADER = "Set Draw With to Shader to see the model"


class Overlay:
    """What a frame shows besides the scene: sky, shapes, vignette and fade."""

    def __init__(self) -> None:
        self.notice = ""  # a line of text in front of the face
        self.say: Callable[[str], str] = str  # puts notices and labels into the user's language
        self._step: Step | None = None
        self._shapes: list[Shape | ButtonLabels] = []
        self._meshes = UploadedMeshes()
        self._pictures: dict[Path, LoadedPicture] = {}  # those of this frame
        self._unit = 1.0
        self._sky = False
        self._placed: PlacedShapes | None = None

    def update(
        self, step: Step, more: Sequence[Shape | ButtonLabels], unit: float, *, sky: bool
    ) -> None:
        self._step, self._unit, self._sky, self._placed = step, unit, sky, None
        self._shapes = [*more, *step.shapes]
        self._pictures = {
            shape.path: self._pictures.get(shape.path) or LoadedPicture(shape.path)
            for shape in self._shapes
            if isinstance(shape, Picture)
        }

    def draw(self, display: Display | None) -> None:
        """Once for each eye. Before the first step the view is dark."""
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_mask_set(False)
        gpu.matrix.push()
        try:
            if self._step is None:
                gpu.state.depth_test_set("NONE")
                backdrop.draw_fade(1)
            else:
                gpu.matrix.scale_uniform(1 / self._unit)
                self._draw_step(self._step, display, gpu.matrix.get_model_view_matrix())
            if self.notice:
                draw_notice(self.say(self.notice))
        finally:
            gpu.matrix.pop()
            gpu.state.blend_set("NONE")
            gpu.state.depth_test_set("NONE")

    def _draw_step(self, step: Step, display: Display | None, view: Matrix) -> None:
        if self._placed is None:
            self._placed = PlacedShapes(self._shapes, view.inverted(), self._meshes)
        placed = self._placed
        if display is None or not display.draws:
            self._draw_backdrop(step)
        if display is not None:
            display.draw(sky=self._sky)
            for small in placed.small_scenes:
                if not display.draw_small(small):
                    draw_notice(self.say(NEEDS_SHADER), -4)
        if step.lit_shapes:
            gpu.state.depth_test_set("NONE")
            backdrop.draw_fade(step.fade)
        in_the_dark = step.lit_shapes and step.fade == 1
        placed.draw(view, self._pictures, self.say, hidden_lines=not in_the_dark)
        gpu.state.depth_test_set("NONE")
        if step.vignette:
            backdrop.draw_vignette(step.vignette)
        if step.field_of_view:
            backdrop.draw_field_of_view(step.field_of_view)
        if step.fade and not step.lit_shapes:
            backdrop.draw_fade(step.fade)
        draw_sketch(placed.safety_lines, view)

    def _draw_backdrop(self, step: Step) -> None:
        gpu.state.depth_test_set("LESS_EQUAL")
        if step.bend is not None:
            backdrop.draw_band(step.bend)
        if self._sky:
            backdrop.draw_sky()


def draw_in_viewport(display: Display | None, scene: bpy.types.Scene) -> None:
    """The scene alone, in a desktop view."""
    if display and display.draws:
        with gpu.matrix.push_pop():
            gpu.matrix.scale_uniform(1 / scene.unit_settings.scale_length)
            display.draw()
        gpu.state.blend_set("NONE")
        gpu.state.depth_test_set("NONE")
