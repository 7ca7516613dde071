"""A plain seeded block city with a central square. Lengths are metres."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from itertools import pairwise, product

import bpy

from ..locomotion.errors import TsunamiError
from .city_mesh import Face, Patch, Rect, band, ground_faces, new_object
from .daylight import add_daylight, new_sun

__all__ = ["add_daylight", "new_city"]

SMALLEST, LARGEST = 200.0, 5000.0
PITCH = 80.0  # between streets
SQUARE_X, SQUARE_Y = 64.0, 40.0  # the streets around the square
STREET, AVENUE = 7.0, 10.0  # half widths; the avenue runs along x = 0
KERB, PAVEMENT, ALLEY, STOREY = 0.12, 4.0, 3.0, 3.4
# Detail ends at these distances from the square, which keeps a 1 km city near 25,000 triangles.
DASHES_WITHIN, CROSSINGS_WITHIN, WINDOWS_WITHIN = 270.0, 105.0, 135.0

WALLS = {
    "Cream": 0xEFE2C4,
    "Ochre": 0xE6BE7E,
    "Brick": 0xC9826A,
    "Chalk": 0xE9E8E2,
    "Rose": 0xE0B0A0,
    "Blue": 0xA5BDD0,
    "Sage": 0xB9C7A8,
}
ROOFS = {
    "Tile": 0xCF6F4E,
    "Clay": 0xE09A6A,
    "Wine": 0xA85A4C,
    "Sand": 0xDDC08C,
    "Copper": 0x6FAE9F,
    "Slate": 0x6486AD,
}
PALETTE = {
    "Asphalt": 0x85878C,
    "Paint": 0xF7F5EC,
    "Pavement": 0xCBC7BE,
    "Kerb": 0xA9A69F,
    "Paving": 0xD9CBB0,
    "Dark Paving": 0xC2AE92,
    "Grass": 0x86B45C,
    "Leaves": 0x4F8F48,
    "Light Leaves": 0x76A843,
    "Bark": 0x7A5C44,
    "Glass": 0x5C7890,
    **WALLS,
    **ROOFS,
}


def new_city(scene: bpy.types.Scene, seed: int = 0, size: float = 1000.0) -> bpy.types.Collection:
    """Add a city `size` metres across to `scene`, in a new collection, and return that."""
    if not SMALLEST <= size <= LARGEST:
        raise TsunamiError(f"A city is {SMALLEST:g} to {LARGEST:g} m across, not {size:g} m")
    rng = random.Random(seed)
    half = size / 2
    xs, ys = sorted([0.0, *_street_lines(SQUARE_X, half)]), _street_lines(SQUARE_Y, half)
    patches = [Patch(Rect(-half, -half, half, half), "Asphalt"), *_markings(xs, ys)]
    buildings: list[Face] = []
    trees: list[Face] = []

    for (west, east), (south, north) in product(pairwise(xs), pairwise(ys)):
        block = Rect(west + _width(west), south + STREET, east - _width(east), north - STREET)
        x, y = block.centre
        if abs(x) < SQUARE_X and abs(y) < SQUARE_Y:
            continue
        patches.append(Patch(block, "Pavement", KERB))
        plot = block.inset(PAVEMENT)
        if math.hypot(x, y) > WINDOWS_WITHIN and rng.random() < 0.1:
            patches += _lawns(plot)
            for lawn in _lawns(plot):
                trees += _grove(lawn.rect, rng)
        else:
            for lot in _lots(plot, rng):
                buildings += _building(lot, rng)

    square = Rect(-SQUARE_X, -SQUARE_Y, SQUARE_X, SQUARE_Y).inset(STREET)
    patches += _square(square)
    for x, y in product((-50, -38, 38, 50), (-18, 0, 18)):
        patches.append(Patch(Rect(x, y, x, y).inset(-3), "Grass", KERB))
        trees += _tree(x, y, rng)

    unit = scene.unit_settings.scale_length
    parts = {"Ground": list(ground_faces(patches, "Kerb")), "Buildings": buildings, "Trees": trees}
    objects = [new_object(name, faces, PALETTE, unit) for name, faces in parts.items()]
    sun = new_sun()
    sun.location.z = 120 / unit
    collection = bpy.data.collections.new("City")
    for obj in (*objects, sun, _start(unit)):
        collection.objects.link(obj)
    scene.collection.children.link(collection)
    add_daylight(scene)
    return collection


def _start(unit: float) -> bpy.types.Object:
    start = bpy.data.objects.new("Start", None)
    start["tsunami_marker"] = "start"
    start.empty_display_type, start.empty_display_size = "ARROWS", 2 / unit
    return start


def _street_lines(first: float, half: float) -> list[float]:
    """Centre lines on both sides of the square. The last blocks stretch to the city's edge."""
    last = half - STREET - 1
    count = max(1, round((last - first) / PITCH))
    side = [first + PITCH * i for i in range(count)] + [last] * (last - first >= PITCH / 2)
    return sorted([*side, *(-line for line in side)])


def _width(x: float) -> float:
    return AVENUE if x == 0 else STREET


def _markings(xs: list[float], ys: list[float]) -> Iterator[Patch]:
    for x, (south, north) in product(xs, pairwise(ys)):
        middle = (south + north) / 2
        if x != 0 or middle != 0:
            distance = math.hypot(x, middle) * (0.4 if x == 0 else 1)  # the avenue has more paint
            for a, b, side, other in _paint(south + STREET, north - STREET, _width(x), distance):
                yield Patch(Rect(x + side, a, x + other, b), "Paint")
    for y, (west, east) in product(ys, pairwise(xs)):
        distance = math.hypot((west + east) / 2, y)
        for a, b, side, other in _paint(west + _width(west), east - _width(east), STREET, distance):
            yield Patch(Rect(a, y + side, b, y + other), "Paint")


def _paint(
    start: float, end: float, half_width: float, distance: float
) -> Iterator[tuple[float, float, float, float]]:
    """The marks between two junctions, as (from, to) along the street and (from, to) across it."""
    if distance < CROSSINGS_WITHIN:
        stripes = int(half_width / 2 - 0.5)
        for along, i in product((start + 1, end - 5), range(-stripes, stripes + 1)):
            yield along, along + 4, 2 * i - 0.5, 2 * i + 0.5
    if distance < DASHES_WITHIN:
        count = max(1, round((end - start - 12) / 14))
        for i in range(count):
            middle = start + 6 + (end - start - 12) * (i + 0.5) / count
            yield middle - 3, middle + 3, -0.2, 0.2


def _square(square: Rect) -> Iterator[Patch]:
    """Level with the road, and chequered so that distance and slope show underfoot."""
    yield Patch(square, "Paving")
    for i, j in product(range(-5, 6), repeat=2):
        if (i + j) % 2:
            yield Patch(Rect(5 * i, 5 * j, 5 * i, 5 * j).inset(-2.5), "Dark Paving")


def _lawns(plot: Rect) -> list[Patch]:
    """Four lawns between two paths."""
    x, y = plot.centre
    across = product(
        [(plot.west, x - 2), (x + 2, plot.east)], [(plot.south, y - 2), (y + 2, plot.north)]
    )
    return [Patch(Rect(w, s, e, n), "Grass", KERB) for (w, e), (s, n) in across]


def _grove(lawn: Rect, rng: random.Random) -> Iterator[Face]:
    w, s, e, n = lawn.inset(3)
    for _ in range(2):
        yield from _tree(rng.uniform(w, e), rng.uniform(s, n), rng)


def _tree(x: float, y: float, rng: random.Random) -> Iterator[Face]:
    size, turn = rng.uniform(0.85, 1.25), rng.uniform(0, math.tau)
    leaves = rng.choice(["Leaves", "Light Leaves"])

    def ring(corners: int, radius: float, z: float) -> list[tuple[float, float, float]]:
        angles = [turn + math.tau * i / corners for i in range(corners)]
        r = radius * size
        return [(x + r * math.cos(a), y + r * math.sin(a), z * size) for a in angles]

    yield from band(ring(3, 0.35, 0), ring(3, 0.25, 3.2), "Bark")
    low, high = ring(5, 3.2, 4), ring(5, 2.4, 6.8)
    yield from band(low, high, leaves)
    for i in range(5):
        yield Face([low[i], low[i - 1], (x, y, 2.6 * size)], leaves)
        yield Face([high[i - 1], high[i], (x, y, 8.4 * size)], leaves)


def _lots(plot: Rect, rng: random.Random) -> Iterator[Rect]:
    """Split across the longer side, with an alley between, until the pieces are building-sized."""
    w, s, e, n = plot
    if max(e - w, n - s) < rng.uniform(34, 50):
        yield plot
        return
    share, gap = rng.uniform(0.38, 0.62), ALLEY / 2
    x, y = w + share * (e - w), s + share * (n - s)
    if e - w > n - s:
        halves = Rect(w, s, x - gap, n), Rect(x + gap, s, e, n)
    else:
        halves = Rect(w, s, e, y - gap), Rect(w, y + gap, e, n)
    for half in halves:
        yield from _lots(half, rng)


def _building(lot: Rect, rng: random.Random) -> Iterator[Face]:
    """A box with one flat roof: anything on top would flicker once the skyline squeezes it."""
    distance = math.hypot(*lot.centre)
    near = distance < WINDOWS_WITHIN
    storeys = rng.randint(3, 6) if near else 3 + int(21 * rng.random() ** 2.5)
    top = storeys * STOREY + 1
    wall, roof = rng.choice(list(WALLS)), rng.choice(list(ROOFS))
    levels = [0.0]
    if near:
        levels += [STOREY * i + z for i in range(storeys) for z in (1.2, 2.7)]
    for i, (low, high) in enumerate(pairwise([*levels, top])):
        yield from band(lot.corners(low), lot.corners(high), "Glass" if i % 2 else wall)
    inner = lot.inset(1.2) if distance < DASHES_WITHIN * 1.3 else lot
    if inner != lot:
        yield from band(lot.corners(top), inner.corners(top), wall)
    yield Face(inner.corners(top), roof)
