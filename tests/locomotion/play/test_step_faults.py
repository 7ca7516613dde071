"""A shape that cannot be drawn is laid at the door of the technique that gave it."""

import numpy as np
import pytest

from support.driving import Driver, world_with
from tsunami.core.errors import TsunamiError
from tsunami.locomotion.authoring import (
    WHITE,
    Board,
    Line,
    Marker,
    Mesh,
    Model,
    Pose,
    Row,
    SmallScene,
    Step,
    Technique,
    Vector,
)
from tsunami.locomotion.techniques import TECHNIQUES

pytestmark = pytest.mark.blender

OPEN, HERE, UP = world_with(), Pose.upright(), Vector((0, 0, 1))
CORNERS, RGB = [(0, 0, 0), (1, 0, 0), (0, 1, 0)], (1, 0, 0)


def showing(monkeypatch, *shapes):
    class Shower(Technique):
        name = label = "shower"

        def step(self, user, frame, settings, world):
            return Step(user.rig, shapes=list(shapes))

    monkeypatch.setitem(TECHNIQUES, "shower", Shower)
    return Driver("shower", OPEN).run()


@pytest.mark.parametrize(
    ("shape", "fault"),
    [
        ("a line", "str among its shapes"),
        (Line((0, 1, 2)), "a Line that is not a list of points"),
        (Line([(0, 1), (0, 5)]), "a Line that is not a list of points"),
        (Line(iter(CORNERS)), "a Line that is not a list of points"),
        (Line(CORNERS, RGB), "a Line whose colour is not four numbers"),
        (Marker((0, 1, 0), UP, True), "a Marker whose point"),
        (Marker(UP, UP, True, heading=0.5), "a Marker whose normal or heading"),
        (Marker(UP, UP, True, 12), "a Marker whose caption"),
        (Model(CORNERS, HERE), "a Model without a Mesh"),
        (Model(Mesh(CORNERS, [WHITE] * 3), UP), "a Model without a Pose"),
        (Model(Mesh(CORNERS, [WHITE]), HERE), "a Mesh that has not one colour for each corner"),
        (Model(Mesh(CORNERS, [RGB] * 3), HERE), "a Mesh whose colour"),
        (SmallScene(HERE, (0, 0, 0), 50, 0.01), "a SmallScene whose centre"),
        (Board(HERE, "Title", ["A row"]), "a Board whose rows are not Rows"),
        (Board(HERE, "Title", [Row("Speed", 1.5)]), "a Board with .* not text"),
        (Board(HERE, "Title", [Row("Speed", colour=RGB)]), "a Row whose colour"),
    ],
)
def test_a_wrong_shape_is_named_with_its_line(shape, fault, monkeypatch):
    with pytest.raises(TsunamiError, match=rf"step_faults.py, line \d+: step\(\) gave {fault}"):
        showing(monkeypatch, shape)


def test_whatever_can_be_drawn_passes(monkeypatch):
    shapes = (
        Line(np.array(CORNERS), [1, 0, 0, 1]),
        Line([]),
        Marker(UP, None, False, None),
        Model(Mesh([], []), HERE),
        Board(HERE, "", [Row("", None)]),
    )
    assert len(showing(monkeypatch, *shapes).shapes) == len(shapes)
