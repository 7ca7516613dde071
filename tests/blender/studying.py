"""A small study on bare ground, and a flawless scripted participant for it."""

from blender.driving import Driver, world_with

from tsunami.locomotion.controls import Input
from tsunami.locomotion.course import Course
from tsunami.locomotion.vectors import Vector
from tsunami.study.plan import Ground
from tsunami.study.protocol import read_protocol
from tsunami.study.runner import Runner
from tsunami.study.template import template

ROUTES = {"1": [(0, 100, 0), (80, 100, 0)], "2": [(-50, 0, 0), (-50, 120, 0)]}
GROUND = Ground(world_with(), Course((0, 0, 0), 0, ROUTES, [], (0, 40, 0)))


def small_study(folder, *edits, techniques=("tsunami", "tsunami_delay")):
    """`edits` are pairs of a text in study.toml and its replacement."""
    text = template(techniques, dict.fromkeys(("training", "accuracy", "speed"), "Yard"), 2)
    for old, new in (("repeats = 3", "repeats = 1"), *edits):
        assert old in text, old
        text = text.replace(old, new, 1)
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return folder


class Sitting(Driver):
    def __init__(self, study, identifier="P01", ground=GROUND, **options):
        super().__init__("arc", ground.world, rate=20)
        protocol = read_protocol(study)
        self.guide = self.runner = Runner(
            study, protocol, {"Yard": ground}, identifier, versions={}, **options
        )

    def to_trial(self, task=None):
        """Skip ahead to this task, and confirm its instructions."""
        runner = self.runner
        while runner.attempt is None or (task and runner.stop.task != task):
            if runner.stop.task == "questionnaire" or (task and runner.stop.task != task):
                runner.skip()
            self.run()
            if runner.showing in {"instructions", "rating"}:
                self.run()
                self.tap(Input.LOWER)
        self.run()
        return runner.attempt

    def go(self, point):
        self.point_at_ground(Vector(point))
        self.hold(1.2)
        self.set(trigger=0)
        self.run(0.15)

    def complete(self):
        runner = self.runner
        while runner.stop:
            if runner.stop.task == "questionnaire":
                runner.answer(runner.stop, {})
            elif runner.attempt:
                self.go(runner.attempt.goal)
            else:
                self.run(0.1)
                if runner.showing in {"instructions", "rating"}:
                    self.tap(Input.LOWER)
        runner.close()
