"""Writes the report's files, and touches no others."""

from __future__ import annotations

from pathlib import Path

from ..locomotion.errors import TsunamiError
from ..study import tidy
from ..study.logs import Entry
from ..study.trials import write_csv
from .data import Data
from .figures import signature
from .measures import measures
from .page import PAGE, render

TESTS = "tests.csv"
COLUMNS = {
    **tidy.COLUMNS,
    TESTS: (
        "measure", "level", "test", "a", "b", "n", "statistic", "p", "p_adjusted", "effect",
        "simulated", "note",
    ),
}  # fmt: skip


def write_report(data: Data, out: Path) -> Path:
    """Returns the page. Everything is made first, and then moved into place."""
    found, simulated = measures(data), data.simulated
    tests = [
        {"measure": each.name, "level": each.level, **result._asdict(), "simulated": simulated}
        for each in found
        for result in each.results
    ]
    tables = {tidy.TRIALS: data.trials, tidy.ANSWERS: data.answers, TESTS: tests}
    if _same(out / tidy.TRIALS, data.source):
        tables = {TESTS: tests}  # the input stays, and so do the answers that came with it
    for name in tables:
        tidy.check_own(out / name, ",".join(COLUMNS[name]))
    texts = render(data, found)
    for name in texts:
        tidy.check_own(out / name, signature(name))
    try:
        _write(out, tables, texts)
        for path in out.glob("*.svg"):
            if path.name not in texts and tidy.is_own(path, signature(path.name)):
                path.unlink()
    except OSError as error:
        raise TsunamiError(f"Cannot write {error.filename or out}: {error.strerror}") from error
    return out / PAGE


def _write(out: Path, tables: dict[str, list[Entry]], texts: dict[str, str]) -> None:
    parts = {name: out / f".{name}.part" for name in (*tables, *texts)}
    out.mkdir(parents=True, exist_ok=True)
    try:
        for name, part in parts.items():
            if (out / name).exists():
                (out / name).open("ab").close()  # Excel locks a file: fail before any change
            if name in tables:
                write_csv(part, COLUMNS[name], tables[name])
            else:
                part.write_text(texts[name], encoding="utf-8", errors="replace")
        for name, part in parts.items():
            part.replace(out / name)
    finally:
        for part in parts.values():
            part.unlink(missing_ok=True)


def _same(first: Path, second: Path) -> bool:
    return first.exists() and first.samefile(second)
