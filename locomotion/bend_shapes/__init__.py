"""One file a bend shape, and the table of the one that the settings choose."""

from __future__ import annotations

import inspect
from functools import lru_cache

import numpy as np

from ...core.arrays import Floats
from ...core.errors import TsunamiError
from ...core.plugin_faults import plugin_fault
from ..authoring import HAND_HEIGHT, REACH, BendShape, Setting, Settings
from ..bend.faults import fault_of
from ..bend.table import Table
from .bowl import EXPONENT as EXPONENT
from .bowl import BowlShape
from .circle import CircleShape
from .drawn import Drawn
from .roll import Roll

BUILT_IN_SHAPES = (BowlShape, CircleShape, Roll, Drawn)
SHAPES: dict[str, type[BendShape]] = {shape.name: shape for shape in BUILT_IN_SHAPES}
WIDEST_ZONE = 0.8  # of the reach


class ShapeSetting(Setting[str]):
    """A setting whose choices are the shapes that are loaded."""

    def checked(self, value: object) -> str:
        try:
            return super().checked(value)
        except TsunamiError as error:
            hint = "Load your own in the preferences, or with --technique-file"
            raise TsunamiError(f"{error}. {hint}") from error


BEND_SHAPE = ShapeSetting(
    "bend_shape", "bowl", "Shape", "What the ground bends into", choices=SHAPES, added=True
)
FLAT_ZONE = Setting(
    "flat_zone",
    0.0,
    "Flat Zone",
    "How far round the user the ground stays flat, up to four fifths of the reach. "
    "The shape shrinks into the rest",
    unit="m",
    high=4000,
    step=5,
    section="Bend",
    added=True,
)
THESIS_FORM = Setting(
    "thesis_form",
    False,
    "Thesis Form",
    "The 2023 method, for replications: its own bend and its approximate Bézier ray. "
    "It has no low skyline, and can land far from where you point",
    section="Bend",
)


def chosen_table(settings: Settings) -> Table | None:
    """That of the chosen shape, or an error if it is unfit. The plain bowl needs none."""
    if settings[BEND_SHAPE] == BowlShape.name and not settings[FLAT_ZONE]:
        return None
    if settings[THESIS_FORM]:
        raise TsunamiError("Thesis Form has its own bowl, so it takes no other shape or flat zone")
    return table_of(shape_named(settings[BEND_SHAPE]), settings)


def shape_fault(settings: Settings) -> str | None:
    """Why the world cannot be bent with these settings, if it cannot."""
    try:
        chosen_table(settings)
    except TsunamiError as error:
        return str(error)
    return None


def shape_named(name: str) -> type[BendShape]:
    """A loaded shape's class, or an error that lists those there are."""
    return SHAPES.get(name) or SHAPES[BEND_SHAPE.checked(name)]


def table_of(shape: type[BendShape], settings: Settings) -> Table:
    """A shape's table for these settings, or an error that says what is wrong with it and where."""
    table = _table_or_fault(shape, settings)
    if isinstance(table, str):
        raise TsunamiError(table)
    return table


@lru_cache(maxsize=32)
def _table_or_fault(shape: type[BendShape], settings: Settings) -> Table | str:
    reach = settings[REACH]
    zone = min(settings[FLAT_ZONE], WIDEST_ZONE * reach)
    scale = 1 - zone / reach

    def with_zone(distance: Floats) -> tuple[Floats, Floats]:
        outward, up = _profile(own, np.clip((distance - zone) / scale, 0, reach), settings)
        return np.minimum(distance, zone) + scale * outward, scale * up

    try:
        own = shape()
        table = Table.sampled(with_zone, reach, along=own.sweep_for(settings) == "along")
    except TsunamiError as error:
        return f'The shape "{shape.name}" cannot be used: {error}'
    except Exception as error:  # noqa: BLE001 (it is a user's code)
        return plugin_fault(error, inspect.getfile(shape.profile))
    fault = fault_of(table, HAND_HEIGHT)
    return f'The shape "{shape.name}" {fault}' if fault else table


def _profile(shape: BendShape, distance: Floats, settings: Settings) -> Floats:
    """What a shape answers, as two rows of finite numbers."""
    with np.errstate(all="ignore"):
        answer = shape.profile(distance.copy(), settings)
    try:
        outward, up = (np.broadcast_to(np.asarray(part, float), distance.shape) for part in answer)
    except (TypeError, ValueError) as error:
        raise TsunamiError("profile must return outward and up, each like `distance`") from error
    if not (finite := np.isfinite(outward) & np.isfinite(up)).all():
        raise TsunamiError(f"its profile is not a finite number at {distance[~finite][0]:.0f} m")
    return np.array([outward, up])
