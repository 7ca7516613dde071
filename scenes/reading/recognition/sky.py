"""Recognises a sky: a convex shell that stands far off round the level. Lengths are metres."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Floats, area_vectors, lengths, looked_up, place_copies
from ..marks import SKY, Mark
from ..scene_mesh import SceneMesh
from .islands import spread, vertex_islands, welded
from .material_cues import glows

# The least headroom of a sky: one that glows or is named so, one that goes on far below the
# floor, as no room does, and any other. No roof is as high as VAST.
PAINTED, SUNKEN, PLAIN, VAST = 15.0, 45.0, 70.0, 190.0
SAMPLE, MOST_PIECES, MOST_COPIES = 400, 48, 12
HEAVY = 20_000  # triangles
_NAMED = re.compile(r"sky(?!scraper|light|walk|line|bridge|way)", re.IGNORECASE)
_BOX = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)], bool)


class _SkyPart(NamedTuple):
    """A copy of a mesh, or a loose part of one."""

    source: int
    copy: int
    rows: NDArray[Any]
    low: Floats
    high: Floats


def with_sky(sources: Sequence[SceneMesh]) -> list[SceneMesh]:
    """The sources, with SKY on the unmarked faces that form one."""
    pieces = [
        piece for number, source in enumerate(sources) for piece in _large_pieces(number, source)
    ]
    pieces.sort(key=lambda piece: -float(np.sort(piece.high - piece.low)[1]))
    pieces = pieces[:MOST_PIECES]
    shells = [[piece] for piece in pieces if _is_shell(sources, [piece])]
    alone = {id(piece) for (piece,) in shells}
    panels = _panels([piece for piece in pieces if id(piece) not in alone])
    if len(panels) > 1 and _is_shell(sources, panels):
        shells.append(panels)
    found: dict[int, dict[int, list[Any]]] = {}
    for shell in shells:
        around = [piece for other in shells for piece in other if _span(other) > _span(shell) / 2]
        if _is_sky(sources, shell, around):
            for piece in shell:
                found.setdefault(piece.source, {}).setdefault(piece.copy, []).append(piece.rows)
    result = []
    for number, source in enumerate(sources):
        skies = found.get(number, {})
        for copy, rows in skies.items():
            result.append(source.copies([copy]).marked_as(SKY, np.concatenate(rows)))
        if not skies:
            result.append(source)
        elif rest := [copy for copy in range(len(source.names)) if copy not in skies]:
            result.append(source.copies(rest))
    return result


def _large_pieces(number: int, source: SceneMesh) -> Iterator[_SkyPart]:
    positions, triangles, _ = source.geometry
    low, high = source.box
    reach = float((high - low).max()) * 3 * np.abs(source.matrices[:, :3, :3]).max()
    if reach < 2 * PAINTED or not source.drawn or Mark.NONE not in source.kinds:
        return
    boxes = place_copies(np.where(_BOX, high, low), source.matrices)
    unmarked = np.arange(len(triangles), dtype=np.int32)
    if len(source.kinds) > 1:
        unmarked = unmarked[source.marks == 0]
    sides = np.sort(np.ptp(boxes, axis=1), axis=1)
    large = np.flatnonzero((sides[:, 1] >= PAINTED) & (sides[:, 2] >= 2 * PAINTED))
    for copy in large[np.argsort(-sides[large, 1])][:MOST_COPIES].tolist():
        matrix = source.matrices[copy]
        points = matrix[:3, :3].astype(np.float32) @ positions.T
        points += matrix[:3, 3:].astype(np.float32)
        parts = [unmarked]
        if _has_lid(points, triangles):
            island = vertex_islands(len(positions), joined := welded(source.geometry))
            parts = _large_islands(points, island, joined[:, 0], unmarked)
        for rows in parts:
            some = rows[spread(len(rows), HEAVY)]
            own = points.take(triangles.take(some, axis=0).ravel(), axis=1)
            yield _SkyPart(number, copy, rows, own.min(axis=1), own.max(axis=1))


def _has_lid(points: NDArray[Any], triangles: NDArray[Any]) -> bool:
    """A quick test, for (3, v) points: whether the highest faces roof much of the mesh."""
    heights = points[2]
    top, tall = heights.max(), np.ptp(heights)
    if tall < PAINTED:
        return False
    high = heights >= top - 0.2 * tall
    if len(triangles) > HEAVY:  # a hill or a tower has nothing under its middle
        under = heights < top - 0.45 * tall
        for values in points[:2]:
            at_the_top = values[high]
            margin = 0.1 * np.ptp(at_the_top)
            under &= (at_the_top.min() + margin < values) & (values < at_the_top.max() - margin)
        if not under.any():
            return False
    a, b, c = looked_up(high, triangles).T
    lid = points.take(triangles.compress(a | b | c, axis=0), axis=1)
    if not lid.size:
        return False
    x, y = lid[:2, :, 1:] - lid[:2, :, :1]
    area, spans = np.abs(x[:, 0] * y[:, 1] - x[:, 1] * y[:, 0]).sum() / 2, np.ptp(lid[:2], (1, 2))
    return bool(area > 0.45 * spans.prod() and spans.min() > PAINTED)


def _large_islands(points: Any, island: Any, first: Any, rows: Any) -> list[NDArray[Any]]:
    low, high = np.full((2, 3, len(island)), np.inf, np.float32)
    for axis in range(3):
        np.minimum.at(low[axis], island, points[axis])
        np.minimum.at(high[axis], island, -points[axis])
    used = np.flatnonzero(np.isfinite(low[0]))
    middle = np.sort(-high[:, used] - low[:, used], axis=0)[1]
    largest = np.argsort(-middle)[:MOST_COPIES]
    labels = island[first[rows]]
    parts = [rows[labels == label] for label in used[largest[middle[largest] >= PAINTED]]]
    return [part for part in parts if len(part)]


def _panels(pieces: list[_SkyPart]) -> list[_SkyPart]:
    """The pieces that may form a sky together: walls, a lid, and a bottom under the ground."""
    if not pieces:
        return []
    top = max(piece.high[2] for piece in pieces)
    upper = [piece for piece in pieces if piece.high[2] > top - 0.02 * _span([piece])]
    span = _span(upper)
    upper = [piece for piece in upper if _span([piece]) > 0.3 * span]
    if not upper:
        return []
    bottom = min(piece.low[2] for piece in upper)
    level = [p for p in pieces if p.high[2] < bottom + 0.02 * span and _span([p]) < 1.5 * span]
    under = [p for p in level if p.high[2] < bottom + 0.01 and _span([p]) > 0.9 * span]
    return upper + under if bottom < -PAINTED and top - bottom > PAINTED else upper


def _span(shell: Sequence[_SkyPart]) -> float:
    corners = [corner[:2] for piece in shell for corner in (piece.low, piece.high)]
    return float(np.ptp(corners, axis=0).max())


def _faces(sources: Sequence[SceneMesh], shell: Sequence[_SkyPart], most: int) -> Floats:
    """(t, 3, 3): some of each piece's triangles, in the world."""
    faces = []
    for number, copy, rows, _, _ in shell:
        positions, triangles, _ = sources[number].geometry
        points = positions[triangles[rows[spread(len(rows), most)]]].reshape(-1, 3)
        faces.append(place_copies(points, sources[number].matrices[[copy]]).reshape(-1, 3, 3))
    return np.concatenate(faces)


def _planes(faces: Floats) -> tuple[Floats, Floats]:
    """Outward normals, and each plane's distance from the origin."""
    vectors = area_vectors(faces)
    sound = lengths(vectors) > 1e-4 * lengths(vectors).max()
    normals, centres = vectors[sound] / lengths(vectors[sound])[:, None], faces[sound].mean(axis=1)
    normals[((centres - centres.mean(axis=0)) * normals).sum(axis=1) < 0] *= -1
    return normals, (normals * centres).sum(axis=1)


def _is_shell(sources: Sequence[SceneMesh], shell: Sequence[_SkyPart]) -> bool:
    """Whether the pieces are convex, tall, about as wide as long, and closed all round."""
    sides = np.max([p.high for p in shell], axis=0) - np.min([p.low for p in shell], axis=0)
    if sides[2] < max(PAINTED, 0.1 * sides.max()) or sides[:2].min() < 0.45 * sides[:2].max():
        return False
    faces = _faces(sources, shell, SAMPLE // len(shell))
    normals, distances = _planes(faces)
    if not len(normals):
        return False
    beyond = (faces[:, 0] @ normals.T - distances).max(axis=0)
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    closed = (normals[:, :2] @ (np.cos(turns), np.sin(turns))).max(axis=0).min() > 0.3
    return bool(closed and np.quantile(beyond, 0.9) < 0.003 * sides.max())


def _level(sources: Sequence[SceneMesh], without: Sequence[_SkyPart]) -> tuple[Floats, Floats]:
    """Some triangles of everything else, and how many each stands for."""
    faces, weights = [np.empty((0, 3, 3))], [np.empty(0)]
    for number, source in enumerate(sources):
        free = np.ones(source.triangles, bool)
        own = [piece for piece in without if piece.source == number]
        for piece in own:
            free[piece.rows] = False
        matrices, rows = source.matrices, np.flatnonzero(free)
        if not len(rows):  # the other copies of a shell's mesh
            matrices, rows = np.delete(matrices, [p.copy for p in own], 0), np.flatnonzero(~free)
        if len(matrices) and source.surface is not None:
            positions, triangles, _ = source.geometry
            some = rows[spread(len(rows), max(12, 20 * SAMPLE // len(sources)))]
            copies = matrices[spread(len(matrices), 4)]
            points = place_copies(positions[triangles[some]].reshape(-1, 3), copies)
            faces.append(points.reshape(-1, 3, 3))
            count = len(faces[-1])
            weights.append(np.full(count, len(rows) * len(matrices) / count))
    return np.concatenate(faces), np.concatenate(weights)


def _is_sky(sources: Sequence[SceneMesh], shell: list[_SkyPart], around: list[_SkyPart]) -> bool:
    """Whether a shell stands round the level, and too far off to be its room."""
    top, bottom = max(p.high[2] for p in shell), min(p.low[2] for p in shell)
    own, span = _faces(sources, shell, SAMPLE // len(shell)), _span(shell)
    normals, distances = _planes(own)
    painted = all(_is_painted(sources[piece.source], piece) for piece in shell)
    if not painted and top - bottom < PLAIN:
        return False
    faces, weights = _level(sources, around)
    vectors, centres = area_vectors(faces), faces.mean(axis=1)
    level = np.abs(vectors[:, 2]) > 0.7 * lengths(vectors)
    if not level.any():  # it is its own floor
        return False
    order = np.flatnonzero(level)[centres[level, 2].argsort()]
    areas = (lengths(vectors) * weights)[order].cumsum()
    floor = centres[order[areas.searchsorted(areas[-1] / 2)], 2]
    headroom, sunken = top - floor, floor - bottom > 0.25 * (top - bottom)
    if bottom > floor + 0.25 * headroom:  # it floats overhead
        return False
    if headroom < (PAINTED if painted else SUNKEN if sunken else PLAIN):
        return False
    evident = painted or sunken or headroom >= VAST
    if not evident and (headroom < 0.24 * span or normals[:, 2].max() < 0.5):  # a hall, a stadium
        return False

    sides = normals[:, 2] > -0.9
    gaps = (distances[sides] - centres @ normals[sides].T).min(axis=1)
    things = ~level & (faces[..., 2].max(axis=1) > floor + 0.1)
    inward = ((own[:, 0] - own.mean(axis=(0, 1))) * area_vectors(own)).sum() < 0
    if not things.any():
        corners = faces[spread(len(faces), SAMPLE)].reshape(-1, 3)
        holds_ground = (corners @ normals[sides].T < distances[sides] + 0.01 * span).all()
        rounded = len(own) > 40 and span > 1.5 * headroom
        return bool(painted or inward or holds_ground or (evident and (rounded or sunken)))
    inside = np.average(gaps[things] > 0, weights=weights[things])
    built_on = np.average(np.abs(gaps[things]) < 0.03 * span, weights=weights[things]) > 0.1
    least = 0.1 if painted or headroom >= VAST or (inward and evident) else 0.5
    return bool(inside > least and (evident or not built_on))


def _is_painted(source: SceneMesh, piece: _SkyPart) -> bool:
    """Whether a piece glows, or is called a sky."""
    slots = np.unique(source.slots()[piece.rows]) if source.materials else []
    materials = [source.materials[slot] for slot in slots]
    if len(piece.rows) == source.triangles and _NAMED.search(source.names[piece.copy]):
        return True
    return bool(materials) and all(
        material and (glows(material) or _NAMED.search(material.name)) for material in materials
    )
