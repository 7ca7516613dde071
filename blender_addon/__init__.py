"""Settings, panels, the VR loop, the preview and drawing. Importing this does not import bpy."""

from __future__ import annotations

from typing import Any


def _parts() -> tuple[Any, ...]:
    from . import activity, handle, panels, preferences, presets, preview, properties, roaming, vr

    return properties, preferences, activity, roaming, vr, preview, handle, presets, panels


def register() -> None:
    for part in _parts():
        part.register()


def unregister() -> None:
    from . import activity

    activity.stop()
    for part in reversed(_parts()):
        part.unregister()
