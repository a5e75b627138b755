"""What a user does first, on MicroPython's real build."""

import math

import pytest

import gridbot
from gridbot._client.robot_chips import require_fit
from support.cli import ROOT, command
from support.emulator import PORT, XRP, booted, flashed, trials

FIELD = gridbot.read_field(ROOT / "examples/BOAT.DAT")
VOYAGE = gridbot.read_boat_program(ROOT / "examples/BOAT.SOL")


def test_a_bare_board_is_flashed_and_answers():
    with booted() as emu:
        gridbot.flash(PORT)
        with emu.connect() as board:
            assert (board.info.profile, board.info.version) == ("pico", gridbot.__version__)


def test_the_boat_arrives():
    with flashed("pico") as emu, emu.connect() as board:
        run = board.run_boat(VOYAGE, FIELD)
    assert (run.outcome, run.position, run.steps) == ("arrived", (39, 39), 78)


def test_the_readmes_command_brings_an_xrp_that_is_not_calibrated_to_the_goal():
    with booted() as emu:
        emu.wire(XRP, **trials.FLAWS)
        assert command("flash", "--port", PORT, "--board", XRP)[0] == 0
        field = ROOT / "examples/BOAT.DAT"
        code, _, said = command("plan", "boat", field, "--send", PORT, "--at-start")
        world, cell = emu.world(), emu.profile["cell_mm"]
    assert code == 0 and "arrived" in said.lower(), said
    assert math.dist((world["x"] / cell, world["y"] / cell), (39, 39)) < 0.2
    assert world["powers"] == [0, 0]


def test_the_sapper_falls_silent_on_a_mine_and_is_rescued():
    program = gridbot.read_sapper_program(ROOT / "examples/sapper-mine.txt")
    with flashed("pico") as emu:
        with emu.connect() as board:
            first = board.run_sapper(program, mines=[(12, 6)])
        rescue = gridbot.plan_sapper(program[: first.commands_done])
        with emu.connect() as board:
            second = board.run_sapper(rescue.commands, mines=[(12, 6)])
    assert (first.outcome, second.outcome) == ("silent", "arrived")
    assert second.position == first.position


def test_the_solver_finds_the_chips():
    with flashed("pico") as emu, emu.connect() as board:
        game = gridbot.solve_chips(gridbot.ChipsGame(10, seed=1, board=board))
    assert game.verdict == gridbot.solve_chips(gridbot.ChipsGame(10, seed=1)).verdict == "Accepted"


def test_a_stored_program_outlives_a_power_cut_and_runs_from_the_button(tmp_path):
    # Before 1.25 was released, MicroPython could not read an RP2350's BOOTSEL button.
    (path := tmp_path / "mine.toml").write_text('extends = "pico"\nbutton = 22')
    with flashed(path if XRP == "xrp" else "pico") as emu:
        with emu.connect() as board:
            board.store_boat(VOYAGE, FIELD)
        emu.power_cycle()
        emu.run(2500)
        emu.press_button(200)
        emu.run(5000)
        with emu.connect() as board:
            result = board.log().result
    assert (result.outcome, result.position) == ("arrived", (39, 39))


@pytest.mark.parametrize(("profile", "smallest_mm"), [(XRP, 280), ("3pi-2040", 137)])
def test_a_robot_tells_its_size_for_a_game_of_chips(profile, smallest_mm):
    with (
        flashed(profile) as emu,
        emu.connect() as board,
        pytest.raises(gridbot.InputError, match=f"at least {smallest_mm} mm"),
    ):
        require_fit(board)
