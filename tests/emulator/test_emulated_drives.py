"""Every drive, seen at the pins of MicroPython's real build."""

import math

import pytest

import gridbot
from support.emulator import XRP, flashed
from support.emulator.pins import coil_steps, pulse_steps


@pytest.mark.parametrize(
    "profile", ["hbridge", "hbridge-drv8833", "hbridge-timed", XRP, "3pi-2040"]
)
def test_dc_motors_reach_the_cell(profile):
    with flashed(profile) as emu, emu.connect() as board:
        assert board.go("N") and board.go("E")
        world, cell = emu.world(), emu.profile["cell_mm"]
    assert math.dist((world["x"], world["y"]), (cell, cell)) < 0.1 * cell
    assert world["degrees"] == pytest.approx(90, abs=5)
    assert world["powers"] == [0, 0]


def test_a_gantry_makes_every_step():
    with flashed("gantry") as emu, emu.connect() as board:
        x, y = (emu.profile["drive"][axis] for axis in "xy")
        emu.record([x["step"], x["dir"], y["step"], y["dir"]])
        assert board.go("N", 2) and board.go("E", 3) and board.go("S")
        edges = emu.trace().edges
    assert [sum(way for _, way in pulse_steps(edges, axis)) for axis in (x, y)] == [600, 200]
    assert len(pulse_steps(edges, y)) == 600


def test_geared_steppers_make_every_half_step_and_then_let_go():
    with flashed("28byj48") as emu, emu.connect() as board:
        left, right = (emu.profile["drive"][side]["pins"] for side in ("left", "right"))
        emu.record(left + right)
        assert board.go("N")
        edges, levels = emu.trace().edges, emu.world()["levels"]
    steps = round(50 * 4096 / (math.pi * 60))
    turned = [sum(way for _, way in coil_steps(edges, pins)) for pins in (left, right)]
    assert turned == [-steps, steps]
    assert not any(levels[pin] for pin in left + right)


def test_a_wired_button_starts_the_stored_program():
    with flashed("gantry") as emu:
        with emu.connect() as board:
            board.store_sapper([gridbot.SapperCommand("N", 2)])
        emu.press_button(200, after_ms=200)
        emu.run(5000)
        with emu.connect() as board:
            result = board.log().result
    assert (result.outcome, result.position) == ("arrived", (0, 2))
