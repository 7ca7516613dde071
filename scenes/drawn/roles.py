"""What a drawn city stores: a role on each object of the drawing, and settings on a collection."""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy

from ...core.errors import TsunamiError
from ...geometry_nodes.city.inputs import SEEDS
from ...maps.drawn.drawing import AREA_KINDS, DISTRICT

VERSION = 1
CITY_KEY, SEED_KEY, PRESET_KEY = "tsunami_drawn_city", "tsunami_seed", "tsunami_style"
NOTE_KEY = "tsunami_note"  # why the city does not follow, or what it has kept
ROLE_KEY, FORM_KEY, SHOWN_KEY = "tsunami_role", "tsunami_form", "tsunami_shown_as"
STREETS, LANDMARK, GROUND = "streets", "landmark", "ground"
ROLES = (STREETS, *AREA_KINDS, LANDMARK, GROUND)
LOWEST_KEY, HIGHEST_KEY = "tsunami_lowest", "tsunami_highest"
WALLS_KEY, ROOFS_KEY = "tsunami_walls", "tsunami_roofs"
TALLEST = 300.0  # metres
_METRES = {"min": 3.0, "max": TALLEST, "precision": 0, "step": 100}
_COLOUR = {"min": 0.0, "max": 1.0, "subtype": "COLOR_GAMMA"}
DISTRICT_PROPERTIES: dict[str, tuple[Any, str, dict[str, Any]]] = {
    LOWEST_KEY: (18.0, "The height of the district's lowest walls, in metres", _METRES),
    HIGHEST_KEY: (27.0, "The height of the district's highest walls, in metres", _METRES),
    WALLS_KEY: ((0.93, 0.92, 0.89), "The colour of the district's walls", _COLOUR),
    ROOFS_KEY: ((0.37, 0.5, 0.66), "The colour of the district's roofs", _COLOUR),
}

Roles = dict[str, list[bpy.types.Object]]


class CitySettings(NamedTuple):
    """What decides a drawn city, besides its drawing."""

    seed: int = 0
    preset: str = "open_town"

    @classmethod
    def of(cls, city: bpy.types.Collection | None) -> CitySettings:
        """Those of a city, or the defaults."""
        if city is None:
            return cls()
        if city[CITY_KEY] != VERSION:
            raise TsunamiError(f'"{city.name}" was drawn with a newer Tsunami')
        return cls(city.get(SEED_KEY, 0), str(city.get(PRESET_KEY, cls().preset)))

    def store(self, city: bpy.types.Collection) -> None:
        """Make them a city's."""
        city[CITY_KEY], city[SEED_KEY], city[PRESET_KEY] = VERSION, self.seed, self.preset
        about = "Another number gives other buildings"
        city.id_properties_ui(SEED_KEY).update(min=0, soft_max=SEEDS, description=about)


def city_of(scene: bpy.types.Scene) -> bpy.types.Collection | None:
    """The collection of the scene's drawn city. One that is linked from a file cannot follow."""
    own = (child for child in scene.collection.children_recursive if child.is_editable)
    return next((child for child in own if CITY_KEY in child), None)


def objects_by_role(scene: bpy.types.Scene) -> Roles:
    """The scene's drawing. Hidden objects count too."""
    roles: Roles = {role: [] for role in ROLES}
    for obj in sorted((obj for obj in scene.objects if ROLE_KEY in obj), key=lambda obj: obj.name):
        if (role := str(obj[ROLE_KEY])) not in roles:
            raise TsunamiError(f'"{obj.name}" has the {ROLE_KEY} "{role}". Use {", ".join(ROLES)}')
        roles[role].append(obj)
    return roles


def check_role(obj: bpy.types.Object, role: str) -> None:
    """Refuse an object that cannot have a role."""
    wanted = {LANDMARK: ("EMPTY", "MESH"), GROUND: ("MESH",)}.get(role, ("CURVE",))
    if obj.type not in wanted:
        kinds = " or ".join(wanted).lower()
        raise TsunamiError(f'"{obj.name}" cannot be the {role}, which takes a {kinds} object')


def set_role(obj: bpy.types.Object, role: str | None) -> None:
    """Make an object part of the drawing, or with None take it out.

    The city's own faces stand in for those of a curve or a ground, which is then only a wire.
    """
    if role not in {*ROLES, None}:
        raise TsunamiError(f'There is no role "{role}". Use {", ".join(ROLES)}')
    if role:
        check_role(obj, role)
    if obj.get(ROLE_KEY) == role:
        return
    if shown := obj.get(SHOWN_KEY):
        obj.display_type, obj.hide_render, obj.show_in_front = (
            shown["as"],
            shown["hidden"],
            shown["front"],
        )
    for key in (ROLE_KEY, SHOWN_KEY):
        obj.pop(key, None)
    if role:
        obj[ROLE_KEY] = role
    if role and role != LANDMARK:
        obj[SHOWN_KEY] = {
            "as": obj.display_type,
            "hidden": obj.hide_render,
            "front": obj.show_in_front,
        }
        obj.display_type, obj.hide_render, obj.show_in_front = "WIRE", True, role != GROUND
    if role == DISTRICT:
        for key, (default, description, limits) in DISTRICT_PROPERTIES.items():
            obj[key] = obj.get(key, default)
            obj.id_properties_ui(key).update(description=description, **limits)
    obj.update_tag()
