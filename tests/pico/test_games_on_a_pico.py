"""What a user does first, on MicroPython's real Pico build."""

import pytest

import gridbot
from gridbot._client.chips.robot import ChipRobot
from support.cli import ROOT
from support.pico import PORT, booted, flashed

FIELD = gridbot.read_field(ROOT / "examples/BOAT.DAT")
VOYAGE = gridbot.read_boat_program(ROOT / "examples/BOAT.SOL")


def test_a_bare_pico_is_flashed_and_answers():
    with booted() as pico:
        gridbot.flash(PORT)
        with pico.connect() as board:
            assert (board.info.profile, board.info.version) == ("pico", gridbot.__version__)


def test_the_boat_arrives():
    with flashed("pico") as pico, pico.connect() as board:
        run = board.run_boat(VOYAGE, FIELD)
    assert (run.outcome, run.position, run.steps) == ("arrived", (39, 39), 78)


def test_the_sapper_falls_silent_on_a_mine_and_is_rescued():
    program = gridbot.read_sapper_program(ROOT / "examples/sapper-mine.txt")
    with flashed("pico") as pico:
        with pico.connect() as board:
            first = board.run_sapper(program, mines=[(12, 6)])
        rescue = gridbot.plan_sapper(program[: first.commands_done])
        with pico.connect() as board:
            second = board.run_sapper(rescue.commands, mines=[(12, 6)])
    assert (first.outcome, second.outcome) == ("silent", "arrived")
    assert second.position == first.position


def test_the_solver_finds_the_chips():
    with flashed("pico") as pico, pico.connect() as board:
        game = gridbot.solve_chips(gridbot.ChipsGame(10, seed=1, board=board))
    assert game.verdict == gridbot.solve_chips(gridbot.ChipsGame(10, seed=1)).verdict == "Accepted"


def test_a_stored_program_outlives_a_power_cut_and_runs_from_the_button():
    with flashed("pico") as pico:
        with pico.connect() as board:
            board.store_boat(VOYAGE, FIELD)
        pico.power_cycle()
        pico.run(2500)
        pico.press_button(200)
        pico.run(5000)
        with pico.connect() as board:
            result = board.log().result
    assert (result.outcome, result.position) == ("arrived", (39, 39))


@pytest.mark.parametrize(("profile", "smallest_mm"), [("xrp-beta", 280), ("3pi-2040", 137)])
def test_a_robot_tells_its_size_for_a_game_of_chips(profile, smallest_mm):
    with (
        flashed(profile) as pico,
        pico.connect() as board,
        pytest.raises(gridbot.InputError, match=f"at least {smallest_mm} mm"),
    ):
        ChipRobot(board).require_fit()
