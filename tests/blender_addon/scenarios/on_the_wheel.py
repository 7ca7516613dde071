"""Draws with the bpy wheel, which is the only Blender 4.5 here. Run as a script.

The 4.5 wheel has no window, but lends a graphics context to a render engine.
"""

import json
import os
import sys
import traceback
from types import SimpleNamespace

import bpy
import cues
import numpy as np
import shader

import tsunami
from support.driving import Driver
from tsunami.display.overlay.step_overlay import Overlay
from tsunami.locomotion.authoring.shapes import Board, Row
from tsunami.scenes import snapshot

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_plane_add(size=1000)
bpy.ops.mesh.primitive_cube_add(size=8, location=(0, -9, 4))
vr = SimpleNamespace(addon=tsunami)
display, user = shader._display(vr), Driver("tsunami", snapshot(bpy.context.scene))
cued = cues._renderer(vr)
user.point_at_ground((0, 100, 0))
step = user.hold()
step.vignette = 0.1
step.shapes.append(Board(Board.facing(user.eyes, 9), "Title", [Row("A row")]))


def figures():
    camera, overlay = shader._camera((0, 0, 1.7), (0, 1, 0.2)), Overlay()
    shader._shown(display, step.bend)
    flat, seen = (
        shader._read_back(vr, display, camera, each) for each in ("flat_point", shader.SEEN)
    )
    near = (flat[..., 3] > 0) & (np.hypot(flat[..., 0], flat[..., 1]) < 250)
    view = np.array(camera[0])
    ideal = step.bend.forward(flat[near][:, :3]) @ view[:3, :3].T + view[:3, 3]
    off = np.linalg.norm(ideal - seen[near][:, :3], axis=1) / np.linalg.norm(ideal, axis=1)
    overlay.update(step, [], 1, sky=True)
    shown = SimpleNamespace(draws=True, draw=display.draw)
    picture = shader._render(lambda: overlay.draw(shown), *camera)
    green = (picture[..., 1] > 0.8) & (picture[..., 0] < 0.3)
    foot, wall = (cues._colour(cued, (0, -5, z)).mean() for z in (0.1, 3))
    found = {"degrees": np.degrees(off.max()), "bowl": near.mean(), "green": green.mean()}
    return {**found, "foot": foot / wall}


class Borrower(bpy.types.RenderEngine):
    bl_idname = bl_label = "BORROWER"
    bl_use_gpu_context = True

    def render(self, _depsgraph):
        print("There is a context", flush=True)
        try:
            print("FIGURES", json.dumps(figures()))
        except Exception:  # noqa: BLE001
            traceback.print_exc()
        sys.stdout.flush()
        os._exit(0)


bpy.utils.register_class(Borrower)
bpy.ops.object.camera_add()
bpy.context.scene.camera, bpy.context.scene.render.engine = bpy.context.object, "BORROWER"
bpy.ops.render.render()
os._exit(0)
