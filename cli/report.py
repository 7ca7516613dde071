"""`tsunami report`: a study's tables, tests, figures and page. It needs no Blender."""

import argparse
from pathlib import Path
from typing import Any

from ..core.errors import TsunamiError
from ..study.design.analysis import CORRECTIONS, FLAGGED
from .support.progress import working


def add_parser(subparsers: Any) -> None:
    summary = "analyse a study, and write its tables, figures and report.html"
    parser = subparsers.add_parser("report", help=summary, description=summary)
    add = parser.add_argument
    add("source", type=Path, metavar="DIR", help="a study's folder, or a table alone")
    add("--out", type=Path, required=True, metavar="OUT", help="the folder to write in")
    for option, choices, text in (
        ("--correction", CORRECTIONS, "for the comparisons of one hypothesis, or of one level"),
        ("--flagged", FLAGGED, "leave flagged trials out, or replace them by the mean"),
    ):
        default = f"(default: as in study.toml, or {choices[0]})"
        add(option, type=str.lower, choices=choices, help=f"{text} {default}")
    for option, text in (
        ("--within", "for a table: the columns of factors that vary within participants"),
        ("--between", "for a table: the columns of factors that vary between them"),
        ("--ordinal", "for a table: measures to analyse as rank-normal scores"),
    ):
        add(option, nargs="+", action="extend", default=[], metavar="COLUMN", help=text)
    add("--poses", action="store_true", help="write poses.csv too: every frame's head and hands")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..report.dataset import read_dataset

    # Before the slow imports, so that a mistake is reported at once.
    with working("Reading the data"):
        data = read_dataset(args.source, args.within, args.between, args.ordinal)
    if args.poses and not data.people:
        raise TsunamiError("--poses needs a study's folder, which holds the recordings")
    data.analysis = data.analysis._replace(
        correction=args.correction or data.analysis.correction,
        flagged=args.flagged or data.analysis.flagged,
    )

    with working("Making the report"):
        from ..report.summary import report_lines

        lines = report_lines(data, args.out, poses=args.poses)
    print(*lines, sep="\n")
    return 0
