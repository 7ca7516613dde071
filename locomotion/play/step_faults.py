"""What can be wrong with a technique's `Step`, told with the line that made it."""

from __future__ import annotations

import math
from collections.abc import Sized

from ...core.errors import TsunamiError
from ...core.plugin_faults import own_methods, where_defined
from ..authoring.meshes import Mesh
from ..authoring.shapes import Board, Line, Marker, Model, Row, Shape, SmallScene
from ..authoring.technique import Step, Technique
from ..pose import Pose, Quaternion, Vector
from ..techniques import BUILT_IN

AUTHORS = ("step", "aim", "steer")  # the methods that most likely made the outcome
FOUR_NUMBERS = "is not four numbers: red, green, blue and opacity"


def check_step(technique: Technique, step: object) -> None:
    """Raise an error with the technique's file and line, unless `step` can be taken and drawn."""
    if fault := _fault(step, trust_shapes=type(technique) in BUILT_IN):
        own = [method for method in own_methods(type(technique)) if method.__name__ in AUTHORS]
        method = own[0] if own else type(technique).step
        raise TsunamiError(f"{where_defined(method)}: {method.__name__}() gave {fault}")


def _fault(step: object, *, trust_shapes: bool) -> str:
    if not isinstance(step, Step):
        return f"{type(step).__name__}, and not a Step"
    rig = step.rig
    if not _is_pose(rig):
        return "a rig that is not a Pose of a Vector and a Quaternion"
    if not math.isfinite(sum(rig.position[:] + rig.rotation[:])):
        return "a rig that is not finite"
    if not (0 <= step.vignette <= 1 and 0 <= step.field_of_view < 180):
        return "a vignette that is not from 0 to 1, or a field_of_view that is not from 0 to 179"
    if not isinstance(step.shapes, list):
        return "shapes that are not a list"
    return "" if trust_shapes else next(filter(None, map(_shape_fault, step.shapes)), "")


def _shape_fault(shape: object) -> str:
    if not isinstance(shape, Shape):
        return f"{type(shape).__name__} among its shapes"
    if isinstance(shape, Line):
        return _line_fault(shape)
    if isinstance(shape, Marker):
        return _marker_fault(shape)
    if not isinstance(shape.pose, Pose):
        return f"a {type(shape).__name__} without a Pose"
    if isinstance(shape, Model):
        return _mesh_fault(shape.mesh)
    if isinstance(shape, SmallScene) and not isinstance(shape.centre, Vector):
        return "a SmallScene whose centre is not a Vector"
    return _board_fault(shape) if isinstance(shape, Board) else ""


def _line_fault(line: Line) -> str:
    if not isinstance(line.points, Sized) or not all(_has(point, 3) for point in line.points):
        return "a Line that is not a list of points"
    return "" if _has(line.colour, 4) else f"a Line whose colour {FOUR_NUMBERS}"


def _marker_fault(marker: Marker) -> str:
    if not isinstance(marker.point, Vector):
        return "a Marker whose point is not a Vector"
    on_the_ground = isinstance(marker.normal, Vector) and isinstance(marker.heading, Vector | None)
    if marker.valid and not on_the_ground:
        return "a Marker whose normal or heading is not a Vector"
    return "" if _is_text(marker.caption) else "a Marker whose caption is not text"


def _mesh_fault(mesh: object) -> str:
    """A Mesh may be large, so its first colour stands for all."""
    if not isinstance(mesh, Mesh):
        return "a Model without a Mesh"
    if len(mesh.colours) != len(mesh.corners):
        return "a Mesh that has not one colour for each corner"
    if len(mesh.colours) and not _has(mesh.colours[0], 4):
        return f"a Mesh whose colour {FOUR_NUMBERS}"
    return ""


def _board_fault(board: Board) -> str:
    if not all(isinstance(row, Row) for row in board.rows):
        return "a Board whose rows are not Rows"
    texts = board.title, *(row.text for row in board.rows)
    optional = board.footer, *(row.value for row in board.rows)
    if not (all(isinstance(text, str) for text in texts) and all(map(_is_text, optional))):
        return "a Board with a title, a row or a footer that is not text"
    if not all(_has(row.colour, 4) for row in board.rows):
        return f"a Row whose colour {FOUR_NUMBERS}"
    return ""


def _is_pose(pose: object) -> bool:
    return (
        isinstance(pose, Pose)
        and isinstance(pose.position, Vector)
        and isinstance(pose.rotation, Quaternion)
    )


def _is_text(value: object) -> bool:
    return not value or isinstance(value, str)


def _has(numbers: object, count: int) -> bool:
    return isinstance(numbers, Sized) and len(numbers) == count
