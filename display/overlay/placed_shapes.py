"""A frame's shapes, sorted and put in place once for both eyes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from weakref import WeakKeyDictionary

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
from ...locomotion.play.safety_line import SafetyLine
from ...locomotion.play.shown_controllers import ButtonLabels
from . import primitives
from .board import draw_board
from .button_labels import draw_button_labels
from .form_panel import draw_form_panel
from .markers import INK, add_marker
from .pictures import LoadedPicture
from .primitives import Draw, Sketch, draw_sketch

# Only vertices are bent, so the shown ground floats a little over the ideal one. Shrinking a shape
# towards the eye keeps it in front without moving it in the picture.
DEPTH_BIAS = Matrix.Scale(0.96, 4).freeze()
# An upright sign needs more, or a wall beside the spot would swallow half of it.
SIGN_BIAS = Matrix.Scale(0.62, 4).freeze()

UploadedMeshes = WeakKeyDictionary[Mesh, Draw]


class PlacedShapes:
    """Make it while drawing. Signs face the `eye`, and new meshes are added to `meshes`."""

    def __init__(
        self, shapes: Iterable[Shape | ButtonLabels], eye: Matrix, meshes: UploadedMeshes
    ) -> None:
        self.small_scenes: list[SmallScene] = []
        self.safety_lines: Sketch = []
        self._painted: Sketch = []
        self._panels: list[Board | Picture | FormPanel] = []
        self._solid: Sketch = []
        self._lines: Sketch = []
        self._signs: Sketch = []
        self._labels: list[ButtonLabels] = []
        rings: Sketch = []
        for shape in shapes:
            if isinstance(shape, Model):
                (self._painted if shape.painted else self._solid).append(_model(shape, meshes))
            elif isinstance(shape, Line):
                is_safety_line = isinstance(shape, SafetyLine)
                (self.safety_lines if is_safety_line else self._lines).append(_line(shape))
            elif isinstance(shape, Marker):
                add_marker(shape, eye, rings, self._signs)
            elif isinstance(shape, SmallScene):
                self.small_scenes.append(shape)
            elif isinstance(shape, ButtonLabels):
                self._labels.append(shape)
            else:
                self._panels.append(shape)
        self._lines += rings

    def draw(
        self,
        view: Matrix,
        pictures: Mapping[Path, LoadedPicture],
        say: Callable[[str], str],
        *,
        hidden_lines: bool,
    ) -> None:
        """All but the small scenes and the safety lines. It leaves any matrix loaded."""
        biased = DEPTH_BIAS @ view
        gpu.state.depth_test_set("LESS_EQUAL")
        draw_sketch(self._painted, biased)
        if self._panels:
            self._draw_panels(view, pictures)  # before the hands, which come in front of them
            # A ray reaches a form through any wall.
            hidden_lines &= not any(isinstance(panel, FormPanel) for panel in self._panels)
        gpu.state.depth_mask_set(True)
        draw_sketch(self._solid, view)
        gpu.state.depth_mask_set(False)
        if not hidden_lines:
            gpu.state.depth_test_set("NONE")
        draw_sketch(self._lines, biased)
        draw_sketch(self._signs, SIGN_BIAS @ view)
        for labels in self._labels:
            gpu.matrix.load_matrix(view)
            draw_button_labels(labels, say)

    def _draw_panels(self, view: Matrix, pictures: Mapping[Path, LoadedPicture]) -> None:
        gpu.matrix.load_matrix(view)
        for panel in self._panels:
            if isinstance(panel, Board):
                draw_board(panel)
        for panel in self._panels:
            if isinstance(panel, Picture):
                pictures[panel.path].draw(panel)
        for panel in self._panels:
            if isinstance(panel, FormPanel):
                draw_form_panel(panel)
        gpu.state.depth_test_set("LESS_EQUAL")


def _model(model: Model, meshes: UploadedMeshes) -> tuple[Matrix, Draw]:
    mesh, pose, scale, _ = model
    if (draw := meshes.get(mesh)) is None:
        draw = meshes[mesh] = primitives.uploaded(mesh)
    return Matrix.LocRotScale(pose.position, pose.rotation, (pose.scale * scale,) * 3), draw


def _line(line: Line) -> tuple[Matrix, Draw]:
    """A straight beam needs no upload: it is one segment, stretched into place."""
    points, colour, width = line
    if len(points) == 2:
        start = Vector(points[0])
        matrix, batch = Matrix.LocRotScale(start, None, Vector(points[1]) - start), _segment()
    else:
        matrix, batch = Matrix(), primitives.line_batch(points)
    outline = (*INK[:3], 0.5 * colour[3]), width * 1.9
    return matrix, partial(primitives.draw_line, batch, outline, (colour, width))


@cache
def _segment() -> gpu.types.GPUBatch:
    return primitives.line_batch([(0, 0, 0), (1, 1, 1)])
