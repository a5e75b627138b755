"""The gyro, the floor sensors and the battery, on MicroPython's real build."""

import math
from functools import partial

import pytest

import gridbot
from gridbot_core.limits import MAX_MINES, MAX_RADARS
from support.emulator import XRP, flashed, image, trials


def test_a_gyro_brings_a_robot_that_is_not_calibrated_to_its_cell():
    assert trials.drift(XRP) < 0.2


def test_a_missing_gyro_and_a_battery_that_is_off_are_named():
    told = []
    with flashed(XRP, gyroBias=None, batteryV=0.3) as emu:
        board = gridbot.connect("emu://", at_start=True, tell=told.append)
        with board, pytest.raises(gridbot.BoardError, match="switched off"):
            board.go("N")
        assert emu.world()["counts"] == [0, 0]
    assert any("gyro does not answer" in text for text in told)


@pytest.mark.parametrize("profile", [XRP, "3pi-2040"])
def test_it_learns_its_floor_sensors_and_follows_lines(profile):
    floor = {"tape": "strip", "ahead": 0.35, "spacing": 16}
    with flashed(profile, floor=floor) as emu, emu.connect() as board:
        gridbot.Calibrator(board).learn_floor()
        learnt = " ".join(board.request("sensors line"))
    flaws = {"floor": floor | {"tape": "grid"}, "sizes": [0.98, 0.95], "track": 1.03}
    with flashed(profile, **flaws) as emu:
        with gridbot.connect("emu://", at_start=True, lines=True) as board:
            board.request(f"learn line {learnt}")
            assert board.run_sapper([("N", 3), ("E", 2)]).position_seen
        world, cell = emu.world(), emu.profile["cell_mm"]
    assert math.dist((world["x"], world["y"]), (2 * cell, 3 * cell)) < 0.25 * cell


def test_the_loop_keeps_time_on_lines_and_with_the_most_radars_and_mines():
    mines = [(5, y) for y in range(MAX_MINES)]
    with flashed(XRP) as emu:
        trials.lay_lines(emu)
        trials.watch(emu)
        sail = partial(trials.set_sail, radars=MAX_RADARS, steps=12)
        on_lines = trials.driving(emu, sail, lines=True)
        among_mines = trials.driving(emu, lambda board: board.run_sapper([("N", 2)], mines=mines))
    # Only the Beta's heap is so small that it fills between two rests.
    assert bool(on_lines.collections) == ("Beta" in image().board)
    long = [ms for ms in on_lines.periods + among_mines.periods if ms > 20]
    assert len(long) <= len(on_lines.collections)
    assert all(ms <= 60 for ms in long)  # MicroPython may have to collect before the firmware does.
