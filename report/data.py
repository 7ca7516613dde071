"""What a report is made from: a study's folder, or a table of trials alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ..study.analysis import Analysis, default_hypotheses, read_analysis
from ..study.logs import Entry, Participant
from ..study.tables import FILE, Table
from ..study.tidy import ANSWERS, TRIALS, people_of, tidy_rows
from .trial_file import read_trials


@dataclass
class Data:
    source: Path
    title: str
    analysis: Analysis
    trials: list[Entry]
    answers: list[Entry] = field(default_factory=list)
    people: list[Participant] = field(default_factory=list)

    @property
    def simulated(self) -> bool:
        return any(each.simulated for each in self.people) or any(
            row["simulated"] for row in self.trials
        )

    @property
    def included(self) -> list[Participant]:
        return [each for each in self.people if not (each.pilot or each.dropped_out)]

    @property
    def headers(self) -> list[Entry]:
        """Of the sittings that count, or of all if none does."""
        return [header for each in self.included or self.people for header in each.headers]

    @property
    def conditions(self) -> list[str]:
        planned = [c["name"] for each in self.headers for c in each["protocol"]["conditions"]]
        return list(dict.fromkeys(planned or (row["condition"] for row in self.trials)))

    @property
    def questionnaires(self) -> dict[str, Entry]:
        return {
            name: form
            for header in self.headers
            for name, form in header["protocol"]["questionnaires"].items()
        }

    def question(self, questionnaire: str, item: str) -> Entry:
        """Empty for a score."""
        questions = self.questionnaires.get(questionnaire, {}).get("questions", ())
        return next((each for each in questions if each["key"] == item), {})


def read_data(source: Path) -> Data:
    if source.name.lower() == FILE:
        source = source.parent
    if not source.is_dir():
        trials = read_trials(source)
        analysis = Analysis(hypotheses=default_hypotheses(row["condition"] for row in trials))
        return Data(source, "Locomotion study", analysis, trials)
    people, root = people_of(source), Table.read(source)
    rows, title = tidy_rows(people), root.text("title", "Locomotion study")
    return Data(source, title, read_analysis(root), rows[TRIALS], rows[ANSWERS], people)
