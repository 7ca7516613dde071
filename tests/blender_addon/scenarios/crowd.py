import bpy
import common as c
from mathutils import Vector


def many_objects(vr):
    """The shader draws them all the time, nothing is uploaded while bending, and edits show."""
    yield from c.show_sidebar(vr)
    c.bare_ground()
    bpy.ops.mesh.primitive_cube_add(size=6, location=(10, 30, 3))
    first = bpy.context.object
    for i in range(400):
        copy = first.copy()
        copy.location = (i % 20 * 20 - 190, i // 20 * 20 - 190, 3)
        bpy.context.scene.collection.objects.link(copy)
    before = c.inventory()
    bpy.context.preferences.is_dirty = False
    yield from c.enter(vr, city=False)
    assert not c.window().scene.objects
    display = c.loop(vr).scene_view.display.renderer
    assert display.counts["triangles"] > 0
    vr.photo("crowd-flat")
    vr.photo_desktop("crowd-desktop")

    uploads = display.counts["uploads"]
    c.point_at(vr, c.bowl(c.feet(vr), (0, 100, 0)))
    yield from c.hold(vr)
    vr.photo("crowd-bent")
    assert display.counts["uploads"] == uploads
    held = display.counts.copy()
    yield from vr.frames(3)
    assert display.counts["calls"] > held["calls"]
    assert display.counts["cullings"] == held["cullings"]
    yield from c.release(vr)
    assert (c.feet(vr) - Vector((0, 100, 0))).length < 0.1

    scene = first.users_scene[0]
    scene.frame_end, scene.render.fps = 10, 50
    yield from vr.frames(2)
    assert (c.window().scene.frame_end, c.window().scene.render.fps) == (10, 50)

    name, shown = first.name, vr.photo("crowd-before-undo").mean()
    with vr.viewport():
        bpy.ops.ed.undo_push(message="One")
        bpy.ops.ed.undo_push(message="Two")
        bpy.ops.ed.undo()
    for _ in range(7):  # Blender copies the desk's light into the headset's shading
        yield from vr.frames(1)
        assert abs(vr.photo("crowd-after-undo").mean() - shown) < 0.02 * shown

    first = bpy.data.objects[name]
    first.location.z += 50
    yield from c.refreshed(vr)
    assert c.loop(vr).scene_view.world.high[2] > 55
    first.location.z -= 50
    with vr.viewport():
        bpy.ops.tsunami.edit_in_window()
    assert bpy.data.window_managers[0].windows[1].scene.name == "Scene"
    with vr.viewport():
        bpy.ops.tsunami.vr_stop()
    assert c.inventory() == before
    assert not bpy.context.preferences.is_dirty


def headset_check(vr):
    yield from c.show_sidebar(vr)
    c.bare_ground()
    c.module(vr, "locomotion.play.headset_check").BENDS = 1
    with vr.viewport():
        bpy.ops.tsunami.headset_check()
    yield from c.settle(vr)
    c.module(vr, "blender_addon.loops.drawing_time").IN_SOFTWARE = 128, 128
    left, right = vr.headset.left, vr.headset.right
    right.place((0.2, 0.4, 0.03))
    yield from c.tap(vr, right, "trigger", 1.0)
    for hand in (left, right):
        hand.trigger = hand.squeeze = 1.0
        hand.a = hand.b = hand.stick_click = True
        hand.stick = (0.0, 1.0)
        yield from vr.frames(3)
        if hand is left:
            vr.photo("check-buttons")
        hand.trigger = hand.squeeze = 0.0
        hand.a = hand.b = hand.stick_click = False
        hand.stick = (0.0, 0.0)
    yield from vr.frames(3)
    for _ in range(3):
        yield from c.tap(vr, right, "a")
    results = c.loop(vr).guide.results  # a row that explains a finding has no value
    yield from vr.until(lambda: sum(bool(row.value) for row in results) == 11, "the result", 120)
    yield from c.settle(vr)  # the headset is dark while the drawing is timed
    yield from c.lit_photo(vr, "check-result")
    yield from c.tap(vr, right, "a")
    vr.photo_desktop("check-panel")
    with vr.viewport():
        bpy.ops.tsunami.copy_check()
    return bpy.data.window_managers[0].clipboard
