"""The cues for motion and depth, as the shader really draws them."""

import pytest

pytestmark = pytest.mark.venv


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_shade_corners_lamps_and_detail(rig, backend):
    options = {"backend": backend, "runtime": False, "pictures": False}
    figures = rig.run("scenarios/cues.py", "everything", **options).value
    print(figures)
    assert min(figures["right_angles"]) > 1.15
    assert figures["sunlit_walls"] > 1.1
    assert max(figures["corners"]) < 0.8
    assert figures["wall_feet"] < 0.02
    assert max(figures["changes"]) < 0.01  # by the bend, or by the viewer's moving on
    red, green, _ = figures["lamps"]["under"]
    assert red > 0.2
    assert max(green, *figures["lamps"]["behind"], figures["lamps"]["ceiling"]) < 0.005
    assert figures["lamps"]["from_a_globe"] == pytest.approx(1, abs=0.02)
    assert figures["lamps"]["from_a_recess"] > 0.2
    assert figures["detail"].pop("own") < 1e-3
    for kind in figures["detail"].values():
        none, usual, double = kind["contrasts"]
        assert none < 1e-3
        assert usual > 0.04
        assert double == pytest.approx(2 * usual, rel=0.1)
        assert max(kind["shimmer"]) < 0.05


def test_a_fault_gives_the_preferences_back_and_a_refused_shader_gives_way_to_nodes(rig):
    problem = rig.run("scenarios/cues.py", "faults", pictures=False).value
    assert "did not compile" in problem
    assert "Geometry Nodes" in problem
