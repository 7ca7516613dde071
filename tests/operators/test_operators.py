"""The buttons and the stored settings, without a window."""

import math

import bpy
import pytest
from mathutils import Vector

import tsunami
from tsunami.blender_addon.properties import read_settings
from tsunami.blender_addon.state import get_state
from tsunami.locomotion.techniques import all_settings
from tsunami.scenes import snapshot
from tsunami.scenes.reading.start import on_ground, start_pose

pytestmark = pytest.mark.blender


def test_unregistering_leaves_nothing(scene):
    def hooks():
        lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
        handlers = sum(len(each) for each in lists if isinstance(each, list))
        return handlers, [name for name in dir(bpy.types) if "tsunami" in name.lower()]

    before = hooks()
    for _ in range(2):
        tsunami.register()
        assert hooks() != before
        tsunami.unregister()
        assert hooks() == before
        assert not hasattr(scene, "tsunami")


def test_settings_have_their_defaults_and_are_saved_with_a_version(addon, tmp_path):
    assert read_settings(addon).values == {k: each.default for k, each in all_settings().items()}
    addon.tsunami.reach, addon.tsunami.turn, addon.tsunami.technique = 120, "off", "mine"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    group = bpy.context.scene.tsunami
    assert (group.reach, group.turn, group.technique, group.version) == (120, "off", "mine", 1)


def test_the_panel_shows_scene_units_and_stores_metres(addon):
    addon.unit_settings.scale_length = 0.01
    assert addon.tsunami.shown_reach == pytest.approx(25000)
    addon.tsunami.shown_reach, addon.tsunami.shown_slope_limit = 10000, math.pi / 6
    assert (addon.tsunami.reach, addon.tsunami.slope_limit) == pytest.approx((100, 30))


def test_a_city_never_lands_on_the_users_work(addon):
    bpy.ops.tsunami.new_city(size=200)
    count = len(addon.objects)
    addon.tsunami.reach = 99
    bpy.ops.tsunami.new_city(size=200, seed=1)
    assert len(addon.objects) == count > 0
    assert bpy.data.scenes["City"].tsunami.reach == 99


def test_the_start_is_the_start_object_or_else_the_cursor(addon):
    addon.cursor.location = (1, 2, 3)
    assert start_pose(addon) == ((1, 2, 3), 0)
    bpy.ops.tsunami.set_start()
    addon.cursor.location = (0, 0, 0)
    addon.objects["Start"].rotation_euler.z = 1
    bpy.context.view_layer.update()
    assert start_pose(addon) == ((1, 2, 3), pytest.approx(1))


def test_build_collision_reports_what_went_in_and_marks_change_it(addon):
    with pytest.raises(RuntimeError, match="is empty"):
        bpy.ops.tsunami.build_collision()
    bpy.ops.mesh.primitive_plane_add()
    bpy.ops.mesh.primitive_cube_add()
    for mark, summary in [
        ("IGNORED", "2 triangles from 1 object, 1 ignored"),
        ("AUTO", "14 triangles from 2 objects"),
    ]:
        bpy.ops.tsunami.mark_surface(surface=mark)
        bpy.ops.tsunami.build_collision()
        assert get_state().collision_report.summary == summary


@pytest.mark.parametrize("unit", [1, 0.1])
def test_a_curved_ray_from_a_mesh_hits_where_the_closed_form_says(addon, unit):
    addon.unit_settings.scale_length = unit
    bpy.ops.mesh.primitive_plane_add(size=1000 / unit)
    bpy.ops.mesh.primitive_cube_add(size=0.2 / unit, location=(0, 0, 1.3 / unit))
    aim = Vector((0, 150, 150**2 / 250 - 1.3))
    bpy.context.object.rotation_euler = aim.to_track_quat("-Z", "Y").to_euler()
    bpy.context.view_layer.update()
    for _ in range(2):
        bpy.ops.tsunami.cast_curved_ray()
    assert (addon.objects["Tsunami Hit"].location * unit - Vector((0, 150, 0))).length < 0.02
    assert len(addon.objects) == 5
    assert snapshot(addon).triangles == 14
    bpy.ops.tsunami.clear_ray()
    assert (len(bpy.data.objects), len(bpy.data.curves), len(bpy.data.materials)) == (2, 0, 0)


def test_a_curved_ray_passes_what_moves_within_the_instance_that_shoots(addon):
    bpy.ops.mesh.primitive_plane_add(size=100)
    bpy.ops.mesh.primitive_cube_add(size=0.4, location=(0, 0, -2))
    rotor, kit = bpy.context.object, bpy.data.collections.new("Drone")
    rotor.driver_add("rotation_euler", 2).driver.expression = "frame"
    addon.collection.objects.unlink(rotor)
    kit.objects.link(rotor)
    bpy.ops.object.collection_instance_add(collection="Drone", location=(0, 0, 5))
    bpy.ops.tsunami.cast_curved_ray()
    assert addon.objects["Tsunami Hit"].location.length < 0.01


def test_start_vr_without_a_window_says_so(addon):
    with pytest.raises(RuntimeError, match=r"needs Blender's window|no VR support"):
        bpy.ops.tsunami.vr_start()
    assert get_state().activities.current is None


def test_nothing_done_during_the_preview_is_lost(addon):
    bpy.data.scenes.new("Another")
    bpy.ops.mesh.primitive_plane_add(size=100)
    bpy.ops.tsunami.preview()
    stage = bpy.context.window.scene
    assert stage != addon
    addon.name = "Renamed"
    stage.render.resolution_x, stage.cursor.location = 777, (3, 4, 0)
    stage.world = bpy.data.worlds.new("Dusk")
    stage.collection.objects.link(bpy.data.objects.new("Added", None))
    copy = stage.copy().name
    bpy.ops.tsunami.preview()
    assert bpy.context.window.scene == addon
    assert (addon.render.resolution_x, addon.cursor.location[:]) == (777, (3, 4, 0))
    assert addon.world.name == "Dusk"
    assert "Added" in addon.objects
    assert copy in bpy.data.scenes


def test_a_start_inside_the_default_cube_finds_one_of_its_faces(scene):
    bpy.ops.mesh.primitive_cube_add()
    assert on_ground(snapshot(scene), (0, 0, 0), 45)[2] in {-1, 1}


def test_every_button_has_a_tooltip_and_all_its_properties(addon):
    ours = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("TSUNAMI_OT_")]
    assert len(ours) > 30
    for button in ours:
        known = getattr(bpy.ops.tsunami, button.bl_idname.split(".")[1]).get_rna_type()
        assert known.description or hasattr(button, "description"), button
        assert set(vars(button).get("__annotations__", ())) <= set(known.properties.keys()), button
