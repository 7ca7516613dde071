"""The order in which the tiles of all tiled meshes are drawn."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats, Triple
from ...locomotion.bend.bend import Bend
from .culling import Frustum, Tiles
from .tessellation import Patches
from .tiled_meshes import TiledMesh

TRIANGLES, COPIES = -1, -2  # kinds of draw call; the others are patch levels
CALL_COST = 4000  # triangles: fewer are drawn unseen, where skipping them would take another call


class Section(NamedTuple):
    """A group of tiles whose runs are each one draw call."""

    tiled: int
    kind: int
    first_tile: int
    starts: list[int]
    size: int  # the triangles in each thing that `starts` counts
    see_through: bool = False  # its order shows, and must be the same flat and bent


class Run(NamedTuple):
    """What one draw call takes of a tiled mesh: a range of its triangles, copies or patches."""

    tiled: int
    kind: int
    first: int
    end: int
    triangles: int


def all_runs(number: int, tiled: TiledMesh, patches: Patches | None) -> list[Run]:
    """Those that draw all of the tiled mesh that has this number."""
    count = len(tiled.triangles)
    if tiled.copies is not None:
        return [Run(number, COPIES, 0, len(tiled.copies), count * len(tiled.copies))]
    if patches is None:
        return [Run(number, TRIANGLES, 0, count, count)]
    edges = tiled.starts[np.flatnonzero(np.diff(patches.replaced, prepend=True, append=True))]
    runs = [Run(number, TRIANGLES, a, b, b - a) for a, b in edges.reshape(-1, 2).tolist()]
    for level in np.unique(patches.levels).tolist():
        a, b = patches.starts[patches.levels.searchsorted([level, level + 1])].tolist()
        runs.append(Run(number, level, a, b, 4**level * (b - a)))
    return runs


class DrawList(NamedTuple):
    """All tiles in drawing order, for the flat world or for one standpoint."""

    tiles: Tiles
    sections: list[Section]  # one entry for each tile
    patches: dict[int, Patches]
    cost_before: list[int]  # of drawing all tiles before each. An unused one costs a call
    middles: Floats  # of the tiles, in the flat world

    def runs(self, frustum: Frustum, bend: Bend | None, eye: Triple) -> list[Run]:
        """What is to be drawn."""
        in_view, runs = self._in_view(frustum, bend), []
        # The bent program writes its own depth, so nothing is skipped in any order.
        for first_tile, end_tile in in_view if bend else self._nearest_first(in_view, eye):
            tiled, kind, offset, starts, size, _ = self.sections[first_tile]
            first, end = starts[first_tile - offset], starts[end_tile - offset]
            runs.append(Run(tiled, kind, first, end, size * (end - first)))
        return runs

    def _in_view(self, frustum: Frustum, bend: Bend | None) -> list[list[int]]:
        """The first and the end of each run of tiles."""
        edges, before = self.tiles.runs(frustum, bend), self.cost_before
        runs: list[list[int]] = []
        for first, end in zip(edges[::2], edges[1::2], strict=True):
            if runs and before[first] - before[runs[-1][1]] < CALL_COST:
                runs[-1][1] = end
            else:
                runs.append([first, end])
        return runs

    def _nearest_first(self, runs: list[list[int]], eye: Triple) -> list[list[int]]:
        """Within each section, so that the graphics card can skip what the near ones hide."""

        def place(run: list[int]) -> tuple[int, float]:
            section = self.sections[run[0]]
            distance = math.dist(self.middles[(run[0] + run[1]) // 2].tolist(), eye)
            return section.first_tile, 0 if section.see_through else distance

        return sorted(runs, key=place)


def draw_list(tiled_meshes: Sequence[TiledMesh], patches_by_mesh: dict[int, Patches]) -> DrawList:
    """See-through meshes come last, over what is behind them."""
    gap = np.zeros((1, 3))
    lows, highs, active = [gap], [gap], [np.zeros(1, bool)]
    sections, costs = [Section(0, 0, 0, [], 0)], [[0, CALL_COST]]

    def add(tiled: int, kind: int, starts: Any, low: Any, high: Any, used: Any) -> None:
        size = {TRIANGLES: 1, COPIES: len(tiled_meshes[tiled].triangles)}.get(kind, 4**kind)
        see_through = tiled_meshes[tiled].state.see_through
        section = Section(tiled, kind, len(sections), starts.tolist(), size, see_through)
        sections.extend([section] * (len(low) + 1))
        lows.extend([low, gap])
        highs.extend([high, gap])
        active.extend([np.broadcast_to(used, len(low)), np.zeros(1, bool)])
        costs.extend([np.where(used, size * np.diff(starts), CALL_COST).tolist(), [CALL_COST]])

    for i, tiled in sorted(enumerate(tiled_meshes), key=lambda pair: pair[1].state.see_through):
        patches = patches_by_mesh.get(i)
        if patches is not None:
            for level in np.unique(patches.levels)[::-1].tolist():  # the nearest first
                a, b = patches.levels.searchsorted([level, level + 1])
                add(i, level, patches.starts[a : b + 1], patches.low[a:b], patches.high[a:b], True)
        kind = TRIANGLES if tiled.copies is None else COPIES
        add(i, kind, tiled.starts, tiled.low, tiled.high, patches is None or ~patches.replaced)
    low, high = np.vstack(lows), np.vstack(highs)
    tiles, middles = Tiles(low, high, np.hstack(active)), (low + high) / 2
    return DrawList(tiles, sections, patches_by_mesh, list(accumulate(chain(*costs))), middles)
