"""The PIO programs and their drivers, on the rig. tests/emulator runs them on the real build."""

import random
from itertools import pairwise
from statistics import median

import pytest

from gridbot_firmware.drivers.encoder import COUNTER_MASK
from gridbot_firmware.drivers.encoder_irq import InterruptEncoder
from gridbot_firmware.drivers.encoder_pio import PioEncoder
from gridbot_firmware.drivers.hardware import Hardware
from gridbot_firmware.motion.drive import DriveError
from support.driving import Driver, Rig, worn
from support.rig_cable import motors_are_safe, profile
from support.rp2_on_rig import give_rigs_an_rp2

MICROSTEPS = {
    "drive__speed_mm_s": 125,
    "drive__accel_mm_s2": 2000,
    "drive__max_steps_per_s": 10_000,
    "drive__x__steps_per_mm": 80,
    "drive__y__steps_per_mm": 80,
}


@pytest.fixture(autouse=True)
def rp2(monkeypatch):
    give_rigs_an_rp2(monkeypatch, radio_id=1)


@pytest.mark.parametrize(
    ("name", "machines"), [("gantry", {0, 2}), ("28byj48", {0, 2}), ("3pi-2040", {0, 2, 3, 4})]
)
def test_each_drive_reaches_its_cell_and_leaves_the_radio_its_state_machine(name, machines):
    driver = Driver(profile(name), worn())
    for direction, cells in (("W", 2), ("N", 1)):
        driver.go(direction, cells)
        driver.rig.advance(10)
    assert driver.miss(-2, 1) < 0.05
    assert set(driver.rig.rp2.machines) == machines
    assert driver.rig.chip.violations == driver.rig.chip.lost == []


def test_pins_that_pio_cannot_serve_get_the_timer():
    driver = Driver(profile("28byj48", drive__left__pins=[2, 3, 5, 4]))
    driver.go("N")
    assert driver.miss(0, 1) < 0.01
    assert not driver.rig.rp2.machines


@pytest.mark.parametrize(("changes", "rate"), [({}, 600), (MICROSTEPS, 10_000)])
def test_steps_are_even_although_the_loop_is_not(changes, rate):
    data = profile("gantry", **changes)
    driver, times, chance = Driver(data), [], random.Random(1)
    chip = driver.rig.chip
    step = chip.line(data["drive"]["y"]["step"])
    motor = step.listener
    step.listener = lambda: (motor(), step.level and times.append(chip.now_us))
    driver.each_pass = lambda: setattr(driver, "pass_ms", chance.randint(1, 20))
    driver.go("N", 10)

    assert len(times) == 100 * data["drive"]["y"]["steps_per_mm"]
    gaps = [b - a for a, b in pairwise(times)]
    cruising = gaps[len(gaps) // 5 : -len(gaps) // 5]
    assert 1e6 / median(cruising) == pytest.approx(rate, rel=0.02)
    assert min(cruising) * rate / 1e6 >= 0.8 and max(cruising) * rate / 1e6 <= 1.2
    assert min(gaps) >= 1e6 / data["drive"]["max_steps_per_s"]


@pytest.mark.parametrize(("name", "changes"), [("gantry", MICROSTEPS), ("28byj48", {})])
def test_after_a_bump_no_queued_step_is_lost(name, changes):
    data = profile(name, **changes)
    driver = Driver(data)
    start = driver.now()
    bumper = driver.rig.chip.line(data["bumper"]["pins"][0])
    bumper.reader = lambda: int(driver.now() < start + 100)
    assert driver.go("N", 1) == 0
    assert [motor.steps for motor in driver.rig.motors] == [0, 0]


@pytest.mark.parametrize("name", ["gantry", "28byj48"])
def test_the_steps_end_by_themselves_if_the_loop_hangs(name):
    driver = Driver(profile(name))
    driver.step("N", True)
    driver.robot.begin("N", True, driver.now(), 0, False)
    driver.poll()
    driver.rig.advance(5000)
    assert driver.miss(0, 1) * driver.cell_mm < 2


@pytest.mark.parametrize("name", ["gantry", "28byj48"])
def test_a_cut_ends_the_steps_that_are_queued(name):
    data = profile(name)
    driver = Driver(data)
    driver.step("N", True)
    driver.robot.hardware.cut_power("button")
    steps = [motor.steps for motor in driver.rig.motors]
    driver.rig.advance(100)
    assert motors_are_safe(driver.rig, data)
    assert [motor.steps for motor in driver.rig.motors] == steps


@pytest.mark.parametrize("kind", ["pio", "interrupts"])
@pytest.mark.parametrize("start", [0, 3, COUNTER_MASK - 3])
def test_an_encoder_counts_every_edge_across_the_wrap_of_its_counters(kind, start):
    rig = Rig(profile("pico"))
    hardware = Hardware({}, rig.machine, rig.time)
    a, b = hardware.input(2), hardware.input(7)
    if kind == "pio":
        encoder = PioEncoder(a, b, hardware.free_state_machines(2, [2, 7]), hardware)
        for machine in rig.rp2.machines.values():
            machine.registers.update(x=start, y=start)
    else:
        encoder = InterruptEncoder(a, b, hardware)
        encoder._position = encoder._edges = start
    encoder.read()
    first_count, first_edges = encoder.count, encoder.edges

    place, chance = 0, random.Random(start)
    for edges in range(1, 500):
        place += chance.choice((-1, 1))
        for pin, level in zip((a, b), ((0, 0), (1, 0), (1, 1), (0, 1))[place % 4], strict=True):
            rig.chip.signal(pin.line, level)
        encoder.read()
        assert (encoder.count - first_count, encoder.edges - first_edges) == (place, edges)
        # On a board, a number from 2**30 up has to be allocated, which an interrupt may not do.
        assert max(abs(encoder.raw_position), abs(encoder.raw_edges)) < 2**30


def test_a_dead_channel_is_told_from_a_stall():
    data = profile("hbridge")
    driver = Driver(data)
    driver.rig.chip.line(data["drive"]["left"]["encoder"][0]).cut = True
    with pytest.raises(DriveError, match=r"^encoder-left$"):
        driver.go("N")
