"""Buttons."""

import bpy

CLASSES: tuple[type[bpy.types.Operator], ...] = ()
