"""The controllers as the user sees them, with labels on the one that they look at."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..authoring.comfort import HAND
from ..authoring.meshes import PLAIN_CONTROLLER
from ..authoring.shapes import Board, Model, Shape, SmallScene
from ..authoring.turning import TURN_MODE
from ..input.controls import STICKS, TURN, Control, Input, Side
from ..input.frame import PRESS, Frame, Hand
from ..input.tracking import usable_hand
from ..pose import Pose, Vector
from ..settings import Settings
from .controller_model import STICK_HEIGHT, controller_mesh, place_of

COMES, STAYS = math.radians(18), math.radians(32)  # from the gaze, for labels to come and to stay
KEEPS = math.radians(10)  # how much nearer to the gaze the other controller must be to take them
FACES = 0.4  # the least cosine between a controller's face and the way to the eyes
DWELL, FADE_IN = 0.3, 0.15  # seconds; a glance that passes over a controller shows nothing
LEANS = 0.35  # of a stick's travel along one axis
FACE_UP = Vector((0, 1, 0)).freeze()
INNER = Input.LOWER | Input.UPPER | Input.GRIP  # on the side towards the other hand


class ButtonLabel(NamedTuple):
    """What one button does."""

    name: str
    action: str
    point: Vector  # on the button, in the space of its `ButtonLabels`
    on_right: bool


class ButtonLabels(NamedTuple):
    """Labels beside a controller. The pose is at its face, and turns its own +Z to the eyes."""

    pose: Pose  # in the world
    labels: list[ButtonLabel]
    distance: float  # from the eyes, in the pose's metres
    opacity: float


def in_effect(controls: Iterable[Control], settings: Settings) -> list[Control]:
    """Those controls that do something with these settings."""
    return [control for control in controls if control != TURN or settings[TURN_MODE] != "off"]


class ShownControllers:
    """The controllers' shapes, and the watch on which of them is looked at."""

    def __init__(self) -> None:
        self._side: Side | None = None
        self._seconds = 0.0

    def shapes(
        self,
        frame: Frame,
        navigation: Pose,
        settings: Settings,
        controls: Callable[[], Iterable[Control]],
        shown: Iterable[Shape],
    ) -> list[Model | ButtonLabels]:
        """For a device's own frame. `controls` is called only while labels show.

        Labels would cover a board or a miniature among what is `shown`, so those come first.
        """
        hands = _tracked(frame)
        shapes: list[Model | ButtonLabels] = []
        aims = False
        for its_side, controller in hands:
            shapes.append(_model(its_side, controller, navigation))
            aims |= controller.trigger > PRESS
        side = None if aims else self._looked_at(frame.head, hands)
        if side is not None and _is_reading(navigation @ frame.head, shown):
            side = None
        self._seconds = self._seconds + frame.elapsed if side is self._side else 0
        self._side = side
        if side is not None and self._seconds > DWELL:
            hand, head = frame.hand(side).pose, frame.head
            centre = hand @ Vector((0, 0, 0.04))
            way = centre - head.position
            pose = Pose(centre, head.direction.rotation_difference(way) @ head.rotation)
            listed = in_effect(controls(), settings)
            labels = _labels(listed, side, settings[HAND] == "left", pose.inverted() @ hand)
            opacity = min(1, (self._seconds - DWELL) / FADE_IN)
            shapes.append(ButtonLabels(navigation @ pose, labels, way.length, opacity))
        return shapes

    def _looked_at(self, head: Pose, hands: list[tuple[Side, Hand]]) -> Side | None:
        """One that is seen from behind, along its beam, is not being read."""
        gaze, found, best = head.direction, None, math.pi
        for side, hand in hands:
            way = (hand.pose.position - head.position).normalized()
            angle = gaze.angle(way, math.pi)
            within, rank = (STAYS, angle - KEEPS) if side is self._side else (COMES, angle)
            if angle < within and rank < best and way.dot(hand.pose.rotation @ FACE_UP) < -FACES:
                found, best = side, rank
        return found


def plain_controllers(frame: Frame, navigation: Pose) -> list[Model | ButtonLabels]:
    """Controllers without buttons or labels, for a study that does not ask for those."""
    return [Model(PLAIN_CONTROLLER, navigation @ hand.pose) for _, hand in _tracked(frame)]


def _is_reading(head: Pose, shown: Iterable[Shape]) -> bool:
    places = (shape.pose.position for shape in shown if isinstance(shape, Board | SmallScene))
    return any(head.direction.angle(place - head.position, math.pi) < STAYS for place in places)


def _tracked(frame: Frame) -> list[tuple[Side, Hand]]:
    hands = (Side.LEFT, usable_hand(frame.left)), (Side.RIGHT, usable_hand(frame.right))
    return [(side, hand) for side, hand in hands if hand.tracked]


def _model(side: Side, hand: Hand, navigation: Pose) -> Model:
    down, (x, y) = hand.held, hand.stick
    if hand.trigger > PRESS:
        down |= Input.TRIGGER
    if hand.grip > PRESS:
        down |= Input.GRIP
    lean = (x > LEANS) - (x < -LEANS), (y > LEANS) - (y < -LEANS)
    return Model(controller_mesh(side, down, lean), navigation @ hand.pose)


def _labels(controls: list[Control], side: Side, swapped: bool, hand: Pose) -> list[ButtonLabel]:
    """One for each control on this hand, at its first button. A gesture has none."""
    labels = []
    for control in dict.fromkeys(controls):
        on_stick = bool(control.input & STICKS)
        if control.input and side ^ (swapped and on_stick) in control.sides:
            button = next(iter(control.input))
            point = place_of(button, side) + FACE_UP * (STICK_HEIGHT if button in STICKS else 0)
            on_right = (button in INNER) != bool(side)
            labels.append(
                ButtonLabel(control.name(swapped), control.action, hand @ point, on_right)
            )
    return labels
