"""A scripted participant in shortened copies of the templates, with a picture of each screen."""

import math
import sys
from pathlib import Path
from random import Random

import bpy
from mathutils import Quaternion, Vector

sys.path.append(str(Path(__file__).parents[1] / "scenarios"))
import common as c

from study import choose

STRIDE, TURN = 0.25, math.radians(40)  # in one frame


def _open(vr, folder):
    bpy.ops.wm.open_mainfile(filepath=f"{folder}/scene.blend", load_ui=False)
    yield from vr.frames(2)
    c.small_desktop(vr)
    runner = _begin(vr)
    _fill_in_forms(vr, runner)
    with vr.viewport():
        bpy.ops.tsunami.vr_start()
    return runner


def _begin(vr, **options):
    with vr.viewport():
        bpy.ops.tsunami.study_begin(participant="P01", **options)
    return c.state(vr).experimenter.sitting.runner


def _fill_in_forms(vr, runner):
    answers = c.module(vr, "study.data.answers").random_answers
    while runner.item and runner.item.task == "questionnaire":
        form = runner.protocol.questionnaires[runner.item.level]
        runner.answer(runner.item, answers(form, (), Random(len(runner.participant.events))))


def _after_trials(vr, runner):
    yield from vr.until(lambda: not runner.item.is_trial, "the questions", 15)
    _fill_in_forms(vr, runner)


def _see(vr, runner, screen, photo=None):
    yield from vr.until(
        lambda: runner.screen == screen or c.problem(vr) or runner.paused, screen, 40
    )
    assert (c.problem(vr), runner.paused) == ("", "")
    yield from vr.frames(3 if photo else 1)
    if photo:
        vr.photo(photo)


def _confirm(vr, runner, photo=None):
    vr.headset.aim((0, 1, 0))
    yield from _see(vr, runner, "instructions", photo)
    yield from c.tap(vr, vr.headset.right, "a")


def _in_the_room(vr, point):
    """The level way from the head to a point of the world."""
    way = Vector(point) - vr.state.viewer_pose_location
    return (Quaternion(vr.state.navigation_rotation).inverted() @ way).xy


def _walk_to(vr, point):
    way = _in_the_room(vr, point)
    vr.headset.aim((*way.normalized(), -0.2))
    strides = math.ceil(way.length / STRIDE)
    for _ in range(strides):
        for part in (vr.headset, vr.headset.left, vr.headset.right):
            x, height, back = part.position
            part.place((x + way.x / strides, way.y / strides - back, height))
        yield from vr.frames(1)
    yield from vr.frames(2)


def _pull(vr, point, photo=None):
    c.point_at(vr, point)
    yield from vr.frames(4 if photo else 2)
    if photo:
        vr.photo(photo)
    yield from c.tap(vr, vr.headset.right, "trigger", 1.0)


def triangle(vr, folder):
    runner = yield from _open(vr, folder)
    for name in runner.participant.order:
        yield from _confirm(vr, runner, f"triangle-{name}-instructions")
        yield from _see(vr, runner, "trial")
        attempt = runner.attempt
        for number, goal in enumerate(attempt.task.goals, 1):
            if name == "real_walk":
                yield from _walk_to(vr, goal)
            else:
                yield from _pull(vr, goal, number < 3 and f"triangle-{name}-post-{number}")
            yield from vr.until(lambda own=attempt, n=number: own.reached == n, "the post", 10)
        yield from vr.frames(3)
        yield from _pull(vr, attempt.task.goals[0], f"triangle-{name}-answer")
        yield from _after_trials(vr, runner)
    bpy.ops.tsunami.study_end()


def _rate(vr, runner, rating, photo=None):
    yield from _see(vr, runner, "rating", photo)
    yield from choose(vr, str(rating))
    yield from choose(vr, "Fertig")


def sickness(vr, folder):
    """In German. They stop by themselves on the first day, and by the rule on the second."""
    runner = yield from _open(vr, folder)
    yield from _confirm(vr, runner, "sickness-instructions")
    yield from _rate(vr, runner, 2, "sickness-rating")
    vr.photo("sickness-tour")
    yield from c.tap(vr, vr.headset.left, "stick_click")
    yield from _see(vr, runner, "question", "sickness-stop")
    yield from choose(vr, "Aufhören")
    yield from choose(vr, "Fertig")
    vr.photo("sickness-after-the-stop")
    _fill_in_forms(vr, runner)
    yield from _see(vr, runner, "day", "sickness-day")
    bpy.ops.tsunami.study_end()
    yield from vr.frames(2)

    try:
        _begin(vr)
    except RuntimeError as error:
        refusal = str(error)
    runner = _begin(vr, override=True)
    _fill_in_forms(vr, runner)
    yield from _confirm(vr, runner)
    yield from _rate(vr, runner, 4)
    vr.headset.left.stick = (0, 1)
    yield from c.pause(vr, 1)
    corner = vr.photo("sickness-restricted")[:20, :20].max()
    vr.headset.left.stick = (0, 0)
    yield from _rate(vr, runner, 16)
    _fill_in_forms(vr, runner)
    bpy.ops.tsunami.study_end()
    return refusal, int(corner)


def _turn(vr, runner, photo):
    """Toward the pillar until they are asked. Returns the radians turned in the room."""
    yield from _see(vr, runner, "trial", photo)
    attempt, heading = runner.attempt, 0.0
    while runner.screen == "trial":
        way = Vector(attempt.goal) - vr.state.viewer_pose_location
        heading += max(-TURN, min(TURN, way.xy.angle_signed(c.gaze(vr).xy) / 1.4))
        vr.headset.aim((-math.sin(heading), math.cos(heading), 0))
        yield from vr.frames(3)
    return heading


def threshold(vr, folder):
    """Returns each trial's gain and the turn in the room. An adjustment comes at the end."""
    runner, turns = (yield from _open(vr, folder)), []
    for name in runner.participant.order:
        yield from _see(vr, runner, "rest", f"threshold-{name}-rest")
        yield from c.pause(vr, 3.5)  # A does nothing until the rest of 3 s is over
        yield from c.tap(vr, vr.headset.right, "a")
        assert runner.screen != "rest"
        _fill_in_forms(vr, runner)
        yield from _confirm(vr, runner, "threshold-instructions")
        turned = yield from _turn(vr, runner, f"threshold-{name}-start")
        turns.append((runner.attempt.item.variables["rotation_gain"], math.degrees(turned)))
        yield from _see(vr, runner, "question", f"threshold-{name}-question")
        yield from choose(vr, "More")
        yield from choose(vr, "Done")
        yield from _after_trials(vr, runner)
    yield from _confirm(vr, runner, "adjustment-instructions")
    yield from _see(vr, runner, "trial", "adjustment")
    yield from c.tap(vr, vr.headset.left, "a")
    yield from c.tap(vr, vr.headset.right, "stick_click")
    bpy.ops.tsunami.study_end()
    return turns
