"""Finished pictures of a street in three levels, with the rendering left in."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..blender_addon.loops.drawing_time import drawing_times, draws_in_software, eye_size
from ..blender_addon.loops.eyes import Eyes
from ..core.errors import TsunamiError
from ..display.studio_light import daylight_for
from ..locomotion.authoring.technique import Step
from ..locomotion.input.frame import Frame, Hand
from ..locomotion.play.player import Player
from ..locomotion.pose import Pose
from ..locomotion.settings import Settings
from ..scenes import snapshot
from ..scenes.bulk_data import read_array, write_array
from ..scenes.city import LARGEST, SMALLEST, new_city
from ..scenes.reading.surface_detail import Detail
from .frames import HEAD, LEFT, RIGHT
from .readiness import loaded
from .town import PITCH, new_town

GAZE, AIM = Vector((0.15, 1, 0.2)), Vector((0, 1, 0.55))
IN_A_STREET = (0, 3 * PITCH, 0)
OLD_TOWN = 1000.0  # metres across, beside a town of a million triangles
WIDEST_STREET, ELBOW_ROOM, OPEN_AHEAD = 12.0, 2.0, 30.0  # metres
TEXTURE_SIZE, TEXTURE_REPEAT = 1024, 4.0  # texels, and metres


def drawing(triangles: int) -> dict[str, Any]:
    """Each level's times, and those of the levels with the worst ratios."""
    # A quick try, in smaller levels, has smaller pictures too.
    width, height = (round(side * min(triangles / 1e6, 1) ** 0.5) for side in eye_size())
    eyes, rounds = Eyes((width, height)), 7 if draws_in_software() else 30
    levels = {"town": _town, "old_town": _old_town, "textured": _textured}
    found = {}
    for name, make in levels.items():
        scene, feet = make(triangles)
        for shading in (eyes.space.shading, bpy.context.window_manager.xr_session_settings.shading):
            shading.color_type = "TEXTURE" if make is _textured else "MATERIAL"
            for key, value in daylight_for(shading).items():
                setattr(shading, key, value)
        scene_view = loaded(scene, eyes)
        assert scene_view.world is not None
        player = Player("tsunami", Settings(fade=0), scene_view.world)
        player.place(feet)
        aiming = _aiming(player)
        eyes.look(player.user.head.position, player.user.head.direction)
        found[name] = drawing_times(eyes, scene_view, player, aiming, rounds)
        scene_view.close()
    bent = max(found.values(), key=lambda times: times.bent / times.blender)
    flat = max(found.values(), key=lambda times: times.flat / times.blender)
    return {
        "pixels": (width, height),
        "levels": {name: times._asdict() for name, times in found.items()},
        "bent_ms": bent.bent,
        "bent_against_ms": bent.blender,
        "flat_ms": flat.flat,
        "flat_against_ms": flat.blender,
    }


def _aiming(player: Player) -> Step:
    """The step after a second with the trigger held."""
    for trigger in (0, *[1] * 10):
        hands = Hand(Pose.pointing(LEFT, AIM)), Hand(Pose.pointing(RIGHT, AIM), trigger)
        step = player.step(Frame(0.1, Pose.pointing(HEAD, GAZE), *hands))
    if step.bend is None or step.fade:
        raise TsunamiError("The user whose view is to be timed does not see a bent world")
    return step


def _town(triangles: int) -> tuple[bpy.types.Scene, tuple[float, ...]]:
    scene = new_town(triangles)
    for name, detail in (("Wall", Detail.BLOCKS), ("Road", Detail.GRAIN)):
        detail.give(bpy.data.materials[name])
    return scene, IN_A_STREET


def _old_town(triangles: int) -> tuple[bpy.types.Scene, tuple[float, ...]]:
    scene = bpy.data.scenes.new("Old Town")
    size = min(max(OLD_TOWN * (triangles / 1e6) ** 0.5, SMALLEST), LARGEST)
    new_city(scene, size=size, preset="old_town")
    world = snapshot(scene)

    def is_street(x: int, y: int) -> bool:
        sides = (world.cast((x, y, 2), (way, 0, 0), WIDEST_STREET / 2) for way in (-1, 1))
        walls = all(side and side.distance > ELBOW_ROOM for side in sides)
        covered = world.cast((x, y, 2), (0, 0, 1)) or world.cast((x, y, 2), (0, 1, 0), OPEN_AHEAD)
        return walls and not covered

    north = ((x, y, 0) for y in range(int(size / 2)) for x in range(-10, 10) if is_street(x, y))
    return scene, next(north, (0, 0, 0))  # a tiny town is all square


def _textured(triangles: int) -> tuple[bpy.types.Scene, tuple[float, ...]]:
    """A fifth of the town, as a game's level has fewer faces, with an image on each material."""
    scene = new_town(triangles // 5)
    mesh = scene.objects[0].data
    points = read_array(mesh.attributes["position"].data, "vector", 3)
    x, y, z = points[read_array(mesh.loops, "vertex_index")].T / TEXTURE_REPEAT
    write_array(mesh.uv_layers.new().uv, "vector", np.column_stack([x + y, z + (x - y) * (z == 0)]))
    for slot in range(len(mesh.materials)):
        material = mesh.materials[slot] = bpy.data.materials.new("Textured")
        image = bpy.data.images.new("Texture", TEXTURE_SIZE, TEXTURE_SIZE)
        image.generated_type = "COLOR_GRID"
        if material.node_tree is None:
            material.use_nodes = True
        material.node_tree.nodes.new("ShaderNodeTexImage").image = image
    return scene, IN_A_STREET
