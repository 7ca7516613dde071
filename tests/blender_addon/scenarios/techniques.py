"""Every technique in one VR session, each reached through the menu in the headset."""

import math
from pathlib import Path

import bpy
import common as c
import numpy as np
from mathutils import Vector

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "map_teleport.py"


def _switch(vr, name, photo):
    yield from c.tap(vr, vr.headset.left, "stick_click")
    while c.scene(vr).tsunami.technique != name:
        vr.headset.right.stick = (1.0, 0.0)
        before = c.scene(vr).tsunami.technique
        yield from vr.until(lambda b=before: c.scene(vr).tsunami.technique != b, "the menu")
        vr.headset.right.stick = (0.0, 0.0)
        yield from vr.frames(3)
    if name == "ship":
        yield from c.settle(vr)
        photo("menu")
    yield from c.tap(vr, vr.headset.left, "stick_click")
    yield from c.settle(vr)
    assert c.loop(vr).player.technique.name == name
    assert c.gaze(vr).z < 0.9


def _rest(vr):
    vr.headset.place((0, 0, 1.6))
    vr.headset.aim((0, 1, -0.15))
    for hand, x in ((vr.headset.left, -0.2), (vr.headset.right, 0.2)):
        hand.place((x, 0.45, 1.35))
        hand.aim((0, 1, 0))
        hand.trigger, hand.stick = 0.0, (0.0, 0.0)


def _moved(vr, start, metres):
    eye = vr.state.viewer_pose_location
    return (eye - start).length > metres


def _delay(vr, photo):
    c.point_at(vr, (0, 6, 0), look=False)
    yield from c.tap(vr, vr.headset.right, "trigger", 1.0)
    yield from c.settle(vr)
    assert (c.feet(vr) - Vector((0, 6, 0))).length < 0.05
    c.point_at(vr, c.bowl(c.feet(vr), (0, 30, 0)))
    vr.headset.right.trigger = 1.0
    yield from vr.until(lambda: c.loop(vr).player.technique.held_for > 1.3, "the late bend")
    photo("tsunami_delay")
    yield from c.release(vr)
    assert (c.feet(vr) - Vector((0, 30, 0))).length < 0.1


def _arc(vr, photo):
    vr.headset.right.aim((-0.08, 1, 0))
    yield from c.hold(vr)
    photo("arc")
    shown = c.marker(vr).point
    yield from c.release(vr)
    assert (c.feet(vr) - shown).length < 0.1
    assert 50 < c.feet(vr).y < 60  # sqrt(2 * 1.35 * 250) further


def _ship(vr, photo):
    hands, start = (vr.headset.left, vr.headset.right), vr.state.viewer_pose_location.copy()
    for hand in hands:
        yield from c.tap(vr, hand, "a")
    for hand, x in zip(hands, (-0.2, 0.2), strict=True):
        hand.place((x, 0.57, 1.47))
    yield from vr.until(lambda: _moved(vr, start, 1.5), "the ship to move")
    photo("ship")
    mode = vr.state.viewer_pose_location - start
    assert mode.angle((0, 1, 1)) < 0.05


def _thrusters(vr, photo):
    assert abs(c.feet(vr).z) < 0.02  # leaving the ship has landed
    start = vr.state.viewer_pose_location.copy()
    for hand in (vr.headset.left, vr.headset.right):
        hand.aim((0, 1, 1))
        hand.trigger = 1.0
    yield from vr.until(lambda: _moved(vr, start, 3), "the thrust")
    photo("thrusters")
    assert (vr.state.viewer_pose_location - start).angle((0, 1, 1)) < 0.05
    _rest(vr)
    yield from c.tap(vr, vr.headset.right, "stick_click")
    assert abs(c.feet(vr).z) < 0.02


def _walk(vr, photo):
    start = vr.state.viewer_pose_location.copy()
    vr.headset.aim((-1, 1, -0.1))
    vr.headset.left.stick = (0.0, 1.0)
    yield from vr.until(lambda: _moved(vr, start, 0.6), "a few steps")
    photo("walk")
    assert vr.state.navigation_rotation.to_euler().z > 0.1
    assert abs(c.feet(vr).z) < 0.02


def _glide(vr, photo):
    vr.headset.place((0, 0, 0.6))
    vr.headset.aim((0, 1e-3, 1))
    vr.headset.left.place((-0.8, 0.2, 0.5))
    vr.headset.right.place((0.8, 0.2, 0.5))
    yield from vr.frames(3)
    start = vr.state.viewer_pose_location.copy()
    yield from c.tap(vr, vr.headset.right, "a")
    yield from vr.until(lambda: _moved(vr, start, 3), "the take-off")
    photo("glide")
    assert abs(c.gaze(vr).z) < 0.01  # the ceiling is now the horizon
    assert vr.state.viewer_pose_location.z > 1.5


def _miniature(vr, photo):
    start, goal = c.feet(vr), c.feet(vr) + Vector((90, 0, 0))
    vr.headset.left.place((-0.02, 0.4, 1.22))
    vr.headset.right.place((0.2, 0.36, 1.52))
    vr.headset.aim((0, 1, -0.65))
    yield from vr.frames(10)
    uploads = c.loop(vr).scene_view.display.renderer.counts["uploads"]
    hand = Vector(vr.state.controller_aim_location_get(bpy.context, 0))
    c.point_at(vr, hand + Vector((0, 0, 0.08)) + (goal - start) * 0.3 / 250, look=False)
    yield from c.hold(vr)
    photo("miniature")
    yield from c.release(vr)
    assert (c.feet(vr) - goal).xy.length < 10
    assert c.loop(vr).scene_view.display.renderer.counts["uploads"] == uploads


def _fly(vr, photo):
    start = vr.state.viewer_pose_location.copy()
    way = vr.state.navigation_rotation @ Vector((0, 1, 1))
    vr.headset.left.aim((0, 1, 1))
    vr.headset.left.stick = (0.0, 1.0)
    yield from vr.until(lambda: _moved(vr, start, 6), "the flight")
    photo("fly")
    assert (vr.state.viewer_pose_location - start).angle(way) < 0.05


def _arm_swing(vr, photo):
    start = vr.state.viewer_pose_location.copy()
    for frame in range(200):
        reach = 0.15 * math.sin(frame * 0.6)
        vr.headset.left.place((-0.2, 0.5 + reach, 1.3))
        vr.headset.right.place((0.2, 0.5 - reach, 1.3))
        yield from vr.frames(1)
        if _moved(vr, start, 1) and reach > 0.13:
            break
    photo("arm_swing")
    assert _moved(vr, start, 1)


def _real_walk(vr, photo):
    start = c.feet(vr)
    c.scene(vr).tsunami.translation_gain = 2
    yield from vr.frames(3)
    yield from _walk_to(vr, (0, 0.5))
    assert abs((c.feet(vr) - start).length - 1) < 0.02
    yield from _walk_to(vr, (0, 0))


def _walk_in_place(vr, photo):
    start, clock = c.feet(vr), 0
    while (c.feet(vr) - start).xy.length < 2 and clock < 20:
        vr.headset.place((0, 0, 1.6 + 0.03 * math.sin(math.tau * 1.5 * clock)))
        yield from vr.frames(1)
        clock += c.loop(vr).player.seen.elapsed
    photo("walk_in_place")
    assert clock < 20


def _grab(vr, photo):
    start, ahead = c.feet(vr), vr.state.navigation_rotation @ Vector((0, 1, 0))
    vr.headset.right.place((0.15, 0.7, 1.4))
    yield from vr.frames(3)
    vr.headset.right.squeeze = 1.0
    yield from vr.frames(3)
    for done in range(1, 11):
        vr.headset.right.place((0.15, 0.7 - 0.03 * done, 1.4))
        yield from vr.frames(1)
    yield from vr.frames(3)
    photo("grab")
    vr.headset.right.squeeze = 0.0
    assert 0.25 < (c.feet(vr) - start).dot(ahead) < 0.95  # three times the pull, less any stalls


def _auto(vr, photo):
    ahead = vr.state.navigation_rotation @ Vector((0, 1, 0))
    c.point_at(vr, c.feet(vr) + ahead * 8, look=False)
    yield from c.hold(vr)
    photo("tsunami_auto-near")
    assert c.loop(vr).step.bend is None
    vr.headset.right.aim((-0.02, 1, 0.05))
    yield from vr.frames(6)
    photo("tsunami_auto")
    assert 0.3 < c.loop(vr).step.bend.curvature * 250 < 0.7
    shown = Vector(c.loop(vr).player.technique.shown.landing.point)
    yield from c.release(vr)
    assert (c.feet(vr) - shown).length < 0.1


def _in_room(part):
    x, up, back = part.position
    return Vector((x, -back, up))


def _walk_to(vr, place):
    """In steps of 10 cm, with the hands."""
    way = Vector((*place, 1.6)) - _in_room(vr.headset)
    count = math.ceil(way.length / 0.1)
    for _ in range(count):
        for part in (vr.headset, vr.headset.left, vr.headset.right):
            part.place(_in_room(part) + way / count)
        yield from vr.frames(1)
    yield from vr.frames(3)


def _map(vr, photo):
    start = c.feet(vr)
    vr.headset.left.place((0, 0.5, 1.2))
    vr.headset.right.place((0.05, 0.38, 1.55))  # over the map: a flat beam magnifies the tremor
    vr.headset.aim((0, 1, -0.6))
    yield from vr.frames(3)
    middle = Vector(vr.state.controller_aim_location_get(bpy.context, 0)) + Vector((0, 0, 0.06))
    c.point_at(vr, middle + (Vector((0, -100, 0)) - start) / 1000, look=False)
    yield from c.hold(vr)
    photo("map")
    yield from c.release(vr)
    assert (c.feet(vr) - Vector((0, -100, 0))).length < 0.6  # 0.1 mm of tremor, 1,000 times


TOUR = {
    "tsunami_delay": _delay, "arc": _arc, "ship": _ship, "thrusters": _thrusters, "walk": _walk,
    "glide": _glide, "miniature": _miniature, "fly": _fly, "arm_swing": _arm_swing,
    "real_walk": _real_walk, "walk_in_place": _walk_in_place, "grab": _grab, "tsunami_auto": _auto,
    "map": _map,
}  # fmt: skip


def tour(vr, photos=False):
    """It is recorded, and the recording must replay exactly. Photographs are of the city."""
    photo = (lambda name: vr.photo(f"technique-{name}")) if photos else (lambda name: None)
    bpy.ops.tsunami.load_technique(filepath=str(EXAMPLE))
    bpy.data.window_managers[0].tsunami_record = True
    if not photos:
        c.bare_ground()
    _rest(vr)
    yield from c.enter(vr, city=photos)
    for name, fly in TOUR.items():
        _rest(vr)
        yield from _switch(vr, name, photo)
        yield from fly(vr, photo)
    world, end = c.loop(vr).scene_view.world, c.feet(vr)
    with vr.viewport():
        bpy.ops.tsunami.vr_stop()
    file = c.state(vr).activities.last_recording
    moments = list(c.module(vr, "locomotion.play.recording").replay(file, world))
    assert max(each.drift for each in moments) == 0
    assert (moments[-1].feet - end).length < 0.01
    return sorted({each.technique for each in moments})


def anchors_and_also_walk(vr, photos=False):
    """An anchor that is added during VR shows and snaps, and the stick walks meanwhile."""
    photo = (lambda name: vr.photo(f"technique-{name}")) if photos else (lambda name: None)
    if not photos:
        c.bare_ground()
    _rest(vr)
    yield from c.enter(vr, city=photos)
    scene = c.scene(vr)
    for x, y, yaw in ((-2.5, 7, -0.6), (5, 22, 0.8), (-3, 130, 0), (0, 70, math.pi / 2)):
        scene.cursor.location = x, y, 0
        with vr.viewport():
            bpy.ops.tsunami.add_anchor()
            bpy.context.active_object.rotation_euler.z = yaw
    yield from vr.until(lambda: len(c.loop(vr).player.world.anchors) == 4, "the anchors")
    scene.tsunami.also_walk = True
    yield from c.settle(vr)
    photo("anchors-flat")
    c.point_at(vr, c.bowl(c.feet(vr), (1, 69, 0)))
    yield from c.hold(vr)
    photo("anchors")
    yield from c.release(vr)
    assert (c.feet(vr) - Vector((0, 70, 0))).length < 0.05
    assert c.gaze(vr).xy.angle((-1, 0)) < 0.01
    _rest(vr)
    yield from c.tap(vr, vr.headset.right, "b")
    yield from c.settle(vr)
    vr.headset.aim((1, 0, -0.15))
    vr.headset.right.place((0.45, -0.15, 1.35))
    vr.headset.left.place((0.45, 0.2, 1.35))
    vr.headset.right.aim((1, 0.1, 0.1))
    vr.headset.left.stick = (0.0, 1.0)
    yield from c.hold(vr)
    yield from vr.until(lambda: c.feet(vr).y > 2, "a walk while aiming")
    photo("also_walk")
    assert (Vector(c.loop(vr).step.bend.origin) - c.feet(vr)).length < 0.5
    if photos:
        _rest(vr)
        yield from c.release(vr)
        scene.tsunami.technique = "miniature"
        vr.headset.left.place((-0.02, 0.4, 1.22))
        vr.headset.aim((0, 1, -0.65))
        yield from vr.frames(8)
        photo("anchors-miniature")


class _Guide:
    """It takes each frame's step from a function."""

    done = False

    def __init__(self, step):
        self.step = step


def _rim_error(vr):
    """Degrees by which a field of view of 60° misses a circle that is drawn at that angle."""
    line = c.module(vr, "locomotion.play.safety_line").SafetyLine
    around = [math.tau * i / 64 for i in range(65)]
    circle = [Vector((math.cos(a), math.sin(a), -math.sqrt(3))) * 100 for a in around]

    def with_circle(player, frame):
        step = player.step(frame)
        step.shapes.append(line([player.user.head @ point for point in circle], (1, 0, 0, 1)))
        return step

    c.loop(vr).guide = _Guide(with_circle)
    yield from vr.until(lambda: c.share(vr.photo("field-of-view-circle"), (255, 0, 0)), "a circle")
    full = vr.photo("field-of-view-circle").astype(float)
    c.loop(vr).guide, c.scene(vr).tsunami.field_of_view = None, 60
    yield from vr.frames(4)
    narrow = vr.photo("field-of-view").astype(float)
    c.scene(vr).tsunami.field_of_view = 0
    height, width, _ = full.shape
    full, narrow = (picture[height // 2 - 10, : width // 2] for picture in (full, narrow))
    red = np.flatnonzero(full[:, 0] - full[:, 2] > 100)
    drawn = red[red > width // 4].mean() - red[red < width // 4].mean()
    lit = np.count_nonzero(narrow[:, 2] > narrow[width // 4, 2] / 2)
    return 2 * math.degrees(math.atan(lit / drawn / math.sqrt(3))) - 60


def in_a_room(vr, photos=False):
    """A field of view's angle, the room's edge under a fade, and the way back to the middle."""
    orange, green = (255, 115, 13), (38, 255, 89)
    if not photos:
        c.bare_ground()
    c.scene(vr).tsunami.technique = "real_walk"
    _rest(vr)
    vr.headset.aim((0, 1, 3))
    yield from c.enter(vr, city=photos)
    error = yield from _rim_error(vr)
    c.scene(vr).tsunami.rotation_gain = 1.2
    vr.headset.aim((0, 1, -0.25))
    room, fade = c.module(vr, "study.running.room").Room((3, 4)), 0

    def in_a_trial(player, frame):
        step = player.step(frame)
        step.shapes += room.edge(player.user)
        step.fade = fade
        return step

    yield from vr.frames(3)
    player = c.loop(vr).player
    assert next(room.lead_back(player, player.seen), None) is None
    c.loop(vr).guide = _Guide(in_a_trial)
    yield from _walk_to(vr, (1, 0.6))
    vr.headset.aim((0.6, 1, -0.3))
    yield from vr.frames(3)
    yield from c.until_shown(vr, "technique-real_walk", orange, 0.003)
    fade = 1
    yield from vr.frames(3)
    yield from c.until_shown(vr, "room-edge-in-the-dark", orange, 0.003)

    script = room.lead_back(player, player.seen)
    next(script)
    c.loop(vr).guide = _Guide(lambda _, frame: script.send(frame))
    vr.headset.aim((room.mark.x - 1, room.mark.y - 0.6, -1))
    yield from vr.frames(3)
    yield from c.until_shown(vr, "room-way-back", green, 0.001)
    vr.headset.aim((0.3, 1, -0.2))
    yield from _walk_to(vr, room.mark.xy)
    yield from _walk_to(vr, (0, 0))
    yield from c.until_shown(vr, "room-front", green, 0.001)
    assert not c.problem(vr)
    return error
