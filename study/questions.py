"""What a questionnaire is made of. Logs hold these as plain JSON, so old data explains itself."""

from __future__ import annotations

from dataclasses import dataclass

KINDS = ("consent", "choice", "scale", "agreement", "ranking", "number", "text")


@dataclass(frozen=True)
class Question:
    """An answer is true (consent), an option (choice), a number (scale, number, and agreement from
    1 for strong disagreement), the conditions' names from best to worst (ranking), or text."""

    key: str
    kind: str
    text: str
    options: tuple[str, ...] = ()  # a choice's answers, or the labels of a scale's points or ends
    low: float = 0
    high: float = 0
    step: float = 1
    required: bool = True


@dataclass(frozen=True)
class Questionnaire:
    title: str
    questions: tuple[Question, ...]
    introduction: str = ""
    scoring: str = ""  # "tlx" or "ssq"
