"""New City."""

import bpy
import numpy as np
import pytest

from tsunami.locomotion.errors import TsunamiError
from tsunami.scenes.city import new_city
from tsunami.scenes.picture import read_parts
from tsunami.scenes.survey import survey


def corners(scene, seed=0, size=400):
    """The triangles of a new city's objects, in metres."""
    collection = new_city(scene, seed, size)
    unit = scene.unit_settings.scale_length
    found = {part.name: part.positions[part.triangles] * unit for part in read_parts(survey(scene))}
    bpy.data.batch_remove([*collection.objects, collection])
    return found


def test_a_seed_gives_one_city_in_any_unit(scene):
    first, other = corners(scene, 1)["Buildings"], corners(scene, 2)["Buildings"]
    scene.unit_settings.scale_length = 0.01
    again = corners(scene, 1)["Buildings"]
    assert np.sort(again, axis=None) == pytest.approx(np.sort(first, axis=None), abs=1e-3)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("size", [200, 333, 1000])
def test_the_ground_is_one_upward_sheet_around_an_open_square(scene, size):
    city = corners(scene, size=size)
    a, b, c = city["Ground"].astype(float).transpose(1, 0, 2)
    seen_from_above = np.cross(b - a, c - a)[:, 2] / 2
    assert seen_from_above.min() >= 0
    assert seen_from_above.sum() == pytest.approx(size**2)
    assert np.abs(city["Buildings"][..., :2]).max() < size / 2
    for name in ("Buildings", "Trees"):
        assert np.linalg.norm(city[name][..., :2], axis=-1).min() > 30


def test_the_users_world_and_objects_stay(scene):
    world = scene.world = bpy.data.worlds.new("Night")
    bpy.ops.mesh.primitive_cube_add()
    collection = new_city(scene, size=200)
    assert scene.world == world
    assert set(scene.objects) - set(collection.objects) == {bpy.data.objects["Cube"]}
    assert collection.objects["Start"]["tsunami_marker"] == "start"


@pytest.mark.parametrize("size", [0, 199, 5001, float("nan")])
def test_a_bad_size_adds_nothing(scene, size):
    with pytest.raises(TsunamiError, match="200 to 5000 m"):
        new_city(scene, size=size)
    assert not bpy.data.objects
