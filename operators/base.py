"""What all our operators share: the user's own scene, plain messages, and long work."""

from __future__ import annotations

import time
from collections.abc import Generator
from typing import Any

import bpy

from ..blender_addon.state import get_state
from ..blender_addon.viewport import redraw
from ..core.errors import TsunamiError
from ..core.plugin_faults import plugin_fault
from ..core.progress import Progress, T, finish
from ..scenes.stand_in.stand_in_scene import source_of

Work = Generator[float, None, str]  # yields progress from 0 to 1, and returns a report
SLICE = 0.1  # seconds of work between two redraws


class Button(bpy.types.Operator):
    """An operator that works in the user's own scene. A subclass writes `run`."""

    def run(self, context: bpy.types.Context, scene: bpy.types.Scene) -> str | None:
        """Do the work in the user's scene, and perhaps return a report."""
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            message = self.run(context, source_of(context.scene))
        except Exception as error:
            if not (cause := _noted(error)):
                raise
            tell_user(self, "ERROR", cause)
            return {"CANCELLED"}
        finally:
            redraw()  # after a dialog, Blender would leave the panels as they were
        if message:
            tell_user(self, "INFO", message)
        return {"FINISHED"}


def tell_user(operator: bpy.types.Operator, level: str, message: str) -> None:
    """The status bar drops line breaks, so a space goes before each."""
    operator.report({level}, message.replace("\n", " \n"))


def _noted(error: Exception) -> str:
    """Keep a failure for Copy Error Report. Returns its cause, unless it is a fault of our own."""
    host = get_state().activities
    if str(error) != host.problem or not host.traceback:  # else it only repeats what is noted
        host.note(error)
    return str(error) if isinstance(error, TsunamiError | OSError) else plugin_fault(error)


class Dialog(Button):
    """A button that asks for its properties first. A subclass writes `run`."""

    confirmation = "OK"

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(
            context.window_manager.invoke_props_dialog(
                self, width=440, confirm_text=self.confirmation
            )
        )


class FileButton(Button):
    """A button that asks for a file first. A subclass writes `run`, and reads `self.filepath`."""

    @staticmethod
    def properties_for(pattern: str) -> dict[str, Any]:
        return {
            "filepath": bpy.props.StringProperty(name="File", subtype="FILE_PATH"),
            "filter_glob": bpy.props.StringProperty(default=pattern, options={"HIDDEN"}),
        }

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


def with_progress(context: bpy.types.Context, steps: Progress[T]) -> T:
    """Run the steps to their end, with the percentage on the mouse pointer."""
    manager = context.window_manager
    manager.progress_begin(0, 100)
    try:
        return finish(steps, lambda done: manager.progress_update(100 * done))
    finally:
        manager.progress_end()


class LongButton(Button):
    """A button for long work. A subclass writes `steps`.

    Clicked, it shows progress and Esc cancels. Called from a script, it runs to its end.
    """

    def steps(self, context: bpy.types.Context, scene: bpy.types.Scene) -> Work:
        """The work, which yields its progress and returns a report."""
        raise NotImplementedError

    def run(self, context: bpy.types.Context, scene: bpy.types.Scene) -> str:
        return with_progress(context, self.steps(context, scene))

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return self._begin(context)

    def _begin(self, context: bpy.types.Context) -> set[str]:
        self._work = self.steps(context, source_of(context.scene))
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC":
            return self._end(context, "WARNING", f"{self.bl_label} was cancelled")
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        deadline = time.perf_counter() + SLICE
        try:
            progress = next(self._work)
            while time.perf_counter() < deadline:
                progress = next(self._work)
        except StopIteration as end:
            return self._end(context, "INFO", end.value)
        except Exception as error:
            if cause := _noted(error):
                return self._end(context, "ERROR", cause)
            redraw()
            self.cancel(context)
            raise
        context.workspace.status_text_set(f"{self.bl_label}: {progress:.0%}. Esc cancels")
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if not hasattr(self, "_work"):  # a dialog or a file browser was closed
            return
        self._work.close()
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def _end(self, context: bpy.types.Context, level: str, message: str) -> set[str]:
        self.cancel(context)
        tell_user(self, level, message)
        for area in context.screen.areas:
            area.tag_redraw()
        return {"FINISHED" if level == "INFO" else "CANCELLED"}


class LongAfterAsking(LongButton):
    """Long work that begins once a dialog or the file browser is confirmed."""

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self._begin(context) if self.options.is_invoke else super().execute(context)


class LongFileButton(FileButton, LongAfterAsking):
    """A button that asks for a file, and then does long work. A subclass writes `steps`."""
