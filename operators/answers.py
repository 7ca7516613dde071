"""Answering questionnaires at the desk, and importing answers given elsewhere."""

from __future__ import annotations

import time
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..blender_addon.state import get_state
from ..blender_addon.study.experimenter import open_study
from ..core.errors import TsunamiError
from ..study.answer_import.blank import write_blank
from ..study.answer_import.importer import import_answers
from ..study.answer_import.options import ImportOptions, read_ends
from .base import FileButton, tell_user
from .study import BetweenSittings, InSitting

WATCH = 0.25  # seconds between two looks at whether the sitting has gone on
DOUBLE_CLICK = 0.4  # seconds
AUTOMATIC = ("auto", "Automatic", "Refuse a file that can be read in two ways")


class TSUNAMI_OT_study_answer(InSitting):
    """Fill the window with the participant's questionnaire. Esc leaves, and keeps a draft"""

    bl_idname = "tsunami.study_answer"
    bl_label = "Answer"

    def run(self, _context: bpy.types.Context, _scene: bpy.types.Scene) -> None:
        raise TsunamiError("A participant answers in Blender's window")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        window, manager = context.window, context.window_manager
        try:
            self._form = get_state().experimenter.open_form(context, self.sitting)
        except TsunamiError as error:
            tell_user(self, "ERROR", str(error))
            return {"CANCELLED"}
        self._timer = manager.event_timer_add(WATCH, window=window)
        with context.temp_override(window=window, area=window.screen.areas[0]):
            manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        form, pressed = self._form, event.value == "PRESS"
        if not form.open or form.outdated:
            return self._end(context) | {"PASS_THROUGH"}
        if event.type.startswith(("TIMER", "XR_", "WINDOW_")):
            return {"PASS_THROUGH"}
        if pressed and event.type == "ESC":
            return self._end(context)
        action = form.action_at(event)
        if pressed and event.type == "LEFTMOUSE":
            try:
                # The second half of a double click would land on the next page.
                if not (action in ("next", "close") and self._repeated()):
                    form.act(action)
            except TsunamiError as error:
                tell_user(self, "ERROR", str(error))
                return self._end(context)
        elif pressed:
            form.press(event, context.window_manager.clipboard if event.type == "V" else "")
        if pressed or action != form.hovered:
            form.hovered = action
            form.region.tag_redraw()
        return {"RUNNING_MODAL"} if form.open else self._end(context)

    def cancel(self, context: bpy.types.Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        self._form.hide(restore=False)  # the window or the file is being closed

    def _repeated(self) -> bool:
        before, self._clicked = getattr(self, "_clicked", 0.0), time.monotonic()
        return self._clicked - before < DOUBLE_CLICK

    def _end(self, context: bpy.types.Context) -> set[str]:
        context.window_manager.event_timer_remove(self._timer)
        self._form.hide()
        return {"FINISHED"}


class TSUNAMI_OT_study_import_answers(FileButton, BetweenSittings):
    """Add answers from the CSV file of a survey tool or Excel, or write a blank one to fill in"""

    bl_idname = "tsunami.study_import_answers"
    bl_label = "Import Answers"
    __annotations__ = {
        **FileButton.properties_for("*.csv;*.tsv;*.txt"),
        "questionnaire": StringProperty(
            name="Questionnaire",
            description="Its name in study.toml. Left empty, the file's headers decide",
            options={"SKIP_SAVE"},
        ),
        "participant_column": StringProperty(
            name="Participant Column",
            description="The header or number of the column with the IDs, where that is unclear",
            options={"SKIP_SAVE"},
        ),
        "scales": EnumProperty(
            name="Scales",
            description="What the numbers under scales and choices stand for",
            items=[
                AUTOMATIC,
                ("values", "Values", "They are the scales' own values"),
                ("from-1", "From 1", "They are codes, with 1 for the first point or option"),
                ("from-0", "From 0", "They are codes, with 0 for the first point or option"),
            ],
            options={"SKIP_SAVE"},
        ),
        "ends": StringProperty(
            name="Ends",
            description="The ends that scales have in the file, such as tlx=1..10 comfort=0..10",
            options={"SKIP_SAVE"},
        ),
        "ticked": StringProperty(
            name="Ticked",
            description="The number that stands for a consent given. SoSci Survey's tick is 2",
            options={"SKIP_SAVE"},
        ),
        "decimal": EnumProperty(
            name="Decimal",
            description="The file's decimal mark",
            items=[
                AUTOMATIC,
                ("point", "Point", "1,500 is 1500"),
                ("comma", "Comma", "1,500 is 1.5"),
            ],
            options={"SKIP_SAVE"},
        ),
        "replace": BoolProperty(
            name="Replace",
            description="Let the file supersede other answers in the logs, which keep both",
            options={"SKIP_SAVE"},
        ),
        "blank": BoolProperty(
            name="Write a Blank File Instead",
            description="Make a new file with the headers of that questionnaire, to fill in",
            options={"SKIP_SAVE"},
        ),
    }

    def run(self, _context: bpy.types.Context, _scene: bpy.types.Scene) -> str:
        experimenter, path = get_state().experimenter, Path(bpy.path.abspath(self.filepath))
        experimenter.message = ""
        if self.blank:
            message = write_blank(open_study(), path, self.questionnaire)
        else:
            message = import_answers(open_study(), path, self.questionnaire, self._options())
        experimenter.message = message
        return message

    def _options(self) -> ImportOptions:
        return ImportOptions(
            self.participant_column,
            "" if self.scales == AUTOMATIC[0] else self.scales,
            "" if self.decimal == AUTOMATIC[0] else self.decimal,
            self.replace,
            read_ends(self.ends),
            self.ticked.strip(),
        )


CLASSES = (TSUNAMI_OT_study_answer, TSUNAMI_OT_study_import_answers)
