"""Changes to Blender's preferences that last only for a while."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import bpy


@contextmanager
def not_to_be_saved() -> Iterator[None]:
    """What is changed within it gives Blender no cause to save the preferences as it quits."""
    preferences = bpy.context.preferences
    was_dirty = preferences.is_dirty
    try:
        yield
    finally:
        preferences.is_dirty = was_dirty
