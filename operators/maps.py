"""Importing a city from a map."""

from __future__ import annotations

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..blender_addon.loops import preview
from ..blender_addon.state import get_state
from ..blender_addon.viewport import overlook, scene_for_new_content
from ..core.errors import TsunamiError
from ..maps.options import UNITS, MapOptions, checked_bbox
from ..scenes.maps import require_libraries
from .base import FileButton, LongButton, Work, tell_user

UNIT_CHOICES = [
    ("FILE", "As in the File", "Take the file's unit, and ask if it cannot be known"),
    *((name.upper(), name.title(), f"Read the heights as {name}") for name in UNITS),
]
OPTIONS = {
    "bbox": StringProperty(
        name="Box",
        description="The district to cut from the map, in degrees: WEST SOUTH EAST NORTH. "
        "Empty takes all of it",
    ),
    "terrain": StringProperty(
        name="Terrain",
        description="A file of the land's heights: SRTM .hgt, GeoTIFF or ASCII grid, also zipped. "
        "Its name alone will do if it lies beside the map",
    ),
    "terrain_unit": EnumProperty(
        name="Terrain Unit", description="The unit of the terrain's heights", items=UNIT_CHOICES
    ),
    "crs": StringProperty(
        name="Coordinates",
        description="The map's coordinate system, such as EPSG:25832, or metres. "
        "Empty takes the file's own",
    ),
    "height_key": StringProperty(
        name="Height Key",
        description="The property that holds the buildings' heights. Empty takes the usual ones",
    ),
    "height_unit": EnumProperty(
        name="Height Unit", description="The unit of the buildings' heights", items=UNIT_CHOICES
    ),
    "separate": BoolProperty(
        name="Separate Buildings",
        description="Make each building an object of its own, with its name, for editing",
    ),
}
PLACEHOLDERS = {
    "bbox": "W S E N",
    "terrain": "None",
    "crs": "As in the file",
    "height_key": "Usual",
}


class TSUNAMI_OT_import_map(LongButton):
    """Make a city from OpenStreetMap, GeoJSON or CityJSON. A scene with geometry is left alone"""

    bl_idname = "tsunami.import_map"
    bl_label = "Import Map"
    bl_options = {"UNDO"}
    __annotations__ = (
        FileButton.properties_for("*.osm;*.pbf;*.xml;*.geojson*;*.json*;*.gz") | OPTIONS
    )
    _browsing = False

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            require_libraries()
        except TsunamiError as error:
            tell_user(self, "ERROR", str(error))
            return {"CANCELLED"}
        if self.properties.is_property_set("filepath", ghost=False):
            return super().invoke(context, event)
        self._browsing = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for key in OPTIONS:
            self.layout.prop(self, key, placeholder=PLACEHOLDERS.get(key, ""))

    def execute(self, context: bpy.types.Context) -> set[str]:
        if not self._browsing:
            return super().execute(context)
        # The file browser ends this operator, so a second one does the work and takes Esc.
        chosen = {key: getattr(self, key) for key in ("filepath", *OPTIONS)}
        bpy.ops.tsunami.import_map("INVOKE_DEFAULT", True, **chosen)
        return {"CANCELLED"}

    def cancel(self, context: bpy.types.Context) -> None:
        if not self._browsing:
            super().cancel(context)

    def steps(self, context: bpy.types.Context, _scene: bpy.types.Scene) -> Work:
        require_libraries()
        from ..maps.city_model import model_city
        from ..scenes.maps.add_to_scene import add_city

        if not self.filepath:
            raise TsunamiError("Choose an OpenStreetMap, GeoJSON or CityJSON file")
        path = Path(bpy.path.abspath(self.filepath))
        model = yield from model_city(path, self._options(path.parent))
        if preview.running(get_state().activities):
            get_state().activities.stop()
        context = bpy.context
        scene = scene_for_new_content(context, model.name)
        summary = add_city(scene, model)
        # From the File menu, the operator's own area is the top bar.
        for area in context.screen.areas if context.screen else ():
            if area.type == "VIEW_3D":
                with context.temp_override(area=area):
                    overlook(context, scene, max(100, *summary.size_m))
        return f'Imported into the scene "{scene.name}": {summary}'

    def _options(self, folder: Path) -> MapOptions:
        terrain = self.terrain.strip(' "')  # Windows copies a path with quotes
        return MapOptions(
            checked_bbox(self.bbox) if self.bbox.strip() else None,
            self.crs.strip(),
            self.height_key.strip(),
            folder / bpy.path.abspath(terrain) if terrain else None,
            self.separate,
            *(
                "" if unit == "FILE" else unit.lower()
                for unit in (self.height_unit, self.terrain_unit)
            ),
        )


CLASSES = (TSUNAMI_OT_import_map,)
