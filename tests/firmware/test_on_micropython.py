"""The firmware on real MicroPython, behind a pseudo-terminal, driven by the real host code."""

import json
import re
import signal
import subprocess
import time

import pytest
import serial

import gridbot
from gridbot_core import versions
from gridbot_core.protocol import frame
from support.boat_cases import cases
from support.cable import Noise
from support.cli import EXAMPLES, HOST, host, host_json
from support.micropython_board import wait_until
from support.micropython_image import firmware_image, read_image, write_image
from support.programs import end_of, moves_of, ramble, to_and_fro, wander

FIELD, SOLUTION, SAPPER = (EXAMPLES / name for name in ("BOAT.DAT", "BOAT.SOL", "input.txt"))


def start_run(board, *args, steps=2):
    """A host process whose robot has driven `steps` cells at least."""
    since = len(board.output)
    process = subprocess.Popen(
        [*HOST, "run", *map(str, args), "--port", board.port, "--json"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(lambda: reported_steps(board, since) >= steps, "the robot to move")
    return process


def reported_steps(board, since=0):
    found = re.findall(rb" running \S+ \S+ \d (\d+) ", bytes(board.output[since:]))
    return max(map(int, found), default=0)


def ending(process):
    out, err = process.communicate(timeout=30)
    return process.returncode, json.loads(out), err


def test_the_main_job(real_board):
    done = host("plan", "boat", FIELD, "--send", real_board.port)
    assert (done.returncode, done.stdout) == (0, "N 0 39\nE 39 39\n")
    assert "The simulated robot arrived at 39 39 after 78 steps." in done.stderr


def test_bad_programs_are_hit_and_lost_at_the_moment_that_the_judge_says(real_board):
    outcomes = set()
    with gridbot.connect(real_board.port) as board:
        for seed, case in enumerate(cases("ordinary")[::2]):
            field, program = case[-1], wander(8, seed, longest=15)
            if seed % 4 == 0:
                field, program = gridbot.Field(), [*program, gridbot.BoatCommand("S", 0, 0)]
            run, judged = board.run_boat(program, field), gridbot.check_boat(field, program).voyage
            assert (run.outcome, run.steps, run.radar) == (
                judged.outcome,
                judged.steps,
                judged.radar,
            )
            assert run.seconds == (None if run.outcome == "arrived" else judged.seconds)
            outcomes.add(run.outcome)
    assert {"hit", "lost"} <= outcomes


@pytest.mark.thorough
def test_a_program_larger_than_the_heap_streams_under_the_most_radars(real_board):
    field = gridbot.Field(
        gridbot.Radar(x, y, x + 1, y) for x in range(10, 30) for y in range(10, 20)
    )
    with gridbot.connect(real_board.port) as board:
        assert board.run_boat(to_and_fro(4000), field).steps == 4000


def test_a_mine_leads_to_a_finished_rescue(real_board, tmp_path):
    reports = tmp_path / "reports.txt"
    program = tmp_path / "program.txt"
    program.write_text("5\nW 4\nN 2\nO 2\nS 3\nO 9\n")
    facts = host_json(
        *("run", "sapper", program, "--port", real_board.port),
        *("--mine", "3,-1", "--rescue", "--reports", reports),
    )
    assert (facts["outcome"], facts["position"], facts["steps"]) == ("arrived", [-2, -1], 3)
    assert (facts["first"]["outcome"], facts["first"]["position"]) == ("silent", [-2, -1])
    assert facts["rescue"] == ["W 2", "S 1"]
    assert reports.read_text() == SAPPER.read_text()


def test_a_line_that_was_dead_for_a_while_gets_no_rescue_but_a_resume(real_board):
    run = ("sapper", SAPPER, "--speed", 4, "--rescue")
    process = start_run(real_board, *run)

    def dead_until_a_handshake(data):
        if b"hello" not in data:
            return b""
        real_board.to_board = bytes
        return data

    real_board.to_board = dead_until_a_handshake
    code, _, message = ending(process)
    assert (code, "no rescue was sent" in message) == (4, True)
    assert host_json("run", *run, "--port", real_board.port, "--resume")["steps"] == 11


@pytest.mark.parametrize("game", ["boat", "sapper"])
def test_200_commands_finish_exactly_with_one_bad_byte_in_200(real_board, game):
    real_board.to_board, real_board.to_host = Noise(1 / 200, 1), Noise(1 / 200, 2)
    program = wander(200, seed=1) if game == "boat" else ramble(200, seed=1)
    with gridbot.connect(real_board.port) as board:
        run = getattr(board, f"run_{game}")(program)
    moves = moves_of(program)
    assert (run.outcome, run.position, run.steps) == ("arrived", end_of(moves), len(moves))
    assert b"again" in real_board.output


def test_a_stray_ctrl_c_ends_the_run_with_a_true_position_and_the_firmware_returns(real_board):
    process = start_run(real_board, "boat", SOLUTION, "--speed", 4)
    real_board.interrupt()
    code, facts, message = ending(process)
    assert b"KeyboardInterrupt" in real_board.output
    assert (code, facts["outcome"]) == (4, "stopped")
    assert "0x03" in message
    assert facts["position"] == list(
        end_of(moves_of(gridbot.read_boat_program(SOLUTION))[: facts["steps"]])
    )
    assert facts["steps"] >= reported_steps(real_board)
    status = host_json("status", "--port", real_board.port)
    assert (status["state"], status["steps"], real_board.boots) == ("stopped", facts["steps"], 1)


@pytest.mark.parametrize("leave", ["mpremote", "raw REPL"])
def test_the_host_brings_back_a_firmware_that_was_left_at_the_repl(real_board, leave):
    real_board.mpremote("exec", "pass")
    if leave == "raw REPL":
        since = len(real_board.output)
        real_board.inject(b"\r\x01")
        real_board.wait_for(b"raw REPL", since)
    with gridbot.connect(real_board.port) as board:
        assert board.go("N")


def test_a_board_without_gridbot_is_told_to_be_flashed(make_board):
    with pytest.raises(gridbot.BoardError, match=r"MicroPython's prompt.*host flash"):
        gridbot.connect(make_board().port)


def test_ctrl_c_on_the_host_stops_the_robot_before_it_exits(real_board):
    process = start_run(real_board, "boat", SOLUTION, "--speed", 4)
    process.send_signal(signal.SIGINT)
    code, facts, _ = ending(process)
    assert (code, facts["outcome"]) == (130, "stopped")
    with gridbot.connect(real_board.port) as board:
        assert board.status()[:3] == ("stopped", tuple(facts["position"]), facts["steps"])


@pytest.mark.parametrize("loss", ["host killed", "cable pulled"])
def test_a_run_is_resumed_exactly_where_it_stood(real_board, loss):
    run = ("boat", SOLUTION, "--field", FIELD, "--speed", 30)
    process = start_run(real_board, *run)
    if loss == "host killed":
        process.kill()
        process.communicate(timeout=30)
    else:
        real_board.unplug()
        code, facts, message = ending(process)
        assert (code, facts["position_known"]) == (4, False)
        assert "--resume" in message
        real_board.replug()
    since = len(real_board.output)
    facts = host_json("run", *run, "--port", real_board.port, "--resume")
    assert (facts["outcome"], facts["steps"]) == ("arrived", 78)
    assert not re.search(rb" running 0 [01] ", bytes(real_board.output[since:]))


def test_a_brown_out_is_a_restart_with_the_last_sure_position(real_board):
    process = start_run(real_board, "boat", SOLUTION, "--speed", 4)
    real_board.power_cycle()
    code, facts, message = ending(process)
    assert (code, facts["position_known"]) == (4, False)
    assert facts["position"] == [0, facts["steps"]]
    assert "restarted" in message
    assert host("run", "boat", SOLUTION, "--port", real_board.port, "--resume").returncode == 4


def test_a_killed_host_has_lost_no_report(real_board, tmp_path):
    reports = tmp_path / "reports.txt"
    process = start_run(real_board, "sapper", SAPPER, "--speed", 4, "--reports", reports, steps=5)
    process.kill()
    process.communicate(timeout=30)
    saved = gridbot.read_sapper_program(reports)
    with gridbot.connect(real_board.port) as board:
        assert 1 <= len(saved) >= board.status().commands_done - 1
    assert saved == gridbot.read_sapper_program(SAPPER)[: len(saved)]


def test_host_stop_on_a_held_port_names_the_ways_that_work(real_board):
    process = start_run(real_board, "boat", SOLUTION, "--speed", 2, steps=1)
    refused = host("stop", "--port", real_board.port)
    process.kill()
    process.communicate(timeout=30)
    assert refused.returncode == 4
    assert "Ctrl-C" in refused.stderr and "button" in refused.stderr
    assert host_json("stop", "--port", real_board.port)["state"] == "stopped"


@pytest.mark.parametrize("ending", [b"\r", b"\n", b"\r\n"])
def test_a_console_that_rewrites_line_endings(real_board, ending):
    real_board.to_board = lambda data: data.replace(b"\r\n", ending)
    real_board.to_host = lambda data: data.replace(b"\r", b"").replace(b"\n", ending)
    with gridbot.connect(real_board.port) as board:
        assert board.go("E", 3)


def test_half_a_character_or_half_a_line_does_not_hold_up_the_robot(real_board):
    with gridbot.connect(real_board.port, speed=100) as board:
        for request in ("new free -1 10000 0 x", "queue N20", "start"):
            board.request(request)
        real_board.inject(b"#>half a frame \xd0")
        time.sleep(0.5)
        assert board.status().steps == 20


@pytest.mark.thorough
def test_a_megabyte_with_no_newline_is_dropped(real_board):
    with serial.Serial(real_board.port, timeout=30, write_timeout=60) as port:
        port.write(b"x" * 2**20 + frame.encode(frame.TO_BOARD, "s", 0, "hello"))
        assert port.readline().startswith(b"#<s 0 ok %d " % versions.PROTOCOL)


def test_senseless_frames_are_refused_and_the_firmware_lives_on(real_board):
    with gridbot.connect(real_board.port) as board:
        board.request("new boat 1 0 0 x")
        for body in (
            *("", "explode", "new", "new chess 1 0 0 x", "new boat 1 -5 0 x", "add 0,0,9,9"),
            *("add 1,2", "queue Q1,1", "queue N", "queue N1,1 N1,2", "queue N" + "9" * 80 + ",1"),
            *("store", "store end", "store queue N1", "log", "log 1", "chips-hide 999"),
        ):
            with pytest.raises(gridbot.BoardError):
                board.request(body)
        assert board.go("N")
    assert b"Traceback" not in real_board.output


WITH_A_GREEDY_REQUEST = """
import sys
sys.path.insert(0, open("lib/gridbot_slot.txt").read())
from gridbot_firmware import start
loop = start.assemble()
loop.verbs["greedy"] = lambda words: bytearray(10_000_000)
loop.serve()
"""


def test_a_board_that_ran_out_of_memory_restarts_once_its_host_has_left(make_board, tmp_path):
    files = read_image(firmware_image()) | {"main.py": WITH_A_GREEDY_REQUEST}
    real_board = make_board(image=write_image(tmp_path / "greedy.img", files))
    with gridbot.connect(real_board.port) as board:
        with pytest.raises(gridbot.BoardError, match="ran out of memory"):
            board.request("greedy")
        assert board.go("N", 2) and board.position == (0, 2)
        assert real_board.boots == 1
    wait_until(lambda: real_board.boots == 2, "the restart")
    with gridbot.connect(real_board.port) as board:
        assert board.go("N")
