"""Choosing and loading techniques, and presets."""

from __future__ import annotations

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..blender_addon import presets
from ..blender_addon.state import get_state
from ..blender_addon.ui import preferences
from ..core.errors import TsunamiError
from ..locomotion.techniques import technique_named
from .base import Button, Dialog, FileButton, tell_user

NAME = StringProperty(name="Name", maxlen=60, options={"SKIP_SAVE"})
PRESET_TIPS = {
    "Default": "Put every setting back to its default",
    "Thesis": "Take out Tsunami's aids, which would bias a replication of the 2023 thesis",
}


class TSUNAMI_OT_use_technique(Button):
    """Get around this way"""

    bl_idname = "tsunami.use_technique"
    bl_label = "Use Technique"
    bl_options = {"INTERNAL", "UNDO"}
    __annotations__ = {"name": NAME}

    def run(self, _context: bpy.types.Context, scene: bpy.types.Scene) -> None:
        scene.tsunami.technique = technique_named(self.properties.name).name


class TSUNAMI_OT_load_technique(FileButton):
    """Run a Python file with your technique, bend shape or task, now and when Blender starts"""

    bl_idname = "tsunami.load_technique"
    bl_label = "Load Technique File"
    __annotations__ = FileButton.properties_for("*.py")

    def run(self, context: bpy.types.Context, _scene: bpy.types.Scene) -> str:
        path = bpy.path.abspath(self.filepath)
        outcome, files = preferences.load(path), preferences.technique_files()
        if files is not None and all(file.path != path for file in files):
            files.add().path = path
            context.preferences.is_dirty = True
        return outcome


class TSUNAMI_OT_reload_techniques(Button):
    """Run your technique, shape and task files again, after you have edited them"""

    bl_idname = "tsunami.reload_techniques"
    bl_label = "Reload Techniques"

    def run(self, _context: bpy.types.Context, _scene: bpy.types.Scene) -> None:
        if problems := preferences.load_all():
            raise TsunamiError("\n".join(problems))


class TSUNAMI_OT_forget_technique(Button):
    """Stop loading this file when Blender starts. The file stays where it is"""

    bl_idname = "tsunami.forget_technique"
    bl_label = "Forget Technique File"
    bl_options = {"INTERNAL"}
    __annotations__ = {"index": IntProperty()}

    def run(self, context: bpy.types.Context, _scene: bpy.types.Scene) -> None:
        if files := preferences.technique_files():
            get_state().technique_files.pop(files[self.index].path, None)
            files.remove(self.index)
            context.preferences.is_dirty = True


class TSUNAMI_OT_apply_preset(Button):
    """Use a preset's technique and settings"""

    bl_idname = "tsunami.apply_preset"
    bl_label = "Apply Preset"
    bl_options = {"UNDO"}
    __annotations__ = {"name": NAME}

    @classmethod
    def description(
        cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties
    ) -> str:
        return PRESET_TIPS.get(properties.name, "Use this preset's technique and settings")

    def run(self, _context: bpy.types.Context, scene: bpy.types.Scene) -> None:
        if unknown := presets.apply(scene, self.properties.name):
            message = f"No loaded technique has these settings: {', '.join(unknown)}"
            tell_user(self, "WARNING", message)


class TSUNAMI_OT_save_preset(Dialog):
    """Keep the technique and all settings under a name, for use in any file"""

    bl_idname = "tsunami.save_preset"
    bl_label = "Save Preset"
    __annotations__ = {
        "name": NAME,
        "replace": BoolProperty(
            name="Replace", description="Overwrite a preset of this name", options={"SKIP_SAVE"}
        ),
    }

    def run(self, _context: bpy.types.Context, scene: bpy.types.Scene) -> str:
        return ". ".join(presets.save(scene, self.properties.name.strip(), replace=self.replace))


class TSUNAMI_OT_remove_preset(Button):
    """Delete this preset"""

    bl_idname = "tsunami.remove_preset"
    bl_label = "Remove Preset"
    bl_options = {"INTERNAL"}
    __annotations__ = {"name": NAME}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_confirm(self, event))

    def run(self, _context: bpy.types.Context, _scene: bpy.types.Scene) -> None:
        presets.remove(self.properties.name)


CLASSES = (
    TSUNAMI_OT_use_technique,
    TSUNAMI_OT_load_technique,
    TSUNAMI_OT_reload_techniques,
    TSUNAMI_OT_forget_technique,
    TSUNAMI_OT_apply_preset,
    TSUNAMI_OT_save_preset,
    TSUNAMI_OT_remove_preset,
)
