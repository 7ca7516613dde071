"""Every copy of the bend's formula against `Bend.forward`, on the same bends and points."""

import json
from dataclasses import fields

import bpy
import numpy as np
import pytest

from support.bends import (
    BENDS,
    CENTIMETRE,
    FOOTPRINTS,
    RELIEF,
    RELIEF_BENDS,
    SHAPED_BENDS,
    cloud,
    gap,
)
from support.modifiers import add_modifier, add_points, set_input, world_points
from tsunami.geometry_nodes import ensure_groups, shape_group
from tsunami.geometry_nodes.animated_bend import BASE, drive
from tsunami.locomotion import bend_at
from tsunami.locomotion.bend.ray_pullback import pullback
from tsunami.locomotion.settings import Settings

pytestmark = pytest.mark.blender

HAND = (31.4, -17.3, 5.3)
SLOPE = np.array([(1, 0, 0.4), (0, 1, -0.7)])  # two sides of a face
every_bend = pytest.mark.parametrize("name", BENDS)
ALL = BENDS | RELIEF_BENDS | SHAPED_BENDS


@pytest.mark.parametrize("name", ALL)
def test_the_map_for_one_point(name):
    bend, points = ALL[name], cloud()[-500:]
    assert gap(np.array([bend.shown(point) for point in points]), bend.forward(points)) < 1e-8


@pytest.mark.parametrize(
    "name", [n for n, bend in ALL.items() if not (bend.thesis_form or bend.relief)]
)
def test_the_pickers_scalar_form(name):
    bend, points = ALL[name], cloud()[::20]
    for flat, ray in zip(points, bend.forward(points) - HAND, strict=True):
        length = float(np.linalg.norm(ray))
        direction = tuple((ray / length).tolist())
        curve = pullback(bend, HAND, direction)
        assert curve.sample(length)[:3] == pytest.approx(flat, abs=1e-3)
        assert curve.off_ray(*flat) < 1e-6


@every_bend
@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_the_nodes(scene, name, unit):
    scene.unit_settings.scale_length = unit
    obj = add_points(scene, cloud() / unit)
    add_modifier(obj, ensure_groups()[1], BENDS[name], unit)
    worst = gap(world_points(obj) * unit, BENDS[name].forward(cloud()))
    print(f"largest gap: {worst * 1000:.2f} mm")
    assert worst < CENTIMETRE


@pytest.mark.parametrize("name", RELIEF_BENDS)
def test_the_displays_nodes_over_a_relief(scene, name):
    obj = add_points(scene, cloud())
    bases = np.minimum(RELIEF.bases(cloud()), 1e12)
    obj.data.attributes.new(BASE, "FLOAT", "POINT").data.foreach_set("value", bases)
    drive(obj, scene).set(RELIEF_BENDS[name])
    assert gap(world_points(obj), RELIEF_BENDS[name].forward(cloud())) < CENTIMETRE


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_the_displays_nodes_with_every_shape(scene, unit):
    scene.unit_settings.scale_length = unit
    obj = add_points(scene, cloud() / unit)
    handle = drive(obj, scene)
    for held in ([], SHAPED_BENDS.values()):  # one at a time as in VR, and all as in a video
        handle.hold(held)
        for bend in SHAPED_BENDS.values():
            handle.set(bend)
            assert gap(world_points(obj) * unit, bend.forward(cloud())) < CENTIMETRE


@pytest.mark.parametrize("name", ["circle", "roll"])
def test_a_shapes_own_group_in_a_file_without_scripts(scene, tmp_path, name):
    scene.unit_settings.scale_length = 0.5
    settings = Settings(bend_shape=name, flat_zone=20, skyline=9)
    modifier = add_points(scene, 2 * cloud()).modifiers.new("Bend", "NODES")
    modifier.node_group = shape_group(settings)
    inputs = {"Origin": (8, 6, 4), "Rise": 0.75, "Skyline": 24}
    for key, value in (inputs | ({"Heading": 2.0} if name == "roll" else {})).items():
        set_input(modifier, key, value)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "bent.blend"), copy=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "bent.blend"), use_scripts=False)
    expected = bend_at(None, (4, 3, 2), settings, 0.75, 2.0).forward(cloud())
    assert gap(world_points(bpy.data.objects["Points"]) / 2, expected) < CENTIMETRE


@pytest.mark.parametrize("name", [name for name, bend in ALL.items() if not bend.thesis_form])
def test_a_box_is_shown_within_its_bounds(name):
    bend, rng = ALL[name], np.random.default_rng(2)
    low = cloud()[::10].T
    high = low + rng.uniform(0, 60, low.shape)
    before, after, bottom, top = bend.form.bounds(bend.form.footprints(low, high))
    shares = rng.uniform(-0.5, 1.5, (40, 3, 1)).clip(0, 1)
    shown = bend.forward((low + shares * (high - low)).transpose(0, 2, 1)).transpose(0, 2, 1)
    assert (shown >= np.vstack([low[:2] - before, bottom]) - 1e-3).all()
    assert (shown <= np.vstack([high[:2] + after, top]) + 1e-3).all()


@pytest.mark.parametrize("name", RELIEF_BENDS | SHAPED_BENDS)
def test_the_inverse(name):
    bend = ALL[name]
    assert gap(bend.inverse(bend.forward(cloud())), cloud()) < 1e-3


@pytest.mark.rig
@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_the_shader(rig, backend, tmp_path):
    job = tmp_path / "job.json"
    bends = {
        name: {field.name: getattr(bend, field.name) for field in fields(bend)}
        | {"relief": bool(bend.relief)}
        | {"table": bend.table and (bend.table.columns.tolist(), bend.table.along)}
        for name, bend in ALL.items()
    }
    ground = RELIEF.ground
    relief = {
        "grid": (ground.west, ground.south, ground.cell),
        "heights": ground.heights.tolist(),
        "landmarks": FOOTPRINTS,
    }
    asked = {"bends": bends, "points": cloud().tolist(), "face": np.cross(*SLOPE).tolist()}
    job.write_text(json.dumps(asked | relief), encoding="utf-8")
    scenario = "../../blender_addon/scenarios/shader.py"
    options = {"backend": backend, "runtime": False, "pictures": False, "job": str(job)}
    shown = rig.run(scenario, "bent_points", **options).value
    worst = {name: gap(np.array(shown[name][0]), ALL[name].forward(cloud())) for name in ALL}
    print(f"largest gap: {max(worst.values()) * 1000:.2f} mm")
    assert {name: metres for name, metres in worst.items() if not metres < CENTIMETRE} == {}
    askew = {name: _degrees_askew(ALL[name], np.array(shown[name][1])) for name in ALL}
    print(askew)
    assert {name: degrees for name, degrees in askew.items() if not degrees < 0.5} == {}


def _degrees_askew(bend, normals):
    """From those of tiny bent faces, leaving out the hundredth that may lie across a kink."""
    a, b = (bend.forward(cloud() + side) - bend.forward(cloud() - side) for side in 1e-3 * SLOPE)
    true = np.cross(a, b)
    angles = np.arctan2(np.linalg.norm(np.cross(true, normals), axis=1), (true * normals).sum(1))
    return float(np.degrees(np.percentile(angles, 99)))
