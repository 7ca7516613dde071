import bpy
import common as c
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector


def preview(vr):
    yield from c.show_sidebar(vr)
    bpy.context.preferences.system.viewport_aa = "OFF"
    with vr.viewport():
        bpy.ops.tsunami.new_city(size=600)
    with vr.viewport():
        bpy.ops.ed.undo_push(message="City")
        region, view = bpy.context.region, bpy.context.region_data
        before = c.inventory()
        bpy.ops.tsunami.preview()
    yield from vr.until(lambda: c.loop(vr).showing.bend, "the bend")
    yield from vr.frames(3)
    first = vr.photo_desktop("preview").astype(int)

    def on_screen(point):
        return location_3d_to_region_2d(region, view, point) + Vector((region.x, region.y))

    yield from vr.drag(on_screen((0, 0, 0)), on_screen((-60, 30, 0)), steps=2)
    assert (Vector(c.loop(vr).showing.bend.origin) - Vector((-60, 30, 0))).length < 4
    bpy.context.scene.tsunami.steepness = 0.5
    assert c.scene(vr).tsunami.steepness == 0.5
    assert c.loop(vr).showing.bend.curvature == 0.5 / 250
    yield from vr.frames(3)
    assert (abs(vr.photo_desktop("preview-moved") - first).max(axis=2) > 20).mean() > 0.1

    with vr.viewport():
        bpy.ops.tsunami.preview()
    assert c.inventory() == before
    with vr.viewport():
        bpy.ops.tsunami.preview()
        bpy.ops.ed.undo_push(message="In the preview")
        bpy.ops.ed.undo_push(message="And again")
        bpy.ops.ed.undo()
    assert c.loop(vr) is None
    assert c.inventory() == before
