"""Steps that many scenarios share. They judge by Blender's own XR state, not by the add-on's."""

import importlib
import time
from collections import Counter

import bpy
import numpy as np
from mathutils import Quaternion, Vector


def module(vr, name):
    return importlib.import_module(f"{vr.addon.__name__}.{name}")


def state(vr):
    return module(vr, "blender_addon.state").get_state()


def loop(vr):
    return state(vr).activities.current


def problem(vr):
    return state(vr).activities.problem


def window():
    return bpy.data.window_managers[0].windows[0]


def scene(vr):
    return module(vr, "scenes.stand_in.stand_in_scene").source_of(window().scene)


def bind_only(vr, controller):
    """Before VR starts: leave the runtime no other bindings to choose."""
    profiles = module(vr, "blender_addon.xr.bindings").PROFILES
    for name in profiles.keys() - {controller}:
        del profiles[name]


def bare_ground(size=1000):
    """Replace the start-up cube by one big quad."""
    bpy.data.batch_remove([bpy.data.objects["Cube"], bpy.data.meshes["Cube"], *bpy.data.materials])
    bpy.ops.mesh.primitive_plane_add(size=size)


def small_desktop(vr):
    """The desktop view costs as much to draw in software as the headset's."""
    with vr.viewport():
        bpy.context.space_data.overlay.show_overlays = False


def enter(vr, city=True):
    small_desktop(vr)
    with vr.viewport():
        if city:
            bpy.ops.tsunami.new_city()
    with vr.viewport():
        bpy.ops.tsunami.vr_start()
    yield from settle(vr)


def settle(vr):
    """Wait until the user stands, in the light."""
    yield from vr.until(lambda: loop(vr) or problem(vr), "the loop")
    assert not problem(vr), problem(vr)
    yield from vr.until(lambda: loop(vr).step and not loop(vr).step.fade, "the fade to end")
    yield from vr.frames(2)


def feet(vr):
    """In metres."""
    unit = scene(vr).unit_settings.scale_length
    return vr.state.viewer_pose_location * unit - Vector((0, 0, vr.headset.position[1]))


def gaze(vr):
    return vr.state.viewer_pose_rotation @ Vector((0, 0, -1))


def bowl(origin, target, reach=250):
    """Where a point at the feet's level is seen, by the closed form."""
    return Vector(target) + Vector((0, 0, (Vector(target) - origin).xy.length_squared / reach))


def point_at(vr, seen, side=1, look=True):
    """Aim a hand, and perhaps the head, at a point of the picture."""
    unit = scene(vr).unit_settings.scale_length
    hand = Vector(vr.state.controller_aim_location_get(bpy.context, side)) * unit
    direction = Quaternion(vr.state.navigation_rotation).inverted() @ (Vector(seen) - hand)
    (vr.headset.left, vr.headset.right)[side].aim(direction)
    if look:
        vr.headset.aim(direction.normalized() - Vector((0, 0, 0.25)))


def marker(vr):
    return next((each for each in loop(vr).step.shapes if hasattr(each, "valid")), None)


def hold(vr, side=1):
    """Hold the trigger until the world is fully up."""
    (vr.headset.left, vr.headset.right)[side].trigger = 1.0
    aim = loop(vr).player.technique
    yield from vr.until(lambda: aim.side is not None and aim.held_for > 0.55, "the bend")
    yield from vr.frames(2)


def release(vr):
    vr.headset.left.trigger = vr.headset.right.trigger = 0.0
    yield from vr.frames(3)
    yield from vr.until(lambda: not loop(vr).step.bend, "the flat world")
    yield from settle(vr)


def teleport(vr, target, side=1):
    point_at(vr, bowl(feet(vr), target), side)
    yield from hold(vr, side)
    yield from release(vr)


def tap(vr, hand, button, value=True):
    rest = getattr(hand, button)
    setattr(hand, button, value)
    yield from vr.frames(3)
    setattr(hand, button, rest)
    yield from vr.frames(3)


def share(picture, colour, tolerance=45):
    """The part of a picture that has about this colour."""
    return (np.abs(picture.astype(int) - colour).max(axis=2) < tolerance).mean()


def until_shown(vr, photo, colour, least_share):
    """On a busy machine, the runtime shows a frame some time after Blender has drawn it."""
    yield from vr.until(lambda: share(vr.photo(photo), colour) > least_share, photo, seconds=10)


def lit_photo(vr, photo):
    """A photograph of daylight, once the runtime no longer shows the dark frames before it."""
    yield from vr.until(lambda: vr.photo(photo).mean() > 50, photo, seconds=10)
    return vr.photo(photo)


def show_sidebar(vr):
    with vr.viewport():
        bpy.context.space_data.show_region_ui = True
        sidebar = next(each for each in bpy.context.area.regions if each.type == "UI")
    yield from vr.frames(3)
    sidebar.active_panel_category = "Tsunami"
    sidebar.tag_redraw()
    yield from vr.frames(3)
    return sidebar


def count_redraws():
    """A counter that goes up whenever the 3D view ("WINDOW") or its sidebar ("UI") is drawn."""
    drawn = Counter()
    for region in ("WINDOW", "UI"):
        bpy.types.SpaceView3D.draw_handler_add(drawn.update, ([region],), region, "POST_PIXEL")
    return drawn


def pause(vr, seconds):
    end = time.monotonic() + seconds
    yield from vr.until(lambda: time.monotonic() > end, "time to pass")
    yield from vr.frames(2)


def refreshed(vr):
    old = loop(vr).scene_view.world
    yield from vr.until(lambda: loop(vr).scene_view.world is not old, "a new snapshot")
    yield from vr.frames(2)


def inventory():
    """All that a user would notice in their file."""
    kinds = ("scenes", "objects", "meshes", "materials", "node_groups", "collections")
    names = {kind: sorted(each.name for each in getattr(bpy.data, kind)) for kind in kinds}
    objects = [
        (obj.name, obj.hide_viewport, len(obj.modifiers), [list(row) for row in obj.matrix_basis])
        for obj in bpy.data.objects
    ]
    settings = bpy.data.window_managers[0].xr_session_settings
    plain = {"BOOLEAN", "ENUM", "FLOAT"}
    view = {
        prop.identifier: repr(getattr(settings, prop.identifier))
        for prop in settings.bl_rna.properties
        if prop.type in plain
    }
    return names, objects, view, window().scene.name
