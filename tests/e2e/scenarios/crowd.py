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
    yield from c.enter(vr, city=False)
    assert not c.window().scene.objects
    display = c.loop(vr).showing.display
    assert display.counts["triangles"] > 0
    vr.photo("crowd-flat")
    vr.photo_desktop("crowd-desktop")

    uploads = display.counts["uploads"]
    c.point_at(vr, c.bowl(c.feet(vr), (0, 100, 0)))
    yield from c.hold(vr)
    vr.photo("crowd-bent")
    assert display.counts["uploads"] == uploads
    yield from c.release(vr)
    assert (c.feet(vr) - Vector((0, 100, 0))).length < 0.1

    first.location.z += 50
    yield from c.refreshed(vr)
    assert c.loop(vr).showing.world.high[2] > 55
    first.location.z -= 50
    with vr.viewport():
        bpy.ops.tsunami.edit_in_window()
    assert bpy.data.window_managers[0].windows[1].scene.name == "Scene"
    with vr.viewport():
        bpy.ops.tsunami.vr_stop()
    assert c.inventory() == before
