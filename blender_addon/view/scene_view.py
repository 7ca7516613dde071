"""One scene in one window, kept fresh for rays and for the picture."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

import bpy

from ...core.arrays import Floats, Triple
from ...core.errors import TsunamiError
from ...display.choice import Drawing, choose
from ...display.display import Display, DisplayMode
from ...display.materials.bake_cache import BakeCache
from ...display.shading import Shading
from ...locomotion.authoring.comfort import SURFACE_DETAIL
from ...locomotion.authoring.technique import Step
from ...locomotion.bend.bend import Bend
from ...locomotion.collision.world import World
from ...locomotion.settings import Settings
from ...scenes.reading.lamps import Lamp, indoor_lamps
from ...scenes.reading.looks import looks_of
from ...scenes.reading.parts import objects_named
from ...scenes.reading.sun import SunFinder
from ...scenes.reading.survey import survey
from ...scenes.reading.timeline import at_frame, frame_of
from ...scenes.reading.visibility import shown_among
from ...scenes.stand_in.stand_in_scene import StandInScene
from .animation_clock import AnimationClock
from .city_follower import CityFollower
from .edit_watcher import Edits, EditWatcher
from .live_scene import LiveScene
from .object_index import MOST_OBJECTS
from .pending_changes import Animator, PendingChanges
from .scene_in_window import SceneInWindow
from .scene_loader import SceneLoader
from .stand_in_switch import StandInSwitch

LOADING_SLICE, MERGING_SLICE = 0.2, 0.05  # seconds of loading between two redraws
CHECK_EVERY = 0.1  # seconds between looks for another shading


class SceneView:
    """The owner of a window's live scene. Only a large edit has it loaded again.

    `shading` gives the viewport's present shading, and `forced` what overrides the scene's way of
    drawing. `immersive` is false for the preview, which has no frame rate to keep.
    """

    def __init__(
        self,
        window: bpy.types.Window,
        shading: Callable[[], Shading],
        forced: Callable[[], Drawing | None] = lambda: None,
        *,
        immersive: bool,
    ) -> None:
        self._shading, self._forced, self._immersive = shading, forced, immersive
        self.source = SceneInWindow(window)
        self.live: LiveScene | None = None
        self.display: Display | None = None
        self.triangles = self.objects = 0
        self._switch, self._clock = StandInSwitch(self.source), AnimationClock(self.source)
        self._pending, self._bakes, self._suns = PendingChanges(), BakeCache(), SunFinder()
        self._loader: SceneLoader | None = None
        self._cities = CityFollower()
        self._merging = self._undone = False
        self._lamps: tuple[Lamp, ...] | None = None  # None once they may have changed
        self._next_check = 0.0
        self._retouched = True  # since `take_looks`
        self._begin_load()

    def for_window(self, window: bpy.types.Window) -> SceneView:
        """A view like this one, of whichever scene a window shows now."""
        return SceneView(window, self._shading, self._forced, immersive=self._immersive)

    @property
    def world(self) -> World | None:
        """What rays meet, once it is loaded."""
        return self.live.world if self.live else None

    @property
    def loading(self) -> bool:
        """Whether a load is under way. What was loaded before stays in use meanwhile."""
        return self._loader is not None and not self._merging

    @property
    def progress(self) -> float:
        """How much of the load is done, from 0 to 1."""
        return self._loader.progress if self._loader else 1

    @property
    def animated(self) -> bool:
        """Whether anything moves or deforms."""
        return self.live is not None and self.live.animated

    @property
    def draws(self) -> bool:
        """Whether the display draws the scene now, so that Blender must not."""
        return self.display is not None and self.display.draws

    def work(self, seconds: float = LOADING_SLICE) -> None:
        """Take in the edits, and load for about this long if there is anything to load."""
        self._switch.catch_up()
        self._cities.work()
        if self._watcher.has_news or self._undone or self._pending.has_objects:
            self._take_edits()
        if time.perf_counter() > self._next_check:
            self._next_check = time.perf_counter() + CHECK_EVERY
            if self._pending.take_stale_shadows() and self.display:
                self.display.recast_shadows()
                self._lamps = None
            if self._pending.load_is_due or not (self.loading or self._display_serves()):
                self._begin_load()
        if self.loading and self._go_on_loading(seconds):
            self.show(None, None)

    def show(self, bend: Bend | None, coming: Bend | None, *, dark: bool = False) -> None:
        """Show a bend or the flat scene. In the `dark`, a long frame goes unnoticed."""
        display = self.display
        if display is None:
            return
        coming = coming or bend
        # A teleport's last frame shows the bowl of the place that was left, and needs its cut.
        if coming and (bend is None or bend.origin == coming.origin):
            display.prepare(coming, hurry=dark or bend is not None)
        display.show(bend)
        if display.in_stand_in != self._switch.on:
            self._switch.turn(on=display.in_stand_in)
        if dark:
            self._merge()

    def show_step(self, step: Step, coming: Bend | None) -> None:
        """Show the scene as a technique asks for it."""
        self.show(step.bend, coming, dark=step.fade == 1 and step.bend is None)
        if self.display:
            self.display.see_through(step.peephole, step.rig.position.z)

    def show_cues(self, viewer: Triple, settings: Settings) -> None:
        """Show the cues for motion and depth to a viewer at this point of the flat world."""
        if self.display:
            self.display.show_cues(viewer, settings[SURFACE_DETAIL])

    def follow_motion(self, move: Callable[[Floats], None] | None = None) -> None:
        """Put what moves where it now is, for rays and picture. `move` is a Player's own."""
        if self.live and self.live.animated:
            self.live.follow(self.source, self.display, move)

    # The animation

    @property
    def animator(self) -> Animator:
        """Who runs the animation."""
        return self._pending.animator

    def hold_for_recording(self) -> float | None:
        """Let frames change nothing but what moves or deforms, since a recording has one scene.

        Returns the frame that the rest stays at, or None as long as edits or a load go on.
        """
        if self.animator is not Animator.RECORDING:
            if self.loading or not self._pending.at_rest:
                return None
            self._pending.hand_to(Animator.RECORDING)
            self._shapes_frame = frame_of(self.source.scene)
            if self._pending.edit_awaits_load:
                self._begin_load()
        return None if self.loading else self._shapes_frame

    def play(self, seconds: float | None) -> None:
        """For a study: play the animation on by so long, or from its first frame for None."""
        self._pending.hand_to(Animator.STUDY)
        if seconds is None:
            self._clock.rewind()
        else:
            self._clock.advance(seconds)

    def load_at_first_frame(self) -> bool:
        """For a study: load again if shapes may be those of another frame. Says whether it does."""
        edited = self.live is not None and self.live.edits > 0
        if not self._pending.reshaped and (self._read_at_start or edited):
            return False
        self.play(0)
        self._unload()
        return True

    def take_looks(self) -> dict[str, str] | None:
        """For a study: the `looks_of` the scene at its first frame, if they may have changed."""
        if not self._retouched or self._loader or not self._pending.at_rest:
            return None
        self._retouched, scene, layer = False, self.source.scene, self.source.layer
        with at_frame(scene, scene.frame_start):
            return looks_of(scene, survey(scene, layer), layer)

    def release(self, animator: Animator) -> None:
        """Leave the animation to the user, if this is who runs it."""
        if self.animator is animator:
            self._clock.give_back()
            self._pending.hand_to(Animator.USER)

    # Blender's events

    def note(self, depsgraph: bpy.types.Depsgraph) -> None:
        """Take note of an evaluation, for an edit or for a new frame."""
        if self._watcher.note(depsgraph) or self._cities.busy:
            self._cities.note(depsgraph)

    def share_settings(self, changed: bpy.types.Scene) -> None:
        """Keep `scene.tsunami` the same in the user's scene and in its stand-in."""
        self._switch.share_settings(changed)

    def before_save(self) -> None:
        """Make the file hold the user's scene, at the user's frame."""
        self._switch.before_save()
        self._clock.give_back()

    def after_save(self) -> None:
        """Show again what was shown before the save."""
        self._switch.after_save()

    def before_undo(self) -> None:
        """Let go of Blender's data until the next `work`. The picture stays if it needs none."""
        self._switch.remove()
        self._clock.give_back()
        if self.loading or not (self.display and self.display.survives_undo):
            self._unload()
        self._loader, self._undone = None, True
        self._watcher.note_undo()
        self._cities.start_over()

    def close(self) -> None:
        """Give the window back and drop the picture. `work` would load it again."""
        self._switch.remove()
        with suppress(TsunamiError):  # the scene is gone
            self._clock.give_back()
        self._unload()

    # Edits

    def _take_edits(self) -> None:
        live, display, layer = self.live, self.display, self.source.layer
        if self._undone and live and display:
            layer.depsgraph.update()
            live.find_again(layer.depsgraph)
            display.take_stand_in(self._switch.provide)
        self._undone = False
        edits = self._watcher.take(layer.id_data, layer)
        self._retouched |= any((edits.names, edits.materials, edits.images, edits.unshaped))
        if edits.unshaped:
            self._lamps = None
        if edits.everything or edits.images or (edits.materials and self._loader):
            self._bakes.drop_showing(edits.images)
            self._pending.scene_edited()
        self._pending.edited(edits.names)
        if live is None or display is None:
            self._pending.take_objects()  # the load that is to come will read them
            return
        self._pending.edited(live.index.using(edits.materials))
        self._note_frame(edits, live, display)
        names = self._pending.take_objects()
        if names or edits.new_frame:
            followed = display.follows_changes or not live.animated
            self._watcher.expect_again(only_motion=followed and not (names or edits.materials))
        if names:
            self._read_again(names, live, display)

    def _note_frame(self, edits: Edits, live: LiveScene, display: Display) -> None:
        if edits.new_frame and live.animated and not display.follows_changes:
            self._pending.frame_not_shown()
        changed = edits.reshaped | edits.with_frame.difference(live.movers.rows)
        if self._pending.frame_reshaped(edits.blinked | live.index.unfollowed(changed)):
            display.take_over_flat()  # Blender would show shapes that rays do not meet

    def _read_again(self, names: set[str], live: LiveScene, display: Display) -> None:
        layer = self.source.layer
        live.frame_changed()  # a moving object may hang on an edited one
        objects = objects_named(layer, names) if len(names) <= MOST_OBJECTS else []
        if live.edit(names, shown_among(objects, layer), layer.depsgraph, display):
            self._pending.was_read()
        else:
            self._pending.was_too_large(names)

    # Loads

    def _look(self) -> tuple[DisplayMode, Shading]:
        """How the scene is to be drawn now."""
        scene, shading = self.source.scene, self._shading()
        own = scene.tsunami
        wish = self._forced() or Drawing(own.display, own.shadows, own.depth_cues)
        if shading.lit and wish.depth_cues:
            if self._lamps is None and self.world:
                self._lamps = indoor_lamps(scene, self.source.layer, self.world)
            shading = shading._replace(cues=True, lamps=self._lamps or ())
        if shading.lit and wish.shadows:
            shading = shading._replace(sun=self._suns.direction(scene, self.source.layer))
        counts = self.triangles, self.objects
        return choose(wish.display, shading, *counts, immersive=self._immersive), shading

    def _display_serves(self) -> bool:
        return self.display is not None and self.display.adapt(*self._look())

    def _begin_load(self) -> None:
        scene, layer = self.source.scene, self.source.layer
        if self.animator is Animator.STUDY:
            self._clock.visit_start()
        self._shapes_frame = frame_of(scene)
        self._read_at_start = self._shapes_frame == scene.frame_start
        self._pending.load_began()
        was_on = self._switch.on
        self._switch.turn(on=False)
        self._loader = SceneLoader(scene, layer, self._look, self._bakes, immersive=self._immersive)
        self._watcher, self._merging = EditWatcher(scene, layer), False
        self.triangles, self.objects = self._loader.triangles, self._loader.objects
        self._switch.turn(on=was_on)

    def _go_on_loading(self, seconds: float) -> bool:
        """Returns whether there is a new picture."""
        assert self._loader is not None
        in_view = self._immersive and self.display is None and not self._switch.on
        if in_view and self._look()[0].stand_in:
            # Blender would draw the scene between all the steps, unseen and slowly.
            self._switch.provide(StandInScene)
            self._switch.turn(on=True)
        try:
            loaded = self._loader.work(seconds)
        except ReferenceError:  # an undo or an edit has freed a material that was being read
            self._begin_load()
            return False
        if loaded is None:
            return False
        loaded.display.take_stand_in(self._switch.provide)
        loaded.live.begin(loaded.world, self.world)
        self.live, self.display, self._loader = loaded.live, loaded.display, None
        self._pending.load_finished()
        self._lamps, self._next_check = None, 0
        return True

    def _merge(self) -> None:
        """Work on a load that takes the edited objects into the merged scene again."""
        if self._loader is None:
            if self.live and self._pending.merge_is_due(self.live.edits):
                self._begin_load()
                self._merging = True
        elif self._merging:
            self._go_on_loading(MERGING_SLICE)

    def _unload(self) -> None:
        self.display = self._loader = None
        self._next_check = 0
