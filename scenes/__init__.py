"""Blender scenes: making them, and reading them into a World."""

from .collision import snapshot, snapshot_steps

__all__ = ["snapshot", "snapshot_steps"]
