"""Turns a window between the user's scene and a stand-in for it."""

from __future__ import annotations

import bpy

from ...scenes.stand_in.stand_in_scene import StandInScene, rescue_additions, source_of
from ..properties import copy_settings
from .scene_in_window import SceneInWindow


class StandInSwitch:
    """The owner of one window's stand-in scene, if it has one."""

    def __init__(self, source: SceneInWindow) -> None:
        self._source = source
        self.stand_in: StandInScene | None = None
        self.on = False  # whether the window shows the stand-in
        self._on_before_save = False
        self._copying = False
        self._frame = 0  # the stand-in's, when last seen
        self._timing: object = None  # of the user's scene, when the stand-in took it

    def provide(self, kind: type[StandInScene] | None) -> StandInScene | None:
        """Have a stand-in of this class with the scene's present settings, or have none."""
        scene = self._source.scene
        if kind is None or type(self.stand_in) is not kind:
            self.remove()
            self.stand_in = kind(scene) if kind else None
        if self.stand_in is not None:
            self.stand_in.refresh(scene)
            self.share_settings(scene)
            self._frame, self._timing = self.stand_in.scene.frame_current, _timing(scene)
        return self.stand_in

    def turn(self, *, on: bool) -> None:
        """Show the stand-in in the window, or the user's scene."""
        source, window = self._source, self._source.window
        self.on = on and self.stand_in is not None
        if window is None or self.stand_in is None:
            return
        if on and window.scene == source.scene:
            window.scene = self.stand_in.scene
        elif not on and window.scene == self.stand_in.scene:
            window.scene = source.scene
            window.view_layer = source.layer

    def catch_up(self) -> None:
        """Bring the user's scene up to date while the window shows the stand-in."""
        if self.stand_in is not None and self.on:
            rescue_additions(self.stand_in.scene)
            if self._frame != self.stand_in.scene.frame_current:  # it plays in the window
                self._frame = self.stand_in.scene.frame_current
                self._source.scene.frame_set(self._frame)
            if self._timing != _timing(self._source.scene):
                self.provide(type(self.stand_in))
            # Blender evaluates only the scenes in a window, and so would not tell of edits.
            self._source.layer.depsgraph.update()

    def share_settings(self, changed: bpy.types.Scene) -> None:
        """Keep `scene.tsunami` the same in both scenes, since scripts may use either."""
        if self.stand_in is None or self._copying:  # each copied setting calls this again
            return
        self._copying = True
        try:
            if changed == self.stand_in.scene:
                copy_settings(changed, self._source.scene)
            else:
                copy_settings(self._source.scene, self.stand_in.scene)
        finally:
            self._copying = False

    def before_save(self) -> None:
        """Make the file hold the user's scene, with all that they did in the stand-in."""
        self._on_before_save = self.on
        if self.stand_in is not None:
            self.stand_in.hand_back()
        self.turn(on=False)

    def after_save(self) -> None:
        """Show again what was shown before the save."""
        self.turn(on=self._on_before_save)

    def remove(self) -> None:
        """Give the window back, and delete the stand-in."""
        self.turn(on=False)
        if self.stand_in is not None:
            self.stand_in.remove()
        self.stand_in = None


def _timing(scene: bpy.types.Scene) -> object:
    return scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base


def leave_stand_ins() -> None:
    """Turn every window that shows a stand-in back to the user's scene."""
    for window in bpy.data.window_managers[0].windows:
        if (source := source_of(window.scene)) != window.scene:
            window.scene = source
