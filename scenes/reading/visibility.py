"""Which objects a view layer shows, whatever one viewport leaves out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy


def shown_among(objects: Iterable[Any], layer: Any) -> list[Any]:
    """Those of these objects that a survey finds. Local view hides none of them."""
    with bpy.context.temp_override(area=None):  # Blender would ask the context's viewport
        return [obj for obj in objects if obj and obj.visible_get(view_layer=layer)]


def visibility_summary(depsgraph: Any) -> tuple[int, list[bool]]:
    """Something cheap that changes when objects or collections come, go or are hidden."""
    layers = [depsgraph.view_layer.layer_collection]
    for layer in layers:
        layers += layer.children
    return len(depsgraph.objects), [layer.hide_viewport for layer in layers]
