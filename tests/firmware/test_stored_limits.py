"""A stored program keeps within the travel, and its log never passes for more than it is."""

import builtins
import errno
import time

import pytest
from click.testing import CliRunner

import gridbot
from gridbot._cli.main import cli
from gridbot._sim import robots
from gridbot._sim.board import SimBoard
from gridbot._transports.simulated import SimulatedTransport
from gridbot_core.protocol.board_end import ABSENT_MS
from gridbot_firmware.activities.stored_run import COUNTDOWN_MS
from gridbot_firmware.storage import files
from support.cable import physical_cable, plug_in
from support.floors import FloorRobot
from support.programs import ramble

UP = [("N", 19), ("N", 19)]


def press(cable, ms=500):
    cable.wait(2100)
    cable.press()
    cable.wait(COUNTDOWN_MS + 100 + ms)


def reflash(cable, cell_mm, travel_mm):
    cable.restart()
    cable.robot.simulated, cable.robot.cell_mm, cable.robot.travel_mm = False, cell_mm, travel_mm
    cells, prepare = [], cable.robot.drive.prepare
    cable.robot.drive.prepare = lambda mm, beat_us: cells.append(mm) or prepare(mm, beat_us)
    return cells


def write_version_1(cable, *requests):
    writer = files.Writer(str(cable.folder), "program", 1)
    for line in ("profile", *requests):
        writer.line(line)
    writer.finish()


def test_a_program_keeps_the_cell_that_it_was_stored_with(cable, capsys):
    reflash(cable, 10, [400, 400, 0, 0])
    cable.connect().store_sapper(UP)
    assert "380 mm ahead (north)" in capsys.readouterr().err
    cells = reflash(cable, 20, [400, 400, 0, 0])
    press(cable)
    assert (cells, len(cable.driven)) == ([10], 38)


@pytest.mark.parametrize(
    ("requests", "steps"),
    [
        (["new sapper 2 0 0 x", "queue N19", "queue N19"], 0),
        (["new sapper 3 0 0 x", "add 5,5", "queue N19 N1 E19"], 39),
        (["new sapper 2 0 10 x", "queue N19 N19"], 38),
        (["new sapper 2 0 0 x", "queue E1 S1"], 0),
        (["new sapper 2 0 0 x", "queue W1 E1"], 0),
        (["new boat 1 0 0 x", "queue E21,0"], 0),
        (["new boat 1 0 0 x", "queue N5,5"], 0),
        (["new boat 3 0 0 x", "queue E20,0 W9,9 N0,39"], 40),
    ],
)
def test_the_board_holds_a_program_of_version_1_to_its_travel(cable, requests, steps):
    write_version_1(cable, *requests)
    reflash(cable, 20, [400, 400, 0, 0])
    press(cable)
    assert len(cable.driven) == steps
    assert ("travel" in (cable.connect().info.button_trouble or "")) == (steps == 0)


@pytest.mark.parametrize(("travel_then", "steps"), [(300, 38), (200, 0)])
def test_force_holds_for_the_travel_that_it_was_given_for(cable, travel_then, steps):
    reflash(cable, 10, [300, 400, 0, 0])
    cable.connect(force=True).store_sapper(UP)
    reflash(cable, 10, [travel_then, 400, 0, 0])
    press(cable)
    assert len(cable.driven) == steps
    assert not steps or cable.connect().log().reports == UP


def test_a_route_to_a_side_with_no_travel_is_not_told_to_use_a_smaller_cell(tmp_path):
    cable = physical_cable(tmp_path)
    cable.robot.travel_mm = [400, 400, 0, 0]
    with pytest.raises(gridbot.InputError, match=r"No cell size makes it fit.*travel_mm\.south"):
        cable.connect().store_sapper([("N", 5), ("S", 6)])
    with pytest.raises(gridbot.InputError, match="cell size of at most 50 mm"):
        cable.connect().store_sapper([("N", 5), ("E", 8)])


def log_to_file(cable, monkeypatch, tmp_path):
    """What `host log -o` says, when it must fail and leave the file alone."""
    plug_in(monkeypatch, port=cable)
    file = tmp_path / "input.txt"
    file.write_text("1\nN 1\n")
    done = CliRunner().invoke(cli, ["log", "--port", "port", "-o", str(file)])
    assert (done.exit_code, done.stdout, file.read_text()) == (4, "", "1\nN 1\n")
    return done.stderr


def test_after_a_power_cut_the_log_writes_nothing(cable, monkeypatch, tmp_path):
    cable.connect(speed=10).store_sapper(UP)
    press(cable, 2500)
    cable.restart()
    said = log_to_file(cable, monkeypatch, tmp_path)
    assert "lost power" in said and "0 steps" not in said
    assert not cable.connect().log().complete


def limit_flash(monkeypatch, folder, free):
    """From now on, the board's files may grow by only `free` bytes."""

    def used():
        return sum(path.stat().st_size for path in folder.iterdir())

    class File:
        def __init__(self, path):
            self._file = builtins.open(path, "wb", buffering=0)  # noqa: SIM115
            self.close = self._file.close

        def __enter__(self):
            return self

        def __exit__(self, *error):
            self.close()

        def write(self, data):
            if used() + len(data) > capacity:
                raise OSError(errno.ENOSPC)
            self._file.write(data)

    def open_file(path, mode):
        return File(path) if mode == "wb" else builtins.open(path, mode)

    capacity = used() + free
    monkeypatch.setattr(files, "open", open_file, raising=False)


@pytest.mark.parametrize("ran_before", [False, True])
def test_a_run_starts_only_if_its_whole_log_will_fit(cable, monkeypatch, tmp_path, ran_before):
    program, started = ramble(100, seed=1), []
    cable.connect().store_sapper(program)
    if ran_before:
        press(cable, 1000)
    for free in range(0, 1200, 60):
        cable.driven.clear()
        limit_flash(monkeypatch, cable.folder, free)
        press(cable, 1000)
        started.append(bool(cable.driven))
        assert {path.name for path in cable.folder.iterdir()} <= {"program", "log"}
        if cable.driven:
            assert cable.connect().log().reports == program
            break
        said = log_to_file(cable, monkeypatch, tmp_path)
        assert "flash memory is full" in said and "power" not in said
    assert (started[0], started[-1]) == (False, True)


@pytest.mark.parametrize("text", ["calibrate 1100000 1100000 1100000", "learn gyro 1010000"])
def test_a_calibration_that_does_not_fit_leaves_no_file(monkeypatch, tmp_path, text):
    with FloorRobot("xrp", 1, tmp_path).connect() as board:
        before = set(tmp_path.iterdir())
        limit_flash(monkeypatch, tmp_path, 30)
        with pytest.raises(gridbot.BoardError, match="flash memory"):
            board.request(text)
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("stall_after", range(4))
def test_a_press_on_a_simulated_board_survives_a_stall_of_the_pc(monkeypatch, stall_after):
    now = [0]
    monkeypatch.setattr(time, "monotonic_ns", lambda: now[0] * 1_000_000)
    sim = SimBoard()
    with gridbot.connect(SimulatedTransport(sim)) as board:
        board.store_sapper(UP)
        now[0] += ABSENT_MS
        sim.robot.press_button()
        for passes in range(80):
            now[0] += 2 * robots._PRESS_MS if passes == 10 * stall_after else 10
            sim.step()
        assert board.status().state == "countdown"
