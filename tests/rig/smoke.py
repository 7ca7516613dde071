"""Scenarios that try the harness itself, with Blender's stock VR and none of the add-on."""

import os

import addon_utils
import bpy
from mathutils import Quaternion, Vector


def session(vr):
    addon_utils.disable(vr.addon.__name__)
    addon_utils.enable("viewport_vr_preview", default_set=True)
    settings = bpy.context.window_manager.xr_session_settings
    settings.base_pose_type, settings.use_absolute_tracking = "CUSTOM", True
    vr.headset.place((4, -6, 1.5))
    vr.headset.aim((-4, 6, -1.5))
    vr.headset.right.aim((1, 2, 2))
    with vr.viewport():
        bpy.ops.wm.xr_session_toggle()
    yield from vr.frames(6)
    gaze = vr.state.viewer_pose_rotation @ Vector((0, 0, -1))
    assert (vr.state.viewer_pose_location - Vector((4, -6, 1.5))).length < 1e-3
    assert gaze.angle(Vector((-4, 6, -1.5))) < 2e-3
    hand = Quaternion(vr.state.controller_aim_rotation_get(bpy.context, 1))
    assert (hand @ Vector((0, 0, -1))).angle(Vector((1, 2, 2))) < 2e-3

    with_cube = vr.photo("rig-cube").astype(int)
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from vr.frames(3)
    changed = abs(vr.photo("rig-no-cube") - with_cube).max(axis=2) > 30
    assert changed[:, :480].mean() > 0.01
    assert changed[:, 480:].mean() > 0.01

    vr.stop_runtime()
    yield from vr.until(lambda: vr.state is None, "the session to end")
    return "ended"


def desktop(vr):
    bpy.ops.wm.read_homefile()
    yield from vr.frames(3)
    with vr.viewport():
        region, space = bpy.context.region, bpy.context.space_data
    x, y = region.x + region.width / 2, region.y + region.height / 2
    yield from vr.click(region.x + 200, region.y + 100)
    assert not bpy.data.objects["Cube"].select_get()
    yield from vr.drag((x - 150, y - 150), (x + 150, y + 150))
    assert bpy.data.objects["Cube"].select_get()
    yield from vr.key("n")
    assert space.show_region_ui
    assert vr.photo_desktop("rig-desktop").std() > 5

    vr.expect_traceback("ZeroDivisionError")
    bpy.app.timers.register(lambda: 1 / 0)
    yield from vr.frames(3)
    return vr.addon.__name__


def raises(vr):
    yield
    raise ValueError("on purpose")


def prints_a_traceback(vr):
    bpy.app.timers.register(lambda: 1 / 0)
    yield from vr.frames(3)


def crashes(vr):
    yield
    os.abort()
