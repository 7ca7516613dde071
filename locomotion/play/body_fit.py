"""Turns a device's frames into a technique's: presses, the main hand and the eye height."""

from __future__ import annotations

import math

from ..authoring.comfort import EYE_HEIGHT, HAND, SEATED
from ..input.controls import STICKS
from ..input.frame import LONGEST_FRAME, PRESS, Frame, Hand, Presses
from ..input.tracking import FreezeDetector, usable, usable_hand
from ..pose import UP, Pose
from ..settings import Settings

DESK, HIGH_DESK = 1.0, 1.4  # metres: a headset under the first is low, and under the second may be
LIFTED, CARRIED = 0.2, 0.5  # metres up, and on the level
ABOUT_TURN = math.radians(120)
BRIEFLY, LONG, VERY_LONG = 0.25, 1.0, 2.0  # seconds at rest
ON_AFTER = 0.5  # seconds of calm, once it has been picked up
# Where a runtime knows no floor, heights count from somewhere that the headset has been.
LOWEST_HEAD = 0.5  # metres: a first pose under this may be such a place
GOT_UP = 0.8  # metres: more than rising from a chair, so the head was not measured upright
RECENTRED = 0.3  # metres; no head goes so far in a frame, so the room's origin has moved
OVER_ORIGIN = 0.05  # metres: where a runtime without a play area has the head after recentring
HEAD_HELD = 0.25  # seconds that the last pose stands in for a lost head


class Stillness:
    """The time for which a pose has stayed within some metres and degrees."""

    def __init__(self, metres: float, degrees: float) -> None:
        self.seconds = 0.0
        self._metres, self._radians = metres, math.radians(degrees)
        self._anchor: Pose | None = None

    def update(self, pose: Pose, elapsed: float) -> None:
        if (
            self._anchor is None
            or (pose.position - self._anchor.position).length > self._metres
            or pose.angle_to(self._anchor) > self._radians
        ):
            self._anchor, self.seconds = pose, 0
        else:
            self.seconds += elapsed


class Wearing:
    """The watch on a headset that may be lying somewhere.

    Stillness alone proves nothing, since a scripted head is perfectly still. So nothing waits for a
    sign of life: a headset that seemed to be lying somewhere is only noticed as it is picked up.
    """

    def __init__(self) -> None:
        self.putting_on = False  # in this frame, up to the one in which it is on
        self.in_use = False  # in this frame, someone who wears it presses something
        self._lying: Pose | None = None
        self._carried = False
        self._rest, self._calm = Stillness(0.003, 0.5), Stillness(0.05, 15)

    def update(self, frame: Frame, worn_height: float | None) -> None:
        """`worn_height` is the head's while someone wore it, or None if nobody is known to."""
        head = frame.head
        self._rest.update(head, frame.elapsed)
        self._calm.update(head, frame.elapsed)
        if self._lying and _picked_up(self._lying, head):
            self.lift_off()
        elif not (self._carried or self._lying) and self._lies(head.position.z, worn_height):
            self._lying = head
        # Whoever picks up the controllers first may well press something.
        on_desk = self._lying and head.position.z < DESK and self._rest.seconds > LONG
        self.in_use = not on_desk and (_presses(frame.right) or _presses(frame.left))
        self.putting_on = self._carried
        if self.in_use or (self._carried and self._calm.seconds >= ON_AFTER):
            self._lying, self._carried = None, False

    def lift_off(self) -> None:
        """Take the headset to be on its way up, until it is calm or in use."""
        self._lying, self._carried, self._calm.seconds = None, True, 0

    def _lies(self, height: float, worn_height: float | None) -> bool:
        rest = self._rest.seconds
        if worn_height is not None:
            return rest > VERY_LONG and height < worn_height - LIFTED
        return height < DESK or rest > (BRIEFLY if height < HIGH_DESK else LONG)


def _presses(hand: Hand) -> bool:
    x, y = hand.stick
    pressed = hand.trigger > PRESS or abs(x) > PRESS or abs(y) > PRESS or bool(hand.held)
    return pressed and (hand.tracked or hand.pad)


def _picked_up(lying: Pose, head: Pose) -> bool:
    way, height = head.position - lying.position, lying.position.z
    return bool(
        (height < HIGH_DESK and way.z > LIFTED)
        or (height < DESK and way.xy.length > CARRIED)
        or (way.xy.length > 2 * CARRIED and head.angle_to(lying) > ABOUT_TURN)
    )


class BodyFit:
    """The fit of tracked poses to the user: their height and their main hand.

    Blender does not tell whether tracked heights count from the floor. Once they seem not to, no
    later height disproves that, as the origin may be on a desk, on a stool or on the floor itself.
    It is never under the floor, though, so such a head is raised to the Eye Height, never lowered.
    """

    def __init__(self) -> None:
        self.lift = 0.0  # metres added to tracked heights
        self.floorless: bool | None = None
        self.worn = False  # until the first press, the headset may be lying on the desk
        self.measured_for: list[float] = []  # seated, and the eye height
        self.measured_at: float | None = None  # the head's tracked height
        self.recentres = 0  # how often the origin has jumped to under the head
        self._presses = Presses(), Presses()
        self.restart(Pose.pointing(UP * EYE_HEIGHT.default, (0, 1, 0)))

    def restart(self, head: Pose) -> None:
        """Forget the earlier frames, but for the head as a technique last saw it."""
        self.wearing = Wearing()
        self.head_missing = False
        self._head = Pose(head.position - UP * self.lift, head.rotation)
        self._head_age = math.inf  # seconds since a frame last had it
        self._freezes = FreezeDetector(), FreezeDetector()

    @property
    def head_lost(self) -> bool:
        """Whether the head has been missing for too long to go on without it."""
        return self._head_age > HEAD_HELD

    def measure_again(self) -> None:
        self.measured_for = []

    def swallow(self) -> None:
        """Whatever is held down now does nothing until it is released."""
        for presses in self._presses:
            presses.swallow()

    def watched(self, frame: Frame, from_origin: float, *, starting: bool) -> Frame:
        """Once a frame: what can be trusted of it. `starting` is true until a start is left."""
        elapsed = min(frame.elapsed, LONGEST_FRAME) if frame.elapsed > 0 else 0
        head, hands = usable(frame.head), [usable_hand(frame.left), usable_hand(frame.right)]
        if (
            head
            and not self._head_age
            and math.dist(head.position[:], self._head.position[:]) > RECENTRED
        ):
            self.measure_again()
            away = self._head.position.xy.length > RECENTRED
            self.recentres += away and head.position.xy.length < OVER_ORIGIN
            if head.position.length < OVER_ORIGIN:  # the origin has come up to the eyes
                self.floorless = True
        self._head, self.head_missing = head or self._head, head is None
        self._head_age = 0 if head else self._head_age + elapsed
        for side, hand in enumerate(hands):
            if self.head_lost:
                hands[side] = Hand(hand.pose, tracked=False)
            else:
                self._freezes[side].update(hand, elapsed, from_origin)
        frame = Frame(elapsed, self._head, *hands)
        if head:
            self.wearing.update(frame, self.measured_at if self.worn and not starting else None)
        return frame

    def prepared(self, frame: Frame, settings: Settings) -> Frame:
        """A watched frame as a technique gets it."""
        if not self.head_missing:
            self._measure(frame.head.position.z, settings)
        left, right = frame.left, frame.right
        if settings[HAND] == "left":
            left, right = _with_stick(left, right), _with_stick(right, left)
        if self.lift:
            left, right = self._lifted_hand(left), self._lifted_hand(right)
        left = self._presses[0].read(left, self._freezes[0].frozen)
        right = self._presses[1].read(right, self._freezes[1].frozen)
        return Frame(frame.elapsed, self._lifted(frame.head), left, right)

    def _measure(self, height: float, settings: Settings) -> None:
        wanted = [settings[SEATED], settings[EYE_HEIGHT]]
        due = wanted != self.measured_for or self.wearing.putting_on
        if self.floorless is None:
            self.floorless = height < LOWEST_HEAD
        if self.wearing.in_use and not self.worn:
            self.worn = due = True
        if self.floorless and self.measured_at is not None and height > self.measured_at + GOT_UP:
            self.wearing.lift_off()
            due = True
        if due or self.measured_at is None:
            self.measured_at = height
        if due:
            self.measured_for = wanted
            lacking = settings[EYE_HEIGHT] - height
            if settings[SEATED]:
                self.lift = lacking
            else:
                self.lift = max(lacking, 0.0) if self.floorless else 0.0

    def _lifted_hand(self, hand: Hand) -> Hand:
        grip_pose = hand.grip_pose and self._lifted(hand.grip_pose)
        return hand._replace(pose=self._lifted(hand.pose), grip_pose=grip_pose)

    def _lifted(self, pose: Pose) -> Pose:
        return Pose(pose.position + UP * self.lift, pose.rotation) if self.lift else pose


def _with_stick(hand: Hand, other: Hand) -> Hand:
    if not (other.tracked or other.pad):
        return hand._replace(stick=(0, 0), held=hand.held & ~STICKS)
    return hand._replace(stick=other.stick, held=hand.held & ~STICKS | other.held & STICKS)
