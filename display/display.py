"""What every way of showing a scene flat and bent must do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from ..core.arrays import Floats, Point, Triple
from ..core.progress import Progress
from ..locomotion.authoring.shapes import SmallScene
from ..locomotion.bend.bend import Bend
from ..locomotion.terrain.relief import Relief
from ..scenes.reading.mesh_arrays import MeshArrays
from ..scenes.stand_in.stand_in_scene import StandInScene
from .materials.bake_cache import BakeCache
from .shading import Shading

# Gives the window a stand-in scene of that class, or none, and returns it.
ProvideStandIn = Callable[[type[StandInScene] | None], StandInScene | None]


class DisplayMode(NamedTuple):
    """How a scene is drawn."""

    kind: type[Display]
    flat_too: bool  # we draw the flat scene as well, and Blender does not
    stand_in: bool  # the window shows a stand-in all the time


class Scenery(NamedTuple):
    """What a display is made of."""

    meshes: list[MeshArrays]
    relief: Relief
    unit: float  # metres in a scene unit
    at_rest: Callable[[Sequence[str], Floats], Floats]  # from where copies are, where they rest
    bakes: BakeCache
    immersive: bool  # false for the preview, which is seen from outside


class Display(ABC):
    """The picture of one load. A method that does nothing here is for the displays that can."""

    name: ClassVar[str]  # in Draw With, and in a study's log
    label: ClassVar[str]
    lacks: ClassVar[str] = ""  # what it does not show of a material, for the panel
    failure: ClassVar[str] = ""  # why this computer cannot draw so, once that has shown
    follows_changes: ClassVar[bool] = False  # whether `replace` and `shift` work

    def __init__(self, mode: DisplayMode, shading: Shading) -> None:
        self.mode, self.shading = mode, shading
        self.bend: Bend | None = None

    @abstractmethod
    def load_steps(self, scenery: Scenery) -> Progress[None]:
        """Make the picture. Nothing else is called before this is done."""

    @abstractmethod
    def take_stand_in(self, provide: ProvideStandIn) -> None:
        """Ask for the stand-in scene that it needs, after the load and after an undo."""

    @abstractmethod
    def prepare(self, bend: Bend, *, hurry: bool) -> None:
        """Get ready for a bend from this standpoint: a little in each call, or in a `hurry`."""

    @abstractmethod
    def show(self, bend: Bend | None) -> None:
        """Show a bend, or the flat scene."""

    @property
    def in_stand_in(self) -> bool:
        """Whether the window must show the stand-in now."""
        return self.mode.stand_in

    @property
    def draws(self) -> bool:
        """Whether `draw` draws the scene now, so that Blender must not."""
        return False

    @property
    def survives_undo(self) -> bool:
        """Whether it holds none of Blender's data."""
        return False

    def adapt(self, mode: DisplayMode, shading: Shading) -> bool:
        """Follow the viewport's present shading. False if that takes another load."""
        return mode == self.mode

    def upload(self) -> None:
        """In a draw handler: send what is new to the GPU. `draw` does that too."""

    def draw(self, *, sky: bool = False) -> None:
        """Call it in each draw handler, whose matrices must take metres.

        While it `draws`, it also puts the `sky` behind the scene.
        """

    def draw_small(self, small: SmallScene) -> bool:
        """Draw a piece of the flat scene, and say whether that could be done."""
        return False

    def see_through(self, peephole: Point | None, feet: float) -> None:
        """After `show`: outline what hides a flat point. `feet` is their height."""

    def show_cues(self, viewer: Triple, detail: float) -> None:
        """Show corners and lamps round a flat point, and surface detail of this strength."""

    def leave_context(self) -> None:
        """Drop what only one graphics context can use, before drawing in another."""

    def replace(self, gone: set[str], meshes: Sequence[MeshArrays], *, bake: bool) -> None:
        """Hide some objects, and show new meshes. Without `bake`, no frame waits for Cycles."""

    def shift(self, rows: Mapping[str, int], shifts: Floats) -> None:
        """Put the moving objects elsewhere. `rows` says which matrix is whose."""

    def take_over_flat(self) -> None:
        """Draw the flat scene too, because Blender's own picture of it would differ."""

    def recast_shadows(self) -> None:
        """Draw the shadows again, after edits."""
