"""What the shader really draws, on both of Blender's graphics backends."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.venv


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_the_shaders_output(rig, backend):
    options = {"backend": backend, "runtime": False, "pictures": False}
    figures = rig.run("scenarios/shader.py", "everything", **options).value
    print(figures)
    assert max(figures["agrees_with_the_bend"].values()) < 10  # mm
    assert max(figures["looks_like_solid"].values()) < 5  # of 255
    assert figures["skies_match"] < 2  # of 255
    assert figures["a_forest"] < 0.5  # of all its triangles


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_materials_and_backdrops(rig, backend):
    options = {"backend": backend, "runtime": False, "pictures": False}
    figures = rig.run("scenarios/materials.py", "everything", **options).value
    print(figures)
    assert max(figures["looks_like_cycles"].values()) < 0.04
    assert figures["nothing_pops"] < 0.005


def test_hundreds_of_objects_in_vr(rig):
    rig.run("scenarios/crowd.py", "many_objects")


def test_the_headset_check(rig):
    result = rig.run("scenarios/crowd.py", "headset_check").value
    for line in ("Floor: +0.03 m", "Buttons: all 12 work", "dropped, bending", "Runtime: Monado"):
        assert line in result
    assert re.search(r"Drawing, bent: [\d.]+ ms, [\d.]+ of Blender's", result)


def test_the_shader_and_the_overlay_draw_on_the_wheel():
    tests = Path(__file__).resolve().parents[1]
    done = subprocess.run(
        [sys.executable, tests / "blender_addon" / "scenarios" / "on_the_wheel.py"],
        env={**os.environ, "PYTHONPATH": str(tests)},
        capture_output=True,
        text=True,
        timeout=200,
        check=False,
    )
    if "There is a context" not in done.stdout and "Traceback" not in done.stderr:
        pytest.skip("the bpy wheel finds no graphics context; on Linux it needs EGL")
    assert "FIGURES" in done.stdout, done.stderr
    figures = json.loads(done.stdout.partition("FIGURES")[2])
    assert figures["degrees"] < 0.2
    assert figures["bowl"] > 0.6
    assert figures["green"] > 5e-4
    assert figures["foot"] < 0.8


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_shadows_stay_on_the_ground_and_are_drawn_once(rig, backend):
    options = {"backend": backend, "runtime": False}
    found, maps = rig.run("scenarios/cues.py", "shadows_lie_where_rays_say", **options).value
    assert len(found["shade"]) >= 4
    assert max(found["shade"]) < 0.7 * min(found["sun"])
    assert max(found["sun"]) < 1.02 * min(found["sun"])
    assert maps == 1


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_see_through_opens_a_wall_round_the_marker_only(rig, backend):
    options = {"backend": backend, "runtime": False}
    closed, opened = rig.run("scenarios/see_through.py", "shows_what_is_behind", **options).value
    assert max(*closed, opened[1]) < 0.05
    assert opened[0] > 0.1


def test_see_through_opens_no_hole_to_the_sky(rig):
    least_alpha = rig.run("scenarios/see_through.py", "shows_no_sky_in_a_hillside", runtime=False)
    assert least_alpha.value > 0.99
