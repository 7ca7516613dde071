"""What a viewport or a frame does is no edit, and trying begins on ground that is there."""

import math
import time

import bpy
import pytest
from mathutils import Euler

from support.live import bare_ground, box, keyed, start, tick, under
from tsunami.blender_addon.loops.beginning import ResumingLoop, chosen_beginning
from tsunami.blender_addon.state import get_state
from tsunami.blender_addon.view.edit_watcher import EditWatcher
from tsunami.blender_addon.view.pending_changes import QUIET
from tsunami.blender_addon.view.scene_view import SceneView
from tsunami.display.materials import bake_cache
from tsunami.display.shading import Shading

pytestmark = pytest.mark.blender


@pytest.fixture
def scene(addon):
    yield from bare_ground(2000)


@pytest.fixture
def viewport(scene):
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        yield area.spaces.active


class UntickedLoop(ResumingLoop):
    def tick(self, context):
        self.load()


def begin(scene, choice):
    """Where the feet are put."""
    bpy.context.window_manager.tsunami_begin_at = choice
    host = get_state().activities
    view = SceneView(bpy.context.window, lambda: Shading.of(None), immersive=True)
    loop = UntickedLoop(host, view, chosen_beginning(host, bpy.context))
    while (player := loop.ready_player(scene)) is None:
        loop.tick(bpy.context)
    loop.close()
    return tuple(player.placement.feet)


def test_local_view_takes_nothing_away(scene, viewport):
    scene.objects["Plane"].select_set(False)
    box(scene, "Shown", (0, 0, 0)).select_set(True)
    other, scene_view = box(scene, "Other", (9, 0, 0)), start(scene)
    bpy.ops.view3d.localview(frame_selected=False)
    assert not other.visible_get(viewport=viewport)
    other.location.x = 20
    tick()
    assert under(scene_view, 20, 0) == "Other"
    time.sleep(QUIET + 0.1)
    assert tick().live.edits == 1


@pytest.mark.parametrize("motion", ["in an instance", "rigid body"])
def test_frames_do_not_compare_every_object_and_edits_in_them_arrive(scene, monkeypatch, motion):
    mover, crate, shed = (box(scene, name, (9 * i, 0, 0)) for i, name in enumerate("ABC"))
    layer, kit, sheds = scene.view_layers[0], *map(bpy.data.collections.new, ("Kit", "Sheds"))
    scene.collection.children.link(sheds)
    scene.collection.objects.unlink(shed)
    sheds.objects.link(shed)
    if motion == "rigid body":
        layer.objects.active = mover
        bpy.ops.rigidbody.object_add()
    else:
        keyed(mover, "location", (0, 50, 0), 30)
        kit.objects.link(mover)
        bpy.ops.object.collection_instance_add(collection="Kit", location=(-50, 0, 0))
    scene_view, compared, compare = start(scene), [], EditWatcher._compare
    monkeypatch.setattr(EditWatcher, "_compare", lambda *args: compared.append(compare(*args)))

    def play(frames):
        for _ in range(frames):
            scene.frame_set(scene.frame_current + 1)
            tick()

    play(6)
    assert len(compared) == 1
    crate.hide_set(True, view_layer=layer)
    play(1)
    assert under(scene_view, 9, 0) == "Plane"
    play(3)
    layer.layer_collection.children["Sheds"].hide_viewport = True
    play(1)
    assert under(scene_view, 18, 0) == "Plane"


def test_frames_of_the_same_motion_are_no_news_until_one_brings_an_edit(scene):
    keyed(box(scene, "Tram", (0, 10, 0)), "location", (15, 10, 0))
    crate, scene_view = box(scene, "Crate", (30, 0, 0)), start(scene)
    for frame in (2, 3, 11):
        tick()
        scene.frame_set(frame)
    assert not scene_view._watcher.has_news
    assert under(tick(), 15, 10) == "Tram"
    crate.location.x = 50
    scene.frame_set(1)
    assert [under(tick(), x, y) for x, y in ((0, 10), (50, 0))] == ["Tram", "Crate"]


def test_a_painted_image_is_baked_again_and_no_other(scene, viewport, monkeypatch):
    materials = [box(scene, name, (9 * i, 0, 0)).active_material for i, name in enumerate("AB")]
    images = [bpy.data.images.new(material.name, 4, 4) for material in materials]
    for material, image, mixed in zip(materials, images, (True, False), strict=True):
        material.use_nodes = True
        nodes, links = material.node_tree.nodes, material.node_tree.links
        last = nodes.new("ShaderNodeTexImage")
        last.image = image
        if mixed:  # only Cycles can work this out
            last, texture = nodes.new("ShaderNodeTexChecker"), last
            links.new(texture.outputs[0], last.inputs["Color1"])
        links.new(last.outputs[0], nodes["Principled BSDF"].inputs[0])
    baked, bake = [], bake_cache._bake
    monkeypatch.setattr(bake_cache, "_bake", lambda *args: baked.append(bake(*args)) or baked[-1])
    viewport.shading.type = "MATERIAL"
    start(scene, viewport.shading)
    for image, bakes in zip(images[::-1], (1, 2), strict=True):
        image.pixels = (1, 0, 0, 1) * 16
        image.update_tag()
        tick()
        time.sleep(QUIET + 0.1)
        while tick().loading:
            pass
        assert len(baked) == bakes
    assert [(page[..., 0] > 0.9).any() for page in baked] == [False, True]


def test_a_side_view_begins_at_its_middle(scene, viewport):
    view = viewport.region_3d
    view.view_perspective, view.view_location = "ORTHO", (30, 40, 1.5)
    view.view_rotation = Euler((math.pi / 2, 0, 0)).to_quaternion()
    assert begin(scene, "VIEW") == pytest.approx((30, 40, 0), abs=0.01)
    box(scene, "House", (30, 60, 0))
    assert begin(scene, "VIEW") == pytest.approx((30, 57.4, 0), abs=0.01)


@pytest.mark.parametrize(("x", "expected"), [(900, 900), (1003, 999), (1500, 5)])
def test_the_last_place_gives_way_if_it_has_no_ground(scene, viewport, x, expected):
    scene.cursor.location.x = 5
    place = bpy.context.window_manager.tsunami_last_places.add()
    place.name, place.feet = str(scene.session_uid), (x, 0, 0)
    assert begin(scene, "LAST") == pytest.approx((expected, 0, 0), abs=0.01)
