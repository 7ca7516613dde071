"""Has a drawn city follow its drawing, once an edit has come to rest."""

from __future__ import annotations

import time

import bpy

from ...core.progress import SlicedJob
from ...scenes.drawn.following import follow_steps
from ...scenes.drawn.roles import ROLE_KEY, city_of

REST = 0.1  # seconds without a further edit
SLICE = 0.2  # seconds of building between two redraws


class CityFollower:
    """The drawn cities that may be out of date, and the work on one of them."""

    def __init__(self) -> None:
        self._due: dict[tuple[int, str], float] = {}  # by a scene's session_uid and its view layer
        self._job: SlicedJob | None = None

    @property
    def busy(self) -> bool:
        """Whether `work` has anything to do, now or soon."""
        return bool(self._due or self._job)

    def note(self, depsgraph: bpy.types.Depsgraph) -> None:
        """Take note of an evaluation. Whatever deletes an object or sets a seed only regroups."""
        if depsgraph.mode != "VIEWPORT" or city_of(scene := depsgraph.scene.original) is None:
            return
        place = scene.session_uid, depsgraph.view_layer.name
        for block in (update.id.original for update in depsgraph.updates):
            if isinstance(block, bpy.types.Object) and ROLE_KEY in block:
                self._due[place], self._job = time.monotonic() + REST, None
            elif isinstance(block, bpy.types.Collection | bpy.types.Scene):
                self._due.setdefault(place, time.monotonic() + REST)

    def start_over(self) -> None:
        """Let go of Blender's data, as an undo frees it, and look at every scene again."""
        self._job = None
        for scene in filter(city_of, bpy.data.scenes):
            self._due[scene.session_uid, scene.view_layers[0].name] = time.monotonic()

    def work(self) -> None:
        """Go on for a moment."""
        if not self.busy:
            return
        ready = [place for place, when in self._due.items() if when <= time.monotonic()]
        if self._job is None and ready:
            self._begin(ready[0])
        job, self._job = self._job, None
        try:
            if job:
                job.work(SLICE)
                self._job = None if job.done else job
        except ReferenceError:  # the scene or the city has been deleted meanwhile
            pass

    def catch_up(self) -> None:
        """Do it all now."""
        for place in list(self._due):
            self._begin(place)
            job, self._job = self._job, None
            if job:
                job.work(float("inf"))

    def _begin(self, place: tuple[int, str]) -> None:
        self._due.pop(place, None)
        scenes = (scene for scene in bpy.data.scenes if scene.session_uid == place[0])
        for scene in scenes:
            if (layer := scene.view_layers.get(place[1])) and layer.depsgraph:
                self._job = SlicedJob(follow_steps(scene, layer.depsgraph))
