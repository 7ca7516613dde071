"""All that a user's technique file needs. These names are kept from release to release."""

from .bend import Bend
from .controls import AIM, BACK, CANCEL, LAND, MOVE, TURN, Control, Input, Side
from .frame import Frame, Hand
from .landing import Landing, ground_below, judge
from .models import Mesh, ball, lathe, shaded
from .motion import COAST, TICK, TOP_SPEED, Continuous, Flight
from .settings import Setting, Settings
from .shapes import GREEN, RED, WHITE, Board, Line, Marker, Model, Row
from .technique import Event, Step, Technique, User
from .teleport import REACH, TELEPORT_SETTINGS, Aim, Teleport, judged, markers
from .vectors import UP, Pose, Quaternion, Vector
from .world import Hit, World

__all__ = [
    "AIM", "BACK", "CANCEL", "COAST", "GREEN", "LAND", "MOVE", "REACH", "RED", "TELEPORT_SETTINGS",
    "TICK", "TOP_SPEED", "TURN", "UP", "WHITE", "Aim", "Bend", "Board", "Continuous", "Control",
    "Event", "Flight", "Frame", "Hand", "Hit", "Input", "Landing", "Line", "Marker", "Mesh",
    "Model", "Pose", "Quaternion", "Row", "Setting", "Settings", "Side", "Step", "Technique",
    "Teleport", "User", "Vector", "World", "ball", "ground_below", "judge", "judged",
    "lathe", "markers", "shaded",
]  # fmt: skip
