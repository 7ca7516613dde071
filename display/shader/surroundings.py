"""A grid round the viewer that holds the flat world's corners and the light of its lamps.

The graphics card fills it from the scene's own faces, so it needs no work while the scene loads.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache

import gpu
import numpy as np
from mathutils import Matrix, Vector

from ...core.arrays import Triple
from ...scenes.reading.lamps import Lamp
from . import shaders
from .shaders import CELL, CELLS, SURVEY_REACH, SURVEY_RISE

GROUP = 4  # cells along each side of a work group
MOST_LAMPS = 24
# How far the viewer may go, sideways and up, before what is shown would leave the grid.
SLACK = CELL * (CELLS[0] / 2 - 2) - SURVEY_REACH[0], CELL * (CELLS[2] / 2 - 2) - SURVEY_REACH[1]
ALONG_EACH_AXIS = [Matrix(np.eye(4)[[*np.roll(range(3), turn), 3]]) for turn in range(3)]
WHOLE_GRID = Matrix.Scale(2 / (CELL * CELLS[0]), 4)
# Seen along an axis, a pixel is a row of cells. surroundings.glsl says what is stored.
NOTE_PLANE = """
void main()
{
  vec3 along = vec3(scene.view[0].z, scene.view[1].z, scene.view[2].z);
  vec3 n = normalize(cross(dFdx(flat_point), dFdy(flat_point)));
  vec3 at = flat_point / CELL + 0.5 * (CELLS - along);
  bool solid = !is_cut_out(base_texel().a) && draw_state[1].y < 0.5;
  if (solid && abs(dot(n, along)) > 0.55 && at.z >= 0.0 && at.z < CELLS.z) {
    ivec3 cell = ivec3(at) + ivec3(0, 0, int(dot(along, vec3(0.0, 1.0, 2.0)) * CELLS.z));
    imageStore(planes, cell, vec4(0.5 + 0.5 * n * sign(dot(n, along)), fract(dot(at, along))));
  }
  result = vec4(0.0);
}
"""

# Takes a program, a view that counts from the grid's centre, and a projection.
DrawFlat = Callable[[gpu.types.GPUShader, Matrix, Matrix], None]


class Surroundings:
    """The grid. Its cells are fixed in the world, so moving it changes nothing that is shown."""

    def __init__(self) -> None:
        self.centre: Vector | None = None  # None until it is filled
        self.texture = gpu.types.GPUTexture((*CELLS[:2], 2 * CELLS[2]), format="RGBA8")
        self._planes = gpu.types.GPUTexture((*CELLS[:2], 3 * CELLS[2]), format="RGBA8")
        self._unseen = gpu.types.GPUTexture(CELLS[:2], format="R8")

    def serves(self, eye: Triple) -> bool:
        """Whether it holds all that is shown from here."""
        if self.centre is None:
            return False
        x, y, z = self.centre[:]
        aside = math.hypot(eye[0] - x, eye[1] - y)
        return aside < SLACK[0] and abs(eye[2] + SURVEY_RISE - z) < SLACK[1]

    def move_to(self, eye: Triple) -> Vector:
        """Returns the new centre. `fill` comes next."""
        middle = eye[0], eye[1], eye[2] + SURVEY_RISE
        self.centre = Vector([CELL * round(value / CELL) for value in middle])
        return self.centre

    def fill(self, draw: DrawFlat, lamps: Sequence[Lamp]) -> None:
        """Survey the faces and the lamps, and leave the current view as it was."""
        viewport, (noting, filling) = gpu.state.viewport_get(), programs()
        self._planes.clear(format="FLOAT", value=(0, 0, 0, 0))
        with gpu.types.GPUFrameBuffer(color_slots=self._unseen).bind():
            gpu.state.depth_test_set("NONE")
            noting.bind()
            noting.image("planes", self._planes)
            for view in ALONG_EACH_AXIS:
                draw(noting, view, WHOLE_GRID)
        gpu.state.viewport_set(*viewport)
        rows = self._lamp_rows(lamps)
        table = shaders.table(np.array(rows))
        filling.bind()
        filling.uniform_sampler("planes", self._planes)
        filling.uniform_sampler("lamps", table)
        filling.uniform_int("lamp_count", len(rows))
        filling.image("grid", self.texture)
        gpu.compute.dispatch(
            filling, 1, 1, 1
        )  # for its memory barrier, which Python has no call for
        gpu.compute.dispatch(filling, *(count // GROUP for count in CELLS))

    def _lamp_rows(self, lamps: Sequence[Lamp]) -> list[tuple[float, ...]]:
        """The nearest lamps that reach the grid, with lengths in cells."""
        assert self.centre is not None
        centre, rows = self.centre[:], []
        for lamp in sorted(lamps, key=lambda lamp: math.dist(lamp.place, centre))[:MOST_LAMPS]:
            place = np.subtract(lamp.place, centre) / CELL + np.subtract(CELLS, 1) / 2
            strength = np.divide(lamp.strength, CELL**2)
            rows.append((*place, lamp.range / CELL, *strength, lamp.cone, *lamp.aim, lamp.rim))
        return rows


@cache
def programs() -> tuple[gpu.types.GPUShader, gpu.types.GPUShader]:
    """The one that notes the faces, and the one that fills the grid from them."""
    noting = shaders.scene_info(False, shaders.source("images") + NOTE_PLANE)
    noting.image(0, "RGBA8", "FLOAT_3D", "planes", qualifiers={"WRITE"})
    filling = gpu.types.GPUShaderCreateInfo()
    filling.define("CELLS", f"vec3{CELLS}")
    filling.push_constant("INT", "lamp_count")
    filling.sampler(0, "FLOAT_3D", "planes")
    filling.sampler(1, "FLOAT_2D", "lamps")
    filling.image(0, "RGBA8", "FLOAT_3D", "grid", qualifiers={"WRITE"})
    filling.local_group_size(GROUP, GROUP, GROUP)
    filling.compute_source(shaders.source("surroundings"))
    return shaders.compiled(noting), shaders.compiled(filling)
