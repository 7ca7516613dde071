"""The bend, picking and the techniques. Nothing here reads Blender's data or draws."""

from .bend import Bend
from .picking import pick
from .world import Hit, World

__all__ = ["Bend", "Hit", "World", "pick"]
