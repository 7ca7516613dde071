"""Shows the bend through the node group, with the user's own materials."""

from __future__ import annotations

import time
from collections.abc import Iterator

from ..locomotion.bend import Bend
from ..scenes.picture import Part
from ..scenes.stage import Stage

SPARE_TIME = 0.003  # seconds of a frame for cutting ahead


class NodeDisplay:
    """The cut is finest around one spot, so it is redone in spare time when the user has left."""

    def __init__(self, stage: Stage, parts: list[Part]) -> None:
        self._stage = stage
        self._parts = parts
        self._cutting: Iterator[float] | None = None

    def prepare(self, bend: Bend, *, hurry: bool) -> None:
        if self._stage.fits(bend):
            self._cutting = None
        elif hurry:
            self._cutting = None
            self._stage.fill(self._parts, bend)
        else:
            self._cutting = self._cutting or self._stage.fill_steps(self._parts, bend)
            end = time.perf_counter() + SPARE_TIME
            if all(time.perf_counter() < end for _ in self._cutting):
                self._cutting = None

    def show(self, bend: Bend | None) -> None:
        if bend is not None:
            self._stage.show(bend)
