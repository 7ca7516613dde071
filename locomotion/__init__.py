"""The bend, picking and the techniques. Nothing here reads Blender's data or draws."""

from .bend import Bend

__all__ = ["Bend"]
