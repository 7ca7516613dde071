"""The buttons. Each reads settings, calls one function and reports."""

from __future__ import annotations

import bpy

from . import answers, collision, export, maps, report, routes, scene, session, study, techniques

register, unregister = bpy.utils.register_classes_factory(
    [
        operator
        for part in (
            session,
            techniques,
            scene,
            collision,
            maps,
            routes,
            export,
            study,
            answers,
            report,
        )
        for operator in part.CLASSES
    ]
)
