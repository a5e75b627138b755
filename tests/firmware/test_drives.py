"""Where each drive really puts the robot, seen from the far side of its pins."""

import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridbot._client.messages import DRIVE_FAULTS
from gridbot._sim.rig import Flaws
from gridbot._sim.rig.flaws import seeded_flaws
from gridbot_core.rules.grid import DIRECTIONS, STEP
from gridbot_firmware.motion.drive import MOVED, MOVING, DriveError
from gridbot_firmware.motion.ramp import Ramp
from support.driving import SAPPER_EXAMPLE, Driver, worn
from support.rig_cable import motors_are_safe, profile

KINDS = ["gantry", "28byj48", "xrp", "3pi-2040", "hbridge-timed"]


def thousand_cells():
    chance = random.Random(1)
    return [(chance.choice("NNNEESW"), 25) for _ in range(40)]


def test_a_gantry_is_within_a_step_after_1000_cells():
    data = profile("gantry", drive__x__steps_per_mm=20.37, drive__y__steps_per_mm=19.81)
    driver = Driver(data, cell_mm=2, pass_ms=20)
    route = thousand_cells()
    driver.follow(route)
    for axis, per_mm in enumerate((20.37, 19.81)):
        cells = sum(STEP[direction][axis] * count for direction, count in route)
        assert abs(cells) > 50
        assert abs(driver.rig.motors[axis].steps - cells * 2 * per_mm) < 1
    assert driver.rig.chip.violations == []  # pulse widths and direction set-up


def test_stepper_wheels_are_within_a_step_after_1000_cells():
    driver = Driver(profile("28byj48", drive__track_mm=11.3), cell_mm=2, pass_ms=20)
    route = thousand_cells()
    driver.follow(route)
    quarters = round(driver.rig.pose[2] / (math.pi / 2))
    assert DIRECTIONS[quarters % 4] == route[-1][0]
    for motor, sign in zip(driver.rig.motors, (1, -1), strict=True):
        ideal_mm = 1000 * 2 + sign * quarters * math.pi * 11.3 / 4
        assert abs(motor.steps - ideal_mm * 4096 / (math.pi * 60)) < 1
    assert driver.rig.chip.violations == []


def test_the_rig_notices_pulses_that_break_the_data_sheet(monkeypatch):
    monkeypatch.setattr("gridbot_firmware.motion.drives.gantry._PULSE_US", 0)
    driver = Driver(profile("gantry"))
    driver.go("N")
    assert set(driver.rig.chip.violations) == {"STEP high too briefly", "DIR set too late"}


@pytest.mark.parametrize("name", KINDS)
def test_every_move_fits_one_beat_even_after_an_about_turn(name):
    flaws = None if name == "hbridge-timed" else worn(battery=0.85)
    driver = Driver(profile(name), flaws, pass_ms=20)
    x = y = 0
    for direction, onward in zip("NSSEWWWN", (0, 1, 0, 0, 1, 1, 0, 0), strict=True):
        assert driver.step(direction, onward, paced=True) == MOVED
        x, y = x + STEP[direction][0], y + STEP[direction][1]
        assert driver.miss(x, y) < 0.1
    assert max(driver.lateness_ms) <= 22  # one pass


def test_the_gantry_does_a_true_cell_a_second():
    driver = Driver(profile("gantry"), pass_ms=5)
    for second in range(1, 6):
        driver.step("E", second < 5, paced=True)
        assert abs(driver.now() - 1000 * second) <= 5
        assert driver.miss(second, 0) < 0.02


@pytest.mark.parametrize("name", KINDS)
def test_speed_ramps_and_a_straight_does_not_stop_at_each_cell(name):
    data = profile(name)
    driver, places = Driver(data), []
    driver.each_pass = lambda: places.append((driver.now(), driver.rig.pose[1]))
    driver.go("N", 5)
    samples = itertools.pairwise(places[::5])
    speeds = [(b[0], 1000 * (b[1] - a[1]) / (b[0] - a[0]), b[1]) for a, b in samples]
    top, accel = data["drive"]["speed_mm_s"], data["drive"]["accel_mm_s2"]
    for (earlier, before, _), (later, after, _) in itertools.pairwise(speeds):
        assert abs(after - before) < 1.6 * accel * (later - earlier) / 1000
    cruising = [speed for _, speed, y in speeds if 1 < y / driver.cell_mm < 4]
    assert 0.9 * top < min(cruising) <= max(cruising) < 1.1 * top
    assert speeds[0][1] < top / 2


@pytest.mark.parametrize("paced", [False, True])
@pytest.mark.parametrize("name", ["gantry", "xrp"])
def test_braking_ends_on_a_cell_whenever_it_comes(name, paced):
    reached = set()
    for share in (0, 0.3, 0.6, 0.9, 0.995, 0.999):
        settings = profile(name)
        if paced:
            settings.pop("gyro", None)  # with one, it halts on every cell and has nothing to brake
        driver = Driver(settings, pass_ms=2)
        rig, robot = driver.rig, driver.robot
        driver.step("N", True, paced)

        def brake(rig=rig, robot=robot, place=(1 + share) * driver.cell_mm):
            if rig.pose[1] >= place - 0.2:
                robot.brake(robot.clock.now())

        driver.each_pass = brake
        driver.step("N", True, paced)
        cells = 3 if robot.drive.rolling else 2
        if robot.drive.rolling:
            driver.step("N", False, paced)
        rig.advance(1000)
        assert driver.miss(0, cells) < 0.02
        assert max(driver.lateness_ms, default=0) < 400  # the time to settle
        reached.add(cells)
    assert reached == {2, 3}


@pytest.mark.parametrize(("dead_band", "lag_ms"), [(0, 30), (0.2, 30), (0.25, 120), (0.02, 150)])
@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_the_closed_loop_copes_with_motors_unlike_the_profiles(name, dead_band, lag_ms):
    driver = Driver(profile(name), worn(dead_band=dead_band, lag_ms=lag_ms), pass_ms=20)
    driver.follow(SAPPER_EXAMPLE)
    assert driver.miss(-2, -1) < 0.1


def test_an_esp32_drives_with_its_own_timers_and_counters():
    for name in ("gantry", "hbridge"):
        driver = Driver(profile(name, chip="esp32"))
        driver.go("W", 2)
        assert driver.miss(-2, 0) < 0.02


def jam(driver, side):
    driver.rig.motors[side].jammed = True


def cut(*pins):
    def cut_wires(driver, side):
        for pin in pins:
            driver.rig.chip.line(10 + 2 * side + pin).cut = True

    return cut_wires


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("paced", [False, True])
@pytest.mark.parametrize(
    ("mishap", "cause"), [(jam, "stall"), (cut(0, 1), "stall"), (cut(1), "encoder")]
)
def test_a_wheel_that_fails_stops_the_robot_with_a_named_fault(mishap, cause, paced, side):
    data = profile("hbridge")
    driver = Driver(data, worn())
    driver.step("N", True, paced)
    mishap(driver, side)
    began = driver.now()
    with pytest.raises(DriveError, match=f"^{cause}-{('left', 'right')[side]}$") as fault:
        driver.go("N", 5, paced)
    assert str(fault.value) in DRIVE_FAULTS
    assert driver.now() - began < 1200
    assert motors_are_safe(driver.rig, data)


def test_a_flat_battery_is_a_fault():
    driver = Driver(profile("xrp"), Flaws(battery=0.4))
    with pytest.raises(DriveError, match=r"^slow-"):
        driver.go("N", 5)


def test_a_reversed_encoder_is_a_fault_and_no_runaway():
    wired_as = profile("xrp", drive__right__encoder_reverse=False)
    driver = Driver(profile("xrp"), wired_as=wired_as)
    with pytest.raises(DriveError, match=r"^reversed-right$"):
        driver.go("N", 5)
    driver.rig.advance(1000)
    assert driver.miss(0, 0) < 0.3


@pytest.mark.parametrize("way", "NE")
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
@pytest.mark.parametrize(
    ("wrong", "cause"),
    [("encoder_reverse", "reversed"), ("reverse", "reversed"), (1, "encoder"), (2, "stall")],
)
def test_a_wrong_wire_is_named_within_the_first_cell(wrong, cause, name, side, way):
    """`wrong` is a key that the profile has the other way, or a number of cut encoder wires."""
    wired_as = profile(name)
    wiring = wired_as["drive"][side]
    if wrong in wiring:
        wiring[wrong] = not wiring[wrong]
    driver = Driver(profile(name), seeded_flaws(1, 0.01), wired_as=wired_as)
    if wrong not in wiring:
        for pin in wiring["encoder"][:wrong]:
            driver.rig.chip.line(pin).cut = True
    with pytest.raises(DriveError, match=f"^{cause}-{side}$"):
        driver.go(way, 5)
    driver.rig.advance(1000)
    assert driver.miss(0, 0) < 1


def test_a_stall_too_near_the_end_to_build_up_lag_is_still_a_fault():
    driver = Driver(profile("xrp"), cell_mm=10)
    jam(driver, 0)
    with pytest.raises(DriveError, match=r"^stall-left$"):
        driver.go("N")


@pytest.mark.parametrize(("push_mm_s", "fault"), [(100, False), (1000, True)])
def test_a_nudge_at_rest_is_made_up_and_a_shove_is_a_fault(push_mm_s, fault):
    driver = Driver(profile("xrp", gyro__ignore_jolts=True))
    driver.go("N")
    for motor in driver.rig.motors:
        motor.speed = push_mm_s
    driver.rig.advance(1000)
    assert driver.miss(0, 1) > 0.04
    if fault:
        with pytest.raises(DriveError, match=r"^pushed$"):
            driver.go("N")
    else:
        driver.go("N")
        assert driver.miss(0, 2) < 0.01


@pytest.mark.parametrize("name", ["gantry", "28byj48"])
def test_steppers_stop_by_themselves_if_the_loop_hangs(name):
    driver = Driver(profile(name))
    driver.step("N", True)
    driver.robot.begin("N", True, driver.now(), 0, False)
    assert driver.poll() == MOVING
    driver.rig.advance(5000)
    assert driver.miss(0, 1) * driver.cell_mm < 2


def test_at_rest_only_a_gantry_keeps_its_motors_powered():
    for name in KINDS:
        driver = Driver(profile(name))
        driver.go("N")
        assert [motor.powered() for motor in driver.rig.motors] == [name == "gantry"] * 2


def test_about_turns_do_not_wind_the_robot_up():
    driver = Driver(profile("3pi-2040"))
    driver.follow([("S", 1), ("N", 1)] * 3)
    assert abs(driver.rig.pose[2]) < 0.1


@pytest.mark.parametrize(("name", "cell_mm"), [("gantry", 401), ("xrp", 3), ("xrp", 2001)])
def test_a_cell_that_the_drive_cannot_do_is_refused(name, cell_mm):
    with pytest.raises(ValueError):
        Driver(profile(name), cell_mm=cell_mm)


@given(
    length=st.floats(1, 2000),
    top=st.floats(1, 2000),
    accel=st.integers(1, 10_000),
    entry=st.floats(0, 1),
    leave=st.floats(0, 1),
    due=st.none() | st.integers(0, 20_000),
)
def test_a_ramp_keeps_its_limits_and_ends_at_its_goal(length, top, accel, entry, leave, due):
    through = min(top, math.sqrt(accel * length))
    if due and leave * through:
        due = int(min(due, 1000 * length / (leave * through)))  # a move is never over a beat
    ramp = Ramp(round(1000 * top), accel)
    ramp.plan(0, 0, *(round(1000 * mm) for mm in (length, entry * through, leave * through)), due)
    assert ramp.end >= (due or 0)
    times = [ramp.end * part // 50 for part in range(51)]
    states = [(ms, ramp.at(ms) / 1000, ramp.speed / 1000) for ms in times]
    um = 0.003  # what the rounding to micrometres can come to
    assert states[0][1:] == pytest.approx((0, entry * through), abs=um)
    for (ms, place, speed), (next_ms, next_place, next_speed) in itertools.pairwise(states):
        seconds = (next_ms - ms) / 1000
        assert -um <= next_place - place <= top * seconds + um + length * 1e-3 / top
        assert abs(next_speed - speed) <= accel * seconds + um
    assert states[-1][2] == pytest.approx(leave * through, abs=um)
    assert length - um <= states[-1][1] <= length * 1.01 + leave * through * 0.002
