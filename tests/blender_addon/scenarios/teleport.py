from math import cos, radians, sin

import addon_utils
import bpy
import common as c
from mathutils import Vector

GREEN, RED = (38, 255, 89), (255, 41, 31)


def long_teleport(vr, display="auto", prefix=""):
    """New City, Start VR, hold, point at a street 200 m away, let go."""
    yield from c.show_sidebar(vr)
    bpy.context.scene.tsunami.display = display
    yield from c.enter(vr)
    assert c.feet(vr).length < 0.02
    assert c.gaze(vr).angle((0, 1, 0)) < 0.01
    flat = yield from c.lit_photo(vr, prefix + "flat")
    vr.photo_desktop("panel-vr")

    target = Vector((0, 200, 0))
    c.point_at(vr, c.bowl(c.feet(vr), target))
    yield from c.hold(vr)
    bent = vr.photo(prefix + "aiming")
    assert c.share(bent, GREEN) > 3e-4 > c.share(flat, GREEN)

    c.point_at(vr, c.bowl(c.feet(vr), (0, 290, 0)))
    yield from vr.frames(3)
    yield from c.until_shown(vr, prefix + "refused", RED, 3e-4)
    c.point_at(vr, c.bowl(c.feet(vr), target))
    yield from vr.frames(3)
    yield from c.release(vr)
    assert (c.feet(vr) - target).length < 0.1
    vr.headset.aim((0, 1, -0.2))
    vr.headset.right.aim((0, 1, -0.25))
    yield from c.hold(vr)
    vr.photo(prefix + "near")
    with vr.viewport():
        bpy.ops.tsunami.vr_stop()
    yield from vr.until(lambda: vr.state is None, "the session to end")
    assert not c.problem(vr)
    assert [each.name for each in bpy.data.scenes] == ["City", "Scene"]


def controls(vr, touch_only=False, unit=1.0):
    """Off-centre in the room: land, turn, cancel, lose a controller, and go all the way back."""
    if touch_only:
        c.bind_only(vr, "touch")
    bpy.context.scene.unit_settings.scale_length = unit
    c.bare_ground(1000 / unit)
    bpy.context.scene.cursor.location = Vector((10, -20, 3)) / unit
    left, right = vr.headset.left, vr.headset.right
    vr.headset.place((1.2, -0.7, 1.75))
    right.place((1.5, -0.4, 1.3))
    left.place((1.0, -0.3, 1.2))
    yield from c.enter(vr, city=False)
    stops = [Vector((10, -20, 0))]
    assert (c.feet(vr) - stops[0]).length < 0.02

    for target, side in ((Vector((60, 170, 0)), 1), (Vector((-100, 90, 0)), 0)):
        yield from c.teleport(vr, target, side)
        assert (c.feet(vr) - target).length < 0.15, c.feet(vr)  # the scripted hand trembles
        assert (c.feet(vr) - c.loop(vr).player.user.feet).length < 0.002
        stops.append(c.feet(vr))
        before = c.gaze(vr)
        yield from c.tap(vr, right, "stick", (1.0, 0.0))
        assert abs(before.xy.angle_signed(c.gaze(vr).xy) - radians(30)) < 0.01
        assert (c.feet(vr) - stops[-1]).length < 0.002
    assert bpy.data.window_managers[0].xr_session_settings.clip_end > 1500

    yield from c.hold(vr)
    yield from c.tap(vr, right, "squeeze", 1.0)
    yield from c.release(vr)
    yield from c.hold(vr)
    right.tracked = False
    yield from vr.until(lambda: not c.loop(vr).step.shapes, "the lost controller to cancel")
    right.tracked = True
    yield from c.release(vr)
    assert (c.feet(vr) - stops[-1]).length < 0.002

    for stop, hand in ((stops[1], right), (stops[0], left), (stops[0], right)):
        yield from c.tap(vr, hand, "b")
        yield from c.settle(vr)
        assert (c.feet(vr) - stop).length < 0.02


def with_scene_inspection(vr):
    """From the stock button, at its landmark. Stock navigation is silent, and comes back."""
    addon_utils.enable("viewport_vr_preview", default_set=True)
    c.bare_ground()
    c.small_desktop(vr)
    scene = bpy.context.scene
    if not scene.vr_landmarks:
        scene.vr_landmarks.add()
    for place in ((30, 40, 1.6), (-70, 5, 1.6)):
        landmark = scene.vr_landmarks.add()
        landmark.type, landmark.base_pose_location = "CUSTOM", place
        landmark.base_pose_angle = radians(90)
    scene.vr_landmarks_active = 0
    with vr.viewport():
        bpy.ops.wm.xr_session_toggle()
    yield from c.settle(vr)
    assert (c.feet(vr) - scene.camera.location.xy.to_3d()).length < 0.02
    scene.vr_landmarks_active = len(scene.vr_landmarks) - 2
    yield from vr.frames(8)
    assert (c.feet(vr) - Vector((30, 40, 0))).length < 0.02
    assert c.gaze(vr).angle((-1, 0, 0)) < 0.01
    yield from c.tap(vr, vr.headset.left, "stick", (0.0, 1.0))
    assert (c.feet(vr) - Vector((30, 40, 0))).length < 0.02

    scene.vr_landmarks_active += 1
    yield from vr.until(lambda: (c.feet(vr) - Vector((-70, 5, 0))).length < 0.02, "the landmark")

    scene.tsunami.use_in_vr = False
    yield from vr.frames(4)
    before = vr.state.viewer_pose_location.copy()
    assert (before - Vector((-70, 5, 1.6))).length < 0.02
    vr.headset.left.stick = (0.0, 1.0)
    yield from vr.until(lambda: (vr.state.viewer_pose_location - before).length > 0.1, "stock fly")
    vr.headset.left.stick = (0.0, 0.0)
    yield from vr.frames(3)

    scene.tsunami.use_in_vr = True
    yield from c.settle(vr)
    yield from c.teleport(vr, Vector((-170, 5, 0)))
    assert (c.feet(vr) - Vector((-170, 5, 0))).length < 0.15


def edits(vr):
    """An edit is taken in while VR runs, and a teleport alone refreshes nothing."""
    c.bare_ground()
    ground = bpy.context.object
    yield from c.enter(vr, city=False)
    world = c.loop(vr).scene_view.world
    yield from c.teleport(vr, Vector((0, 50, 0)))
    ground.select_set(False)
    c.scene(vr).tsunami.snap_angle = 45
    yield from c.pause(vr, 0.6)
    assert c.loop(vr).scene_view.world is world

    bpy.ops.mesh.primitive_plane_add(size=60, location=(0, 150, 1))
    platform = bpy.context.object
    yield from c.refreshed(vr)
    yield from c.teleport(vr, Vector((0, 150, 0)))
    assert abs(c.feet(vr).z - 1) < 0.02
    platform.hide_set(True)
    yield from c.refreshed(vr)
    assert c.loop(vr).scene_view.world.triangles == 2


def across_a_map(vr, path, name):
    """Lay routes, map the reach, and teleport some 200 m. Returns the length and the miss."""
    bpy.ops.wm.open_mainfile(filepath=path)
    yield from vr.frames(2)
    with vr.viewport():
        assert bpy.ops.tsunami.generate_routes() == bpy.ops.tsunami.reach_map() == {"FINISHED"}
    yield from vr.frames(2)
    vr.photo_desktop(f"{name}-above")
    yield from c.enter(vr, city=False)
    vr.photo(f"{name}-street")
    player, start = c.loop(vr).player, c.feet(vr)
    next_hop = c.module(vr, "locomotion.hops").next_hop
    goals = (start + Vector((sin(turn), cos(turn), 0)) * 200 for turn in range(20))
    hops = (next_hop(player.world, "tsunami", player.settings, start, goal) for goal in goals)
    landings = (Vector(hop.landing.point) for hop in hops if hop)
    target = next(spot for spot in landings if (spot - start).length > 180)
    c.point_at(vr, player.coming_bend.shown(target))
    yield from c.hold(vr)
    vr.photo(f"{name}-aiming")
    yield from c.release(vr)
    vr.photo(f"{name}-landed")
    return (c.feet(vr) - start).length, (c.feet(vr) - target).length


def _paint(colour):
    material = bpy.data.materials.new("Paint")
    material.diffuse_color = (*colour, 1)
    return material


def _box(low, high, material):
    low, high = Vector(low), Vector(high)
    bpy.ops.mesh.primitive_cube_add(size=1, location=(low + high) / 2, scale=high - low)
    bpy.context.object.data.materials.append(material)


def _valley_with_a_bridge():
    c.bare_ground()
    grass, road, rail = map(_paint, ((0.2, 0.4, 0.12), (0.3, 0.3, 0.32), (0.6, 0.15, 0.1)))
    profile = [(-300, 0), (-40, 0), (-8, -20), (8, -20), (40, 0), (300, 0)]
    corners = [(x, y, z) for y, z in profile for x in (-300, 300)]
    land = bpy.context.object.data
    land.clear_geometry()
    land.from_pydata(corners, [], [(i, i + 1, i + 3, i + 2) for i in range(0, 10, 2)])
    land.materials.append(grass)
    _box((-3, -60, -0.4), (3, 70, 0.02), road)
    for x in (-3, 2.9):
        _box((x, -40, 1), (x + 0.1, 40, 1.1), rail)
        for y in range(-40, 41, 5):
            _box((x, y - 0.05, 0), (x + 0.1, y + 0.05, 1), rail)


def _atrium(south):
    """Four galleries, 3.2 m apart, round a well that is 12 m wide and 14 m from `south`."""
    wall, north = _paint((0.8, 0.75, 0.65)), south + 40
    colours = (0.2, 0.4, 0.7), (0.2, 0.6, 0.4), (0.8, 0.6, 0.15), (0.7, 0.3, 0.2)
    for storey, colour in enumerate(colours):
        floor, z = _paint(colour), 3.2 * (storey + 1)
        _box((-14, south, z - 0.3), (14, south + 14, z), floor)
        _box((-14, north - 14, z - 0.3), (14, north, z), floor)
        for x in (-14, 6):
            _box((x, south + 14, z - 0.3), (x + 8, north - 14, z), floor)
    for x in (-14.3, 14):
        _box((x, south, 0), (x + 0.3, north, 16.3), wall)
    _box((-14, north, 0), (14, north + 0.3, 16.3), wall)
    _box((-14, south, 16), (14, north, 16.3), wall)
    _box((-14, south, -0.2), (14, north, 0.02), _paint((0.5, 0.5, 0.5)))


def _hop(vr, target, picture):
    """Aim at where the plain bowl shows a floor, which the low skyline must not have moved."""
    bend = c.module(vr, "locomotion").Bend(c.feet(vr), 1 / 250, 250)
    c.point_at(vr, bend.shown(target))
    yield from c.hold(vr)
    if picture:
        vr.photo(picture)
    yield from c.release(vr)
    assert (c.feet(vr) - Vector(target)).length < 0.3, c.feet(vr)


def bridge_and_atrium(vr, photos=True):
    """Cross a valley on a bridge, and then go down an atrium floor by floor."""
    _valley_with_a_bridge()
    _atrium(south=70)
    bpy.context.scene.cursor.location = (0, -38, 0.02)
    yield from c.enter(vr, city=False)
    yield from _hop(vr, (0, -5, 0.02), photos and "bridge-from-its-end")
    yield from _hop(vr, (0, 55, 0.02), photos and "bridge-from-its-middle")
    c.loop(vr).player.place((0, 83.5, 12.8))
    yield from vr.frames(3)
    yield from c.settle(vr)
    for z, y in ((9.6, 96.6), (6.4, 83.4), (3.2, 96.6), (0.02, 88)):
        yield from _hop(vr, (0, y, z), photos and f"atrium-to-{z:.0f}-m")
