"""The modal operator that keeps VR and Try at Desk going."""

from __future__ import annotations

import bpy

from ..blender_addon.state import get_state
from .base import tell_user


class TSUNAMI_OT_loop(bpy.types.Operator):
    """Run the current activity. Unlike a timer, a modal operator always has a real context"""

    bl_idname = "tsunami.loop"
    bl_label = "Tsunami Loop"
    bl_options = {"INTERNAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        self._host = get_state().activities
        self._activity = self._host.current
        self._host.start_timer(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        host, activity = self._host, self._activity
        if activity is not None and host.current is activity:
            if event.type == "TIMER":
                host.tick(context)
                if host.current is None and host.problem:
                    tell_user(self, "ERROR", host.problem)
            elif activity.event(context, event):
                return {"RUNNING_MODAL"} if host.current else {"FINISHED"}
        return {"PASS_THROUGH"} if host.current is activity else {"CANCELLED", "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        if self._host.current is self._activity:
            self._host.stop()


CLASSES = (TSUNAMI_OT_loop,)
