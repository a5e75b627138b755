"""Every shipped profile runs the statements' examples: host, link, firmware, pins and physics."""

import math

import pytest

import gridbot
from support.cli import EXAMPLES
from support.driving import worn
from support.rig_cable import RigCable, motors_are_safe, profile

SAPPER = gridbot.read_sapper_program(EXAMPLES / "input.txt")


def miss(cable, x, y, cell_mm):
    east, north, _ = cable.rig.pose
    return math.hypot(east / cell_mm - x, north / cell_mm - y)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.thorough)
        if name in ("28byj48", "hbridge-l298n", "hbridge-drv8833")
        else name
        for name in gridbot.shipped_profiles()
    ],
)
def test_the_boat_and_the_sapper(name, tmp_path):
    """Robots with encoders have motors 10% apart, a dead band, lag, and a battery that sags 15%."""
    data = profile(name)
    encoders = "counts_per_turn" in data["drive"]
    cable = RigCable(data, tmp_path, worn() if encoders else None)
    field = gridbot.read_field(EXAMPLES / "BOAT.DAT")

    def sag(progress):
        cable.rig.flaws.battery = 1 - 0.15 * encoders * progress.steps / 78

    def run(job, goal, steps):
        with cable.connect() as board:
            result = job(board)
        assert (result.outcome, result.position, result.steps) == ("arrived", goal, steps)
        assert result.estimated == (name == "hbridge-timed")
        if "cell_mm" in data:
            assert miss(cable, *goal, data["cell_mm"]) < (0.5 if result.estimated else 0.25)
            assert motors_are_safe(cable.rig, data)
        cable.rig.put_at_start()

    program = gridbot.read_boat_program(EXAMPLES / "BOAT.SOL")
    run(lambda board: board.run_boat(program, field, watch=sag), (39, 39), 78)
    if name == "gantry":
        assert 78_000 < cable.now() < 80_000
    run(lambda board: board.run_sapper(SAPPER), (-2, -1), 11)
    assert (cable.rig.chip.violations, cable.rig.chip.lost) == ([], [])


def test_an_obstacle_ends_a_run_as_blocked_on_the_last_free_cell(tmp_path):
    cable = RigCable(profile("xrp"), tmp_path)
    cable.rig.world.boxes.append((-590, -99, -490, 99))
    with cable.connect() as board:
        result = board.run_sapper(SAPPER)
    assert (result.outcome, result.position) == ("blocked", (-2, 0))
    assert miss(cable, -2, 0, 150) < 0.05


def test_the_mine_input_silences_a_sapper(tmp_path):
    data = profile("hbridge")
    cable = RigCable(data, tmp_path)
    cable.rig.world.mines.append((-600, 150))
    with cable.connect() as board:
        result = board.run_sapper(SAPPER)
    assert (result.outcome, result.commands_done) == ("silent", 1)
    assert motors_are_safe(cable.rig, data)
    assert miss(cable, -4, 1, 150) < 0.2


def test_a_drives_fault_reaches_the_user_with_its_remedy(tmp_path):
    cable = RigCable(profile("xrp"), tmp_path)
    cable.rig.motors[1].jammed = True
    with cable.connect() as board, pytest.raises(gridbot.RunError, match="Free the wheel"):
        board.run_sapper(SAPPER)


@pytest.mark.parametrize("name", ["gantry", "xrp"])
@pytest.mark.parametrize("how", ["hold", "silence"])
def test_a_rolling_robot_halts_on_a_cell_and_goes_on_from_there(tmp_path, name, how):
    data = profile(name)
    cable, halts = RigCable(data, tmp_path), []

    def halt(progress):
        if progress.steps == 2 and not halts:
            if how == "hold":
                board.hold()
                for _ in range(30):
                    board.status()
            else:
                cable.wait(4000)
            halts.append(cable.rig.pose[1] / data["cell_mm"])
            cable.wait(500)
            halts.append(cable.rig.pose[1] / data["cell_mm"])
            board.resume()

    with cable.connect() as board:
        assert board.go("N", 12, watch=halt)
    assert 2 < halts[0] < 8
    assert halts == pytest.approx([round(halts[0])] * 2, abs=0.02)
    assert miss(cable, 0, 12, data["cell_mm"]) < 0.05


def test_the_button_cuts_a_rolling_robots_motors_in_one_pass(tmp_path):
    data = profile("3pi-2040")
    cable, safe = RigCable(data, tmp_path), []

    def press(progress):
        if progress.steps == 1 and not safe:
            safe.append(motors_are_safe(cable.rig, data))
            cable.rig.press_button()
            cable.wait(20)
            safe.append(motors_are_safe(cable.rig, data))

    with cable.connect() as board, pytest.raises(gridbot.RunError, match="button"):
        board.go("N", 12, watch=press)
    assert safe == [False, True]
