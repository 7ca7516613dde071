"""One scene in one window: its snapshot, kept fresh, and its picture, flat or bent."""

from __future__ import annotations

import time
from collections.abc import Generator

import bpy

from ..locomotion.bend import Bend
from ..locomotion.errors import TsunamiError
from ..locomotion.world import World
from ..scenes.collision import snapshot_steps
from ..scenes.picture import read_parts
from ..scenes.stage import Stage
from ..scenes.stage_scene import rescue_additions, source_of
from ..scenes.survey import survey
from .edits import Edits
from .node_display import NodeDisplay
from .properties import copy_settings

LOADING_SLICE = 0.2  # seconds of loading between two redraws


class Showing:
    """It holds no reference to the user's data, which undo would invalidate."""

    def __init__(self, window: bpy.types.Window) -> None:
        scene = source_of(window.scene)
        self._window = window.as_pointer()
        self._scene_uid = scene.session_uid
        self._layer_name = window.view_layer.name
        self._stage: Stage | None = None
        self._display: NodeDisplay | None = None
        self._loading: Generator[float, None, None] | None = None
        self._staged_before_save = False
        self.world: World | None = None
        self.progress = 0.0
        self.bend: Bend | None = None
        self._reload()

    @property
    def window(self) -> bpy.types.Window | None:
        windows = bpy.data.window_managers[0].windows
        return next((each for each in windows if each.as_pointer() == self._window), None)

    @property
    def scene(self) -> bpy.types.Scene:
        for scene in bpy.data.scenes:
            if scene.session_uid == self._scene_uid:
                return scene
        raise TsunamiError("The scene that Tsunami was showing is gone")

    @property
    def layer(self) -> bpy.types.ViewLayer:
        layers = self.scene.view_layers
        return layers.get(self._layer_name, layers[0])

    @property
    def loading(self) -> bool:
        return self._loading is not None

    @property
    def left(self) -> bool:
        """Whether the user has closed the window, or turned it to another scene or view layer."""
        window = self.window
        if window is None or source_of(window.scene).session_uid != self._scene_uid:
            return True
        return bool(window.scene == self.scene and window.view_layer != self.layer)

    def work(self) -> None:
        """Load for a moment, if there is anything to load."""
        if self._stage is not None:
            rescue_additions(self._stage.scene)
        closed = self._display is None and not self.loading
        if closed or self.edits.due(self.scene, self.layer):
            self._reload()
        if self._loading is not None:
            end = time.perf_counter() + LOADING_SLICE
            for progress in self._loading:
                self.progress = progress
                if time.perf_counter() > end:
                    return
            self._loading = None

    def show(self, bend: Bend | None, coming: Bend | None, *, dark: bool = False) -> None:
        """Show a bend or the flat scene. In the `dark`, a long frame goes unnoticed."""
        if self._display is None or self._stage is None:
            return
        if coming := coming or bend:
            self._display.prepare(coming, hurry=dark or bend is not None)
        self._display.show(bend)
        self.bend = bend
        self._turn_window(to_stage=bend is not None)

    def share_settings(self, changed: bpy.types.Scene) -> None:
        """While the stage is the window's scene, scripts find the settings there too."""
        if self._stage is not None:
            if changed == self._stage.scene:
                copy_settings(changed, self.scene)
            else:
                copy_settings(self.scene, self._stage.scene)

    def before_save(self) -> None:
        window = self.window
        self._staged_before_save = window is not None and window.scene != source_of(window.scene)
        if self._stage is not None:
            self._stage.hand_back()
        self._turn_window(to_stage=False)

    def after_save(self) -> None:
        self._turn_window(to_stage=self._staged_before_save)

    def close(self) -> None:
        """Give the window back and drop the picture. `work` would load it again."""
        self._turn_window(to_stage=False)
        if self._stage is not None:
            self._stage.remove()
        self._stage = self._display = self._loading = self.bend = None

    def _reload(self) -> None:
        self._loading = self._load()
        self.progress = next(self._loading)

    def _load(self) -> Generator[float, None, None]:
        self._turn_window(to_stage=False)
        sources = survey(self.scene)
        self.edits = Edits(self.scene, self.layer)
        parts, steps = read_parts(sources), snapshot_steps(sources)
        yield 0  # from here on, the user may edit
        world = yield from steps
        self._turn_window(to_stage=False)
        if self._stage is None:
            self._stage = Stage(self.scene)
        else:
            self._stage.refresh(self.scene)
        copy_settings(self.scene, self._stage.scene)
        self._display, self.world = NodeDisplay(self._stage, parts), world

    def _turn_window(self, *, to_stage: bool) -> None:
        window = self.window
        if window is None or self._stage is None:
            return
        if to_stage and window.scene == self.scene:
            window.scene = self._stage.scene
        elif not to_stage and window.scene == self._stage.scene:
            window.scene = self.scene
            window.view_layer = self.layer


def leave_stages() -> None:
    """Turn every window that shows a stage back to the user's scene."""
    for window in bpy.data.window_managers[0].windows:
        if (source := source_of(window.scene)) != window.scene:
            window.scene = source
