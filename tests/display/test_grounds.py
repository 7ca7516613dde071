"""A bent ground has no cracks, and hides no road that lies on it."""

import pytest

pytestmark = pytest.mark.venv


@pytest.mark.parametrize("backend", ["opengl", "vulkan"])
def test_bent_grounds(rig, backend):
    options = {"backend": backend, "runtime": False, "pictures": False}
    figures = rig.run("grounds.py", "everything", **options).value
    print(figures)
    counts = figures["coarse_ground"]
    assert max(counts.values()) <= 4 * min(counts.values()) < 100_000
    assert figures["edited_ground"] == 0
    in_cracks, in_a_slit = figures["ground_in_pieces"]
    assert in_cracks == 0
    assert in_a_slit > 500
    hidden, undersides = figures["roads_on_slopes"]
    assert hidden < 0.002
    assert undersides < 100
    roofs, walls = figures["roof_edges"]
    assert roofs < 10
    assert walls > 100_000
