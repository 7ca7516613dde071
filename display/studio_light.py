"""A fixed sun and sky for Solid shading.

Its default light turns with the head, and leaves the ground dark for anyone who looks up.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from .preferences import not_to_be_saved

FILE = Path(__file__).with_name("tsunami_daylight.sl")


def daylight_for(shading: bpy.types.View3DShading) -> dict[str, Any]:
    """The values to give a shading. There are none if the user has chosen another light."""
    if (shading.type, shading.light) != ("SOLID", "STUDIO") or shading.studio_light != "Default":
        return {}
    if FILE.name not in bpy.context.preferences.studio_lights:
        _load_daylight()
    return {"studio_light": FILE.name, "use_world_space_lighting": True, "studiolight_rotate_z": 0}


@contextmanager
def studio_light(name: str) -> Iterator[bpy.types.StudioLight]:
    """A light of Solid shading. Ours stays in Blender's list only if it was there."""
    lights = bpy.context.preferences.studio_lights
    borrowed = name == FILE.name and name not in lights
    if borrowed:
        _load_daylight()
    try:
        named = (light for light in lights if light.name == name and light.type == "STUDIO")
        yield next(named, lights[0])
    finally:
        if borrowed:
            unload_daylight()


@not_to_be_saved()
def _load_daylight() -> None:
    bpy.context.preferences.studio_lights.load(str(FILE), "STUDIO")


@not_to_be_saved()
def unload_daylight() -> None:
    """Take our studio light out of Blender's list again."""
    lights = bpy.context.preferences.studio_lights
    if FILE.name in lights:
        lights.remove(lights[FILE.name])


def wants_sky(shading: bpy.types.View3DShading) -> bool:
    """Not where Blender draws the scene's own world."""
    own_world = {"RENDERED": shading.use_scene_world_render, "MATERIAL": shading.use_scene_world}
    return not own_world.get(shading.type, False)
