from itertools import product

import pytest

from support.driving import Driver, world_with
from tsunami.locomotion.authoring.shapes import GREEN
from tsunami.locomotion.input.controls import Input
from tsunami.locomotion.play.headset_check import HeadsetCheck
from tsunami.locomotion.pose import Pose

pytestmark = pytest.mark.blender


def test_it_finds_a_wrong_floor_a_dead_button_and_dropped_frames():
    results = []
    user = Driver("tsunami", world_with())

    def time_drawing(_player, aiming):
        assert aiming.bend.curvature == pytest.approx(1 / 250)
        assert user.steps[-1].fade == 1
        return 20, 10, 15

    user.guide = check = HeadsetCheck(results.extend, lambda: True, time_drawing)
    user.run(0.1)
    user.set(pose=Pose.pointing((0, 0, 0.4), (0, 1, 0)))
    user.tap(Input.TRIGGER)
    body_fit = [Input.TRIGGER, Input.GRIP, Input.LOWER, Input.UPPER, Input.STICK, Input.STICK_CLICK]
    for button, side in product(body_fit, ("left", "right")):
        if (button, side) != (Input.GRIP, "left"):
            user.tap(button, side)
    user.run(30)
    assert any(step.pulses for step in user.steps)
    for answer in (Input.LOWER, Input.UPPER, Input.LOWER):
        user.tap(answer)
    assert user.run(2).bend
    user.rate = 24  # one frame that lasts for three
    user.run()
    user.rate = 72
    user.run(6)
    user.tap(Input.LOWER)
    found = {row.text: row.value for row in results}
    assert check.done
    assert user.feet.length < 1e-6
    assert found["Floor"] == "+0.40 m, set it again"
    assert "No signal from Left grip" in found
    assert (found["Haptics, left"], found["Haptics, right"]) == ("felt", "not felt")
    assert (found["Frame rate, flat"], found["Show Headset's View"]) == ("72 Hz", "on")
    assert found["Frames dropped, flat"].startswith("0 of")
    assert found["Frames dropped, bending"].startswith("2 of")
    assert found["Drawing, flat"] == "10.0 ms, 0.50 of Blender's"
    assert found["Drawing, bent"] == "15.0 ms, 0.75 of Blender's"
    colours = {row.text: row.colour for row in results}
    assert colours["Drawing, flat"] == GREEN != colours["Drawing, bent"]
    assert results[-1].text == "That is longer than a frame."  # which has 13.9 ms
