"""The controllers' models, and when their buttons are labelled with what."""

import pytest

from support.driving import Driver, world_with
from support.studying import Sitting, small_study
from tsunami.locomotion.authoring.shapes import Board, Model, SmallScene
from tsunami.locomotion.input.controls import Input, Side
from tsunami.locomotion.input.frame import Frame, Hand
from tsunami.locomotion.play.controller_model import controller_mesh
from tsunami.locomotion.play.shown_controllers import ButtonLabels
from tsunami.locomotion.pose import Pose, Vector
from tsunami.locomotion.techniques import BUILT_IN
from tsunami.study.design.protocol import read_protocol

pytestmark = pytest.mark.blender

OPEN = world_with()


def shown(user, seconds=0.6, controls=None, beside=()):
    frame = Frame(0.05, user.head, user.left, user.right)
    frames = range(round(seconds / 0.05))
    return [user.player.controllers(frame, beside, controls) for _ in frames][-1]


def read(user, side, seconds=0.6, controls=None):
    """The actions that show after looking at a hand, or None."""
    eyes = user.head.position
    user.head = Pose.pointing(eyes, getattr(user, side).pose.position - eyes)
    found = [each for each in shown(user, seconds, controls) if isinstance(each, ButtonLabels)]
    return {label.action for label in found[0].labels} if found else None


def test_each_hand_is_labelled_with_its_own_controls():
    user = Driver("arc", OPEN)
    both = {"Aim, release to go", "Cancel", "Step back"}
    assert read(user, "right") == both | {"Turn"}
    assert read(user, "left") == both | {"Menu"}
    assert read(Driver("arc", OPEN, turn="off"), "right") == both
    assert read(Driver("walk", OPEN, hand="left"), "right") == {"Move", "Menu"}


@pytest.mark.parametrize("technique", BUILT_IN, ids=lambda technique: technique.name)
def test_every_button_of_a_technique_has_a_label(technique):
    user = Driver(technique.name, OPEN)
    wanted = {control.action for control in technique.controls if control.input}
    assert read(user, "left") | read(user, "right") >= wanted


def test_no_label_comes_at_a_glance_while_aiming_or_along_the_beam():
    user = Driver("arc", OPEN)
    assert read(user, "right", 0.2) is None
    user.set(trigger=1)
    assert read(user, "right") is None
    user.set(trigger=0)
    user.put("right", (0.05, 0.5, 1.6))
    assert read(user, "right") is None


def test_labels_stay_on_one_controller_while_the_gaze_sways_between_the_two():
    user = Driver("arc", OPEN)
    for side, x in (("left", -0.09), ("right", 0.09)):
        setattr(user, side, Hand(Pose.pointing((x, 0.35, 1.42), (0, 1, 1.2))))
    seen = []
    for turn in (0.05, -0.05) * 15:
        user.head = Pose.pointing((0, 0, 1.6), (turn, 1, -0.45))
        labels = [each for each in shown(user, 0.05) if isinstance(each, ButtonLabels)]
        seen.append([round(each.pose.position.x, 2) for each in labels])
    assert seen[10:] == [[0.09]] * 20
    assert "Menu" in read(user, "left")


def test_labels_leave_a_board_or_a_miniature_in_view_uncovered():
    user = Driver("arc", OPEN)
    assert read(user, "left")
    ahead, aside = Board.facing(user.head), Pose.pointing((3, 0, 1.6), (1, 0, 0))
    for pose, labelled in ((ahead, False), (aside, True)):
        for shape in (Board(pose, "Read me", []), SmallScene(pose, Vector(), 100, 0.002)):
            kinds = [type(each) for each in shown(user, beside=[shape])]
            assert (ButtonLabels in kinds) == labelled


def test_nothing_is_asked_or_made_while_nobody_looks():
    user = Driver("arc", OPEN)
    first, second = shown(user, controls=pytest.fail), shown(user, controls=pytest.fail)
    assert [type(each) for each in first] == [Model, Model]
    assert all(a.mesh is b.mesh for a, b in zip(first, second, strict=True))


def test_a_giants_labels_point_at_the_controller():
    user = Driver("arc", OPEN)
    player = user.player
    player.user = player.user._replace(rig=player.user.rig.scaled(10, Vector()))
    read(user, "right")
    _, hand, labels = shown(user)
    corners = [hand.pose @ Vector(corner) for corner in hand.mesh.corners]
    for label in labels.labels:
        assert min((labels.pose @ label.point - corner).length for corner in corners) < 0.1


@pytest.mark.parametrize(
    "pressed",
    [{"trigger": 1}, {"grip": 1}, {"stick": (0, -1)}]
    + [{"held": each} for each in (Input.LOWER, Input.UPPER, Input.STICK_CLICK, Input.MENU)],
)
def test_what_is_pressed_moves_and_lights_up_on_that_hand_alone(pressed):
    user = Driver("arc", OPEN)
    left, right = (each.mesh for each in shown(user))
    user.set("left", **pressed)
    now, other = (each.mesh for each in shown(user))
    assert other is right
    assert now.corners != left.corners
    changed = [a != b for a, b in zip(now.colours, left.colours, strict=True)]
    assert 0 < sum(changed) < len(changed) / 5


@pytest.mark.parametrize("side", Side)
def test_a_controller_has_few_triangles(side):
    assert len(controller_mesh(side, Input.NONE, (0, 0)).corners) / 3 < 700


def test_in_a_study_labels_are_the_trials_and_go_with_a_pause(tmp_path):
    user = Sitting(small_study(tmp_path))
    runner = user.runner
    user.to_trial()
    assert read(user, "left", controls=lambda: runner.controls) == {
        "Aim, release to go",
        "Cancel",
        "Step back",
    }
    runner.pause()
    assert read(user, "left", controls=lambda: runner.controls) == set()
    runner.close()


def test_a_new_study_has_labels_and_an_earlier_one_keeps_its_look_and_its_digest(tmp_path):
    assert read_protocol(small_study(tmp_path)).as_json()["button_labels"]
    earlier = read_protocol(small_study(tmp_path, ("button_labels = true", "")))
    assert not earlier.button_labels
    assert "button_labels" not in earlier.as_json()
