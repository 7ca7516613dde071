"""Which triangles the shader must cut for one standpoint, and how finely.

The GPU draws such a triangle as a patch: a regular grid of 4^level small ones. Each edge has a
level of its own, which depends on that edge alone, so neighbours meet without cracks.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Indices, Singles
from ...core.progress import Progress, batches
from ...locomotion.bend.bend import Bend
from ...locomotion.bend.relief_form import ReliefForm
from ...locomotion.bend.skyline import PLATEAU, SHOULDER, Skyline
from ...scenes.meshing.adaptive_subdivision import ANGLE, NEAREST, SLACK, SQUEEZE_ANGLE
from .tiled_meshes import TiledMesh, boxes, empty_table, runs

TOP_LEVEL = 7
SECTORS = 12  # around the origin. The bend keeps directions, so the view takes a run of them.
TORN_EDGE = 1 / 30  # of the reach: the longest edge in a bowl that is torn at the rim
STEP = 2048  # triangles: about a third of a millisecond
SLANT = math.sqrt(1.7)  # the most by which `_spans` exceeds an edge's length
NEXT = [1, 2, 0]


class Patches(NamedTuple):
    """The triangles of a tiled mesh's `replaced` tiles, in runs of one level.

    A run is one sector's, or else all those of one tile that surely need no cutting.
    """

    replaced: Any  # (tiles,) bool
    table: Singles  # rows of three vertex numbers and three bits for each edge's level, then zeros
    starts: Indices
    levels: Indices
    low: Singles
    high: Singles


def is_textured(tiled_meshes: Sequence[TiledMesh]) -> bool:
    """Whether any shows an image, for which upright edges are cut too."""
    return any(tiled.state.image or tiled.state.glow_image for tiled in tiled_meshes)


def listing_steps(
    tiled_meshes: Sequence[TiledMesh], bend: Bend, *, textured: bool
) -> Progress[dict[int, Patches]]:
    """The patches of those meshes that need any, by their numbers."""
    found = {}
    for number, tiled in enumerate(tiled_meshes):
        if patches := (yield from patch_steps(tiled, bend, textured=textured)):
            found[number] = patches
    return found


def patch_steps(tiled: TiledMesh, bend: Bend, *, textured: bool) -> Progress[Patches | None]:
    """None if the tiled mesh is fine enough as it is. `bend` is the full one."""
    origin = np.array(bend.origin[:2], np.float32)
    outside = np.maximum(np.maximum(tiled.low[:, :2] - origin, origin - tiled.high[:, :2]), 0)
    replaced = _may_need_cutting(tiled.longest, np.hypot(*outside.T), bend)
    if not replaced.any():
        return None
    total = int(np.diff(tiled.starts)[replaced].sum())
    table = empty_table(total, 4)
    near, far_starts = [], [0]  # in most tiles, only the nearest triangles need a closer look
    for tile in np.flatnonzero(replaced).tolist():
        triangles = tiled.triangles[tiled.starts[tile] : tiled.starts[tile + 1]]
        longest, corners = tiled.longest[tile], tiled.vertices.take(triangles[:, 0], axis=0)
        east, north = corners[:, 0] - origin[0], corners[:, 1] - origin[1]
        doubtful = _may_need_cutting(longest, np.sqrt(east * east + north * north) - longest, bend)
        near.append(triangles.compress(doubtful, axis=0))
        far = triangles.compress(~doubtful, axis=0)
        rows = table[far_starts[-1] : far_starts[-1] + len(far)]
        rows[:, :3], rows[:, 3] = far, 0
        far_starts.append(far_starts[-1] + len(far))
        yield 0
    first_cut = far_starts.pop()
    if first_cut == total:
        return None
    steps = _cut_steps(tiled, np.concatenate(near), bend, textured)
    table[first_cut:total], starts, levels, low, high = yield from steps
    return Patches(
        replaced,
        table,
        np.concatenate([far_starts, first_cut + starts]),
        np.concatenate([np.zeros_like(far_starts), levels]),
        np.concatenate([tiled.low[replaced], low]),
        np.concatenate([tiled.high[replaced], high]),
    )


def _may_need_cutting(longest: Any, distance: Any, bend: Bend) -> Any:
    """For triangles with no longer edge than this, and no nearer corner."""
    finer: Any = _hilliness(bend)
    if skyline := _with_mound(bend):
        near = distance < skyline.mound_radius + SLACK
        finer = np.where(near, max(finer, _flank_fineness(skyline, bend)), finer)
    return SLANT * finer * longest > _allowed(distance - longest / 2, bend)


def _cut_steps(
    tiled: TiledMesh, triangles: Indices, bend: Bend, textured: bool
) -> Progress[tuple[Singles, Indices, Indices, Singles, Singles]]:
    """The last five fields of `Patches`, for some triangles of a tiled mesh."""
    origin, hilly = np.array(bend.origin[:2], np.float32), _hilliness(bend)
    skyline = _with_mound(bend)
    keys = np.empty(len(triangles), np.uint8)
    table = np.empty((len(triangles), 4), np.float32)
    low, high = np.empty((2, len(triangles), 3), np.float32)
    for rows in batches(len(triangles), STEP):
        corners = tiled.vertices.take(triangles[rows].T, axis=0)[..., :3]
        points = np.ascontiguousarray(corners.transpose(2, 0, 1))
        ends = points.take(NEXT, axis=1)
        east, north = (points[:2] + ends[:2]) / 2 - origin[:, None, None]
        dx, dy, dz = ends - points
        run = np.sqrt(dx * dx + dy * dy)
        span = _spans(run, np.abs(dz), textured)
        r = np.sqrt(east * east + north * north)
        if bend.relief is not None and (hilly > 1 or skyline):
            # What is squeezed follows the shape of the base.
            ground = bend.relief.ground.under(corners)
            squeezed = points[2] - ground > bend.knee
            finer = np.where(squeezed | squeezed[NEXT], hilly, 1)
            if skyline:
                over = _over_the_flank(skyline, r, run, points[2], ground)
                finer = np.where(over, np.maximum(finer, _flank_fineness(skyline, bend)), finer)
            span = span * finer
        pieces = span / _allowed(r - run / 2, bend)
        levels = np.ceil(np.log2(np.clip(pieces, 1, 2**TOP_LEVEL))).astype(np.int32)
        turn = np.arctan2(north.sum(axis=0), east.sum(axis=0)) / math.tau + 0.5
        keys[rows] = levels.max(axis=0) * SECTORS + (turn * SECTORS).astype(np.int32) % SECTORS
        table[rows, :3] = triangles[rows]
        table[rows, 3] = levels[0] | levels[1] << 3 | levels[2] << 6
        low[rows], high[rows] = points.min(axis=1).T, points.max(axis=1).T
        yield 0.8 * rows.stop / len(triangles)
    order, starts = runs(keys)
    yield 0.9
    bounds = boxes(low.take(order, axis=0), high.take(order, axis=0), starts)
    yield 1
    level = keys.take(order.take(starts[:-1])).astype(np.int32) // SECTORS
    return table.take(order, axis=0), starts, level, *bounds


def pattern(level: int) -> tuple[Indices, int]:
    """The grid for a level, repeated for several patches since GPUs are slow at tiny instances.

    Returns the triangles, whose vertices are numbered i + 256 j + 65536 patch, and the repeats.
    """
    n, repeats = 2**level, max(1, 64 >> 2 * level)
    cells = [(i, j) for j in range(n + 1) for i in range(n + 1 - j)]
    faces = [((i, j), (i + 1, j), (i, j + 1)) for i, j in cells if i + j < n]
    faces += [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in cells if i + j < n - 1]
    patch = np.arange(repeats)[:, None]
    triangles = [i + 256 * j for face in faces for i, j in face] + 65536 * patch
    return triangles.reshape(-1, 3).astype(np.int32), repeats


def _hilliness(bend: Bend) -> float:
    """How many times more finely the ground's own curves must be followed than the bowl's."""
    if bend.relief is None or bend.curvature == 0:
        return 1
    return math.sqrt(1 + bend.relief.ground.bending / bend.profile.sharpest)


def _with_mound(bend: Bend) -> Skyline | None:
    """The skyline, if its mound rises out of the ground anywhere."""
    if isinstance(bend.form, ReliefForm) and bend.form.skyline.mound_radius and bend.curvature:
        return bend.form.skyline
    return None


def _flank_fineness(skyline: Skyline, bend: Bend) -> float:
    """`_hilliness` for the mound's flank, which bends a floor by its shoulder and by the knee."""
    bending = 1 / SHOULDER + 0.5 / skyline.knee
    return math.sqrt(1 + ANGLE / SQUEEZE_ANGLE * bending / bend.profile.sharpest)


def _over_the_flank(skyline: Skyline, r: Any, run: Any, z: Any, ground: Any) -> Any:
    """Whether edges may be squeezed there. `r` is at their middles, and `z` at their starts."""
    nearest, farthest = r - run / 2 - SLACK, r + run / 2 + SLACK
    lowest = np.minimum(ground, ground[NEXT])
    base = np.maximum(skyline.mounds(farthest), lowest)
    on_flank = (farthest > PLATEAU) & (skyline.mounds(nearest) > lowest)
    return on_flank & (np.maximum(z, z[NEXT]) > base + skyline.knee)


def _spans(run: Any, rise: Any, textured: bool) -> Any:
    """The level length that would stray as far. A plain upright edge stays straight uncut."""
    if textured:  # a wall's picture is squeezed more at its top than at its foot
        return np.sqrt(run * run + run * rise + rise * rise)
    return np.sqrt(run * (run + 2 * np.minimum(rise, run)))


def _allowed(distance: Any, bend: Bend) -> Any:
    """The longest edge that looks curved enough from that far. It never falls with distance."""
    if bend.curvature == 0:
        return np.full_like(distance, np.inf)
    r = np.maximum(distance - SLACK, NEAREST)
    past = np.maximum(r / bend.reach, 1)  # out of reach, the cone curves less and matters less
    # The chord of a curve strays by F'' L² / 8.
    length = past * np.sqrt(8 * ANGLE / bend.profile.sharpest * r)
    if tear := bend.form.tear:
        return np.where(r > tear, np.inf, np.minimum(length, TORN_EDGE * tear))
    return length
