"""Geometry node groups, written as Python."""

from .driven import Drive, drive
from .groups import ensure_groups

__all__ = ["Drive", "drive", "ensure_groups"]
