"""The faces that a grid's columns cross, against rays."""

import bpy  # noqa: F401 (mathutils comes with it)
import numpy as np
import pytest

from tsunami.core.progress import finish
from tsunami.locomotion import World
from tsunami.locomotion.collision import sections
from tsunami.locomotion.collision.sections import Sections
from tsunami.locomotion.collision.solids import Solid
from tsunami.locomotion.terrain.columns import Columns
from tsunami.locomotion.terrain.grids import Grid

pytestmark = pytest.mark.blender


def crossed(solid, grid, **options):
    world = World.from_solids([solid])
    probe = Sections([solid], world.cast, world.low, world.high)
    return world, Columns(grid, finish(probe.crossing_steps(grid, **options)))


def heap(seed, copies=1):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(-40, 40, (60, 1, 3)) + rng.normal(0, 9, (60, 3, 3))
    matrices = np.tile(np.eye(4), (copies, 1, 1))
    matrices[:, 0, 3] = 200 * np.arange(copies)
    return Solid.of(corners.reshape(-1, 3), np.arange(180).reshape(-1, 3), matrices=matrices)


def by_rays(world, x, y):
    heights, z = [], 200
    while hit := world.cast((x, y, z), (0, 0, -1)):
        heights.insert(0, hit.location[2])
        z = hit.location[2] - 1e-4
    return heights


@pytest.mark.parametrize("seed", range(4))
def test_each_column_has_what_rays_meet(seed):
    grid = Grid(-30.3, -45.1, 2.5, 30, 26)
    world, columns = crossed(heap(seed), grid)
    _, top = crossed(heap(seed), grid, top_only=True)
    for place, (x, y, _) in enumerate(grid.points(np.arange(30 * 26))):
        expected = by_rays(world, x, y)
        assert columns.height[columns.place == place] == pytest.approx(expected, abs=0.01)
        assert top.height[top.place == place] == pytest.approx(expected[-1:], abs=0.01)


def test_a_forest_is_sampled_by_rays_with_the_same_result(monkeypatch):
    grid, forest = Grid(-30.3, -45.1, 5, 15, 13), heap(0, copies=3400)
    _, drawn = crossed(forest, grid)
    monkeypatch.setattr(sections, "MOST_COPIED", 0)
    _, cast = crossed(forest, grid)
    assert cast.height == pytest.approx(drawn.height, abs=0.01)


def test_no_point_falls_between_two_triangles():
    square = [(-1, -1, 2), (9, -1, 2), (9, 9, 2), (-1, 9, 2), (4, 4, 2)]
    fan = Solid.of(square, [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)], "Floor")
    _, columns = crossed(fan, Grid(0, 0, 1, 9, 9))
    assert columns.place.tolist() == list(range(81))
    assert (columns.height == 2).all()


def test_plumb_walls_are_walls_and_no_floors_however_often_they_are_asked_for():
    ring = [(0.5, 0.5), (4.5, 0.5), (4.5, 4.5), (0.5, 4.5)]
    corners = [(x, y, z) for z in (0, 3) for x, y in ring]
    walls = [(i, (i + 1) % 4, 4 + i) for i in range(4)]
    hut = Solid.of(corners, [*walls, (4, 5, 6), (4, 6, 7)], "Hut")
    world, grid = World.from_solids([hut]), Grid(0, 0, 1, 6, 6)
    probe = Sections([hut], world.cast, world.low, world.high)
    for _ in range(2):
        assert probe.has_floors(2.9, 3.1, 0.7)
        assert not probe.has_floors(1, 2, 0.7)
        assert Columns(grid, finish(probe.crossing_steps(grid))).height.tolist() == [3] * 16
        assert sum(len(cuts.line) for _, cuts in probe.walls(grid, 0.7)) >= 16
