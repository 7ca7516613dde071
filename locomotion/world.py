"""The flat world, as something to cast rays at."""

from enum import IntEnum


class Surface(IntEnum):
    AUTO = 0
    WALKABLE = 1
    BLOCKING = 2
