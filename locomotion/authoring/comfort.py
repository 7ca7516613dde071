"""Settings about the person and not the technique, and the vignette."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..settings import Setting, Settings
from .technique import Step, User

HAND = Setting(
    "hand",
    "right",
    "Main Hand",
    "With the left, the two sticks swap their jobs",
    choices=("right", "left"),
    section="Comfort",
)
SEATED = Setting(
    "seated",
    False,
    "Seated",
    "Raise the view to the eye height, as if you stood",
    section="Comfort",
)
EYE_HEIGHT = Setting(
    "eye_height",
    1.65,
    "Eye Height",
    "Used when seated, and where the runtime knows no floor",
    unit="m",
    low=0.5,
    high=2.5,
    step=0.05,
    section="Comfort",
)
VIGNETTE = Setting(
    "vignette",
    0.6,
    "Vignette",
    "How far the view narrows while you move or turn smoothly",
    high=1,
    step=0.1,
    section="Comfort",
)
FIELD_OF_VIEW = Setting(
    "field_of_view",
    0.0,
    "Field of View",
    "Narrow the view to a circle of this angle, in place of the vignette. 0 is off",
    unit="°",
    high=170,
    step=5,
    section="Comfort",
    added=True,
)
FIELD_OF_VIEW_FOLLOWS = Setting(
    "field_of_view_follows",
    False,
    "Narrow with Speed",
    "The view is open at rest, and narrows to the field of view as you move or turn smoothly",
    section="Comfort",
    added=True,
)
FIELD_OF_VIEW_SPEED = Setting(
    "field_of_view_speed",
    1.4,
    "Narrowest From",
    "The speed from which a view that narrows with speed has the field of view",
    unit="m/s",
    low=0.1,
    high=200,
    step=0.1,
    section="Comfort",
    added=True,
)
SURFACE_DETAIL = Setting(
    "surface_detail",
    1.0,
    "Surface Detail",
    "The contrast of the paving, grain and masonry on generated and imported cities. 0 is plain",
    high=3,
    step=0.25,
    section="Comfort",
    added=True,
)
COMFORT_SETTINGS = (
    VIGNETTE,
    FIELD_OF_VIEW,
    FIELD_OF_VIEW_FOLLOWS,
    FIELD_OF_VIEW_SPEED,
    SURFACE_DETAIL,
    HAND,
    SEATED,
    EYE_HEIGHT,
)

FAST, FAST_TURN = 6.0, math.radians(35)  # a second: these close the vignette by two thirds
CLOSING, OPENING = 0.12, 0.5  # seconds
OPEN_VIEW = 124.0  # degrees across, from which the view begins to narrow
BARELY = 0.01  # closed: less is open


class SceneMotion(NamedTuple):
    """How fast the scene moves past someone, beyond what their own body does."""

    speed: float = 0  # metres a second, at life size
    turn: float = 0  # radians a second


AT_REST = SceneMotion()


def motion_of(before: User, step: Step, elapsed: float) -> SceneMotion:
    """A frame's smooth motion. A jump or a snap turn is none."""
    if step.rig is before.rig or elapsed <= 0 or step.events:
        return AT_REST
    travel = (step.rig @ before.tracked_head.position - before.head.position).length
    return SceneMotion(travel / step.rig.scale / elapsed, step.rig.angle_to(before.rig) / elapsed)


class Vignette:
    """The dark rim that narrows the view: by an amount, or to a field of view."""

    def __init__(self) -> None:
        self._closed = 0.0  # 0 to 1

    def follow(self, motion: SceneMotion, elapsed: float, settings: Settings) -> None:
        """Take in a frame's motion."""
        if motion is AT_REST and not self._closed:
            return
        turning = motion.turn / FAST_TURN
        if settings[FIELD_OF_VIEW]:
            goal = min(1, motion.speed / settings[FIELD_OF_VIEW_SPEED] + turning)
        else:
            goal = settings[VIGNETTE] * (1 - math.exp(-motion.speed / FAST - turning))
        lag = CLOSING if goal > self._closed else OPENING
        self._closed += (goal - self._closed) * (1 - math.exp(-elapsed / lag))

    def narrow(self, step: Step, settings: Settings) -> None:
        """Narrow a step's view as the settings ask. What its technique has narrowed stays so."""
        closed, degrees = self._closed if self._closed > BARELY else 0, settings[FIELD_OF_VIEW]
        if not degrees:
            step.vignette = max(step.vignette, closed)
        elif closed or not settings[FIELD_OF_VIEW_FOLLOWS]:
            if settings[FIELD_OF_VIEW_FOLLOWS]:
                degrees += max(0, OPEN_VIEW - degrees) * (1 - closed)
            step.field_of_view = min(step.field_of_view or degrees, degrees)
