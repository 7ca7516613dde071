"""Finds a scene and its window again. A kept reference would not survive an undo."""

from __future__ import annotations

import bpy

from ...core.errors import TsunamiError
from ...scenes.stand_in.stand_in_scene import source_of


class SceneInWindow:
    """The user's scene and view layer that a window showed when this was made."""

    def __init__(self, window: bpy.types.Window) -> None:
        self._address = window.as_pointer()
        self._scene_uid = source_of(window.scene).session_uid
        self._layer_name = window.view_layer.name

    @property
    def window(self) -> bpy.types.Window | None:
        """The window, unless it was closed."""
        windows = bpy.data.window_managers[0].windows
        return next((window for window in windows if window.as_pointer() == self._address), None)

    @property
    def scene(self) -> bpy.types.Scene:
        """The user's scene. It is an error if that was deleted."""
        for scene in bpy.data.scenes:
            if scene.session_uid == self._scene_uid:
                return scene
        raise TsunamiError("The scene that Tsunami was showing is gone")

    @property
    def layer(self) -> bpy.types.ViewLayer:
        """The view layer, or the scene's first if that one is gone."""
        layers = self.scene.view_layers
        return layers.get(self._layer_name) or layers[0]

    @property
    def left(self) -> bool:
        """Whether the user has closed the window, or turned it to another scene or view layer."""
        window = self.window
        if window is None or source_of(window.scene).session_uid != self._scene_uid:
            return True
        return bool(window.scene == self.scene and window.view_layer != self.layer)
