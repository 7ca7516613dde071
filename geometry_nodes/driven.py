"""F2 on one object, with values that change every frame.

Modifier inputs are set differently in Blender 4.5 and 5.2, and 5.2 does not re-evaluate after it.
So the values travel as the locations of three empties, which belong to no scene.
"""

from __future__ import annotations

from dataclasses import dataclass

import bpy

from ..locomotion import Bend
from .bowl import Controls, bent_geometry
from .builder import Graph

NAME = "Tsunami Display"


@dataclass(frozen=True)
class Drive:
    """The handle on one driven modifier. Make it with `drive`."""

    modifier: bpy.types.NodesModifier
    group: bpy.types.GeometryNodeTree
    empties: tuple[bpy.types.Object, ...]
    metres_per_unit: float

    @property
    def ids(self) -> tuple[bpy.types.ID, ...]:
        """Every data-block that `drive` made."""
        return (self.group, *self.empties)

    def set(self, bend: Bend | None) -> None:
        """Show this bend, which is in metres, or the flat mesh for None."""
        unit = self.metres_per_unit
        values: list[tuple[float, ...]] = [(0, 0, 0)] * 3
        if bend is not None:
            values = [
                tuple(coordinate / unit for coordinate in bend.origin),
                (bend.curvature, bend.reach / unit, bend.exponent),
                ((bend.skyline or 0) / unit, bend.thesis_form, unit),
            ]
        for empty, value in zip(self.empties, values, strict=True):
            # Any write re-evaluates the whole mesh. Compare in float32, as Blender stores it.
            rounded = empty.location.copy()
            rounded[:] = value
            if rounded[:] != empty.location[:]:
                empty.location = rounded


def drive(obj: bpy.types.Object, scene: bpy.types.Scene) -> Drive:
    """Give `obj` a private copy of F2, flat until `Drive.set`. `scene` gives the unit scale."""
    parts = ("Origin", "Bowl", "Mode")
    empties = tuple(bpy.data.objects.new(f"{NAME} {part}", None) for part in parts)
    graph = Graph(NAME)
    flat = graph.input("Geometry", "Geometry", "What to bend")
    with graph.frame("Values, as the locations of empties"):
        origin, bowl, mode = (graph.outputs("GeometryNodeObjectInfo", each)[1] for each in empties)
        curvature, reach, exponent = bowl.xyz()
        skyline, thesis_form, unit = mode.xyz()
    controls = Controls(origin, curvature, reach, exponent, skyline, thesis_form, unit)
    bent = bent_geometry(graph, flat, controls, along_normal=True)
    group = graph.finish(graph.switch(reach, flat, bent))  # a reach of 0 stands for None
    modifier = obj.modifiers.new(NAME, "NODES")
    modifier.node_group = group
    return Drive(modifier, group, empties, scene.unit_settings.scale_length)
