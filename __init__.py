"""Tsunami: prototype VR locomotion in Blender."""

from importlib import import_module


def register() -> None:
    for part in ("blender_addon", "operators"):
        import_module(f".{part}", __name__).register()


def unregister() -> None:
    for part in ("blender_addon", "operators"):
        import_module(f".{part}", __name__).unregister()
