"""What the shader really draws, on both of Blender's graphics backends."""

import pytest


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_the_shaders_output(rig, backend):
    options = {"backend": backend, "runtime": False, "pictures": False}
    figures = rig.run("scenarios/shader.py", "everything", **options).value
    print(figures)
    assert max(figures["agrees_with_the_bend"].values()) < 10  # mm
    assert max(figures["looks_like_solid"].values()) < 5  # of 255
    counts = figures["coarse_ground"]
    assert max(counts.values()) <= 4 * min(counts.values()) < 100_000
    assert figures["a_forest"] < 0.5  # of all its triangles


def test_hundreds_of_objects_in_vr(rig):
    rig.run("scenarios/crowd.py", "many_objects")


def test_the_headset_check(rig):
    result = rig.run("scenarios/crowd.py", "headset_check").value
    for line in ("Floor: +0.03 m", "Buttons: all 12 work", "dropped, bending", "Runtime: Monado"):
        assert line in result
