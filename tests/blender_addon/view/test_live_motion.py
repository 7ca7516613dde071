"""The many ways in which a frame changes a scene, judged by Blender's own rays."""

import itertools
import time

import bpy
import pytest

from support.live import DOWN, bare_ground, box, keyed, person, start, tick, under
from tsunami.blender_addon.loops import player_loop
from tsunami.blender_addon.state import get_state
from tsunami.blender_addon.view.pending_changes import QUIET
from tsunami.locomotion.input.frame import Frame, Hand
from tsunami.locomotion.play.recording import Recorder, recorded_frame, replay
from tsunami.locomotion.pose import Pose
from tsunami.scenes import snapshot
from tsunami.scenes.reading.motion import Motion, Motions
from tsunami.scenes.reading.timeline import at_frame

pytestmark = pytest.mark.blender
HAND = Hand(Pose.pointing((0.2, 0.3, 1.2), (0, 1, 0)))
STANDING = Frame(1 / 72, Pose.pointing((0, 0, 1.65), (0, 1, 0)), HAND, HAND)


@pytest.fixture
def scene(addon):
    yield from bare_ground(200)


def empty(scene, name, place=(0, 0, 0), data=None):
    obj = bpy.data.objects.new(name, data)
    obj.location = place
    scene.collection.objects.link(obj)
    return obj


def instancer(scene, name, place, members):
    obj = empty(scene, name, place)
    obj.instance_type, obj.instance_collection = "COLLECTION", bpy.data.collections.new(name)
    for member in members:
        scene.collection.objects.unlink(member)
        obj.instance_collection.objects.link(member)
    return obj


def assert_as_blender_has_it(scene):
    world, depsgraph = tick().world, bpy.context.evaluated_depsgraph_get()
    for x, y in itertools.product(range(-20, 20), repeat=2):
        origin = x + 0.13, y + 0.21, 40
        wanted = scene.ray_cast(depsgraph, origin, DOWN)[1].z
        assert world.cast(origin, DOWN).location[2] == pytest.approx(wanted, abs=0.01), origin


def play(scene, frames):
    player = get_state().activities.current.player
    for frame in frames:
        scene.frame_set(frame)
        tick()
        player.step(STANDING)
    return player


def test_what_moves_in_nested_instances_is_followed_and_can_be_edited(scene):
    keyed(wheel := box(scene, "Wheel", (-5, 0, 0)), "rotation_euler", (0, 0, 1))
    first = instancer(scene, "First", (0, 0, 0), [wheel, box(scene, "Body", (0, 0, 0))])
    scene.collection.objects.link(second := first.copy())
    keyed(first, "location", (0, 9, 0))
    keyed(second, "location", (0, -9, 0))
    keyed(train := instancer(scene, "Train", (0, 0, 0), [first, second]), "location", (9, 0, 0))
    view = start(scene)
    scene.frame_set(11)
    assert_as_blender_has_it(scene)
    assert under(view, 4, 9) == "Train > First > Wheel"
    assert view.live.edits == 0
    wheel.name, train.instance_collection.instance_offset = "Other", (3, 1, 0)
    assert_as_blender_has_it(scene)
    first.instance_collection.instance_offset.y = 2
    assert_as_blender_has_it(scene)
    scene.frame_set(7)
    assert_as_blender_has_it(scene)


def test_a_person_in_a_moving_instance_is_shown_in_it_and_only_they_are_read_again(scene):
    body = person(scene, (5, 0, 0))
    members = [body, body.modifiers[0].object, box(scene, "Deck", (0, 0, 0))]
    keyed(instancer(scene, "Tram", (0, 9, 0), members), "location", (4, 9, 0))
    view = start(scene)
    deck = next(group for group in view.display.loose.groups if "Tram" in group.rows.shown)
    scene.frame_set(11)
    assert (under(tick(), 4, 9), under(tick(), 9, 9)) == ("Tram", "Plane")
    same, shown = view.display.loose.groups
    assert same is deck
    assert view.live.movers.rows.keys().isdisjoint(shown.rows.shown), "it would be moved twice"
    assert shown.tiled_meshes[0].high[:, 0].max() == pytest.approx(4 + 5 + 6 + 2)


def test_only_what_the_frame_changes_counts_as_moving(scene):
    house, sign, tram, car, bent = (box(scene, str(i), (0, 0, 0)) for i in range(5))
    house.constraints.new("SHRINKWRAP").target = scene.objects["Plane"]
    keyed(house, "location", (0, 0, 0))
    keyed(tram, "location", (9, 0, 0))
    sign.constraints.new("TRACK_TO").target = tram
    keyed(car, "location", (9, 0, 0))
    car.modifiers.new("Rails", "CURVE").object = empty(
        scene, "Rails", data=bpy.data.curves.new("Rails", "CURVE")
    )
    lattice = empty(scene, "Lattice", data=bpy.data.lattices.new("Lattice"))
    bent.modifiers.new("Lattice", "LATTICE").object = lattice
    bent.parent = lattice.parent = tram
    found = [Motions().of(obj) for obj in (house, sign, car, bent)]
    assert found == [Motion.STILL, Motion.RIGID, Motion.DEFORMING, Motion.RIGID]


def test_animated_visibility_arrives_also_within_an_instance(scene):
    keyed(box(scene, "Gate", (9, 0, 0)), "hide_viewport", True)
    keyed(door := box(scene, "Door", (0, 0, 0)), "hide_viewport", True, frame=20)
    instancer(scene, "House", (-9, 0, 0), [door])
    start(scene)
    for frame in (2, 3, 11, 20, 1):
        scene.frame_set(frame)
        assert_as_blender_has_it(scene)


def test_a_rider_stays_on_a_tram_that_is_read_again_and_through_a_full_load(scene):
    keyed(tram := box(scene, "Tram", (0, 0, -1.8)), "location", (30, 0, -1.8), frame=40)
    cutter = box(scene, "Window", (3.5, 0, 1))
    cutter.parent, cutter.display_type = tram, "WIRE"
    tram.modifiers.new("Window", "BOOLEAN").object = cutter
    view = start(scene)
    player = play(scene, range(1, 15))
    assert player.user.feet.x == pytest.approx(tram.location.x, abs=0.01)
    tram.modifiers.clear()
    scene.objects["Plane"].location.z = -1
    tick()
    time.sleep(QUIET + 0.1)
    view.work(0)
    assert view.loading
    for frame in range(15, 19):
        scene.frame_set(frame)
        view.follow_motion(player.move_things)
    while tick().loading:
        pass
    assert play(scene, [19]).user.feet.x == pytest.approx(tram.location.x, abs=0.01)


@pytest.mark.parametrize("width", [1, 40], ids=["an edit a frame", "too large for an edit"])
def test_one_recording_holds_a_scene_whose_shapes_are_animated(scene, tmp_path, monkeypatch, width):
    monkeypatch.setattr(player_loop, "recordings_folder", lambda: tmp_path)
    bridge = box(scene, "Bridge", (-15, 9, -1))
    bridge.scale = width, width, 1
    keyed(bridge.modifiers.new("Bevel", "BEVEL"), "width", 0.8)
    keyed(box(scene, "Lamp", (9, -9, 0)), "color", (1, 0, 0, 1))
    keyed(box(scene, "Gate", (-9, -9, 0)), "hide_viewport", True)
    start(scene)
    play(scene, range(2, 5))
    bpy.context.window_manager.tsunami_record = True
    while tick().loading:
        pass
    play(scene, range(5, 13))
    bpy.context.window_manager.tsunami_record = False
    play(scene, [13, 14])
    (path,) = tmp_path.glob("*.jsonl")
    time.sleep(QUIET + 0.1)
    while tick().loading:
        pass
    assert_as_blender_has_it(scene)
    with at_frame(scene, recorded_frame(path, 1)):
        drifts = [frame.drift for frame in replay(path, snapshot(scene))]
    assert len(drifts) > 4
    assert not any(drifts)


def test_a_recording_outlasts_a_new_colour_for_what_moves_but_not_a_new_name(
    scene, tmp_path, monkeypatch
):
    monkeypatch.setattr(player_loop, "recordings_folder", lambda: tmp_path)
    keyed(tram := box(scene, "Tram", (0, 0, -1.8)), "location", (9, 0, -1.8))
    bpy.context.window_manager.tsunami_record = True
    start(scene)
    play(scene, range(2, 5))
    tram.active_material.diffuse_color = 1, 0, 0, 1
    tick()
    play(scene, range(5, 8))
    tram.name = "Bus"
    tick()
    bpy.context.window_manager.tsunami_record, tram.name = False, "Tram"
    (path,) = tmp_path.glob("*.jsonl")
    assert [frame.drift for frame in replay(path, snapshot(scene))] == [0] * 6


def test_a_linked_object_outlasts_edits_of_one_with_the_same_name(scene, tmp_path):
    own = box(scene, "Crate", (0, 9, 0))
    bpy.data.libraries.write(path := str(tmp_path / "library.blend"), {own})
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = ["Crate"]
    scene.collection.objects.link(linked.objects[0])
    own.location.y = -9
    keyed(own, "location", (9, -9, 0))
    start(scene)
    scene.frame_set(7)
    assert_as_blender_has_it(scene)
    own.hide_set(True)
    assert_as_blender_has_it(scene)


def test_a_pause_in_a_study_is_no_edit_and_shapes_catch_up_after_the_study(scene):
    keyed(box(scene, "Tram", (0, 10, 0)), "location", (15, 10, 0))
    keyed(box(scene, "Bridge", (9, 0, 0)).modifiers.new("Bevel", "BEVEL"), "width", 0.8)
    keyed(box(scene, "Gate", (-9, -9, 0)), "hide_viewport", True)
    view = start(scene)
    before = view.world.shapes_digest
    scene.frame_set(40)
    tick()
    assert view.load_at_first_frame()
    view.work()
    while view.loading:
        view.work()
    for seconds in (0, 0.13, 0, 0, 0.5, 0, 0, 0.1):
        view.play(seconds)
        view.work()
    assert view.world.shapes_digest == before
    assert view.live.edits == 0
    tick()
    assert_as_blender_has_it(scene)


def test_a_recording_under_a_turning_sky_replays(scene, tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=400)
    bpy.context.object.name = "Sky"
    keyed(bpy.context.object, "rotation_euler", (0, 0, 1))
    view = start(scene)
    assert under(view, 0, 0) == "Plane"
    assert view.world.cast((0, 0, 2), (0, 0, 1)) is None
    Recorder(play(scene, [2, 7]), path := tmp_path / "a.jsonl").close()
    assert list(replay(path, snapshot(scene))) == []
    assert view.world.shapes_digest == snapshot(scene).shapes_digest


@pytest.mark.parametrize("bystanders", [0, 60], ids=["read together", "read one by one"])
def test_movers_are_followed_while_other_objects_come_go_and_change_places(scene, bystanders):
    for _ in range(bystanders):
        empty(scene, "Bystander")
    for i in range(3):
        keyed(box(scene, f"Car {i}", (-15, 6 * i + 5, 0)), "location", (5 * i, 6 * i + 5, i))
    spare = bpy.data.objects.new("A spare", None)  # in no scene, so no edit tells of it
    start(scene)
    changes = (
        lambda: setattr(spare, "name", "Z spare"),
        lambda: bpy.data.objects.new("Another", None),
        lambda: (bpy.data.objects.remove(spare), bpy.data.objects.new("Before", None)),
        lambda: bpy.data.objects.remove(bpy.data.objects["Car 0"]),
    )
    for frame, change in zip((3, 5, 7, 9), changes, strict=True):
        change()
        play(scene, [frame])
        assert_as_blender_has_it(scene)
