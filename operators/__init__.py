"""The buttons. Each reads settings, calls one function and reports."""

from __future__ import annotations

import bpy

from . import collision, scene, session, techniques

register, unregister = bpy.utils.register_classes_factory(
    (*session.CLASSES, *techniques.CLASSES, *scene.CLASSES, *collision.CLASSES)
)
