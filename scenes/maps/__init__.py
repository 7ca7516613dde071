"""Cities from OpenStreetMap and GeoJSON files."""

from __future__ import annotations

from pathlib import Path

import bpy

from ...locomotion.steps import finish
from .plan import plan_city
from .scene import Summary, add_city

__all__ = ["Summary", "add_city", "import_map", "plan_city"]


def import_map(scene: bpy.types.Scene, path: str | Path) -> Summary:
    """Add the file's city to the scene. A TsunamiError leaves the scene as it was."""
    return add_city(scene, finish(plan_city(Path(path))))
