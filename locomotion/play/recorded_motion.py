"""What a recording keeps of the things that move, and how a replay gets them back."""

from __future__ import annotations

import base64
import zlib
from collections import defaultdict, deque
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ..collision.solids import Authored, Solid, digest
from ..collision.world import World


def described(world: World) -> dict[str, Any] | None:
    """Which solids move, and where they are now. None if nothing moves or deforms."""
    if not (world.moving.rows or world.deforming):
        return None
    matrices = world.moving.matrices
    marks = {id(solid): _mark(solid) for solid in world.moving.solids}
    return {
        "scene": world.shapes_digest,
        "deforming": sorted(world.deforming),
        "box": list(world.still_box),
        "rows": [[solid.names[copy], marks[id(solid)]] for solid, copy in world.moving.rows],
        "matrices": packed(np.zeros_like(matrices), matrices),
    }


def replays_in(world: World, other: World) -> bool:
    """Whether one scene serves to replay both. Only what moves or deforms is found by its name."""
    names = [(set(one.moving.names), one.deforming) for one in (world, other)]
    return names[0] == names[1] and world.shapes_digest == other.shapes_digest


def restored(world: World, moving: dict[str, Any]) -> World | None:
    """A scene at any frame, with things as they were `described`. None if it is another scene."""
    names = frozenset(name for name, _ in moving["rows"])
    if world.digest_but_for(names, frozenset(moving.get("deforming", ()))) != moving["scene"]:
        return None
    copies: dict[tuple[str, int], deque[Solid]] = defaultdict(deque)
    for solid in world.solids_of(names):
        mark = _mark(solid)
        for copy, name in enumerate(solid.names):
            copies[name, mark].append(solid.some([copy]))
    rows = [copies[name, mark].popleft() for name, mark in moving["rows"] if copies[name, mark]]
    if len(rows) != len(moving["rows"]):
        return None
    world = world.edited(names, world.solids_of(set(world.moving.names) - names), rows)
    world.still_box = np.array(moving["box"], np.float64).reshape(6).tolist()
    world.move(unpacked(np.zeros_like(world.moving.matrices), moving["matrices"]))
    return world


def packed(before: Floats, after: Floats) -> str:
    """The bits that differ, compressed, so that a number that stays the same takes no room."""
    changed = before.astype("<f8").view("<u8") ^ after.astype("<f8").view("<u8")
    return base64.b64encode(zlib.compress(changed.tobytes(), 1)).decode()


def unpacked(before: Floats, text: str) -> Floats:
    """The matrices that were `packed` after these."""
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), before.nbytes + 1)
    except zlib.error as error:
        raise ValueError(str(error)) from error
    changed = np.frombuffer(data, "<u8").reshape(before.shape)
    after: Floats = (before.astype("<f8").view("<u8") ^ changed).view("<f8")
    return after


def _mark(solid: Solid) -> int:
    """Tells the meshes of one object apart."""
    return zlib.crc32(digest([Authored(solid.some([0]))], frozenset(solid.names[:1])).encode())
