"""Tsunami: prototype VR locomotion in Blender."""

import atexit
from importlib import import_module


def register() -> None:
    for part in ("blender_addon", "operators"):
        import_module(f".{part}", __name__).register()
    if not import_module("bpy").app.binary_path:
        atexit.register(unregister)  # or the bpy 4.5 wheel hangs when Python exits


def unregister() -> None:
    atexit.unregister(unregister)
    for part in ("blender_addon", "operators"):
        import_module(f".{part}", __name__).unregister()
