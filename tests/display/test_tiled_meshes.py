"""The shader's sheets, patches and culling, without drawing."""

import math
from dataclasses import replace

import bpy  # noqa: F401 (mathutils comes with it)
import numpy as np
import pytest
from mathutils import Matrix, Vector

from tsunami.core.progress import finish
from tsunami.display.choice import choose
from tsunami.display.materials.batches import BatchedMesh, DrawState, MaterialBatch
from tsunami.display.materials.solid_batches import Colouring, solid_batches
from tsunami.display.shader import tile_renderer
from tsunami.display.shader.tile_renderer import TileRenderer
from tsunami.display.shading import Shading
from tsunami.display.tiles.culling import Frustum, Tiles
from tsunami.display.tiles.draw_list import draw_list
from tsunami.display.tiles.tessellation import patch_steps
from tsunami.display.tiles.tiled_meshes import LONGEST_EDGE, tile_steps
from tsunami.display.tiles.vertex_buffer import COLOUR, LOOK, NORMAL, OWNER, PAINT
from tsunami.locomotion import Bend
from tsunami.scenes.meshing import merge
from tsunami.scenes.meshing.adaptive_subdivision import ANGLE
from tsunami.scenes.reading.mesh_arrays import MeshArrays

pytestmark = pytest.mark.blender


def part_of(points, triangles, matrices=None):
    matrices = np.eye(4)[None] if matrices is None else matrices
    return MeshArrays(
        "Part", np.asarray(points, np.float32), np.asarray(triangles, np.int32), None, {}, {},
        np.zeros(len(triangles), np.int32), [None], matrices, np.ones((len(matrices), 4)),
    )  # fmt: skip


def terrain(n=100):
    """Hills and valleys 2 km across, with cells from decimetres to 80 m."""
    line = 1000 * np.linspace(-1, 1, n) ** 3 + np.linspace(-10, 10, n)
    x, y = np.meshgrid(line, line)
    points = np.stack([x, y, 40 * np.sin(x / 90) * np.cos(y / 130)], axis=-1).reshape(-1, 3)
    at = np.arange(n * n).reshape(n, n)[:-1, :-1].reshape(-1, 1)
    return part_of(points, np.vstack([at + np.array([0, 1, n + 1]), at + np.array([0, n + 1, n])]))


def area(corners):
    a, b, c = np.moveaxis(corners.astype(float), -2, 0)
    return np.linalg.norm(np.cross(b - a, c - a), axis=-1).sum() / 2


def edge_keys(triangles):
    a = triangles.astype(np.int64)
    b = np.roll(a, -1, axis=1)
    return np.minimum(a, b) << 32 | np.maximum(a, b)


def seeded_bend(seed):
    rng = np.random.default_rng(seed)
    reach = rng.uniform(60, 500)
    return Bend(
        rng.uniform((-300, -300, -30), (300, 300, 60)),
        rng.uniform(0.05, 2) / reach,
        reach,
        exponent=(2, 2, 3, 4)[seed % 4],
        skyline=5 if seed % 2 else None,
        thesis_form=seed % 3 == 0,
    )


def tiling(meshes):
    return tile_steps(solid_batches(meshes, Colouring()))


@pytest.fixture(scope="module")
def tiled():
    (only,) = finish(tiling([terrain()]))
    return only


def test_a_sheet_keeps_the_area_and_has_no_cracks(tiled):
    source, corners = terrain(), tiled.vertices[tiled.triangles, :3]
    assert len(tiled.triangles) > len(source.triangles)
    assert area(corners) == pytest.approx(area(source.positions[source.triangles]), rel=1e-6)
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max() <= LONGEST_EDGE
    keys, uses = np.unique(edge_keys(tiled.triangles), return_counts=True)
    open_ends = tiled.vertices[keys[uses == 1] >> 32, :2]
    assert np.abs(open_ends).max(axis=1).min() == 1010  # only the outline


def test_tiles_hold_their_triangles(tiled):
    tile = np.arange(len(tiled.low)).repeat(np.diff(tiled.starts))
    corners = tiled.vertices[tiled.triangles.T, :3]
    assert ((tiled.low[tile] <= corners) & (corners <= tiled.high[tile])).all()


@pytest.mark.parametrize("copies", [3, 1000])
def test_copies_keep_the_area_and_many_stay_copies(copies):
    source, matrices = terrain(12), np.tile(np.diag([0.01, 0.01, 0.01, 1]), (copies, 1, 1))
    matrices[:, :3, 3] = np.random.default_rng(0).uniform(-500, 500, (copies, 3))
    steps = tiling([part_of(source.positions, source.triangles, matrices)])
    (made,) = finish(steps)
    assert (made.copies is not None) == (copies == 1000)
    times = 1 if made.copies is None else len(made.copies) * 0.01**2
    wanted = copies * 0.01**2 * area(source.positions[source.triangles])
    assert times * area(made.vertices[made.triangles, :3]) == pytest.approx(wanted, rel=1e-4)


def test_progress_only_rises():
    shares = list(tiling([terrain(), terrain(12)]))
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("textured", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_neighbours_agree_on_every_edge(tiled, seed, textured):
    plan = finish(patch_steps(tiled, seeded_bend(seed), textured=textured))
    whole = tiled.triangles[~plan.replaced.repeat(np.diff(tiled.starts))]
    listed = plan.table[: plan.starts[-1]]
    assert len(whole) + len(listed) == len(tiled.triangles)
    levels = listed[:, 3:].astype(int) >> np.array([0, 3, 6]) & 7
    assert (levels.max(axis=1) == plan.levels.repeat(np.diff(plan.starts))).all()
    keys = edge_keys(np.vstack([listed[:, :3], whole])).ravel()
    levels = np.append(levels, np.zeros_like(whole))
    assert levels.any()
    assert len(np.unique(keys)) == len(np.unique(np.stack([keys, levels]), axis=1).T)


@pytest.mark.parametrize("feet", [(0, 0, 0), (140, -75, 0)])
def test_edges_left_whole_look_curved_enough(feet):
    ground = terrain(400)
    (flat,) = finish(tiling([part_of(ground.positions * (1, 1, 0), ground.triangles)]))
    bend = Bend(feet, 1 / 250, 250)
    plan = finish(patch_steps(flat, bend, textured=False))
    a = flat.vertices[flat.triangles[~plan.replaced.repeat(np.diff(flat.starts))], :3]
    b = np.roll(a, 1, axis=1)
    ideal = bend.forward((a + b) / 2)
    gap = np.linalg.norm((bend.forward(a) + bend.forward(b)) / 2 - ideal, axis=-1)
    within = np.linalg.norm((a + b) / 2 - feet, axis=-1) < bend.reach
    assert within.sum() > 1000
    assert (gap / np.linalg.norm(ideal - feet - (0, 0, 1.5), axis=-1))[within].max() < ANGLE


LENS = Matrix([(1.3, 0, 0, 0), (0, 1.3, 0, 0), (0, 0, -1.00002, -0.2), (0, 0, -1, 0)])
TOP_VIEW = Matrix.Diagonal((0.01, 0.02, -0.02, 1))  # orthographic; it sees behind itself too


@pytest.mark.parametrize("lens", [LENS, TOP_VIEW])
@pytest.mark.parametrize("far_out", [0, 20_000])
def test_a_sight_covers_only_views_that_lie_within_it(lens, far_out):
    rng, covered = np.random.default_rng(0), 0
    corners = np.array([(x, y, z, 1) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
    for _ in range(300):
        turn = Vector(rng.normal(size=3)).to_track_quat("-Z", "Y")
        view = Matrix.LocRotScale(far_out * rng.normal(size=3), turn, None).inverted()
        sight = Frustum(view, lens)
        assert sight.covers(Matrix.Translation((0.07, 0, 0)) @ view, lens), "the other eye"
        moved = Matrix.Rotation(rng.normal(0, 0.03), 4, rng.normal(size=3))
        moved = Matrix.Translation(rng.normal(0, 0.2, 3)) @ moved @ view
        points = np.linalg.solve(np.array(lens, float) @ np.array(moved, float), corners.T)
        inside = (np.array(sight.planes, float) @ (points / points[3])).min()
        if abs(inside) > 0.05:
            assert sight.covers(moved, lens) == (inside > 0)
            covered += inside > 0
    assert 20 < covered < 280


@pytest.mark.parametrize("far_out", [0, 20_000])
def test_each_eye_is_always_covered_and_a_steady_turn_needs_few_cullings(far_out):
    """The eyes have lenses of their own, as in a headset. The head turns, then shakes."""
    lenses, made, rng = (LENS.copy(), LENS.copy()), [], np.random.default_rng(0)
    lenses[0][0][2], lenses[1][0][2] = -0.2, 0.2
    head = Matrix.LocRotScale((far_out, 0, 2), Vector((0, 1, 0)).to_track_quat("-Z", "Y"), None)

    def cullings(turns, make):
        made.clear()
        for turn in turns:
            view = (head @ Matrix.Rotation(turn, 4, "Y")).inverted()
            for lens in lenses:
                if not any(each.covers(view, lens) for each in made[:4]):
                    made.insert(0, make(view, lens))
                    assert made[0].covers(view, lens)
        return len(made)

    def ahead(view, lens):
        return Frustum.after(made[:4], view, lens)

    steady = np.arange(0, 3, 0.005)
    assert cullings(steady, ahead) <= (1 if far_out else 0.7) * cullings(steady, Frustum)
    assert cullings(rng.normal(0, 0.003, 500) + np.minimum(steady[:500], 0.5), ahead) < 40


def test_one_view_that_is_no_number_spoils_no_later_culling():
    spoilt = Frustum(Matrix.Translation((math.nan, 0, 0)), LENS)
    assert not spoilt.covers(Matrix(), LENS)
    assert Frustum.after([spoilt], Matrix(), LENS).planes == Frustum(Matrix(), LENS).planes


@pytest.mark.parametrize("seed", range(24))
def test_culling_keeps_every_tile_with_a_point_in_view(seed):
    rng, bend = np.random.default_rng(seed), seeded_bend(seed) if seed < 22 else None
    low = rng.uniform((-700, -700, -120), (700, 700, 100), (1500, 3))
    high = low + rng.uniform(0, 1, low.shape) ** 3 * 150
    active = np.ones(len(low), bool)
    active[[0, -1]] = False
    points = low + (high - low) * rng.uniform(-0.5, 1.5, (20, *low.shape)).clip(0, 1)
    shown = bend.forward(points) if bend else points
    eye = Vector(bend.origin if bend else (0, 0, 0)) + Vector((0.3, 0, 1.7))
    tiles, dropped = Tiles(low, high, active), 0
    for _ in range(6):
        turn = Vector(rng.normal(size=3)).to_track_quat("-Z", "Y")
        view = Matrix.LocRotScale(eye, turn, None).inverted()
        edges, kept = tiles.runs(Frustum(view, LENS), bend), np.zeros(len(low), bool)
        view = np.array(view, float)
        for first, end in zip(edges[::2], edges[1::2], strict=True):
            kept[first:end] = True
        x, y, z = np.moveaxis(shown @ view[:3, :3].T + view[:3, 3], -1, 0)
        in_view = (1.3 * np.maximum(np.abs(x), np.abs(y)) < -z).any(axis=0)
        assert kept[in_view & active].all()
        dropped += (~kept).sum()
    assert dropped > len(low)


def test_a_list_made_in_spare_time_is_whole_when_hurried(tiled, monkeypatch):
    monkeypatch.setattr(tile_renderer, "SPARE_TIME", -math.inf)
    bend, display = (
        Bend((5, 5, 0), 1 / 250, 250),
        TileRenderer([tiled], Shading.of(None)),
    )
    display.prepare(Bend((900, 0, 0), 1 / 250, 250), hurry=False)
    display.prepare(bend, hurry=False)
    assert not display._bent.patches
    display.prepare(bend, hurry=True)
    at_once = finish(patch_steps(tiled, bend, textured=False))
    assert np.array_equal(display._bent.patches[0].table, at_once.table)


@pytest.mark.parametrize("live", [False, True])
def test_automatic_takes_nodes_only_for_a_preview_within_their_limit(live):
    materials = Shading.of(None)
    light = choose("auto", materials, 1000, 1, immersive=live)
    assert light.kind.name == ("shader" if live else "nodes")
    heavy = choose("auto", materials, merge.TRIANGLE_LIMIT + 1, 1, immersive=live)
    assert heavy.kind.name == "shader"


def test_large_and_small_batches_keep_each_triangles_place_and_colour():
    """A large batch is worked on alone, and a large table has spare vertices at its end."""
    mesh, colours = terrain(280), np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1)])
    slots = np.random.default_rng(0).choice(3, len(mesh.triangles), p=(0.1, 0.8, 0.1))
    batches = [
        MaterialBatch(
            np.flatnonzero(slots == slot).astype(np.int32), DrawState(), tuple(colour), 0.5, 0, 1
        )
        for slot, colour in enumerate(colours)
    ]
    (made,) = finish(tile_steps([BatchedMesh(mesh, batches, np.ones((1, 3), np.float32))]))
    corners = made.vertices[made.triangles]
    shown = made.looks[corners[..., LOOK].astype(int), COLOUR]
    for slot, colour in enumerate(colours):
        own = corners[(shown == colour).all(axis=(1, 2)), :, :3]
        wanted = mesh.positions[mesh.triangles[slots == slot]]
        assert area(own) == pytest.approx(area(wanted), rel=1e-5)


def test_a_plain_mesh_takes_one_texel_for_each_vertex(tiled):
    assert tiled.vertices.shape[1] == 4


@pytest.mark.parametrize("seed", range(3))
def test_merged_copies_keep_their_own_colour_object_and_normals(seed):
    """Plain and smooth meshes in one table, over several slabs. Each copy has its own height."""
    rng, batched, wanted = np.random.default_rng(seed), [], {}
    for smooth in rng.permutation([False, True] * 4):
        hills, copies = terrain(int(rng.integers(4, 110))), int(rng.integers(1, 4))
        numbers = range(len(wanted), len(wanted) + copies)
        matrices = np.tile(np.eye(4), (copies, 1, 1))
        matrices[:, 2, 3] = numbers
        up = np.tile(np.float32([0, 0, 1]), (len(hills.triangles), 3, 1))
        mesh = replace(
            part_of(hills.positions * (0.2, 0.2, 0), hills.triangles, matrices),
            normals=up if smooth else None,
            names=tuple(map(str, numbers)),
            colours=np.column_stack([rng.random((copies, 3)), np.ones(copies)]),
        )
        batched += solid_batches([mesh], Colouring("OBJECT"))
        wanted |= {n: (colour[:3], smooth) for n, colour in zip(numbers, mesh.colours, strict=True)}
    (made,) = finish(tile_steps(batched, None, {str(number): number for number in wanted}))
    corners = made.vertices[made.triangles]
    looks = made.looks[corners[..., LOOK].astype(int)]
    assert (looks[..., OWNER] == corners[..., 2]).all()
    assert (corners[..., PAINT] == 1).all()
    for number, (colour, smooth) in wanted.items():
        own = corners[:, 0, 2] == number
        assert area(corners[own, :, :3]) == pytest.approx(404**2, rel=1e-5)
        assert np.allclose(looks[own][..., COLOUR], colour)
        assert (corners[own][..., NORMAL] == (0, 0, smooth)).all()


def test_a_view_out_of_the_level_joins_the_rows_of_tiles_in_pairs():
    line = np.linspace(-300, 300, 400)
    points = np.stack([*np.meshgrid(line, line), np.zeros((400, 400))], axis=-1).reshape(-1, 3)
    layout = draw_list(finish(tiling([part_of(points, terrain(400).triangles)])), {})
    east = Matrix.LocRotScale((0, 0, 2), Vector((1, 0, 0)).to_track_quat("-Z", "Y"), None)
    runs = layout.runs(Frustum(east.inverted(), LENS), None, (0, 0, 2))
    assert len(runs) <= 5  # of nine rows
    assert sum(run.triangles for run in runs) < 0.45 * 2 * 399**2
