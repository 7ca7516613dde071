"""The last check and reach map of each scene. They are not saved with the file."""

from __future__ import annotations

from typing import NamedTuple

from ..locomotion.checks import Counts
from ..locomotion.reach import ReachMap


class Check(NamedTuple):
    problems: list[tuple[str, str, list[str]]]  # the subject, what is wrong, the objects' names
    teleports: Counts


# By the scene's session_uid.
checks: dict[int, Check] = {}
maps: dict[int, tuple[ReachMap, Counts]] = {}
