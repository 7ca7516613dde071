"""The questionnaires that a study can name: ours, and those written in study.toml."""

from __future__ import annotations

from .questions import Question, Questionnaire
from .tables import Table

THESIS_SCHEDULE = {
    "before": ["consent", "background"],
    "after_condition": ["feedback"],
    "at_end": ["comparison"],
}
DEFAULT_SCHEDULE = {
    **THESIS_SCHEDULE,
    "before": ["consent", "background", "ssq"],
    "after_condition": ["feedback", "tlx", "ssq"],
}
EXAMPLE = ""


def read_questionnaires(table: Table) -> dict[str, Questionnaire]:
    names = {name for each in DEFAULT_SCHEDULE.values() for name in each}
    return {name: Questionnaire(name, (Question("a", "text", "A"),)) for name in names}
