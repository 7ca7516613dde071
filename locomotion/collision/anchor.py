"""A spot on something that moves."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Point, Triple
from .world import World

ON_IT = 0.05  # metres over or under a face, within which a spot lies on it
FLUSH = 0.02  # metres that a moving floor may lie under a still one, and count as the floor
FLAT = 1e-6  # of a matrix's greatest scale: a lesser one is what single precision made of 0


class Anchor(NamedTuple):
    """A point of a moving solid, and how that solid stood when the point was taken."""

    name: str
    copy: int  # among the rows of that name, which outlasts edits of other objects
    point: Point
    matrix: Floats

    def now(self, world: World) -> tuple[Point, float] | None:
        """Where the point is, and the radians that it has turned left. None if it is not there."""
        rows = world.moving.rows_of.get(self.name, ())
        if self.copy >= len(rows):
            return None
        matrix = world.moving.matrices[rows[self.copy]]
        if not matrix[:3, :3].any():
            return None
        # In this form it holds for a floor that is scaled flat, whose matrix has no inverse.
        before = self.matrix[:3, :3]
        change = np.eye(3) + (matrix[:3, :3] - before) @ np.linalg.pinv(before, FLAT)
        x, y, z = (matrix[:3, 3] + change @ (self.point - self.matrix[:3, 3])).tolist()
        return (x, y, z), math.atan2(change[1, 0] - change[0, 1], change[0, 0] + change[1, 1])


def anchor_at(world: World, spot: Triple, up: float = ON_IT, down: float = ON_IT) -> Anchor | None:
    """The moving floor from `up` metres over a spot to `down` under it, unless a still one is."""
    if not (moving := world.moving).rows:
        return None
    x, y, z = spot[:]  # a Vector is slow to iterate
    ray = (x, y, z + up), (0.0, 0.0, -1.0)
    hit, row = moving.cast_with_row(*ray, up + down)
    if hit is None or (hit.distance > FLUSH and world.still.cast(*ray, hit.distance - FLUSH)):
        return None
    copy = moving.rows_of[hit.name].index(row)
    return Anchor(hit.name, copy, hit.location, moving.matrices[row])
