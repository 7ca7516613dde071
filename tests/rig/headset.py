"""A scripted headset and two controllers, sent to Monado's remote driver.

`position` and `rotation` are in OpenXR's tracking space: X right, Y up, -Z forward, metres from the
floor, quaternions as (x, y, z, w). `place` and `aim` take the same space with Z up and +Y forward.
"""

import math
import random
import socket
import struct
import time
from dataclasses import dataclass, field

PROTOCOL = b"mndrmt3\0"
PACKET_BYTES = 376
JITTER_METRES = 1e-4
JITTER_RADIANS = 1e-4


@dataclass(slots=True)
class Pose:
    position: tuple
    rotation: tuple = (0, 0, 0, 1)

    def place(self, position):
        """Move to a point given with Z up."""
        x, y, z = position
        self.position = (x, z, -y)

    def aim(self, direction):
        """Point along a direction given with Z up, without roll."""
        x, y, z = direction
        yaw, pitch = math.atan2(-x, y), math.atan2(z, math.hypot(x, y))
        sy, cy = math.sin(yaw / 2), math.cos(yaw / 2)
        sp, cp = math.sin(pitch / 2), math.cos(pitch / 2)
        self.rotation = (cy * sp, sy * cp, -sy * sp, cy * cp)

    def measured(self, noise):
        """Rotation and position with the tremor of real tracking, as seven floats."""
        # A quaternion holds half the angle.
        rotation = [part + noise.uniform(-1, 1) * JITTER_RADIANS / 2 for part in self.rotation]
        length = math.hypot(*rotation)
        position = [part + noise.uniform(-1, 1) * JITTER_METRES for part in self.position]
        return (*(part / length for part in rotation), *position)


@dataclass(slots=True)
class Controller(Pose):
    """On the left hand, a and b are the X and Y buttons."""

    trigger: float = 0.0
    squeeze: float = 0.0
    stick: tuple = (0.0, 0.0)
    stick_click: bool = False
    a: bool = False
    b: bool = False
    tracked: bool = True

    def pack(self, noise):
        pose = self.measured(noise) if self.tracked else (*self.rotation, *self.position)
        # Skipped floats: velocities and finger curls (11), then the trackpad (3).
        axes = struct.pack(
            "<7f44x3f2f12x", *pose, self.trigger, self.squeeze, self.squeeze, *self.stick
        )
        # Hand tracking and active, then click and touch of system, A, B, trigger and stick.
        flags = (False, self.tracked, False, False, self.a, self.a, self.b, self.b)
        flags += (self.trigger > 0.9, self.trigger > 0, self.stick_click, any(self.stick))
        return axes + struct.pack("12?4x", *flags)


@dataclass
class Headset(Pose):
    """Change any field; the stepper sends them all on every tick."""

    position: tuple = (0, 1.6, 0)
    left: Controller = field(default_factory=lambda: Controller((-0.2, 1.3, -0.4)))
    right: Controller = field(default_factory=lambda: Controller((0.2, 1.3, -0.4)))

    def __post_init__(self):
        self._noise = random.Random(0)
        self._link = _connect()
        self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        greeting = self._link.recv(2 * PACKET_BYTES, socket.MSG_WAITALL)
        if not greeting.startswith(PROTOCOL):
            raise RuntimeError(f"Monado speaks {greeting[:8]!r}, not {PROTOCOL!r}")

    def send(self):
        head = struct.pack("<96x7f4x", *self.measured(self._noise))
        hands = self.left.pack(self._noise) + self.right.pack(self._noise)
        self._link.sendall(PROTOCOL + head + hands)


def _connect():
    # Monado opens its own socket before the remote driver listens.
    deadline = time.monotonic() + 30
    while True:
        try:
            return socket.create_connection(("127.0.0.1", 4242))
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
