"""What the cues take from a scene: its lamps, and its materials' detail."""

import math

import bpy
import numpy as np
import pytest

from tsunami.core.progress import finish
from tsunami.display.materials.node_batches import node_batch_steps
from tsunami.display.materials.solid_batches import Colouring, solid_batches
from tsunami.scenes import snapshot, survey
from tsunami.scenes.city import new_city
from tsunami.scenes.making.coloured_mesh import new_material
from tsunami.scenes.reading.lamps import indoor_lamps
from tsunami.scenes.reading.mesh_arrays import read_mesh_arrays
from tsunami.scenes.reading.surface_detail import Detail, detail_of

pytestmark = pytest.mark.venv


@pytest.fixture
def scene():
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


def _floor_in_cycles(scene, path):
    bpy.ops.object.camera_add(location=(0, 0, 1))
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.camera.data.angle = math.radians(2)
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 16, False, 0
    scene.render.resolution_x = scene.render.resolution_y = 4
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(path)
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(str(path)).pixels[:], (-1, 4))[:, :3].mean(axis=0)


@pytest.mark.parametrize("kind", ["POINT", "SPOT", "AREA"])
def test_a_lamp_under_a_roof_is_as_strong_as_in_cycles(scene, tmp_path, kind):
    bpy.ops.mesh.primitive_plane_add(size=10)
    bpy.context.object.data.materials.append(new_material("White", 0xFFFFFF))
    bpy.ops.object.light_add(type=kind, location=(0, 0, 4), radius=0.1)
    light = bpy.context.object.data
    light.energy, light.color, light.exposure = 100, (1, 0.5, 0.2), 1
    assert indoor_lamps(scene, None, snapshot(scene)) == ()
    bpy.ops.mesh.primitive_plane_add(size=10, location=(0, 0, 5))
    (lamp,) = indoor_lamps(scene, None, snapshot(scene))
    lit = _floor_in_cycles(scene, tmp_path / "floor.exr")
    assert np.divide(lamp.strength, 4**2) == pytest.approx(lit, rel=0.05)
    assert lamp.aim == pytest.approx((0, 0, -1))


def test_only_materials_of_ours_that_are_still_plain_have_detail(scene):
    new_city(scene, size=200)
    kinds = {material.name: detail_of(material) for material in bpy.data.materials}
    wanted = {"Asphalt": Detail.GRAIN, "Brick": Detail.BLOCKS, "Glass": Detail.NONE}
    assert {name: kinds[f"City {name}"] for name in wanted} == wanted

    bpy.data.batch_remove(list(scene.objects))
    bpy.ops.mesh.primitive_plane_add()
    slots, brick = bpy.context.object.data.materials, bpy.data.materials["City Brick"]
    slots.append(new_material("Own", 0x808080))

    def details():
        bpy.context.view_layer.update()
        (mesh,) = read_mesh_arrays(survey(scene))
        ways = (
            *solid_batches([mesh], Colouring("TEXTURE")),
            *finish(node_batch_steps([mesh], 1, None)),
        )
        return {batch.detail for batched in ways for batch in batched.batches}

    assert details() == {Detail.NONE}
    slots[0] = brick
    assert details() == {Detail.BLOCKS}
    tree, picture = brick.node_tree, brick.node_tree.nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.new("Theirs", 4, 4)
    tree.links.new(picture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    assert details() == {Detail.NONE}
