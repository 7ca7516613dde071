"""One file a technique."""

from __future__ import annotations

from ..errors import TsunamiError
from ..settings import AnySetting
from ..technique import Technique
from .tsunami import Tsunami

TECHNIQUES: dict[str, type[Technique]] = {each.name: each for each in (Tsunami,)}


def technique_named(name: str) -> type[Technique]:
    if name not in TECHNIQUES:
        raise TsunamiError(f"There is no technique {name!r}. There are: {', '.join(TECHNIQUES)}")
    return TECHNIQUES[name]


def all_settings() -> dict[str, AnySetting]:
    """Every technique's settings, by key."""
    return {each.key: each for kind in TECHNIQUES.values() for each in kind.settings}
