"""A start in the open, near the middle."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .features import Array, Feature
from .overlay import Shape, by_cell, cells
from .rings import distance, winding

ROOM = 6.0  # metres to the nearest wall or water
TRIES = 400


def open_spot(
    features: Sequence[Feature], obstacles: Sequence[Shape], box: Array
) -> tuple[float, float, float]:
    """x, y and yaw: along a street if there is one, since a street leads somewhere."""
    near = by_cell(obstacles, box)

    def is_open(spot: Array, room: float) -> bool:
        others = {i for cell in cells(spot - room, spot + room) for i in near[cell]}
        return not any(_blocks(obstacles[i], spot, room) for i in others)

    streets = [
        np.stack([path[:-1], path[1:]], axis=1)
        for feature in features
        if feature.style.kind == "road" and feature.style.width >= 5
        for path in feature.paths
    ]
    grid = np.stack(np.meshgrid(*np.linspace(*box, 41)[1:-1].T), axis=-1).reshape(-1, 1, 2)
    anywhere = grid + np.array([[0, -1], [0, 1]])
    for edges, room, tries in (
        (np.concatenate([anywhere[:0], *streets]), ROOM, TRIES),
        (anywhere, ROOM, len(grid)),
        (anywhere, 1.0, len(grid)),
    ):
        spots = edges.mean(axis=1)
        for i in np.hypot(*spots.T).argsort()[:tries]:
            if (abs(spots[i]) < box[1] - 1).all() and is_open(spots[i], room):
                east, north = edges[i, 1] - edges[i, 0]
                return float(spots[i, 0]), float(spots[i, 1]), math.atan2(-east, north)
    return 0.0, float(box[0, 1]) + ROOM, 0.0  # in the margin, which has no buildings


def _blocks(shape: Shape, spot: Array, room: float) -> bool:
    if (spot < shape.low - room).any() or (spot > shape.high + room).any():
        return False
    # Edges on all sides make a courtyard, or an island in a lake.
    starts, ends = (shape.edges - spot).transpose(1, 0, 2)
    sweep = np.arctan2(
        starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0], (starts * ends).sum(axis=1)
    )
    enclosed = abs(sweep).sum() > 4 * math.pi - 1e-6
    return bool(enclosed or winding(shape.edges, spot[None])[0] or distance(shape.edges, spot) < room)
