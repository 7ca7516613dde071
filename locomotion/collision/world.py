"""The flat world, as something to cast rays at. Lengths are metres, in world space."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Point, Triple, bounds, place_copies
from ...core.progress import Progress, between, finish
from ..terrain.body import USUAL_SLOPE_LIMIT
from ..terrain.floor_finder import CELLS, FINEST, floor_steps
from ..terrain.floors import Floors
from ..terrain.grids import Extent, Grid
from ..terrain.ground import Ground
from ..terrain.relief import Relief
from ..terrain.terrain import LevelGround, terrain_steps
from . import solids as _solids
from .bvh_builder import TreeMaker, assemble
from .bvh_nodes import NO_NAMES, BvhNode, Names, tree_from_lists
from .loose_solids import LooseSolids
from .own_trees import OwnTrees
from .sections import Sections
from .solids import Authored, Content, Hit, Solid, Surface
from .teleport_anchor import TeleportAnchor, digest_with

# Given an infinite distance, Blender's trees report a triangle that was missed as a very far hit.
_FAR = 1e12
CROWD = 2000  # copies in one edit from which they are merged, and not kept loose
_DERIVED = ("_solids", "_still", "triangles", "contents", "digest", "shapes_digest", "bare")


class Batch(NamedTuple):
    """Solids that were built into one node, and the objects that have been taken out since."""

    solids: Sequence[Solid]
    node: BvhNode
    masked: Names = NO_NAMES


class LayeredTree:
    """Batches, with loose solids over them."""

    def __init__(self, batches: Sequence[Batch], layers: Sequence[LooseSolids]) -> None:
        self._batches = [(batch.node, batch.masked) for batch in batches]
        self._layers = [layer for layer in layers if layer.rows]

    def cast(self, start: Triple, direction: Triple, distance: float) -> Hit | None:
        best: Hit | None = None
        for node, masked in self._batches:
            best = node.cast(start, direction, best.distance if best else distance, masked) or best
        for layer in self._layers:
            best = layer.cast(start, direction, best.distance if best else distance) or best
        return best

    def nearest(self, point: Triple, radius: float) -> Hit | None:
        best: Hit | None = None
        for node, masked in self._batches:
            best = node.nearest(point, best.distance if best else radius, masked) or best
        for layer in self._layers:
            best = layer.nearest(point, best.distance if best else radius) or best
        return best


class World:
    """A snapshot of solid geometry. It holds no reference to Blender's data.

    `scenes.snapshot` makes one from a scene, and `from_arrays` or `from_solids` without one. With
    the bpy wheel, import bpy first: mathutils comes with it.
    """

    def __init__(self, solids: Sequence[Solid], node: BvhNode, low: Point, high: Point) -> None:
        self._shared_solids, self._shared = solids, node
        self._root: BvhNode | LayeredTree = node
        self.low = low  # the low corner of the box round everything
        self.high = high  # its high corner
        self.still_box: Sequence[float] = (*low, *high)  # round all that does not move
        self.masked = NO_NAMES  # the objects that edits took out of the shared trees
        self._trees = OwnTrees(tree_from_lists)
        self._added = LooseSolids((), self._trees)
        self.moving = self._added  # the solids that `move` can put elsewhere
        self.deforming = NO_NAMES  # the objects that deform, or that move and stop nothing
        self._crowds: list[Batch] = []  # added solids with too many copies to be loose
        self._loose_authored: Sequence[Authored] = ()
        self.ground_solids: Sequence[Solid] = ()  # the faces that are marked as ground
        self.landmark_solids: Sequence[Solid] = ()  # and those marked as landmarks
        self.anchors: Sequence[TeleportAnchor] = ()  # set them before the digest is asked for
        self._authored: Sequence[Authored] = ()
        self._terrain: LevelGround | None = None
        self._floors: Floors | None = None

    @classmethod
    def from_arrays(
        cls,
        vertices: ArrayLike,
        triangles: ArrayLike,
        name: str = "Mesh",
        surface: Surface = Surface.AUTO,
    ) -> World:
        """A World of one mesh, whose vertices are in world metres."""
        return cls.from_solids([Solid.of(vertices, triangles, name, surface)])

    @classmethod
    def from_solids(
        cls,
        solids: Iterable[Solid],
        *,
        ground: Iterable[Solid] = (),
        landmarks: Iterable[Solid] = (),
    ) -> World:
        """A World of several meshes and their copies."""
        return finish(cls.steps(solids, tree_from_lists, ground=ground, landmarks=landmarks))

    @classmethod
    def steps(
        cls,
        solids: Iterable[Solid],
        make_tree: TreeMaker,
        *,
        ground: Iterable[Solid] = (),
        landmarks: Iterable[Solid] = (),
        authored: Sequence[Authored] = (),
    ) -> Progress[World]:
        """Builds a World, and yields its progress from 0 to 1.

        The digest is that of `authored`, if given, so that what is recognised cannot change it.
        """
        kept = with_faces(solids)
        if not kept:
            raise ValueError("A World needs at least one triangle")
        node, corners = yield from assemble(kept, make_tree)
        x0, y0, z0, x1, y1, z1 = corners.tolist()
        world = cls(kept, node, (x0, y0, z0), (x1, y1, z1))
        world.ground_solids, world.landmark_solids = with_faces(ground), with_faces(landmarks)
        world._trees, world._authored = OwnTrees(make_tree), authored
        return world

    def edited(
        self,
        without: Iterable[str],
        added: Iterable[Solid],
        moving: Iterable[Solid] = (),
        *,
        authored: Sequence[Authored] = (),
    ) -> World:
        """A World in which some objects are gone, changed or new. This one stays as it is.

        The objects that are named in `without`, `added` or `moving` are taken out, and then the
        solids are put in. Earlier edits hold, and what moved before still does. A mesh's tree is
        made only if its two arrays are new. `authored` stands for the new solids in the digest,
        where a moving one counts with the matrices that it is given here.

        The relief is kept if it is worked out already. If not, what moves is left out of it.
        """
        added, moving = list(added), list(moving)
        authored = authored or [Authored(solid) for solid in with_faces(added + moving)]
        new = [*added, *moving, *(mesh.solid for mesh in authored)]
        gone = frozenset(without).union(*(solid.names for solid in new))
        world = copy.copy(self)
        for derived in _DERIVED:
            vars(world).pop(derived, None)
        world.masked, world._floors = self.masked | gone, None
        world._loose_authored = [*authored_without(self._loose_authored, gone), *authored]
        crowds = (crowd._replace(masked=crowd.masked | gone) for crowd in self._crowds)
        world._crowds = [crowd for crowd in crowds if replaced(crowd.solids, crowd.masked, ())]
        loose = with_faces(added)
        if sum(len(solid.names) for solid in loose) >= CROWD:
            node, box = finish(assemble(loose, self._trees.make_tree))
            world._crowds.append(Batch(loose, node))
            world.still_box, loose = box_round(world.still_box, box.tolist()), []
        world._added = LooseSolids(replaced(self._added.solids, gone, loose), self._trees)
        world.moving = LooseSolids(replaced(self.moving.solids, gone, moving), self._trees)
        world._root = LayeredTree(world._batches(), (world._added, world.moving))
        world.still_box = box_round(world.still_box, world._added.box)
        stay = self.moving.matrices[[name not in gone for name in self.moving.names]]
        if "bare" in vars(self):
            world.bare = self.bare.edited(gone, blocking(added), blocking(moving))
        world.move(np.concatenate([stay, world.moving.matrices[len(stay) :]]))
        return world

    def move(self, matrices: ArrayLike) -> None:
        """Put the moving solids elsewhere: a 4 by 4 matrix for each of `moving.names`.

        This changes the World itself, but not its digest. If there is a Player in it, call
        `Player.move_things` in place of this.
        """
        self.moving.move(matrices)
        x0, y0, z0, x1, y1, z1 = box_round(self.still_box, self.moving.box)
        self.low, self.high = (x0, y0, z0), (x1, y1, z1)
        if "bare" in vars(self) and self.bare.moving.rows:
            self.bare.move(self.moving.matrices[self._blocking_rows()])

    def _blocking_rows(self) -> list[bool]:
        return [solid.surface == Surface.BLOCKING for solid, _ in self.moving.rows]

    @property
    def still(self) -> World:
        """The same world without what moves."""
        return self._still if self.moving.rows else self

    @cached_property
    def _still(self) -> World:
        return self.edited(self.moving.names, ())

    @cached_property
    def _solids(self) -> list[Solid]:
        left = (solid.without(batch.masked) for batch in self._batches() for solid in batch.solids)
        return with_faces([*left, *self._added.solids, *self.moving.solids])

    def _batches(self) -> list[Batch]:
        return [Batch(self._shared_solids, self._shared, self.masked), *self._crowds]

    def solids_of(self, names: Iterable[str]) -> list[Solid]:
        """What some objects put in."""
        wanted = frozenset(names)
        return with_faces(solid.without(frozenset(solid.names) - wanted) for solid in self._solids)

    @cached_property
    def triangles(self) -> int:
        """How many there are, in all copies together."""
        return sum(len(solid.triangles) * len(solid.names) for solid in self._solids)

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether most of it is a mirror image, as a twin is."""
        solids = self._shared_solids
        return sum(len(s.triangles) * np.sign(np.linalg.det(s.matrices)).sum() for s in solids) < 0

    @property
    def relief(self) -> Relief:
        """What the low skyline counts from, and the landmarks. It is worked out when asked for."""
        return (self._terrain or finish(self._terrain_steps())).relief

    @property
    def ground(self) -> Ground:
        """The bare ground, also under buildings and bridges."""
        return (self._terrain or finish(self._terrain_steps())).ground

    @property
    def extent(self) -> Extent:
        """The level's rectangle, without an empty plain round it."""
        return (self._terrain or finish(self._terrain_steps())).extent

    def relief_steps(self) -> Progress[Relief]:
        """Work out `relief`, and yield the progress."""
        return (self._terrain or (yield from self._terrain_steps())).relief

    def _terrain_steps(self) -> Progress[LevelGround]:
        moving, marked = frozenset(self.moving.names), None
        if faces := replaced(self.ground_solids, moving, ()):
            marked = finish(World.steps(faces, self._trees.make_tree))._sections()
        landmarks = [
            place_copies(solid.vertices, solid.matrices)[:, solid.triangles].reshape(-1, 3, 3)
            for solid in replaced(self.landmark_solids, moving, ())
        ]
        self._terrain = yield from terrain_steps(self._sections(), marked, landmarks)
        return self._terrain

    @property
    def floors(self) -> Floors:
        """Where one can stand and walk in `extent`. They are worked out when asked for."""
        return self._floors or finish(self.floor_steps())

    def floor_steps(
        self, grid: Grid | None = None, slope_limit: float = USUAL_SLOPE_LIMIT
    ) -> Progress[Floors]:
        """Work out `floors`, or those on a grid or with a slope limit of one's own."""
        usual = grid is None and slope_limit == USUAL_SLOPE_LIMIT
        if usual and self._floors:
            return self._floors
        yield from between(0, 0.1, self.relief_steps())
        sections = self._sections()
        grid = grid or Grid.over(self.extent, min(CELLS, sections.most_cells), FINEST)
        floors = yield from between(0.1, 1, floor_steps(sections, grid, self.ground, slope_limit))
        self._floors = floors if usual else self._floors
        return floors

    def _sections(self) -> Sections:
        seen = self.still if self.still._solids else self
        low, high = corners_of(seen._solids) if seen.masked else (seen.low, seen.high)
        return Sections(seen._solids, seen._root.cast, low, high)

    @cached_property
    def bare(self) -> World:
        """The ground with nothing on it but what is marked as blocking."""
        x0, y0, z0, x1, y1, z1 = self.still_box
        mesh = self.ground.mesh((x0, y0, z0), (x1, y1, z1))
        ground = Solid.of(*mesh, "")  # no object has this name, so no edit masks it
        bare = finish(World.steps([ground, *blocking(self.still._solids)], self._trees.make_tree))
        if moving := blocking(self.moving.solids):
            bare = bare.edited((), (), moving)
            bare.move(self.moving.matrices[self._blocking_rows()])
        return bare

    def cast(self, start: Triple, direction: Triple, distance: float = math.inf) -> Hit | None:
        """The first face within `distance` along a unit `direction`, from either side."""
        hit = self._root.cast(start, direction, _FAR if distance > _FAR else distance)  # noqa: FURB136
        if hit is None:
            return None
        return _flipped(hit) if _dot(hit.normal, direction) > 0 else hit

    def cast_from_inside(self, start: Triple, direction: Triple) -> Hit | None:
        """Like `cast`, but None unless the first face is met from behind."""
        hit = self._root.cast(start, direction, _FAR)
        return _flipped(hit) if hit and _dot(hit.normal, direction) > 0 else None

    def nearest(self, point: Triple, radius: float) -> Hit | None:
        """The closest point of any face, if it is within `radius`."""
        hit = self._root.nearest(point, min(radius, _FAR))
        if hit is None:
            return None
        return _flipped(hit) if _dot(hit.normal, point) < _dot(hit.normal, hit.location) else hit

    def touches(self, point: Triple, radius: float) -> bool:
        """Whether any face is within `radius`."""
        return self._root.nearest(point, radius) is not None

    @cached_property
    def contents(self) -> list[Content]:
        """What each of the user's objects put in, heaviest first."""
        return _solids.contents(self._solids)

    @cached_property
    def digest(self) -> str:
        """A hex hash of the geometry, its marks and the anchors."""
        return digest_with(self.anchors, _solids.digest(self._all_authored()))

    @cached_property
    def shapes_digest(self) -> str:
        """Like `digest`, but the same wherever things have moved, and however they deform."""
        return self.digest_but_for(frozenset(self.moving.names), self.deforming)

    def digest_but_for(self, unplaced: Names, deforming: Names = NO_NAMES) -> str:
        """The digest without the places of some objects, and with only what is solid of others."""
        solid = map(Authored, self.solids_of(deforming) if deforming else ())
        kept = authored_without(self._all_authored(), deforming)
        return digest_with(self.anchors, _solids.digest([*kept, *solid], unplaced))

    def _all_authored(self) -> list[Authored]:
        shared = self._authored or [Authored(solid) for solid in self._shared_solids]
        return [*authored_without(shared, self.masked), *self._loose_authored]


def _dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _flipped(hit: Hit) -> Hit:
    location, (x, y, z), distance, surface, name = hit
    return Hit(location, (-x, -y, -z), distance, surface, name)


def authored_without(meshes: Iterable[Authored], names: Names) -> list[Authored]:
    """The meshes, less the copies of some objects."""
    left = (mesh._replace(solid=mesh.solid.without(names)) for mesh in meshes)
    return [mesh for mesh in left if mesh.solid.names]


def replaced(solids: Iterable[Solid], gone: Names, new: Iterable[Solid]) -> list[Solid]:
    """The solids, less the copies of some objects, and then the new ones."""
    return with_faces([*(solid.without(gone) for solid in solids), *new])


def blocking(solids: Iterable[Solid]) -> list[Solid]:
    """Those that are marked as blocking."""
    return [solid for solid in solids if solid.surface == Surface.BLOCKING]


def box_round(box: Sequence[float], other: Sequence[float]) -> tuple[float, ...]:
    """The box round two boxes, of which the second may be empty."""
    other = other or box
    return (*map(min, box[:3], other[:3]), *map(max, box[3:], other[3:]))


def corners_of(solids: Iterable[Solid]) -> tuple[Point, Point]:
    """The low and the high corner of all their vertices, in world metres."""
    placed = (place_copies(solid.vertices, solid.matrices).reshape(-1, 3) for solid in solids)
    ends = np.array([bounds(points.astype(np.float32)) for points in placed], np.float32).reshape(
        -1, 3
    )
    x0, y0, z0, x1, y1, z1 = bounds(ends).tolist()
    return (x0, y0, z0), (x1, y1, z1)


def with_faces(solids: Iterable[Solid]) -> list[Solid]:
    """Those that have a triangle and a copy."""
    return [solid for solid in solids if len(solid.triangles) and solid.names]
