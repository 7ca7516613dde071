"""What is drawn behind and over everything: the sky, the dimmed band past the reach, the fade."""

from __future__ import annotations

import math
from functools import cache, lru_cache
from itertools import pairwise

import gpu
import numpy as np
from mathutils import Matrix

from ...locomotion.authoring.shapes import GREEN
from ...locomotion.bend.bend import Bend
from ...locomotion.bend.exact_form import ExactForm
from .primitives import Draw, TriangleBatch, draw_line, draw_plain, line_batch, plain_batch

# By elevation in degrees. Below the horizon it is a haze that no road has.
SKY = {
    -90: (0.55, 0.66, 0.76),
    -4: (0.68, 0.79, 0.88),
    0: (0.84, 0.91, 0.97),
    6: (0.72, 0.85, 0.98),
    20: (0.53, 0.74, 0.97),
    45: (0.38, 0.63, 0.95),
    90: (0.27, 0.52, 0.91),
}
BAND = (0.04, 0.07, 0.16, 0.68)
BAND_SIDES = 192
WIDE_OPEN, NARROWEST = 62, 14  # degrees from the gaze to the vignette
SOFT_RIM = 2.0  # degrees to either side of a field of view's edge
AT_FAR_PLANE = Matrix([(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, 1 - 1e-6), (0, 0, 0, 1)]).freeze()


def draw_sky() -> None:
    """Wherever nothing else has been drawn."""
    view, projection = gpu.matrix.get_model_view_matrix(), gpu.matrix.get_projection_matrix()
    gpu.matrix.load_matrix(view.to_3x3().normalized().to_4x4())
    gpu.matrix.load_projection_matrix(AT_FAR_PLANE @ projection)
    draw_dome = _dome()
    draw_dome()
    gpu.matrix.load_matrix(view)
    gpu.matrix.load_projection_matrix(projection)


def band_strength(bend: Bend) -> float:
    """It comes in as the world rises. The thesis's world is flat and hidden past the reach."""
    return (
        0
        if bend.form.tear
        else BAND[3] * min(1, max(bend.rim_slope, bend.rim_height / bend.reach) / 0.4)
    )


def draw_band(bend: Bend) -> None:
    """The ground's normals at the reach form a wall, behind which all is out of reach."""
    if not (strength := band_strength(bend)):
        return
    with gpu.matrix.push_pop():
        gpu.matrix.translate(bend.origin)
        if bend.axis is None:  # the wall is a cone
            outward, up, run, rise = bend.profile.at_one(bend.reach)
            # A nearly flat bowl's apex is too high to draw, and too high to matter.
            height = max(outward * run / max(rise, 0.05), 0.01)
            gpu.matrix.translate((0, 0, up))
            gpu.matrix.scale((outward, outward, height))
        draw_plain(_tent(bend) if bend.axis else _cone(), (*BAND[:3], strength))


def draw_rim(bend: Bend) -> None:
    """The end of the reach as a line, for a view from outside the band."""
    x, y, z = bend.origin
    flat = np.add(_circle(BAND_SIDES, bend.reach - 0.01, 0), (x, y, z))
    if bend.relief is not None:
        flat[:, 2] = bend.relief.ground.under(flat)
    rim = bend.forward(flat)
    gpu.state.blend_set("ALPHA")
    draw_line(line_batch(rim.tolist()), (GREEN, 0.12))
    gpu.state.blend_set("NONE")


def draw_fade(amount: float) -> None:
    """Darken the whole view. At 1 it is black."""
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(Matrix())
        # Blending is linear, and this curve makes the darkening look even.
        draw_plain(_screen(), (0, 0, 0, 1 - max(0, 1 - amount) ** 2.2))


def draw_vignette(amount: float) -> None:
    """A wide, soft rim, closed from 0 to 1."""
    clear = WIDE_OPEN + (NARROWEST - WIDE_OPEN) * math.sqrt(amount)
    _draw_iris(math.tan(math.radians(clear)), 1.4)


def draw_field_of_view(degrees: float) -> None:
    """A narrow rim, whose middle is a circle of this angle across."""
    rim = min(SOFT_RIM, degrees / 4, (180 - degrees) / 4)
    clear, black = (math.tan(math.radians(degrees / 2 + side)) for side in (-rim, rim))
    _draw_iris(clear, round(black / clear, 2))


def _draw_iris(clear: float, black_from: float) -> None:
    """Centred on the gaze, which is not the middle of an eye's picture. `clear` is a tangent."""
    projection = gpu.matrix.get_projection_matrix()
    depth = 2 * projection[2][3] / (projection[2][2] - 1)  # twice the near clip
    with gpu.matrix.push_pop():
        gpu.matrix.load_matrix(Matrix.Diagonal((clear * depth, clear * depth, depth, 1)))
        draw_iris = _iris(black_from)
        draw_iris()


@cache
def _iris(black_from: float) -> Draw:
    """Clear up to a radius of 1."""
    iris = TriangleBatch()
    ramp = ((0, 0), (0.3, 0.55), (0.625, 0.9), (1, 1))  # a share of the rim, and its opacity
    stops = [*((1 + share * (black_from - 1), opacity) for share, opacity in ramp), (1e4, 1)]
    for (a, inner), (b, outer) in pairwise(stops):
        iris.strip(_circle(48, a, -1), _circle(48, b, -1), (0, 0, 0, inner), (0, 0, 0, outer))
    return iris.uploaded()


def _circle(sides: int, radius: float, z: float) -> list[tuple[float, float, float]]:
    angles = [math.tau * i / sides for i in range(sides + 1)]
    return [(radius * math.cos(a), radius * math.sin(a), z) for a in angles]


@cache
def _dome() -> Draw:
    dome = TriangleBatch()
    rings = [
        (_circle(24, math.cos(math.radians(up)), math.sin(math.radians(up))), (*colour, 1))
        for up, colour in SKY.items()
    ]
    for (low, low_colour), (high, high_colour) in pairwise(rings):
        dome.strip(low, high, low_colour, high_colour)
    return dome.uploaded()


@cache
def _cone() -> gpu.types.GPUBatch:
    """Through the unit circle, to an apex at z = 1. Its skirt covers valleys."""
    skirt = _circle(BAND_SIDES, 2, -1)
    return plain_batch("TRIS", [corner for a, b in pairwise(skirt) for corner in (a, b, (0, 0, 1))])


@lru_cache(maxsize=1)
def _tent(bend: Bend) -> gpu.types.GPUBatch:
    """The wall of a bend along one axis, with a roof over all that is within the reach."""
    rim, bowl = np.add(_circle(BAND_SIDES // 4, bend.reach, 0), bend.origin), ExactForm(bend.tall)
    up = np.array((0, 0, bend.reach))
    skirt, eaves = (bowl.forward(rim + z * up) - bend.origin for z in (-1, 4))
    apex = np.broadcast_to((0, 0, eaves[:, 2].max()), eaves[1:].shape)
    corners = skirt[:-1], skirt[1:], eaves[1:], skirt[:-1], eaves[1:], eaves[:-1]
    triangles = np.stack([*corners, eaves[:-1], eaves[1:], apex], axis=1)
    return plain_batch("TRIS", triangles.reshape(-1, 3).tolist())


@cache
def _screen() -> gpu.types.GPUBatch:
    return plain_batch("TRIS", [(-1, -1, 0), (3, -1, 0), (-1, 3, 0)])
