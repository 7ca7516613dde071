"""Shadows and the cues for motion and depth, off screen, and what VR does round the shader."""

import math

import bpy
import common as c
import numpy as np
import shader
from mathutils import Matrix, Vector

EYE = Vector((0, 0, 1.7))


def _renderer(vr, detail=1.0, viewer=EYE):
    scene = bpy.context.scene
    bpy.context.view_layer.update()
    world = c.module(vr, "scenes").snapshot(scene)
    lamps = c.module(vr, "scenes.reading.lamps").indoor_lamps(scene, None, world)
    shading = c.module(vr, "display.shading").Shading.of(None)
    renderer = shader._display(vr)
    renderer.light(shading._replace(cues=True, lamps=lamps, sun=(0, 0, 1), specular=False))
    renderer.show_cues(viewer, detail)
    return renderer


def _colour(renderer, point, eye=EYE, bend=None):
    """Of a flat point, wherever it is shown."""
    seen = Vector(bend.shown(point) if bend else point)
    view, projection = shader._camera(eye, seen - eye)
    narrow = Matrix.Diagonal((30, 30, 1, 1)) @ projection
    return shader._render(shader._shown(renderer, bend).draw, view, narrow, 16)[8, 8, :3]


def _two_rooms():
    """Each is 8 m square and 4 m high. The second lies behind the wall at y = 4."""
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_cube_add(size=1)
    shell = bpy.context.object
    shell.data.transform(Matrix.LocRotScale((0, 4, 2), None, (8, 16, 4)))
    corners = [(-4, 4, 0), (4, 4, 0), (4, 4, 4), (-4, 4, 4)]
    shader._add_mesh(corners, [(0, 1, 2, 3)]).parent = shell
    return shell


def _rooms(vr):
    shell, figures = _two_rooms(), {"right_angles": [], "corners": [], "changes": []}
    bend = shader._bends(vr, (0, 0, 0))["default"]
    for degrees in (0, 17, 45, 80, 118, 151):
        shell.rotation_euler.z = math.radians(degrees)
        turn, renderer = Matrix.Rotation(math.radians(degrees), 3, "Z"), _renderer(vr)
        points = (0, 4, 2), (4, 0, 2), (0, 2, 0), (0, 2, 4), (0, 4, 0.1), (3.9, 4, 2), (0, 3.9, 0)
        front, side, floor, ceiling, foot, corner, edge = (
            _colour(renderer, turn @ Vector(point)).mean() for point in points
        )
        pairs = (front, side), *((a, b) for a in (front, side) for b in (floor, ceiling))
        figures["right_angles"].append(min(max(pair) / min(pair) for pair in pairs))
        figures["corners"].append(max(foot / front, corner / front, edge / floor))
        at = turn @ Vector((3.5, 4, 0.5))
        flat, bent = _colour(renderer, at), _colour(renderer, at, bend=bend)
        renderer.show_cues(Vector((7, 0, 1.7)), 1)
        moved = _colour(renderer, at)
        assert renderer.counts["surveys"] == 2
        figures["changes"].append(np.abs(np.array([bent, moved]) / flat - 1).max())
    return {key: [float(value) for value in values] for key, values in figures.items()}, shell


def _wall_feet(vr):
    """The most by which a wall gets lighter towards its foot, wherever the cells lie."""
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_plane_add(size=20)
    floor, rises = bpy.context.object, []
    corners = [(-4, 4, 0), (4, 4, 0), (4, 4, 4), (-4, 4, 4)]
    shader._add_mesh(corners, [(0, 1, 2, 3)]).parent = floor
    for z in (0, 0.1, 0.21, 0.3):
        floor.location.z = z
        renderer = _renderer(vr)
        down = np.array([_colour(renderer, (0, 4, z + up)).mean() for up in (2, 0.4, 0.2, 0.02)])
        rises.append(float(np.diff(down).max() / down[0]))
    return max(rises)


def _sunlit_walls(vr):
    """The least by which a block's two sunlit walls differ, as the sun goes round their corner."""
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_cube_add(size=4, location=(-6, 6, 2))
    renderer, ratios = _renderer(vr), []
    shading = c.module(vr, "display.shading").Shading.of(None)._replace(cues=True, specular=False)
    for degrees in range(-75, -14, 5):
        sun = Matrix.Rotation(math.radians(degrees), 3, "Z") @ Vector((0.7, 0, 0.714))
        renderer.light(shading._replace(sun=sun[:]))
        walls = [_colour(renderer, point).mean() for point in ((-4, 6, 2), (-6, 4, 2))]
        ratios.append(float(max(walls) / min(walls)))
    return min(ratios)


def _lamps(vr, shell):
    """What a lamp adds to the floor under it, and to the floor behind the wall."""
    shell.rotation_euler.z = 0.5
    turn = Matrix.Rotation(0.5, 3, "Z")
    beyond = [turn @ Vector((x, 5.5, 0)) for x in np.linspace(-2, 2, 5)]

    def floors():
        renderer, next_door = _renderer(vr), turn @ Vector((0, 8, 1.7))
        under = _colour(renderer, turn @ Vector((0, 2, 0)))
        return np.array([under, *(_colour(renderer, point, next_door) for point in beyond)])

    dark = floors()
    for height, colour in ((3, (1, 0, 0)), (5, (0, 1, 0))):  # indoors, and over the roof
        bpy.ops.object.light_add(location=turn @ Vector((0, 2, height)))
        bpy.context.object.data.energy, bpy.context.object.data.color = 200, colour
    under, *behind = floors() - dark
    figures = {"under": under.tolist(), "behind": [float(np.abs(behind).max())]}
    lamp = bpy.data.objects["Point"]
    for gap in (0.05, 0.15, 0.3):
        lamp.location = turn @ Vector((0, 4 - gap, 2))
        figures["behind"].append(float(np.abs(floors() - dark)[1:].max()))

    lamp.location = turn @ Vector((0, 2, 3))
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=lamp.location)
    figures["from_a_globe"] = float((floors() - dark)[0, 0] / under[0])
    bpy.data.objects.remove(bpy.context.object)

    ceiling = turn @ Vector((0.3, 2, 4))
    lamp.data.type, lamp.location.z = "AREA", 4.02
    figures["from_a_recess"] = float((floors() - dark)[0, 0])
    red, green, _ = _colour(_renderer(vr), ceiling)
    return {**figures, "ceiling": float(red - green)}


def _detail(vr):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_plane_add(size=2000)
    material, figures = bpy.data.materials.new("Own"), {}
    bpy.context.object.data.materials.append(material)
    bend = shader._bends(vr, (0, 0, 0))["default"]

    def picture(renderer, direction, bend=None, size=96):
        camera = shader._camera(EYE, direction)
        return shader._render(shader._shown(renderer, bend).draw, *camera, size)[..., 1]

    def contrast(strength):
        ground = picture(_renderer(vr, strength), (0, 0.01, -1))
        return float(ground.std() / ground.mean())

    figures["own"] = contrast(1)
    for kind in ("grain", "blocks", "leaves"):
        material["tsunami_detail"] = kind
        figures[kind] = {"contrasts": [contrast(strength) for strength in (0, 1, 2)], "shimmer": []}
        plain, detailed = _renderer(vr, 0), _renderer(vr, 1)
        for shown, way in ((None, (0.3, 1, -0.2)), (bend, (0.3, 1, 0.2))):
            # Detail that aliases leaves neighbouring pixels of the distance as unlike as any two.
            added = (picture(detailed, way, shown) - picture(plain, way, shown))[50:]
            figures[kind]["shimmer"].append(float(np.abs(np.diff(added, axis=1)).max()))
    return figures


def everything(vr):
    yield
    rooms, shell = _rooms(vr)
    figures = {**rooms, "lamps": _lamps(vr, shell), "detail": _detail(vr)}
    return {**figures, "wall_feet": _wall_feet(vr), "sunlit_walls": _sunlit_walls(vr)}


def shadows_lie_where_rays_say(vr):
    """Returns the ground's brightness in shade and in sun, flat and bent, and the maps drawn."""
    yield
    c.bare_ground()
    bpy.ops.mesh.primitive_cube_add(size=30, location=(0, 100, 15))
    bpy.ops.object.light_add(type="SUN", rotation=(0.2, 0.9, 0))
    scene = bpy.context.scene
    sun = c.module(vr, "scenes.reading.sun").SunFinder().direction(scene, bpy.context.view_layer)
    assert Vector(sun).angle(bpy.context.object.matrix_world.col[2].xyz) < 1e-3
    display, world = shader._display(vr), c.module(vr, "scenes").snapshot(scene)
    shading = c.module(vr, "display.shading").Shading.of(None)
    display.light(shading._replace(sun=sun, specular=False))
    eye, bend = np.array((0, 0, 1.7)), shader._bends(vr, (0, 0, 0))["default"]
    found = {"shade": [], "sun": []}
    for x in (-70, -45, -35, -25, 25, 45):
        point = np.array((x, 100, 0), float)
        hidden = world.cast(point + (0, 0, 0.01), sun) is not None  # noqa: RUF005 (an array)
        for shown, at, seen in ((None, point + (0, -9, 30), point), (bend, eye, bend.shown(point))):  # noqa: RUF005
            camera = shader._camera(at, np.subtract(seen, at))
            picture = shader._render(shader._shown(display, shown).draw, *camera)
            found["shade" if hidden else "sun"].append(picture[160, 160, :3].mean())
    return found, display.counts["shadow maps"]


def _smoothing():
    system = bpy.context.preferences.system
    return system.viewport_aa, system.use_overlay_smooth_wire


def faults(vr):
    """The preferences come back after a fault of ours, and nodes draw if the shader is refused."""
    c.bare_ground()
    bpy.context.preferences.system.viewport_aa = "16"
    yield from c.enter(vr, city=False)
    assert _smoothing() == ("OFF", False)
    vr.expect_traceback("ZeroDivisionError")
    c.loop(vr).overlay.draw = lambda _display: 1 / 0
    yield from vr.until(lambda: c.problem(vr), "the fault")
    assert _smoothing() == ("16", True)

    shaders = c.module(vr, "display.shader.shaders")
    shaders.scene_program.cache_clear()
    shaders.source = lambda *_names: "void main() { nonsense; }"
    with vr.viewport():
        bpy.ops.tsunami.vr_start()
    view = c.loop(vr).scene_view
    yield from vr.until(lambda: view.display and view.display.name == "nodes", "the nodes")
    yield from vr.until(lambda: c.loop(vr).step and not c.loop(vr).step.fade, "the light")
    c.point_at(vr, c.bowl(c.feet(vr), (0, 100, 0)))
    yield from c.hold(vr)
    assert view.display.bend is not None
    assert _smoothing() == ("16", True)
    return c.problem(vr)
