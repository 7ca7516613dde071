"""Settings, panels, the VR loop, the preview and drawing. Importing this does not import bpy."""

from __future__ import annotations

from importlib import import_module

# In the order of registration, which is also that of the panels.
PARTS = (
    "properties", "preferences", "activity", "roaming", "vr", "preview", "handle", "presets",
    "panels", "city_panel", "route_panel", "file_menus", "study_session", "study_panel",
    "answer_form",
)  # fmt: skip


def register() -> None:
    for part in PARTS:
        import_module(f".{part}", __name__).register()


def unregister() -> None:
    import_module(".activity", __name__).stop()
    for part in reversed(PARTS):
        import_module(f".{part}", __name__).unregister()
