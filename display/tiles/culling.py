"""Finds the runs of tiles that an eye can see, flat or bent."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...locomotion.bend.bend import Bend
from ...locomotion.bend.form import Footprints
from ...locomotion.pose import Matrix

WIDER, FARTHER_OUT = 1.07, 0.3  # about 2 degrees on each side of a headset's view, and metres
LEAD = 0.6  # of the way that an eye has come: how far ahead of it the next frustum is placed
# Rows of the view-projection matrix that sum to its left, right, bottom and top planes.
SIDES = Matrix([(1, 0, 0, WIDER), (-1, 0, 0, WIDER), (0, 1, 0, WIDER), (0, -1, 0, WIDER)])


class Frustum:
    """A little more than an eye sees, so that what is found in it serves for several frames."""

    def __init__(self, view: Matrix, projection: Matrix) -> None:
        self.view, self.projection = view, projection
        self.planes = SIDES @ projection @ view
        for plane in self.planes[:]:
            plane.w += FARTHER_OUT * plane.xyz.length

    @classmethod
    def after(cls, earlier: Iterable[Frustum], view: Matrix, projection: Matrix) -> Frustum:
        """For an eye that has left the earlier ones, newest first. It will likely turn on."""
        if last := next((each for each in earlier if each.projection == projection), None):
            ahead = cls(view + (view - last.view) * LEAD, projection)
            if ahead.covers(view, projection):
                return ahead
        return cls(view, projection)

    def covers(self, view: Matrix, projection: Matrix) -> bool:
        """In clip space a view is a cube, whose corners must lie inside every plane."""
        # Inverting their product would lose too much in single precision.
        planes = self.planes @ view.inverted_safe() @ projection.inverted_safe()
        for plane in planes[:]:  # slices are quicker than iterating
            x, y, z, w = plane[:]
            if not abs(x) + abs(y) + abs(z) <= w:  # so also if any is no number
                return False
        return True


class Tiles:
    """The flat boxes of all tiles, in drawing order.

    One that is not `active` is never seen, and so ends a run.
    """

    def __init__(self, low: Floats, high: Floats, active: Any) -> None:
        # Rows: the low corner, a 1 for the plane's offset, the high corner, and a verdict that
        # outweighs them.
        rows = [low.T, np.ones(len(low)), high.T, np.where(active, 0, -1e30)]
        self._flat = np.ascontiguousarray(np.vstack(rows), float)
        self._boxes = self._flat.copy()
        self._planes = np.ones((4, 8))
        self._bend: Bend | None = None
        self._site: object = None
        self._footprints: Footprints | None = None

    def runs(self, frustum: Frustum, bend: Bend | None) -> list[int]:
        """Start, end, start, end and so on. The first and the last tile must be inactive."""
        if bend is not None and bend is not self._bend and bend != self._bend:
            self.bend(bend)
        planes = np.array([plane[:] for plane in frustum.planes[:]])
        # Each plane is tested against the corner that lies farthest inside it.
        np.minimum(planes, 0, out=self._planes[:, :4])
        np.maximum(planes, 0, out=self._planes[:, 4:])
        self._planes[:, 3], self._planes[:, 7] = planes[:, 3], 1
        seen = np.minimum.reduce(self._planes.dot(self._boxes if bend else self._flat)) >= 0
        return [edge + 1 for edge in (seen[1:] != seen[:-1]).nonzero()[0].tolist()]

    def bend(self, bend: Bend) -> None:
        """Make each box hold its tile as this bend shows it."""
        low, high = self._flat[:3], self._flat[4:7]
        if self._footprints is None or bend.site != self._site:
            self._site, self._footprints = bend.site, bend.form.footprints(low, high)
        before, after, bottom, top = bend.form.bounds(self._footprints)
        np.subtract(low[:2], before, out=self._boxes[:2])
        np.add(high[:2], after, out=self._boxes[4:6])
        self._boxes[2], self._boxes[6], self._bend = bottom, top, bend
