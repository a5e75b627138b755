"""Bumpers, the sonar, the mine input, the button and the light."""

import sys
from types import SimpleNamespace

import pytest

from gridbot._sim.rig import Rig
from gridbot._sim.rig.bodies import NOSE_MM
from gridbot_firmware.motion.robot import PICO, Robot
from support.driving import Driver
from support.rig_cable import RigCable, profile


def small_xrp():
    """Without its size, its sonar is NOSE_MM ahead of the axle, and it fits its own cells."""
    return {key: value for key, value in profile("xrp").items() if key != "body"}


def wall_north(driver, mm):
    driver.rig.world.boxes.append((-5000, mm, 5000, mm + 10))


@pytest.mark.parametrize("paced", [False, True])
@pytest.mark.parametrize("name", ["gantry", "28byj48", "hbridge", "3pi-2040", "xrp"])
def test_a_blocked_robot_returns_to_its_cell_and_can_go_on(name, paced):
    driver = Driver(profile(name))
    nose = driver.rig.body.nose_mm
    wall_north(driver, 2.5 * driver.cell_mm + nose + 4)
    assert driver.go("N", 5, paced) == 2
    assert not driver.robot.drive.rolling
    assert driver.miss(0, 2) < 0.1
    assert driver.go("E") == 1
    assert driver.miss(1, 2) < 0.1
    assert driver.rig.chip.violations == []


@pytest.mark.parametrize("gap_mm", [3, 30, 75, 140])
@pytest.mark.parametrize("cells", [1, 3])
def test_a_sonar_lets_the_robot_reach_a_cell_with_a_wall_beyond_it(cells, gap_mm):
    driver, closest = Driver(small_xrp()), []
    wall = cells * 150 + NOSE_MM + gap_mm + 20
    wall_north(driver, wall)
    driver.each_pass = lambda: closest.append(wall - driver.rig.body.nose()[1])
    assert driver.go("N", cells) == cells
    assert driver.go("N") == (gap_mm + 20 > 150)
    assert min(closest) > 5


def test_a_rolling_robot_stops_short_of_a_wall_close_behind_a_cell():
    driver, closest = Driver(small_xrp()), []
    wall = 3 * 150 + NOSE_MM + 25
    wall_north(driver, wall)
    driver.each_pass = lambda: closest.append(wall - driver.rig.body.nose()[1])
    assert driver.go("N", 9) == 3
    assert min(closest) > 15


def test_a_sonar_ignores_what_it_sweeps_past_in_a_turn():
    driver = Driver(small_xrp())
    driver.rig.world.boxes.append((60, -500, 70, 500))
    assert driver.go("S") == 1


def test_one_false_echo_blocks_nothing():
    driver = Driver(small_xrp())
    boxes = driver.rig.world.boxes

    def flicker():
        boxes[:] = [(-99, 80, 99, 90)] if 100 <= driver.now() < 150 else []

    driver.each_pass = flicker
    assert driver.go("N") == 1


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_no_sensor_holds_up_the_loop(name):
    driver = Driver(profile(name))
    chip, robot, longest = driver.rig.chip, driver.robot, 0
    before = chip.now_us
    robot.prepare(0, 0)
    assert chip.now_us - before < 10_000
    robot.begin("N", False, driver.now(), 0, False)
    for _ in range(200):
        before = chip.now_us
        driver.poll()
        longest = max(longest, chip.now_us - before)
        driver.rig.advance(1)
    assert 0 < longest < 5000


@pytest.mark.parametrize("active_high", [False, True])
def test_the_mine_input(active_high):
    driver = Driver(profile("gantry", mine__active_high=active_high))
    driver.rig.world.mines.append((0, 10))
    assert not driver.robot.on_mine()
    driver.go("N")
    assert driver.robot.on_mine()


@pytest.mark.parametrize("name", ["pico", "esp32", "gantry", "3pi-2040"])
def test_the_button_and_the_light(name):
    data = profile(name)
    rig = Rig(data)
    robot = Robot(data, rig.machine, rig.time, rig.bootsel)
    led = rig.chip.line(data["led"])
    assert robot.has_button
    assert (robot.button_down(), led.level) == (False, name == "3pi-2040")
    rig.press_button()
    robot.light(True)
    assert (robot.button_down(), led.level) == (True, name != "3pi-2040")


def test_a_bare_pico_offers_its_bootsel_button(monkeypatch):
    monkeypatch.setitem(sys.modules, "rp2", SimpleNamespace(bootsel_button=lambda: 1))
    rig = Rig(PICO)
    assert Robot(PICO, rig.machine, rig.time).button_down()


@pytest.mark.parametrize("error", [ValueError, TypeError])
@pytest.mark.parametrize("name", ["pico", "esp32"])
def test_an_unwired_profile_runs_on_a_chip_without_its_pins(name, error):
    class Pin:
        IN = OUT = PULL_UP = 0

        def __init__(self, *_, **__):
            raise error("invalid pin")

    robot = Robot(profile(name), SimpleNamespace(Pin=Pin), Rig(PICO).time)
    robot.light(True)
    assert robot.simulated
    assert not robot.has_button
    assert not robot.button_down()


def test_a_light_that_is_slow_to_answer_waits_until_the_motors_are_off(tmp_path, monkeypatch):
    """As a Pico W's is, whose light is on its radio."""
    cable = RigCable(data := profile("hbridge", led=25), tmp_path)
    pin, writes = type(cable.robot.panel._led), []
    value = pin.value

    def slow_value(self, *level):
        if self is cable.robot.panel._led:
            writes.append(cable.robot.hardware.powered)
            cable.rig.time.sleep_ms(300)
        return value(self, *level)

    monkeypatch.setattr(pin, "value", slow_value)
    with cable.connect() as board:
        board.light(True)
        assert cable.rig.chip.line(data["led"]).level == 1
    with cable.connect() as board:
        assert board.go("N", 3)
    assert writes and not any(writes)


@pytest.mark.parametrize("leaky", [False, True])
def test_timed_sensors_see_only_darkness_on_a_chip_whose_inputs_leak(leaky):
    """Which is why `host flash` refuses them on such a chip."""
    driver = Driver(profile("3pi-2040"))
    driver.rig.chip.leaky = leaky
    assert driver.robot.instruments["line"].is_dark(2, False) == leaky
