"""The buttons. Each reads settings, calls one function and reports."""

from __future__ import annotations

import bpy

from . import collision, export, maps, routes, scene, session, techniques

register, unregister = bpy.utils.register_classes_factory(
    [
        operator
        for part in (session, techniques, scene, collision, maps, routes, export)
        for operator in part.CLASSES
    ]
)
