"""A short guided test of floor height, buttons, haptics, dropped frames and the time to draw."""

from __future__ import annotations

from collections.abc import Callable, Generator
from itertools import product
from statistics import median
from typing import NamedTuple

from ..authoring.shapes import GREEN, Board, Row
from ..authoring.technique import Step
from ..input.controls import Control, Input, Side
from ..input.frame import Frame, Hand
from ..techniques.tsunami import Tsunami
from .player import Player

YES, NO = Control("Yes", Input.LOWER), Control("No", Input.UPPER)
TOUCH = Control("Touch", Input.TRIGGER)
BUTTONS = (Input.TRIGGER, Input.GRIP, Input.LOWER, Input.UPPER, Input.STICK, Input.STICK_CLICK)
PATIENCE = 30.0  # seconds without progress, after which a step is skipped
FLOOR_TOLERANCE = 0.12  # metres; a controller on the floor is a few centimetres over it
FLAT_SECONDS, BENDS, BEND_SECONDS = 2.0, 3, 1.0
DRAWN_BAR, DRAWN_FLAT_BAR = 1.3, 0.8  # times as long as Blender takes to draw the flat scene
DARK_FRAMES = 3  # until the headset surely shows no picture that could freeze

CheckScript = Generator[Step, Frame, None]


class Reply(NamedTuple):
    """The control with which a question was answered, and the hand that pressed it."""

    control: Control
    side: Side


class HeadsetCheck:
    """A guide. At its end it hands `keep` a line for each finding.

    `mirrored` says whether the desk shows the headset's view. Frames are measured with that as set.
    `time_drawing` takes an aiming step, and gives the milliseconds for Blender's flat picture, for
    ours, and for ours of that step.
    """

    def __init__(
        self,
        keep: Callable[[list[Row]], None],
        mirrored: Callable[[], bool],
        time_drawing: Callable[[Player, Step], tuple[float, float, float]],
    ) -> None:
        self._keep, self._mirrored, self._time_drawing = keep, mirrored, time_drawing
        self.results: list[Row] = []
        self.done = False
        self._script: CheckScript | None = None
        self._raw: Frame
        self._aiming: Step  # the last with the trigger held

    def step(self, player: Player, frame: Frame) -> Step:
        self._raw, self._player = frame, player
        seen = player.pause(frame)
        try:
            if self._script is None:
                self._script = self._run()
                return next(self._script)
            return self._script.send(seen)
        except StopIteration:
            self.done = True
            return Step(player.user.rig)

    def _run(self) -> CheckScript:
        self._pose = Board.facing(self._player.user.head)
        yield from self._floor()
        yield from self._buttons()
        for side in Side:
            yield from self._haptics(side)
        yield from self._frames()
        self._keep(self.results)
        footer = "The result is in Blender's panel. Press A or X to finish."
        yield from self._ask("Result", self.results, YES, footer=footer)

    def _show(self, title: str, rows: list[Row], footer: str = "") -> Step:
        self._pose = Board.following(self._pose, self._player.user.head)
        return Step(self._player.user.rig, shapes=[Board(self._pose, title, rows, footer)])

    def _ask(
        self,
        title: str,
        rows: list[Row],
        *answers: Control,
        footer: str = "",
        pulse: Side | None = None,
    ) -> Generator[Step, Frame, Reply | None]:
        waited = 0.0
        while waited < PATIENCE:
            step = self._show(title, rows, footer)
            if pulse is not None and waited % 0.8 < 0.3:
                step.pulses[pulse] = 0.8
            frame = yield step
            waited += frame.elapsed
            for answer in answers:
                if sides := frame.pressed(answer):
                    return Reply(answer, sides[0])
        return None

    def _note(self, what: str, finding: str, good: bool) -> None:
        self.results.append(Row(what, finding, GREEN if good else (1, 0.7, 0.25, 1)))

    def _floor(self) -> CheckScript:
        text = "Touch the real floor with a controller, and pull its trigger there."
        answer = yield from self._ask(
            "1 of 4: Floor", [Row(text)], TOUCH, NO, footer="B or Y skips"
        )
        if answer is None or answer.control == NO:
            self._note("Floor", "skipped", False)
        else:
            height = self._raw.hand(answer.side).pose.position.z
            good = abs(height) < FLOOR_TOLERANCE
            self._note("Floor", f"{height:+.2f} m" + ("" if good else ", set it again"), good)

    def _buttons(self) -> CheckScript:
        controls = [Control("", button, (side,)) for button, side in product(BUTTONS, Side)]
        missing, waited = list(controls), 0.0
        while missing and waited < PATIENCE:
            rows = [
                Row(control.name(), "push" if control.input is Input.STICK else "press")
                if control in missing
                else Row(control.name(), "works", GREEN)
                for control in controls
            ]
            footer = f"It goes on by itself in {PATIENCE - waited:.0f} s."
            frame = yield self._show("2 of 4: Buttons", rows, footer)
            left = [control for control in missing if not frame.pressed(control)]
            waited = waited + frame.elapsed if left == missing else 0
            missing = left
        if missing:
            self._note(
                f"No signal from {', '.join(control.name() for control in missing)}", "", False
            )
        else:
            self._note("Buttons", f"all {len(controls)} work", True)

    def _haptics(self, side: Side) -> CheckScript:
        hand = side.name.lower()
        rows = [Row(f"Do you feel your {hand} controller buzz?")]
        footer = "A or X for yes, B or Y for no."
        answer = yield from self._ask("3 of 4: Haptics", rows, YES, NO, footer=footer, pulse=side)
        finding = "no answer" if answer is None else "felt" if answer.control == YES else "not felt"
        self._note(f"Haptics, {hand}", finding, finding == "felt")

    def _frames(self) -> CheckScript:
        title, rows = "4 of 4: Frames", [Row(f"The world will bend {BENDS} times. Look around.")]
        if not (yield from self._ask(title, rows, YES, footer="Press A or X when you are ready.")):
            self._note("Frames", "skipped", False)
            return
        flat: list[float] = []
        while sum(flat) < FLAT_SECONDS:
            yield Step(self._player.user.rig)
            flat.append(self._raw.elapsed)
        bending: list[float] = []
        for _ in range(BENDS):
            yield from self._bend(bending)
        period = median(flat)
        self.results.append(Row("Show Headset's View", "on" if self._mirrored() else "off"))
        self._note("Frame rate, flat", f"{1 / period:.0f} Hz", 1 / period > 70)
        for what, times in (("flat", flat), ("bending", bending)):
            dropped = sum(max(0, round(seconds / period) - 1) for seconds in times)
            self._note(
                f"Frames dropped, {what}", f"{dropped} of {len(times) + dropped}", not dropped
            )
        self._note(
            "Longest frame, bending", f"{1000 * max(bending):.0f} ms", max(bending) < 2 * period
        )
        yield from self._drawing(period)

    def _drawing(self, period: float) -> CheckScript:
        """No frame is drawn for the headset meanwhile, so it is dark."""
        yield from self._dark()
        blender, flat, bent = self._time_drawing(self._player, self._aiming)
        for what, own, bar in (("flat", flat, DRAWN_FLAT_BAR), ("bent", bent, DRAWN_BAR)):
            finding = f"{own:.1f} ms, {own / blender:.2f} of Blender's"
            limits = {f"{bar} of Blender's": bar * blender, "a frame": 1000 * period}
            missed = [name for name, milliseconds in limits.items() if own > milliseconds]
            self._note(f"Drawing, {what}", finding, not missed)
            if missed:
                self._note(f"That is longer than {' and than '.join(missed)}.", "", False)
        yield from self._dark()  # until the headset shows its own pictures again

    def _dark(self) -> CheckScript:
        for _ in range(DARK_FRAMES):
            yield Step(self._player.user.rig, fade=1)

    def _bend(self, times: list[float]) -> CheckScript:
        """The real technique, with its trigger held and then its grip pressed for the user."""
        player, technique, clock = self._player, Tsunami(), 0.0
        frame, pressed = self._raw._replace(elapsed=0), Input.TRIGGER
        while clock < BEND_SECONDS or technique.amount:
            hand = Hand(frame.right.pose, held=Input.TRIGGER, pressed=pressed)
            frame = frame._replace(left=Hand(frame.left.pose), right=hand)
            step = technique.step(player.user, frame, player.settings, player.world)
            if clock < BEND_SECONDS:
                self._aiming = step
            frame = yield step
            times.append(self._raw.elapsed)
            clock += frame.elapsed
            pressed = Input.NONE if clock < BEND_SECONDS else Input.GRIP
