"""The commands that talk to a board, run as a user runs them, on simulated boards."""

import subprocess

import pytest
from click.testing import CliRunner

import gridbot
from gridbot._cli.main import cli
from support.cable import physical_cable, plug_in
from support.cli import EXAMPLES, HOST, host, host_json, invoke
from support.installing import needs_posix
from support.micropython_board import state_at, wait_until
from support.served import served

FIELD, SOLUTION, SAPPER = (EXAMPLES / name for name in ("BOAT.DAT", "BOAT.SOL", "input.txt"))


def test_the_main_job_on_the_simulated_board():
    facts = host_json("plan", "boat", FIELD, "--send", "sim")
    assert (facts["arrival"], facts["commands"]) == (78, ["N 0 39", "E 39 39"])
    assert (facts["outcome"], facts["simulated"]) == ("arrived", True)
    assert (facts["position"], facts["steps"]) == ([39, 39], 78)


@pytest.mark.parametrize(
    ("program", "outcome", "position", "words"),
    [
        ("E 3 0\nN 3 39", "hit", [3, 3], "hit by radar 1 at 6.000 s"),
        ("n 0 2\nw 5 2", "lost", [0, 2], "lost off the edge"),
        ("N 0 20", "short", [0, 20], "not at 39 39"),
        ("N 0 20\nE 0 20", "stopped", [0, 20], "cannot stand still"),
    ],
)
def test_a_bad_program_exits_1_with_what_the_board_reported(program, outcome, position, words):
    facts = host_json(
        "run", "boat", "-", "--field", FIELD, "--port", "sim", stdin=program, exit_code=1
    )
    assert (facts["outcome"], facts["position"]) == (outcome, position)
    assert words in facts["reason"]


def test_a_fault_is_one_json_object_too():
    facts = host_json("run", "boat", SOLUTION, "--port", "no-such-port", exit_code=4)
    assert "no-such-port: no such port" in facts["error"]


@pytest.mark.parametrize("options", [(), ("--socket",)])
def test_host_sim_serves_one_client_after_another(options):
    with served(*options) as sim:
        assert host_json("status", "--port", sim.port)["state"] == "idle"
        assert host_json("jog", "w", 2, "--port", sim.port)["position"] == [-2, 0]
        with gridbot.connect(sim.port) as board:
            board.go("N")
        assert "0 1, after 1 step\n" in invoke("status", "--port", sim.port).stdout
        with gridbot.connect(sim.port) as board:
            assert board.run_boat(gridbot.read_boat_program(SOLUTION)).outcome == "arrived"
        assert "39 39, after 78 steps" in host("status", "--port", sim.port).stdout


def test_a_second_client_on_a_socket_is_told_that_the_port_is_busy():
    with served("--socket") as sim, gridbot.connect(sim.port) as board:
        refused = host("stop", "--port", sim.port)
        assert (refused.returncode, "Ctrl-C" in refused.stderr) == (4, True)
        assert board.go("N")


@pytest.mark.parametrize(
    ("rescue_port", "resume", "asks"),
    [(None, False, True), ("alias", False, True), ("sim", True, True), ("sim", False, False)],
)
def test_at_start_never_answers_for_a_robot_that_may_have_moved(
    rescue_port, resume, asks, tmp_path, monkeypatch
):
    if rescue_port == "alias":
        needs_posix("symbolic links")
        (tmp_path / "alias").symlink_to("first")
    monkeypatch.chdir(tmp_path)
    first, second = (physical_cable(tmp_path / name) for name in ("flash1", "flash2"))
    plug_in(monkeypatch, first=first, sim=second)
    flags = ["--port", "first", "--mine", "-4,1", "--at-start", "--rescue"]
    if rescue_port:
        flags += ["--rescue-port", rescue_port]
    if resume:
        first.after(200, first.unplug)
        with pytest.raises(gridbot.RunError):
            first.connect(speed=10, at_start=True).run_sapper(SAPPER, mines=[(-4, 1)])
        flags.append("--resume")
    done = invoke("run", "sapper", SAPPER, *flags)
    unasked = "Does it stand at the start" not in done.stderr
    assert unasked != asks
    assert (done.exit_code, len(first.driven + second.driven)) == ((2, 5) if asks else (0, 9))


def test_a_silence_without_rescue_prints_the_route_and_exits_1():
    flags = "--port", "sim", "--mine", "3,0", "--trail", "cells"
    done = host("run", "sapper", "-", *flags, stdin="4\nN 3\nO 1\nS 3\nO 5\n")
    assert (done.returncode, done.stdout) == (1, "1\nO 1\n")
    assert "went silent in command 4" in done.stderr


def test_the_rescue_can_go_to_another_board():
    with served() as second:
        facts = host_json(
            *("run", "sapper", SAPPER, "--port", "sim"),
            *("--mine", "-3,2", "--mine", "7,7", "--rescue-port", second.port),
        )
        assert (facts["outcome"], facts["position"]) == ("arrived", [-4, 2])
        assert host_json("status", "--port", second.port)["position"] == [-4, 2]


def test_a_wrong_rescue_port_is_found_out_before_the_first_robot_sets_out(tmp_path):
    done = host("run", "sapper", SAPPER, "--port", "sim", "--rescue-port", tmp_path / "none")
    assert (done.returncode, "running" in done.stderr) == (4, False)


def test_an_empty_port_name_never_stands_for_whichever_board_is_there():
    for command in (("plan", "boat", FIELD, "--send"), ("status", "--port"), ("flash", "--port")):
        done = host(*command, "")
        assert (done.returncode, "name is empty" in done.stderr) == (2, True)


def test_reports_never_overwrite_a_program_that_comes_through_stdin(tmp_path):
    program = tmp_path / "input.txt"
    program.write_text("1\nW 4\n")
    with open(program) as stdin:
        command = [*HOST, "run", "sapper", "-", "--port", "sim", "--reports", program]
        assert subprocess.run(command, stdin=stdin, timeout=60, check=False).returncode == 2


def test_reports_never_overwrite_the_program(tmp_path):
    program, link = tmp_path / "input.txt", tmp_path / "link.txt"
    program.write_text("2\nW 4\nN 2\n")
    link.hardlink_to(program)
    done = host("run", "sapper", program, "--port", "sim", "--mine", "-1,0", "--reports", link)
    assert (done.returncode, program.read_text()) == (2, "2\nW 4\nN 2\n")


@pytest.mark.parametrize("name", ["no/folder", "too long" * 50])
def test_reports_that_cannot_be_saved_are_found_out_before_the_robot_moves(tmp_path, name):
    with served() as sim:
        done = host("run", "sapper", SAPPER, "--port", sim.port, "--reports", tmp_path / name)
        assert done.returncode == 2
        assert host_json("status", "--port", sim.port)["steps"] == 0


def test_store_button_log_and_plan_make_a_rescue(tmp_path):
    with served() as sim:
        stored = host("run", "sapper", SAPPER, "--port", sim.port, "--mine", "-2,-1", "--store")
        assert "press the board's button" in stored.stderr
        sim.stdin.write("\n")
        sim.stdin.flush()
        wait_until(lambda: state_at(sim.port) == "silent", "the stored run")
        assert host("log", "--port", sim.port, "-o", tmp_path / "input.txt").returncode == 0
    assert host("plan", "sapper", tmp_path / "input.txt").stdout == "3\nW 4\nN 2\nO 2\n"


def test_the_picture_of_a_stored_sapper_has_its_world(tmp_path):
    world, picture = EXAMPLES / "room.world", tmp_path / "a.svg"
    flags = "--port", "sim", "--store", "--world", world, "--picture", picture
    invoke("run", "sapper", SAPPER, *flags, exit_code=0)
    assert picture.read_text("utf-8") == gridbot.draw_sapper(SAPPER, world=world).svg()


@pytest.mark.thorough
def test_a_profile_is_tried_on_simulated_pins_and_keeps_its_travel_limits():
    with served("--board", "gantry") as sim:
        facts = host_json("plan", "boat", FIELD, "--send", sim.port)
        assert (facts["outcome"], facts["simulated"]) == ("arrived", True)
        refused = host("run", "boat", SOLUTION, "--port", sim.port, "--cell", 50)
        assert refused.returncode == 2
        assert "1950 mm north" in refused.stderr
        stored = host("run", "boat", SOLUTION, "--port", sim.port, "--store")
        assert "it needs clear floor: 390 mm ahead" in stored.stderr


@pytest.mark.parametrize(
    "flags",
    [
        ("--speed", "0"),
        ("--speed", "nan"),
        ("--speed", "fast"),
        ("--cell", "0"),
        ("--mine", "1"),
        ("--mine", "0,0"),
        ("--store", "--resume"),
        ("--store", "--rescue"),
        ("--reports", "same.svg", "--picture", "same.svg"),
    ],
)
def test_bad_flags_exit_2(flags):
    done = host("run", "sapper", SAPPER, "--port", "sim", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "check boat - -",
        "check sapper - -",
        "show sapper - - -o a.svg",
        "run boat - --field - --port sim",
    ],
)
def test_two_files_cannot_both_be_standard_input(words):
    done = invoke(*words.split(), stdin="0\n", exit_code=2)
    assert "Only one of the two files" in done.stderr


def test_a_file_in_place_of_the_problem_is_answered_with_the_choices():
    done = host("run", "find_wall.py")
    assert done.returncode == 2
    assert "boat, sapper, script or mouse, not 'find_wall.py'" in done.stderr
    assert "Example: host run boat" in done.stderr


def test_a_missing_option_lists_its_choices_on_one_line():
    done = invoke("export", "boat", "-o", "boat")
    assert "Choose from: kattis, testlib" in done.stderr


@pytest.mark.parametrize("command", ["sim", "show floor"])
def test_the_shell_completes_a_profile_as_a_file(command):
    words = ["host", *command.split(), "--board", "my"]
    asking = {"COMP_WORDS": " ".join(words), "COMP_CWORD": str(len(words) - 1)}
    done = CliRunner().invoke(
        cli, prog_name="host", env=asking | {"_HOST_COMPLETE": "bash_complete"}
    )
    assert done.stdout == "file,my\n"
