"""The picture of objects that were edited or that move. It is drawn beside the merged scene."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import gpu
import numpy as np

from ...core.arrays import Floats
from ...core.progress import Progress, finish
from ...locomotion.bend.bend import Bend
from ..tiles.draw_list import Run, all_runs
from ..tiles.tessellation import Patches, is_textured, listing_steps
from ..tiles.tiled_meshes import TiledMesh
from . import shaders
from .uploaded import DrawCalls, Uploaded, upload

HIDDEN, SHIFTED = 1, 2  # place.glsl relies on them


class ObjectRows:
    """A table for the shader with a row for each object: hidden, shifted, or as it was uploaded."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self.shown = dict(numbers)
        self._rows = np.zeros((len(numbers) or 1, 4, 4), np.float32)  # the state, then a matrix
        self._texture: gpu.types.GPUTexture | None = None
        self._sorted_for: Mapping[str, int] | None = None

    def hide(self, names: Iterable[str]) -> None:
        """Hide these objects for good."""
        for name in self.shown.keys() & names:
            self._rows[self.shown.pop(name), 0, 0], self._texture = HIDDEN, None
            self._sorted_for = None

    def shift(self, rows: Mapping[str, int], shifts: Floats) -> None:
        """Show the objects under these matrices. `rows` says which is whose."""
        if rows is not self._sorted_for:
            self._sorted_for, self._taken = rows, np.full(len(self._rows), -1)
            for name, number in self.shown.items():
                self._rows[number, 0, 0], self._taken[number] = SHIFTED, rows.get(name, -1)
        self._rows[:, 1:], self._texture = shifts.take(self._taken, axis=0)[:, :3], None

    def bind(self, shader: gpu.types.GPUShader) -> None:
        """Give the table to the current program."""
        if self._texture is None:
            self._texture = shaders.table(self._rows)
        shader.uniform_sampler("objects", self._texture)


class PatchRule(NamedTuple):
    """What the merged scene's patches were listed for."""

    bend: Bend
    textured: bool


class GroupCalls(NamedTuple):
    """The calls that draw all of a group."""

    opaque: DrawCalls
    glass: DrawCalls


class LooseGroup:
    """Objects that were read together. Those of one state share draw calls, and none is culled.

    Still ones get patches for each standpoint as the merged scene does, or cracks would open
    between the two.
    """

    def __init__(
        self, tiled_meshes: Sequence[TiledMesh], numbers: Mapping[str, int], *, moves: bool
    ) -> None:
        self.tiled_meshes, self.rows, self.moves = tiled_meshes, ObjectRows(numbers), moves
        self.uploaded: list[Uploaded] = []
        self.flat = self.bent = self._calls({})
        self._patches: dict[int, Patches] = {}
        self._listed_for: PatchRule | None = None
        self._uploaded_for: PatchRule | None = None

    def list_steps(self, rule: PatchRule) -> Progress[None]:
        """List the patches ahead of `upload`."""
        if not self.moves and rule is not self._listed_for:
            textured = rule.textured or is_textured(self.tiled_meshes)
            patches = yield from listing_steps(self.tiled_meshes, rule.bend, textured=textured)
            self._patches, self._listed_for = patches, rule

    def upload(self, rule: PatchRule | None) -> None:
        """Call it while drawing."""
        if not self.uploaded:
            self.uploaded = upload(self.tiled_meshes)
            self.flat = self.bent = self._calls({})
        if rule is not None and rule is not self._uploaded_for:
            finish(self.list_steps(rule))
            self.bent = self._calls(self._patches) if self._patches else self.flat
            self._uploaded_for = rule

    def _calls(self, patches: Mapping[int, Patches]) -> GroupCalls:
        lists = {number: shaders.table(own.table) for number, own in patches.items()}
        opaque: list[Run] = []
        glass: list[Run] = []
        for number, mesh in enumerate(self.uploaded):
            runs = all_runs(number, self.tiled_meshes[number], patches.get(number))
            (glass if mesh.see_through else opaque).extend(runs)
        return GroupCalls(*(DrawCalls(runs, self.uploaded, lists) for runs in (opaque, glass)))


class LooseMeshes:
    """What has changed in a picture since its load. `merged` are the rows of the merged scene."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self.merged = ObjectRows(numbers)
        self.groups: list[LooseGroup] = []

    @property
    def casters(self) -> list[TiledMesh]:
        """The meshes that cast shadows, which what moves does not."""
        return [tiled for group in self.groups if not group.moves for tiled in group.tiled_meshes]

    def replace(self, gone: set[str], new: Iterable[LooseGroup]) -> None:
        """Hide some objects wherever they are, and show new groups."""
        self.merged.hide(gone)
        for group in self.groups:
            group.rows.hide(gone)
        self.groups = [group for group in (*self.groups, *new) if group.rows.shown]

    def shift(self, rows: Mapping[str, int], shifts: Floats) -> None:
        """Put the moving objects elsewhere."""
        for group in self.groups:
            if group.moves:
                group.rows.shift(rows, shifts)

    def list_steps(self, rule: PatchRule) -> Progress[None]:
        """List the patches ahead of `upload`."""
        for group in self.groups:
            yield from group.list_steps(rule)
            yield 1

    def upload(self, rule: PatchRule | None) -> None:
        """Upload what is new, with patches for the merged scene's `rule`. Call it while drawing."""
        for group in self.groups:
            group.upload(rule)

    def draw_round(self, merged: DrawCalls, shader: Any, *, bent: bool, for_the_eye: bool) -> None:
        """Draw what is opaque, the merged scene, and the glass, with the current program.

        Shadows and corners are not `for_the_eye`, and take neither loose glass nor what moves.
        """
        for group in self.groups:
            if for_the_eye or not group.moves:
                group.rows.bind(shader)
                (group.bent if bent else group.flat).opaque.issue(shader)
        self.merged.bind(shader)
        merged.issue(shader, blend=for_the_eye)
        for group in self.groups:
            if for_the_eye and group.flat.glass.count:
                group.rows.bind(shader)
                (group.bent if bent else group.flat).glass.issue(shader, blend=True)
