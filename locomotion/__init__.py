"""The bend, picking and the techniques. Nothing here reads Blender's data or draws."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from .bend import Bend
from .picking import pick
from .world import Hit, World

if TYPE_CHECKING:
    from .technique import Technique

__all__ = ["Bend", "Hit", "World", "load_technique", "pick"]


def load_technique(path: str | PathLike[str]) -> type[Technique]:
    """Run a user's technique file, and make its technique known. This imports bpy."""
    from . import loading

    return loading.load_technique(path)
