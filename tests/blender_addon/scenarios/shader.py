"""The shader's real output, off screen. No VR session is needed."""

import json
from itertools import product
from pathlib import Path

import bpy
import common as c
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

SIZE = 320
BEND_ONE_POINT = """
void main() {
  int i = int(gl_FragCoord.x) + 128 * (int(gl_FragCoord.y) & 63);
  vec4 texel = texelFetch(points, ivec2(i & 4095, min(i >> 12, 1)), 0);
  Bent shown = bent(texel.xyz - scene.anchor.xyz, face, texel.w > 0.5);
  result = vec4(gl_FragCoord.y < 64.0 ? shown.point : shown.normal, 1.0);
}
"""
SEEN = "(scene.view * vec4(bent_point, 1.0)).xyz"
READ_BACK = "void main() { result = vec4(%s, 1.0); }"


def _display(vr, shading=None, smooth=True):
    look = c.module(vr, "display.shading").Shading.of(shading)._replace(smooth=smooth)
    sources = c.module(vr, "scenes.reading.survey").survey(bpy.context.scene)
    parts = c.module(vr, "scenes.reading.mesh_arrays").read_mesh_arrays(sources)
    finish = c.module(vr, "core.progress").finish
    if look.colouring.mode == "NODES":
        bakes = c.module(vr, "display.materials.bake_cache").BakeCache()
        batched = finish(
            c.module(vr, "display.materials.node_batches").node_batch_steps(parts, 1, bakes)
        )
    else:
        solid_batches = c.module(vr, "display.materials.solid_batches").solid_batches
        batched = solid_batches(parts, look.colouring)
    tile_steps = c.module(vr, "display.tiles.tiled_meshes").tile_steps
    level, backdrops = (
        finish(tile_steps([one for one in batched if one.mesh.backdrop == behind]))
        for behind in (False, True)
    )
    return c.module(vr, "display.shader.tile_renderer").TileRenderer(
        level, look, backdrops, dim=False
    )


def _camera(eye, direction, near=0.1, far=2e4):
    """A view 90 degrees wide."""
    pose = Matrix.LocRotScale(eye, Vector(direction).to_track_quat("-Z", "Y"), None)
    depth = (0, 0, (far + near) / (near - far), 2 * far * near / (near - far))
    return pose.inverted(), Matrix([(1, 0, 0, 0), (0, 1, 0, 0), depth, (0, 0, -1, 0)])


def _render(draw, view, projection, size=SIZE):
    """Linear RGBA, bottom row first."""
    colour = gpu.types.GPUTexture((size, size), format="RGBA32F")
    depth = gpu.types.GPUTexture((size, size), format="DEPTH_COMPONENT32F")
    buffer = gpu.types.GPUFrameBuffer(depth_slot=depth, color_slots=colour)
    with buffer.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        buffer.clear(color=(0, 0, 0, 0), depth=1)
        gpu.matrix.load_matrix(view)
        gpu.matrix.load_projection_matrix(projection)
        gpu.state.blend_set("NONE")
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        draw()
        pixels = buffer.read_color(0, 0, size, size, 4, 0, "FLOAT")
    gpu.state.depth_test_set("NONE")
    gpu.state.depth_mask_set(False)
    pixels.dimensions = size * size * 4
    return np.array(pixels, float).reshape(size, size, 4)


def _shown(display, bend):
    if bend:
        display.prepare(bend, hurry=True)
    display.show(bend)
    return display


def _read_back(vr, display, camera, what):
    program = c.module(vr, "display.shader.shaders").scene_program(True, READ_BACK % what)

    def draw():
        display.upload()
        gpu.state.depth_test_set("LESS_EQUAL")
        display.draw_with(program, *camera)

    return _render(draw, *camera)


def _add_mesh(points, faces, name="Mesh"):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(points).tolist(), [], np.asarray(faces).tolist())
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def _bends(vr, feet):
    Bend = c.module(vr, "locomotion").Bend
    return {
        "default": Bend(feet, 1 / 250, 250, skyline=5),
        "no skyline": Bend(feet, 1 / 250, 250),
        "rising": Bend(feet, 0.01 / 250, 250, skyline=500),
        "level": Bend(feet, 0, 250),
        "exponent 2.5": Bend(feet, 1 / 150, 150, exponent=2.5),
        "exponent 4": Bend(feet, 1 / 250, 250, exponent=4, skyline=5),
        "thesis": Bend(feet, 1 / 250, 250, thesis_form=True),
        "thesis, exponent 3": Bend(feet, 1 / 500, 500, exponent=3, thesis_form=True),
    }


def bent_points(vr, job):
    """What the shader's own `bent` makes of the job's points and face, for each of its bends."""
    yield
    job = json.loads(Path(job).read_text(encoding="utf-8"))
    shaders, points = c.module(vr, "display.shader.shaders"), np.array(job["points"])
    info = gpu.types.GPUShaderCreateInfo()
    info.typedef_source(shaders.source("scene"))
    info.uniform_buf(0, "Scene", "scene")
    info.sampler(0, "FLOAT_2D", "points")
    info.sampler(1, "FLOAT_2D", "ground")
    info.vertex_in(0, "VEC2", "corner")
    info.fragment_out(0, "VEC4", "result")
    info.define("BENT", "1")
    info.push_constant("VEC3", "face")
    info.vertex_source("void main() { gl_Position = vec4(corner, 0.0, 1.0); }")
    info.fragment_source(shaders.source("bend") + BEND_ONE_POINT)
    program = gpu.shader.create_from_info(info)
    screen = batch_for_shader(program, "TRIS", {"corner": [(-1, -1), (3, -1), (-1, 3)]})
    ground = c.module(vr, "locomotion.terrain.ground").Ground(
        *job["grid"], np.array(job["heights"])
    )
    landmarks = c.module(vr, "locomotion.terrain.landmarks").Landmarks(job["landmarks"])
    relief = c.module(vr, "locomotion.terrain.relief").Relief(ground, landmarks)
    table = shaders.table(np.column_stack([points, landmarks.cover(points)]))
    display, shown = _display(vr), {}

    def draw():
        display.upload()
        display.bind(program)
        program.uniform_sampler("points", table)
        program.uniform_float("face", job["face"])
        screen.draw(program)

    for name, values in job["bends"].items():
        if values["table"]:
            columns, along = values["table"]
            Table = c.module(vr, "locomotion.bend.table").Table
            values["table"] = Table(values["reach"], np.array(columns), along=along)
        bend = c.module(vr, "locomotion").Bend(
            **values | {"relief": relief if values["relief"] else None}
        )
        display.show(bend)
        pixels = _render(draw, Matrix(), Matrix(), size=128).reshape(2, -1, 4)
        places, normals = pixels[:, : len(points), :3]
        shown[name] = (places + bend.origin).tolist(), normals.tolist()
    return shown


def agrees_with_the_bend(vr):
    """Small triangles all over 1 km, as one mesh and as copies. Returns the worst gaps in mm."""
    yield
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    rng = np.random.default_rng(3)
    feet = np.array((31, -17, 4))
    centres = rng.uniform((-500, -500, -30), (500, 500, 120), (200_000, 3))
    away = np.hypot(*(centres - feet)[:, :2].T)
    centres = centres[np.abs(away[:, None] - (150, 250, 500)).min(axis=1) > 1]  # the rims' kinks
    corners = centres[:, None] + rng.uniform(-0.3, 0.3, (len(centres), 3, 3))
    _add_mesh(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
    display, worst = _display(vr), {}
    for name, bend in _bends(vr, feet).items():
        gaps = []
        for direction in ((1, 0.3, 0.5), (-0.4, -1, 0.1)):
            camera = _camera(Vector(feet) + Vector((0, 0, 1.7)), direction)
            flat, seen = (
                _read_back(vr, _shown(display, bend), camera, what) for what in ("flat_point", SEEN)
            )
            covered = flat[..., 3] > 0
            to_world = np.array(camera[0].inverted(), float)
            shown = seen[covered][:, :3] @ to_world[:3, :3].T + to_world[:3, 3]
            points = flat[covered][:, :3] + feet
            # Inside a triangle the picture is linear, so leave out the low skyline's sharp knee.
            smooth = np.abs(points[:, 2] - feet[2] - 5) > 4
            gaps += np.linalg.norm(shown - bend.forward(points), axis=1)[smooth].tolist()
        assert len(gaps) > 300, name
        worst[name] = round(1000 * max(gaps), 1)
    return worst


def skies_match(vr):
    """Of 255: the sky behind the shader's picture, against the dome behind Blender's."""
    c.bare_ground(0.01)
    yield from vr.frames(1)
    display, dome = _display(vr), c.module(vr, "display.overlay.backdrop").draw_sky
    to_srgb, worst = c.module(vr, "core.colour").to_srgb, 0
    for gaze, roll, scale in (((0, 1, 0), 0, 1), ((1, -2, 3), 0.5, 30), ((-1, 0, -1), -2, 0.01)):
        view, lens = _camera((0, 0, -50), gaze)
        view = Matrix.Rotation(roll, 4, "Z") @ Matrix.Scale(scale, 4) @ view
        lens[0][2], lens[1][2] = 0.2, -0.1  # a headset's eye looks past the middle of its picture
        ours = _render(lambda: display.draw(sky=True), view, lens)
        assert ours[..., 3].min() == 1
        gaps = to_srgb(ours[..., :3]) - _render(dome, view, lens)[..., :3]
        worst = max(worst, 255 * np.abs(gaps).max())
    return worst


def _dress():
    """Smooth, mirrored, textured, painted and metal things on a ground."""
    c.bare_ground(60)
    image = bpy.data.images.new("Grid", 64, 64)
    image.generated_type = "COLOR_GRID"
    for i, add in enumerate(("monkey", "uv_sphere", "cube", "cylinder")):
        getattr(bpy.ops.mesh, f"primitive_{add}_add")(location=(3 * i - 4.5, 0, 1.2))
        obj, material = bpy.context.object, bpy.data.materials.new(add)
        obj.color, obj.scale.x = (0.9 - i / 5, 0.3, i / 4, 1), (-1) ** i
        material.diffuse_color = (i / 4, 0.6, 0.2, 1)
        material.roughness, material.metallic = 0.2 + i / 5, i == 1
        obj.data.materials.append(material)
        if i < 2:
            obj.data.shade_smooth()
        if i % 2:
            layer = obj.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
            obj.data.color_attributes.active_color = layer
            for value, vertex in zip(layer.data, obj.data.vertices, strict=True):
                value.color = (*(abs(each) for each in vertex.co), 1)
        if i == 2:
            material.node_tree.nodes.new("ShaderNodeTexImage").image = image


def looks_like_solid(vr):
    """Against Blender's own picture. Returns the 97th percentile of the difference, of 255."""
    _dress()
    bpy.context.preferences.system.viewport_aa = "OFF"
    view, perspective = _camera((1, -6, 3), (-0.1, 1, -0.35))
    lenses = {"": perspective, ", orthographic": Matrix.Diagonal((1 / 6, 1 / 6, -1 / 100, 1))}
    screen, differences = gpu.types.GPUOffScreen(SIZE, SIZE), {}
    cases = [{"color_type": each} for each in ("MATERIAL", "OBJECT", "VERTEX", "TEXTURE", "SINGLE")]
    cases += [
        {"color_type": "MATERIAL", "studio_light": "outdoor.sl"},
        {"use_world_space_lighting": True, "studiolight_rotate_z": 0.7},
        {"show_specular_highlight": False},
        {"light": "FLAT"},
    ]
    for case, (lens, projection) in product(cases, lenses.items()):
        yield
        camera = view, projection
        with vr.viewport():
            space, context = bpy.context.space_data, bpy.context
            space.overlay.show_overlays = space.shading.show_object_outline = False
            for key, value in case.items():
                setattr(space.shading, key, value)
            context.view_layer.update()
            screen.draw_view3d(
                context.scene, context.view_layer, space, context.region, *camera,
                do_color_management=True,
            )  # fmt: skip
        pixels = screen.texture_color.read()
        pixels.dimensions = SIZE * SIZE * 4
        theirs = np.array(pixels, float).reshape(SIZE, SIZE, 4)[..., :3]
        ours = _render(_display(vr, space.shading, smooth=False).draw, *camera)
        linear = ours[..., :3].clip(0, 1)
        srgb = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        difference = np.abs(255 * srgb - theirs).max(axis=2)[120:210][ours[120:210, :, 3] > 0]
        differences[f"{case}{lens}"] = round(float(np.percentile(difference, 97)), 1)
    return differences


def a_forest(vr):
    """10,000 copies of a tree stay copies, and those behind the eye are skipped."""
    yield
    c.bare_ground()
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=8, radius=2)
    tree = bpy.context.object
    places = np.random.default_rng(0).uniform((-500, -500, 3), (500, 500, 4), (10_020, 3))
    places = places[np.hypot(*places[:, :2].T) > 20]
    tree.parent = _add_mesh(places, [], "Forest")
    tree.parent.instance_type = "VERTS"
    display = _display(vr)
    assert (
        sum(tiled.vertices.nbytes + tiled.triangles.nbytes for tiled in display._tiled_meshes) < 1e6
    )
    bend = _bends(vr, (0, 0, 0))["no skyline"]
    camera = _camera((0, 2.5, 1.6), (0, 1, 0.4))  # clear of the tree that is copied
    flat = _read_back(vr, _shown(display, bend), camera, "flat_point").reshape(-1, 4)
    crowns = flat[flat[:, 2] > 0.5, :3][::20]
    nearest = np.linalg.norm(crowns[:, None] - places, axis=2).min(axis=1)
    assert len(crowns) > 100
    assert nearest.max() < 2.01
    return display.counts["triangles"] / (len(places) * 224)


def everything(vr):
    return (yield from in_turn(vr, agrees_with_the_bend, looks_like_solid, a_forest, skies_match))


def in_turn(vr, *checks):
    """One Blender for all, since starting it takes longer than any of them."""
    figures = {}
    for check in checks:
        bpy.ops.wm.read_homefile()
        yield from vr.frames(2)
        figures[check.__name__] = yield from check(vr)
        print(check.__name__, figures[check.__name__])
    return figures
