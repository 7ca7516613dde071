"""Also Walk: the left stick walks between teleports, and while the user aims."""

from __future__ import annotations

from ..collision.world import World
from ..input.frame import Frame
from ..pose import UP, Pose, Quaternion, Vector
from ..settings import Settings
from .technique import Step, User
from .teleport_settings import ALSO_WALK, ALSO_WALK_SPEED
from .walking import Walking, stick_push


def _push(frame: Frame, settings: Settings) -> Vector:
    return stick_push(frame) if settings[ALSO_WALK] else Vector((0, 0))


class Stroll(Walking):
    """One walk along the gaze, from a push of the stick until the user is at rest."""

    def steer(self, user: User, frame: Frame, settings: Settings, step: Step) -> None:
        super().steer(user, frame, settings, step)
        way = Quaternion(UP, frame.head.heading) @ _push(frame, settings).to_3d()
        self.wish = way * settings[ALSO_WALK_SPEED]


class AlsoWalk:
    """A teleport's legs. While the stick is left alone, they leave the user alone."""

    def __init__(self) -> None:
        self._stroll: Stroll | None = None
        self._rig: Pose | None = None  # where the stroll last left the user

    @property
    def falling(self) -> bool:
        """Whether the user has walked off an edge, and not landed yet."""
        return self._stroll is not None and self._stroll.airborne

    def interrupt(self) -> None:
        """Stand still. A fall goes on afterwards."""
        if self._stroll:
            self._stroll.interrupt()

    def walked(self, user: User, frame: Frame, settings: Settings, world: World) -> Pose:
        """The rig after a frame."""
        if self._stroll is None:
            if not (settings[ALSO_WALK] and stick_push(frame).length):
                return user.rig
            self._stroll = Stroll()
        elif self._rig and self._rig is not user.rig:  # the user was turned or carried
            self._stroll.on_carried(self._rig, user.rig)
        self._rig = rig = self._stroll.step(user, frame, settings, world).rig
        if self._stroll.at_rest:
            self._stroll = None
        return rig
