"""One kind of work after another, although a small heap cannot hold the code of all at once."""

import random

import pytest

import gridbot
from support.emulator import PORT, XRP, flashed, image, memory, trials
from support.emulator.radio import flashed_with_wifi


def by_usb():
    return gridbot.connect(PORT, at_start=True, force=True, tell=lambda text: None)


def calibrate(emu, folder):
    with by_usb() as board:
        gridbot.Calibrator(board, 200).drive_straight()
    with by_usb() as board:
        robot = gridbot.Calibrator(board, 200)
        before = robot.scales
        robot.correct(ahead=199, right=0)
        assert robot.scales != before


def store_and_press(emu, folder):
    with by_usb() as board:
        board.store_sapper([("N", 1)])
    for _ in range(2):
        emu.run(2500)
        emu.press_button(200)
        emu.run(9000)
    with emu.connect() as board:
        assert board.status().state == board.log().result.outcome == "arrived"


def sail_on_lines(emu, folder):
    trials.lay_lines(emu)
    with emu.connect(lines=True, record=folder / "run.csv") as board:
        trials.set_sail(board)
        assert board.last_result.outcome == "stopped" and board.last_result.steps >= 2


def play_chips(emu, folder):
    with emu.connect() as board:
        assert gridbot.solve_chips(gridbot.ChipsGame(4, seed=1, board=board)).verdict == "Accepted"


def look_around(emu, folder):
    with emu.connect() as board:
        assert board.readings() and board.last_fault() is None
        assert board.way_is_free("left")


def run_on_board(emu, folder):
    script = trials.CONNECT + "board.go('N')"
    result, _ = memory.run_on_board(script)
    if hasattr(emu, "radio") and "MemoryError" in result.traceback:
        assert result.steps == 0  # The heap was in pieces, so the firmware has now restarted.
        result, _ = memory.run_on_board(script)
    assert (result.outcome, result.position) == ("finished", (0, 1)), result.traceback


@pytest.mark.parametrize("started", [flashed, flashed_with_wifi])
@pytest.mark.parametrize("seed", [1, 2])
def test_any_work_may_follow_any_other(started, seed, tmp_path):
    if image().chip == "RP2350":
        pytest.skip("an XRP's heap has room for all of the code")
    works = [calibrate, store_and_press, sail_on_lines, play_chips, look_around, run_on_board]
    chance = random.Random(seed)
    with started(XRP) as emu:
        emu.change_model(**trials.OPEN_FLOOR)
        resets, second_tries = emu.resets, 0
        for work in chance.sample(works, len(works)) + chance.sample(works, len(works)):
            try:
                work(emu, tmp_path)
            except gridbot.BoardError as error:
                if "ran out of memory" not in str(error):
                    raise
                second_tries += 1
                emu.run(500)
                work(emu, tmp_path)
            emu.carry_back()
        assert emu.resets == resets and second_tries <= ("Beta" in image().board)
