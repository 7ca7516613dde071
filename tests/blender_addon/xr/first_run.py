"""The controllers with their labels, and the report of a failure."""

import sys
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.append(str(Path(__file__).parents[1] / "scenarios"))
import common as c

LIT, LEADER = (25, 150, 245), (255, 204, 64)


def _hold_up(vr, side):
    """Both hands before the chest, and the eyes on one."""
    hands = Vector((-0.13, 0.27, 1.42)), Vector((0.13, 0.27, 1.42))
    vr.headset.place((0, 0, 1.65))
    for hand, place in zip((vr.headset.left, vr.headset.right), hands, strict=True):
        hand.place(place)
        hand.aim((-place.x, 1, 0.55))
    vr.headset.aim(hands[side] - Vector((0, 0, 1.65)))


def _labelled(vr):
    def opaque():
        shapes = c.loop(vr).overlay._shapes
        return any(getattr(each, "opacity", 0) == 1 for each in shapes)

    yield from vr.frames(2)
    yield from vr.until(opaque, "labels")
    yield from vr.frames(4)


def labels_and_report(vr):
    c.bare_ground()
    yield from c.show_sidebar(vr)
    yield from c.enter(vr, city=False)
    _hold_up(vr, 1)
    yield from _labelled(vr)
    read = vr.photo("controller-labels")
    assert c.share(read, LEADER) > 1e-4 > c.share(read, LIT)

    c.loop(vr).overlay.say = c.module(vr, "study.languages.language").Language("de").say
    _hold_up(vr, 0)
    left, right = vr.headset.left, vr.headset.right
    left.a, left.squeeze, left.stick, right.a = True, 1.0, (0.0, 1.0), True
    yield from _labelled(vr)
    yield from c.until_shown(vr, "controller-pressed", LIT, 2e-4)

    vr.headset.aim((0, 1, -0.15))
    right.aim((-0.1, 1, 0))
    right.place((0.15, 0.4, 1.4))
    right.trigger = 1.0
    yield from vr.frames(4)
    vr.photo("controller-aiming")

    vr.expect_traceback("P07")
    c.loop(vr).player.technique.step = lambda *_: {}["P07"]
    yield from vr.until(lambda: c.problem(vr), "the fault")
    yield from vr.frames(3)
    vr.photo_desktop("error-report")
    with vr.viewport():
        bpy.ops.tsunami.copy_error()
    return bpy.context.window_manager.clipboard
