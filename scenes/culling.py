"""Finds the runs of tiles that an eye can see, flat or bent."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..locomotion.bend import Bend, Floats

# Rows of the view-projection matrix that sum to its left, right, bottom and top planes.
SIDES = np.array([(1, 0, 0, 1), (-1, 0, 0, 1), (0, 1, 0, 1), (0, -1, 0, 1)], float)


class Tiles:
    """Flat boxes in drawing order. One that is not `active` is never seen, and so ends a run."""

    def __init__(self, low: Floats, high: Floats, active: Any) -> None:
        self._centre, self._half = (high + low) / 2, (high - low) / 2
        self._heights = np.stack([low[:, 2], high[:, 2]])
        # Centre, a 1 for the plane's offset, half size, and a verdict that outweighs them.
        self._boxes = np.column_stack(
            [self._centre, np.ones(len(low)), self._half, np.where(active, 0, -1e30)]
        )
        self._planes = np.ones((4, 8))
        self._bend: Bend | None = None
        self._origin: tuple[float, ...] = ()
        self._radii = self._heights

    def runs(self, view_projection: Any, bend: Bend | None) -> list[int]:
        """Start, end, start, end and so on. The first and the last tile must be inactive."""
        if bend != self._bend:
            self._bend = bend
            self._boxes[:, :3], self._boxes[:, 4:7] = self._centre, self._half
            if bend is not None:
                self._grow(bend)
        self._planes[:, :4] = planes = SIDES @ view_projection
        self._planes[:, 4:7] = np.abs(planes[:, :3])
        seen = (self._planes @ self._boxes.T).min(axis=0) >= 0
        edges: list[int] = ((seen[1:] != seen[:-1]).nonzero()[0] + 1).tolist()
        return edges

    def _grow(self, bend: Bend) -> None:
        """A point rises with the bowl, then moves by its shown height along the normal."""
        if bend.origin != self._origin:
            self._origin = bend.origin
            offset, half = np.abs(self._centre[:, :2] - bend.origin[:2]), self._half[:, :2]
            self._radii = np.stack(
                [np.hypot(*np.maximum(offset - half, 0).T), np.hypot(*(offset + half).T)]
            )
        rise, slope = bend.profile(self._radii)
        if bend.thesis_form:
            shown = self._heights
            rise[0], rise[1], slope[1] = 0, bend.rim_height * (self._radii[0] <= bend.reach), 1
        else:
            shown = bend.shown_height(self._heights - bend.origin[2])
            rise += bend.origin[2]
        low, high = rise[0] + np.minimum(shown[0], 0), rise[1] + np.maximum(shown[1], 0)
        self._boxes[:, 2], self._boxes[:, 6] = (high + low) / 2, (high - low) / 2
        self._boxes[:, 4:6] += (np.abs(shown).max(axis=0) * np.minimum(slope[1], 1))[:, None]
