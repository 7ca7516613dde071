"""Tsunami: prototype VR locomotion in Blender."""


def register() -> None:
    from . import blender_addon, operators

    blender_addon.register()
    operators.register()


def unregister() -> None:
    from . import blender_addon, operators

    blender_addon.unregister()
    operators.unregister()
