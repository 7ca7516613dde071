"""Keeps a scene's World and its picture fresh, loading a little in each frame."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from ...core.arrays import Floats
from ...core.progress import Progress, SlicedJob, between
from ...locomotion.collision.world import World
from ...scenes.reading.ledger import MOST_OBJECTS
from ...scenes.reading.mesh_arrays import MeshArrays, read_mesh_arrays
from ...scenes.reading.parts import objects_named
from ...scenes.reading.snapshot import snapshot_steps
from ...scenes.reading.sun import SunFinder
from ...scenes.reading.survey import survey
from ...scenes.reading.timeline import frame_of
from ...scenes.reading.visibility import shown_among
from ...scenes.stand_in.bent_copy import BentCopy
from ...scenes.stand_in.stand_in_scene import StandInScene
from .display_mode import NODES, DisplayMode, Drawing, Shading, choose
from .edit_watcher import QUIET, Edits, EditWatcher
from .live_scene import LiveScene
from .node_display import NodeDisplay
from .playback import Playback
from .scene_in_window import SceneInWindow
from .shader_display import ShaderDisplay
from .shader_maker import ShaderMaker
from .stand_in_switch import StandInSwitch

LOADING_SLICE = 0.2  # seconds of loading between two redraws
CHECK_EVERY = 0.1  # seconds between looks for another shading
MERGE_FROM, IDLE, MERGING_SLICE = 20, 10.0, 0.05  # edits, seconds since the last, and seconds
A_FRAME = "\n"  # among the names of objects, none of which has this one


class SceneLoader:
    """The World and the display of a scene. Only a large edit has them loaded again.

    `shading` gives the viewport's present shading, and `wish` how to draw. `live` is
    false for the preview, which has no frame rate to keep.
    """

    def __init__(
        self,
        source: SceneInWindow,
        switch: StandInSwitch,
        shading: Callable[[], Shading],
        wish: Callable[[], Drawing],
        *,
        live: bool,
    ) -> None:
        self._source, self._switch = source, switch
        self._viewport_shading, self._read_wish, self._live = shading, wish, live
        self._suns = SunFinder()
        self._job: SlicedJob | None = None
        self._shading: Shading | None = None
        self._next_check = 0.0
        self._maker = ShaderMaker(source, live=live)
        self._plain = True
        self._merging = self._undone = self._shadows_due = False
        self._last_edit = self._last_own_edit = 0.0  # the second leaves out what frames do
        self._held_at: float | None = None  # the frame whose shapes a recording keeps
        self._held: set[str] = set()  # the objects that frames have changed in it, or in a study
        self._waiting: dict[str, float] = {}  # edits that take a full load, and when they last came
        self._since_read: set[str] = set()  # objects edited since the load read the scene
        self._missed: set[str] = set()  # those, once that load is done
        self.playback = Playback(source)
        self.live: LiveScene | None = None
        self.display: NodeDisplay | ShaderDisplay | None = None
        self.mode: DisplayMode | None = None
        self.triangles = self.objects = 0
        self._reload()

    @property
    def world(self) -> World | None:
        """What rays meet, once it is loaded."""
        return self.live.world if self.live else None

    @property
    def loading(self) -> bool:
        """Whether a load is under way. What was loaded before stays in use meanwhile."""
        return self._job is not None and not self._merging

    @property
    def progress(self) -> float:
        """How much of the load is done, from 0 to 1."""
        return self._job.progress if self._job else 1

    def work(self, seconds: float = LOADING_SLICE) -> None:
        """Take in the edits, and load for about this long if there is anything to load."""
        self._take_edits()
        if time.perf_counter() > self._next_check:
            self._next_check = time.perf_counter() + CHECK_EVERY
            if self._outdated():
                self._reload()
        if self.loading:
            self._advance(seconds)

    def follow_motion(self, move: Callable[[Floats], None] | None = None) -> None:
        """Put what moves where it now is, for rays and picture. `move` is a Player's own."""
        if self.live and self.live.animated:
            layer = self._source.layer
            self.live.at_frame(layer.id_data.frame_current_final)
            self.live.follow(layer.depsgraph, move)

    def hold_shapes(self) -> float | None:
        """Let frames change nothing but what moves or deforms, since a recording has one scene.

        Returns the frame that the rest stays at, or None as long as edits or a load go on.
        """
        if self._held_at is None:
            self.release_shapes()
            if self._missed or self.loading or time.monotonic() - self._last_own_edit < QUIET:
                return None
            self._held_at = frame_of(self._source.scene)
            if self._waiting.keys() - {A_FRAME}:
                self._reload()
        return None if self.loading else self._held_at

    def release_shapes(self) -> None:
        """Catch up with the frame again, unless a study plays."""
        if self._held_at is not None or (self._held and not self.playback.playing):
            self._missed |= self._held
            self._held_at, self._held = None, set()

    def merge(self) -> None:
        """In a dark frame: work on a load that takes the edited objects in again."""
        idle = time.monotonic() - self._last_edit > IDLE and not self._waiting
        if self._job is None and idle and self.live and self.live.edits >= MERGE_FROM:
            self._reload()
            self._merging = True
        elif self._job and self._merging:
            self._advance(MERGING_SLICE)

    def before_undo(self) -> None:
        """Let go of Blender's data. The picture stays if it needs none."""
        display = self.display
        if self.loading or not isinstance(display, ShaderDisplay) or display.awaits_images:
            self.unload()
        self._job, self._undone = None, True
        self.edits.note_undo()

    def unload(self) -> None:
        """Drop the picture. `work` would load it again."""
        self.display = self.mode = self._job = None
        self._next_check = 0

    def _advance(self, seconds: float) -> None:
        assert self._job is not None
        try:
            self._job.work(seconds)
        except ReferenceError:  # an undo or an edit has freed a material that was being read
            self._reload()
        if self._job.done:
            self._job = None

    def _take_edits(self) -> None:
        self._switch.catch_up()
        if not (self.edits.has_news or self._undone or self._missed):
            return
        live, layer = self.live, self._source.layer
        if self._undone and live and self.mode:
            layer.depsgraph.update()
            live.find_again(layer.depsgraph)
            self._switch.provide(StandInScene if self.mode.stand_in else None)
        self._undone = False
        edits = self.edits.take(layer.id_data, layer)
        now = time.monotonic()
        names, missed, self._missed = set(edits.names), self._missed, set()
        if edits.everything or edits.images or (edits.materials and self._job):
            self._maker.repainted(edits.images)
            self._waiting[""] = now
        if live is None or self.display is None:
            self._since_read |= names | missed
            return
        names |= live.ledger.using(edits.materials)
        if names:
            self._last_own_edit = now
        if edits.new_frame and live.loose is None and live.animated and not self.playback.playing:
            self._waiting[A_FRAME] = now
        names |= missed | self._made_by_frame(edits, live)
        if names or edits.new_frame:
            self.edits.expect_again(only_motion=not (names or edits.materials))
        if not names:
            return
        live.frame_changed()  # a moving object may hang on an edited one
        self._since_read |= names
        objects = objects_named(layer, names) if len(names) <= MOST_OBJECTS else []
        if live.edit(names, shown_among(objects, layer), layer.depsgraph):
            self._last_edit, self._shadows_due = now, True
        else:
            self._waiting.update(dict.fromkeys(names, now))

    def _made_by_frame(self, edits: Edits, live: LiveScene) -> set[str]:
        """The objects to read again for a new frame. A study and a recording have none."""
        changed = edits.reshaped | edits.with_frame.difference(live.movers.rows)
        names = edits.blinked | live.ledger.unfollowed(changed)
        if not names:
            return names
        if not self.playback.playing:
            self.playback.reshaped = True
            if self._held_at is None:
                return names
        self._held |= names
        # Blender would show them as rays do not meet them.
        if self.mode and self.mode.kind != NODES:
            self._plain, self.mode = False, self.mode._replace(flat_too=True)
        return set()

    def _outdated(self) -> bool:
        now = time.monotonic()
        if self._shadows_due and now - self._last_edit > QUIET:
            self._shadows_due = False
            if isinstance(self.display, ShaderDisplay):
                self.display.recast_shadows()
        if self._waiting and now - min(self._waiting.values()) > QUIET:
            return True
        if self.loading or self._shading is None or self.mode is None:
            return not self.loading
        old, self._shading = self._shading, self._read_shading()
        if isinstance(self.display, ShaderDisplay) and old != self._shading:
            self.display.light(self._shading)
            if old.colouring != self._shading.colouring:
                return True
        return self._choose(self._shading) != self.mode

    def _read_shading(self) -> Shading:
        shading = self._viewport_shading()
        if not (shading.lit and self._read_wish().shadows):
            return shading
        return shading._replace(sun=self._suns.direction(self._source.scene, self._source.layer))

    def _choose(self, shading: Shading) -> DisplayMode:
        return choose(
            self._read_wish().display,
            shading,
            self.triangles,
            self.objects,
            live=self._live,
            plain=self._plain,
        )

    def _reload(self) -> None:
        """Read the scene at once, so that the user may edit it while the rest is done."""
        self.playback.before_reading()
        self._merging, self._waiting, self._since_read = False, {}, set()
        self._held = set()
        if self._held_at is not None:
            self._held_at = frame_of(self._source.scene)
        was_on = self._switch.on
        self._switch.turn(on=False)
        sources = survey(self._source.scene)
        self.edits = EditWatcher(self._source.scene, self._source.layer)
        meshes, snapshot = read_mesh_arrays(sources), snapshot_steps(sources)
        live = LiveScene(sources, self._source.layer.depsgraph)
        self.objects = sum(len(mesh.matrices) for mesh in meshes)
        self.triangles = sum(len(mesh.matrices) * len(mesh.triangles) for mesh in meshes)
        self._switch.turn(on=was_on)
        self._job = SlicedJob(self._load(snapshot, meshes, live))

    def _load(
        self, snapshot: Progress[World], meshes: list[MeshArrays], live: LiveScene
    ) -> Progress[None]:
        if self._live and self.display is None and self._choose(self._read_shading()).stand_in:
            # Blender would draw the crowded scene between all the steps, unseen and slowly.
            self._switch.provide(StandInScene)
            self._switch.turn(on=True)
        world = yield from between(0, 0.4, snapshot)
        relief = yield from between(0.4, 0.5, world.relief_steps())
        shading, self._plain = self._read_shading(), True
        mode, loose = self._choose(shading), None
        if mode.kind == NODES:
            self._switch.provide(BentCopy)
            assert isinstance(self._switch.stand_in, BentCopy)
            self.display = NodeDisplay(self._switch.stand_in, meshes)
        else:
            self.display, self._plain = yield from between(
                0.5, 1, self._maker.steps(meshes, shading, relief.landmarks, live)
            )
            loose = self.display.loose
            self.display.stand_on(relief.ground)
            mode = mode._replace(flat_too=mode.flat_too or not self._plain)
            self._switch.provide(StandInScene if mode.stand_in else None)
        live.begin(world, loose, partial(self._maker.coat_now, shading.colouring), self.world)
        self.live, self._shading, self.mode = live, shading, mode
        self._missed, self._since_read = self._since_read, set()
