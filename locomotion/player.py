"""The one place that moves the user: it feeds frames to a technique and keeps the rig."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from .bend import Bend
from .frame import PRESS, Frame, Presses
from .models import CONTROLLER
from .settings import Settings
from .shapes import Model, Shape
from .technique import Step, Technique, User
from .techniques import technique_named
from .vectors import UP, Pose, Vector
from .world import World

LONGEST_FRAME = 0.1  # seconds; a stall drops the rest
EYE_HEIGHT = 1.65
# Where a runtime knows no floor, heights count from the head's first position.
LOWEST_HEAD, SURELY_ABOVE_FLOOR = 0.5, 1.1


class Guide(Protocol):
    """Something that leads the user, such as a study. It steps the player, or holds it still."""

    done: bool

    def step(self, player: Player, frame: Frame) -> Step: ...


class Player:
    """Call `place`, then `step` for every frame. `settings` and `world` may change in between."""

    def __init__(self, technique: str, settings: Settings, world: World) -> None:
        self.settings = settings
        self.world = world
        self.technique: Technique = technique_named(technique)()
        self.user = User(Pose.upright(), Pose.pointing((0, 0, EYE_HEIGHT), (0, 1, 0)), [])
        self._presses = Presses(), Presses()
        self._placement: tuple[Vector, float] | None = None
        self._paused = False
        self._unsure = False  # of where the floor is
        self._lift: float | None = None  # metres added to tracked heights

    @property
    def navigation(self) -> Pose:
        """Takes the device's own tracking space to the world."""
        rig = self.user.rig
        return Pose(rig @ (UP * (self._lift or 0)), rig.rotation)

    @property
    def coming_bend(self) -> Bend | None:
        return self.technique.coming_bend(self.user, self.settings)

    def controllers(self, frame: Frame) -> list[Shape]:
        """The hands of a frame that has not been stepped yet, to be drawn."""
        hands = (hand for hand in (frame.left, frame.right) if hand.tracked)
        return [Model(CONTROLLER, self.navigation @ hand.pose) for hand in hands]

    def place(self, feet: Iterable[float], yaw: float = 0) -> None:
        """In the next frame, stand the user here, facing `yaw` radians left of +Y."""
        self._placement = Vector(feet), yaw
        self.user.history.clear()
        self.use(self.technique.name)

    def use(self, technique: str) -> None:
        """Start a technique afresh. Whatever is held down does nothing until it is released."""
        self.technique = technique_named(technique)()
        self.interrupt()

    def interrupt(self) -> None:
        self.technique.interrupt()
        for presses in self._presses:
            presses.swallow()

    def pause(self, frame: Frame) -> Frame:
        """In place of `step`: hold the technique still, and return the input for a dialog."""
        if not self._paused:
            self._paused = True
            self.interrupt()
        frame = self._prepared(frame)
        self._put_down(frame)
        return frame

    def step(self, frame: Frame) -> Step:
        if self._paused:
            self._paused = False
            self.interrupt()
        frame = self._prepared(frame)
        if self._put_down(frame):
            return Step(self.user.rig, fade=1)
        step = self.technique.step(self.user, frame, self.settings, self.world)
        self.user = self.user._replace(rig=step.rig)
        return step

    def _put_down(self, frame: Frame) -> bool:
        self.user = self.user._replace(tracked_head=frame.head)
        if self._placement is None:
            return False
        (feet, yaw), self._placement = self._placement, None
        facing = self.user._replace(rig=Pose.upright(yaw=yaw - frame.head.heading))
        self.user = facing._replace(rig=facing.standing_at(feet))
        return True

    def _prepared(self, frame: Frame) -> Frame:
        height = frame.head.position.z
        if self._lift is None:
            self._unsure = height < LOWEST_HEAD
            self._lift = 0
        if self._unsure:
            # It may still be lying on the desk or the floor. Someone who presses is wearing it.
            self._lift = 0 if height > SURELY_ABOVE_FLOOR else EYE_HEIGHT - height
            hands = frame.left, frame.right
            self._unsure = not any(hand.held or hand.trigger > PRESS for hand in hands)
        left, right = (
            presses.read(hand._replace(pose=self._lifted(hand.pose)))
            for presses, hand in zip(self._presses, (frame.left, frame.right), strict=True)
        )
        return Frame(min(frame.elapsed, LONGEST_FRAME), self._lifted(frame.head), left, right)

    def _lifted(self, pose: Pose) -> Pose:
        return Pose(pose.position + UP * self._lift, pose.rotation) if self._lift else pose
