"""Bent grounds as the shader really draws them, off screen."""

import math
import sys
from itertools import pairwise, product
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

sys.path.append(str(Path(__file__).parents[1] / "blender_addon" / "scenarios"))

import common as c
from shader import (
    SEEN,
    SIZE,
    _add_mesh,
    _bends,
    _camera,
    _display,
    _read_back,
    _render,
    _shown,
    in_turn,
)


def coarse_ground(vr):
    """One quad with a road 2 cm over it: no cracks, no floating, and few triangles."""
    yield
    c.bare_ground()
    ground, counts = bpy.context.object, {}
    for size, feet in ((1, (0, 0, 0)), (4, (0, 0, 0)), (4, (1400, -777, 0)), (1, (450, 480, 0))):
        ground.scale = (size,) * 3
        bend = _bends(vr, feet)["default"]
        display = _shown(_display(vr), bend)
        for direction in ((-1, -0.2, 0.3), (-0.1, -0.1, -1)):
            camera = _camera(Vector(feet) + Vector((0, 0, 1.6)), direction)
            flat, seen = (_read_back(vr, display, camera, what) for what in ("flat_point", SEEN))
            covered = flat[..., 3] > 0
            holes = ~covered[1:-1] & covered[:-2] & covered[2:]
            assert not holes.any()
            view = np.array(camera[0], float)
            ideal = bend.forward(flat[covered][:, :3] + feet) @ view[:3, :3].T + view[:3, 3]
            off = np.linalg.norm(ideal - seen[covered][:, :3], axis=1) / np.linalg.norm(
                ideal, axis=1
            )
            near = np.hypot(*flat[covered][:, :2].T) < 250
            assert math.degrees(off[near].max()) < 0.2
        counts[f"{size} km at {feet}"] = display.counts["triangles"] // 4

    ground.color = (1, 0, 0, 1)
    _add_mesh([(-3, 0, 0.02), (3, 0, 0.02), (3, 240, 0.02), (-3, 240, 0.02)], [(0, 1, 2, 3)])
    with vr.viewport():
        shading = bpy.context.space_data.shading
    shading.color_type, shading.light = "OBJECT", "FLAT"
    display = _shown(_display(vr, shading, smooth=False), _bends(vr, (0, 0, 0))["default"])
    picture = _render(display.draw, *_camera((0, 0, 1.6), (0, 1, 0.1)))
    assert picture[:275, SIZE // 2, 1].min() > 0.9
    from_above = Matrix.Translation((0, -120, 0)), Matrix.Diagonal((1 / 110, 1 / 110, -1e-3, 1))
    assert _render(display.draw, *from_above)[:, SIZE // 2, 1].min() > 0.9
    return counts


def _loaded(vr):
    look = c.module(vr, "display.shading").Shading.of(None)
    SceneView = c.module(vr, "blender_addon.view.scene_view").SceneView
    view = SceneView(bpy.context.window_manager.windows[0], lambda: look, immersive=True)
    while view.loading:
        view.work()
    return view


def edited_ground(vr):
    """The share of a bent picture that changes when every other piece of its ground is replaced."""
    yield
    bpy.data.batch_remove(list(bpy.data.objects))
    borders = (-400, -170, -57, -11, 23, 110, 190, 400)
    for (west, east), (south, north) in product(pairwise(borders), repeat=2):
        corners = [(west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)]
        _add_mesh(corners, [(0, 1, 2, 3)], "Piece")
    view = _loaded(vr)
    display, changed = view.display, []

    def covered(feet):
        _shown(display, _bends(vr, feet)["default"])
        camera = _camera(Vector(feet) + Vector((0, 0, 1.6)), (0.3, 1, 0.3))
        return _render(display.draw, *camera)[..., 3]

    before = {feet: covered(feet) for feet in ((-150, 100, 0), (0, 0, 0))}
    some = list(bpy.data.objects)[::2]
    depsgraph = bpy.context.evaluated_depsgraph_get()
    sources = c.module(vr, "scenes.reading.survey").survey_some(depsgraph, some)
    meshes = c.module(vr, "scenes.reading.mesh_arrays").read_mesh_arrays(sources)
    display.replace({piece.name for piece in some}, meshes, bake=False)
    for feet in reversed(before):  # from where the edit was seen, and after a teleport
        assert before[feet].mean() > 0.3
        changed.append(float((np.abs(covered(feet) - before[feet]) > 0.1).mean()))
    view.close()
    return max(changed)


def _sheet(west, east, south, north, cells=1):
    columns, rows = np.linspace(west, east, cells + 1), np.linspace(south, north, cells + 1)
    at = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    faces = at + np.array([0, 1, cells + 2, cells + 1])
    return _add_mesh([(x, y, 0) for y in rows for x in columns], faces)


def ground_in_pieces(vr):
    """Pixels of sky in a bent ground whose pieces share no vertices, and in a real slit in it.

    One piece is still, one is instanced and one can move.
    """
    yield
    bpy.data.batch_remove(list(bpy.data.objects))
    for sides in ((-400, -60, -400, 400), (61, 400, -400, 400), (-60, 60, -400, 20)):
        _sheet(*sides)
    _sheet(-60, 60, 200, 400)
    _sheet(-60, 60, 140, 200).keyframe_insert("location", frame=1)
    tile = _sheet(-60, -40, 20, 40, cells=60)
    for place in list(product(range(0, 120, 20), repeat=2))[1:]:
        copy = tile.copy()
        copy.location.xy = place
        bpy.context.scene.collection.objects.link(copy)
    bpy.context.view_layer.update()
    view = _loaded(vr)
    _shown(view.display, _bends(vr, (0, 0, 0))["default"])
    size, camera = 1200, _camera((0, 0, 1.6), (0, 1, 0.2))
    sky = _render(view.display.draw, *camera, size)[: int(0.85 * size), :, 3] < 0.98
    view.close()
    return int(sky[:, : size // 2].sum()), int(sky[:, size // 2 :].sum())


def _hillside(west, east, lift=0.0):
    """A strip from a valley 90 m deep in the south to a hill as high, in planes 40 m long."""
    heights = -90, -90, -90, -80, -55, -30, -10, 0, 0, 12, 35, 60, 85, 90, 90, 90
    rows = zip(range(-300, 301, 40), heights, strict=True)
    points = [(x, y, z + lift) for y, z in rows for x in (west, east)]
    return _add_mesh(points, [(i, i + 1, i + 3, i + 2) for i in range(0, len(points) - 2, 2)])


def roads_on_slopes(vr):
    """The share of roads 1 cm up that their ground hides, and the pixels of its underside."""
    yield
    bpy.data.batch_remove(list(bpy.data.objects))
    for x in (-75, -15, 45):
        _hillside(x - 5, x + 5, 0.01).color = (1, 0, 0, 1)
    with vr.viewport():
        shading = bpy.context.space_data.shading
    shading.color_type, shading.light = "OBJECT", "FLAT"
    roads = _display(vr, shading, smooth=False)
    _hillside(-300, 300).color = (0, 1, 0, 1)
    both, lit = _display(vr, shading, smooth=False), _display(vr, smooth=False)
    daylight = c.module(vr, "display.shading").Shading.of(None)
    lit.light(daylight._replace(cues=True, specular=False, smooth=False))
    bend, hidden, dark = _bends(vr, (0, 0, 0))["no skyline"], [], 0
    for way in ((0, -1, 0.1), (0, 1, 0.6)):
        camera = _camera((0, 0, 1.6), way)
        alone, shown, shaded = (
            _render(_shown(each, bend).draw, *camera, 3 * SIZE) for each in (roads, both, lit)
        )
        away = np.linalg.norm(_read_back(vr, roads, camera, "flat_point")[..., :2], axis=2)
        clear = np.kron(away > 100, np.ones((3, 3), bool))
        on_road = (alone[..., 0] > 0.5) & clear  # the brow hides some of what is nearer
        assert on_road.sum() > 5000
        hidden.append(float((shown[on_road, 1] > 0.5).mean()))
        brightness = shaded[shaded[..., 3] == 1, 1]
        dark += int((brightness < 0.5 * np.median(brightness)).sum())
    return max(hidden), dark


def roof_edges(vr):
    """From the street, the pixels of red roofs that show through their walls, and of the walls."""
    yield
    bpy.data.batch_remove(list(bpy.data.objects))
    for x, y, height in ((12, 18, 10), (-14, 16, 14), (-1, 26, 22)):
        corners = list(product((x - 6, x + 6), (y - 6, y + 6), (0, height)))
        walls = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6)]
        _add_mesh(corners, walls).color = (0, 1, 0, 1)
        _add_mesh(corners, [(1, 5, 7, 3)]).color = (1, 0, 0, 1)
    with vr.viewport():
        shading = bpy.context.space_data.shading
    shading.color_type, shading.light = "OBJECT", "FLAT"
    display, camera = _display(vr, shading, smooth=False), _camera((0, 0, 1.6), (0, 1, 0.4))
    bends = (_bends(vr, (0, 0, 0))[name] for name in ("default", "no skyline"))
    pictures = np.array([_render(_shown(display, bend).draw, *camera, 3 * SIZE) for bend in bends])
    return (pictures[..., :2] > 0.5).sum(axis=(0, 1, 2)).tolist()


def everything(vr):
    checks = coarse_ground, edited_ground, ground_in_pieces, roads_on_slopes, roof_edges
    return (yield from in_turn(vr, *checks))
