"""Small shapes and text in 3D, through Blender's built-in shaders. Colours are sRGB."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

import blf
import gpu
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...locomotion.authoring.meshes import Colour, Mesh

Points = Sequence[Sequence[float]]
Draw = Callable[[], None]
Sketch = list[tuple[Matrix, Draw]]  # things to draw in turn, each under its own matrix
FONT, FONT_PIXELS = 0, 48
_builtin = cache(gpu.shader.from_builtin)


class TriangleBatch:
    """A heap of coloured triangles for one batch. Later ones paint over earlier ones."""

    def __init__(self) -> None:
        self._points: list[Sequence[float]] = []
        self._colours: list[Colour] = []

    def strip(self, a: Points, b: Points, colour: Colour, b_colour: Colour | None = None) -> None:
        """The quads between two rows of points."""
        other = b_colour or colour
        for i in range(len(a) - 1):
            self._points += [a[i], a[i + 1], b[i + 1], a[i], b[i + 1], b[i]]
            self._colours += [colour, colour, other, colour, other, other]

    def ring(self, inner: float, outer: float, colour: Colour, y: float = 0) -> None:
        around = [(math.cos(math.tau * i / 40), math.sin(math.tau * i / 40)) for i in range(41)]
        a, b = ([(r * c, y + r * s, 0) for c, s in around] for r in (inner, outer))
        self.strip(a, b, colour)

    def polygon(self, corners: Points, colour: Colour) -> None:
        """A convex polygon in the XY plane."""
        points = [(x, y, 0) for x, y in corners]
        self.strip([points[0]] * (len(points) - 1), points[1:], colour)

    def uploaded(self) -> Draw:
        return uploaded(Mesh(self._points, self._colours))


def draw_sketch(sketch: Sketch, view: Matrix) -> None:
    """It leaves any matrix loaded."""
    for matrix, draw in sketch:
        gpu.matrix.load_matrix(view @ matrix)
        draw()


def uploaded(mesh: Mesh) -> Draw:
    """Put a mesh on the GPU. Returns what draws it in its vertices' colours."""
    shader = _builtin("SMOOTH_COLOR")
    batch = batch_for_shader(shader, "TRIS", {"pos": mesh.corners, "color": mesh.colours})
    return partial(batch.draw, shader)


def plain_batch(kind: str, points: Points) -> gpu.types.GPUBatch:
    """Points of a kind such as "TRIS" on the GPU, for `draw_plain`."""
    return batch_for_shader(_builtin("UNIFORM_COLOR"), kind, {"pos": points})


def line_batch(points: Points) -> gpu.types.GPUBatch:
    """A line through points on the GPU, for `draw_line`."""
    buffer = gpu.types.GPUVertBuf(_line_format(), len(points))
    buffer.attr_fill("pos", [tuple(point) for point in points])
    return gpu.types.GPUBatch(type="LINE_STRIP", buf=buffer)


@cache
def _line_format() -> gpu.types.GPUVertFormat:
    """`batch_for_shader` would work it out again for the arc of every frame."""
    layout = gpu.types.GPUVertFormat()
    layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
    return layout


def draw_plain(batch: gpu.types.GPUBatch, colour: Colour) -> None:
    """Draw a batch in one colour."""
    shader = _builtin("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", colour)
    batch.draw(shader)


def draw_line(batch: gpu.types.GPUBatch, *strokes: tuple[Colour, float]) -> None:
    """Each stroke is a colour and a width in degrees, and paints over the one before."""
    size = gpu.state.viewport_get()[2:]
    per_degree = gpu.matrix.get_projection_matrix()[1][1] * size[1] * (math.pi / 360)
    shader = _builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", size)
    for colour, degrees in strokes:
        shader.uniform_float("lineWidth", max(1.5, degrees * per_degree))
        shader.uniform_float("color", colour)
        batch.draw(shader)


@lru_cache(maxsize=1024)
def text_width(text: str) -> float:
    """In units of the text's height."""
    blf.size(FONT, FONT_PIXELS)
    return float(blf.dimensions(FONT, text)[0] / FONT_PIXELS)


def text_place(x: float, y: float, height: float) -> Matrix:
    """For text in the XY plane, from the left end of its baseline."""
    return Matrix.LocRotScale((x, y, 0), None, (height / FONT_PIXELS,) * 3)


def draw_text(text: str, x: float, y: float, height: float, colour: Colour) -> None:
    """Draw text at a `text_place`."""
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(text_place(x, y, height))
        write(text, colour)


def write(text: str, colour: Colour) -> None:
    """Draw text under a matrix that ends in a `text_place`."""
    blf.size(FONT, FONT_PIXELS)
    blf.color(FONT, *colour)
    blf.position(FONT, 0, 0, 0)
    blf.draw(FONT, text)
    gpu.state.blend_set("ALPHA")  # blf turns it off
