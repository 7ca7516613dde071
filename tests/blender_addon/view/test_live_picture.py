"""What the picture of a loaded scene follows at once, and what has it loaded again."""

import time

import bpy
import pytest

from support.live import bare_ground, box, keyed, pause, start, tick, under
from tsunami.blender_addon.view.pending_changes import QUIET
from tsunami.display.tiles.vertex_buffer import COLOUR, LOOK, POLISH

pytestmark = pytest.mark.blender


@pytest.fixture
def scene(addon):
    yield from bare_ground(200)


@pytest.fixture
def solid():
    shading = bpy.context.window_manager.xr_session_settings.shading
    shading.type, shading.color_type = "SOLID", "MATERIAL"
    return shading


def colours(tiled_meshes):
    return {
        tuple(tiled.looks[int(tiled.vertices[corner, LOOK]), COLOUR].tolist())
        for tiled in tiled_meshes
        for corner in tiled.triangles.ravel()
    }


def test_a_load_begins_again_if_a_material_is_freed_under_it(scene):
    crate = box(scene, "Crate", (9, 0, 0))
    view = start(scene)
    view.close()
    view.work(0)
    assert view.loading
    bpy.data.materials.remove(crate.active_material)
    while view.loading:
        view.work(0)
    assert view.display is not None
    assert under(view, 9, 0) == "Crate"


def test_a_new_colour_reaches_every_object_that_has_the_material(scene, solid):
    first, second, _ = (box(scene, name, (9 * i, 0, 0)) for i, name in enumerate("ABC"))
    second.active_material = first.active_material
    display = start(scene, solid).display
    first.active_material.diffuse_color = 1, 0, 0, 1
    assert tick().display is display
    (group,) = display.loose.groups
    assert group.rows.shown.keys() == {"A", "B"}
    assert colours(group.tiled_meshes) == {(1, 0, 0)}


def test_nodes_catch_up_with_the_frame_once_it_rests(scene):
    scene.tsunami.display = "nodes"
    keyed(box(scene, "Tram", (0, 10, 0)), "location", (15, 10, 0))
    display = start(scene).display
    assert pause().display is display
    for frame in range(2, 8):
        scene.frame_set(frame)
        time.sleep(QUIET / 3)
        assert tick().display is display
        assert not tick().loading
    assert pause().display is not display


def test_what_moves_follows_a_parent_whose_edit_waits_for_a_load(scene):
    keyed(tram := box(scene, "Tram", (0, 10, 0)), "location", (15, 10, 0))
    tram.parent = scene.objects["Plane"]
    display = start(scene).display
    assert under(tick(), 0, 10) == "Tram"
    scene.objects["Plane"].location.y = -20
    assert under(tick(), 0, -10) == "Tram"
    assert tick().display is display


def test_shapes_that_a_recording_holds_are_not_left_to_blender_to_draw(scene, solid):
    scene.tsunami.shadows = scene.tsunami.depth_cues = False
    keyed(box(scene, "Bridge", (9, 0, 0)).modifiers.new("Bevel", "BEVEL"), "width", 0.8)
    view = start(scene, solid)
    display = view.display
    assert view.hold_for_recording() == 1
    assert not view.display.mode.flat_too
    scene.frame_set(11)
    view.work()
    assert view.display.mode.flat_too
    assert view.display is display


def test_shadows_are_cast_again_once_the_edits_rest(scene, monkeypatch):
    crate = box(scene, "Crate", (9, 0, 0))
    display, recasts = start(scene).display, []
    monkeypatch.setattr(display, "recast_shadows", lambda: recasts.append(crate.location.x))
    for crate.location.x in (10, 11, 12):
        tick()
    pause()
    pause()
    assert recasts == [12]


def test_other_colours_take_a_load_and_another_light_does_not(scene, solid):
    box(scene, "Crate", (9, 0, 0))
    display = start(scene, solid).display
    solid.show_specular_highlight = not solid.show_specular_highlight
    assert pause().display is display
    solid.color_type = "OBJECT"
    assert pause().display is not display


def test_colour_by_object_takes_each_copys_own_opacity(scene, solid):
    solid.color_type = "OBJECT"
    pane = box(scene, "Pane", (9, 0, 0))
    scene.collection.objects.link(wall := pane.copy())
    pane.color, wall.color, wall.location.y = (0, 1, 1, 0.4), (1, 0, 0, 1), 9
    display = start(scene, solid).display
    opaque, glass = sorted(display.renderer._tiled_meshes, key=lambda each: each.state.see_through)
    assert (colours([opaque]), colours([glass])) == ({(1, 1, 1), (1, 0, 0)}, {(0, 1, 1)})
    assert int(glass.looks[0, POLISH]) >> 16 == round(0.4 * 255)
    assert display.draws  # since the sky would not show through Blender's picture of it
