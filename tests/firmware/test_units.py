"""The firmware's arithmetic in whole numbers."""

import math

from hypothesis import given
from hypothesis import strategies as st

from gridbot_firmware.units import ONE, ratio, root, scaled
from support.micropython import run_micropython

NUMBERS = st.integers(-(2**30), 2**30)

WITH_NO_HEAP = """
import micropython
from gridbot_firmware.motion.estimate import ASIDE, HEADING, Estimate
from gridbot_firmware.motion.kinematics import Wheels
from gridbot_firmware.motion.ramp import Ramp

def drive(estimate, ramp, wheels):
    ramp.plan(0, 0, 150_000, 20_000, 50_000, 3000)
    wheels[0], wheels[1] = ramp.at(1000), ramp.at(1010)
    estimate.move(wheels, 1000)
    estimate.spread()
    estimate.correct(ASIDE, HEADING, 1500, 0, 1400)

for on_lines in (False, True):
    parts = Estimate(Wheels(85), 150, False, None, on_lines), Ramp(200_000, 500), [0, 0]
    drive(*parts)
    micropython.heap_lock()
    drive(parts[0], parts[1], parts[2])
    micropython.heap_unlock()
    print(parts[0].corrections)
"""


@given(NUMBERS, NUMBERS)
def test_each_is_what_large_numbers_would_give(first, second):
    assert abs(scaled(first, second) * ONE - first * second) <= ONE * 0.51
    assert ratio(first, abs(second) + 1) == first * ONE // (abs(second) + 1)
    assert root(first) == math.isqrt(max(first, 0))


def test_a_ramp_and_the_estimate_take_no_heap():
    assert run_micropython(WITH_NO_HEAP).split() == ["2", "2"]
