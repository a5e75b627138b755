"""Scripts for a simulated robot, what is refused, and what only a script on the PC can do."""

import json
import signal
import subprocess
from functools import partial

import pytest
from click.testing import CliRunner

import gridbot
from gridbot import BoardError, InputError, RunError
from gridbot._cli.main import cli
from support.cli import EXAMPLES, HOST
from support.installing import needs_posix
from support.rig_cable import RigCable, profile
from support.wifi_cable import WifiCable

CONNECT = "import gridbot\nboard = gridbot.connect()\n"


def run(tmp_path, content, *options):
    (tmp_path / "mine.py").write_bytes(content if isinstance(content, bytes) else content.encode())
    arguments = ["run", "script", str(tmp_path / "mine.py"), "--port", "sim", *map(str, options)]
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_script_runs_however_it_was_saved(tmp_path, encoding):
    done = run(tmp_path, "if True:\r\n\tprint('Привет, робот')\r\n".encode(encoding))
    assert (done.exit_code, done.stdout) == (0, "Привет, робот\n")


def test_a_traceback_has_only_the_users_lines(tmp_path):
    done = run(tmp_path, CONNECT + "board.go('N')\nboard.go('up')\n")
    assert done.exit_code == 1
    assert done.stderr.count("File ") == 1 and '"mine.py", line 4' in done.stderr
    assert "    board.go('up')\n" in done.stderr and "\nInputError: 'up' is not" in done.stderr
    assert "failed in its script at 0 1" in done.stderr
    assert "'Board' object has no attribute 'og'" in run(tmp_path, CONNECT + "board.og()").stderr
    assert run(tmp_path, CONNECT + "gridbot.forward()").stderr.count("File ") == 1


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("print('moved')\nwhile True\n", "mine.py, line 2: Python cannot read this"),
        ("#" * 2**20 + "\nprint('moved')", "limit"),
        (bytes(range(256)), "binary"),
        (b"# coding: klingon\nprint('moved')", "unknown encoding: klingon"),
        (b"# coding: utf-8\n\nprint('caf\xe9')", "the encoding that it declares"),
    ],
    ids=["syntax", "size", "binary", "unknown encoding", "untrue encoding"],
)
def test_a_bad_file_is_refused_before_anything_runs(tmp_path, script, cause):
    done = run(tmp_path, script)
    assert (done.exit_code, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.parametrize(
    ("head", "encoding", "word"),
    [
        ("# coding: cp1252", "cp1252", "café"),
        ("#!/usr/bin/python\r\n# -*- coding: koi8-r -*-", "koi8-r", "привет"),
        ("pass\n# coding: cp1252", "utf-8", "café"),  # Python obeys none after a line of code.
        ("", "cp1251", "привет"),
        ("", "utf-16", "café"),
    ],
)
def test_a_script_is_read_in_the_encoding_that_it_declares(tmp_path, head, encoding, word):
    assert run(tmp_path, f"{head}\nprint('{word}')\n".encode(encoding)).stdout == f"{word}\n"


def test_json_has_the_whole_output_or_says_how_much_is_left_out(tmp_path, monkeypatch):
    script, whole = "for i in range(300): print(f'{i:999}')", [f"{i:999}\n" for i in range(300)]
    facts = json.loads(run(tmp_path, script, "--json").stdout)
    assert (facts["output"], facts["output_omitted"]) == ("".join(whole), 0)
    monkeypatch.setattr("gridbot._cli.script_terminal._KEPT_OUTPUT", 7000)
    facts = json.loads(run(tmp_path, script, "--json").stdout)
    assert (facts["output"], facts["output_omitted"]) == ("".join(whole[-7:]), 293_000)


def test_whatever_port_a_script_names_it_gets_the_simulated_robot_in_its_world(tmp_path):
    script = """from gridbot import connect
with connect("no-such-port") as board:
    board.wait_for_button()
    board.go("E", 3)
    print(board.on_mine(), board.go("N", 3), board.go("E"), board.position)
    board.stop()
"""
    done = run(tmp_path, script, "--world", EXAMPLES / "minefield.world", "--json")
    assert done.exit_code == 0, done.stderr
    assert '"output": "True True False (2, 3)\\n"' in done.stdout
    with pytest.raises(BoardError, match="no-such-port"):
        gridbot.connect(str(tmp_path / "no-such-port"))


def test_after_a_stop_the_script_cannot_move_the_robot_again():
    script = (
        CONNECT + "for _ in range(3):\n try: board.go('N', 5000)\n except Exception: print('no')"
    )
    with gridbot.connect("sim", speed=100) as board:
        printed, stop = [], lambda progress: progress.steps >= 5 and board.stop()
        result = board.run_script(script, output=printed.append, watch=stop)
    assert (result.outcome, "".join(printed)) == ("stopped", "no\n" * 3)
    assert 5 <= result.steps < 5000


@pytest.mark.parametrize("call", ["go('N')", "wait_for_button()"])
def test_nor_can_it_after_the_button(tmp_path, call):
    script = f"""
for call in (lambda: board.{call}, lambda: gridbot.connect().go("E"), lambda: board.face("S")):
    try:
        call()
    except gridbot.RunError:
        print("no")
"""
    cable = RigCable(profile("gantry"), tmp_path)
    cable.press_button = lambda: cable.rig.press_button(3000)

    def press_once_it_moves():
        if cable.rig.pose[1] > 5:
            cable.each_pass = None
            cable.rig.press_button(100)

    cable.each_pass = press_once_it_moves
    with gridbot.connect(cable, at_start=True, ask=lambda question: True) as board:
        printed = []
        result = board.run_script(CONNECT + script, output=printed.append)
        assert board.status().state == "stopped"
    assert (result.outcome, "".join(printed), cable.rig.pose[0]) == ("stopped", "no\n" * 3, 0)
    assert "button was pressed" in result.reason


def test_ctrl_c_ends_the_command_even_if_its_script_swallows_it(tmp_path):
    needs_posix("signals")
    script = "import time\nwhile True:\n try:\n  print('on')\n  time.sleep(9)\n except: pass"
    (tmp_path / "mine.py").write_text(script)
    command = [*HOST, "run", "script", tmp_path / "mine.py", "--port", "sim"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"on\n"
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=30)[1]
    assert process.returncode == 130 and b"did not end" in said


def test_ctrl_c_in_a_move_shows_only_the_users_lines(tmp_path):
    needs_posix("signals")
    (tmp_path / "mine.py").write_text(
        CONNECT + "board.go('N', 9, watch=lambda _: print('on', flush=True))"
    )
    command = [*HOST, "run", "script", tmp_path / "mine.py", "--port", "sim", "--speed", "0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"on\n"
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert said.count(b'File "') == said.count(b'mine.py"') > 0


def test_a_script_chooses_its_own_speed_as_it_does_on_a_board():
    script = "import gridbot\ngridbot.connect(speed=500).go('N')"
    with gridbot.connect("sim", speed=1000) as board:
        board.run_script(script)
        assert board.request("run")[3] == "2000"
        board.run_sapper([("N", 1)])
        assert board.request("run")[3] == "1000"


def test_no_code_reaches_a_board_but_by_its_one_request_over_usb(tmp_path):
    head = "new script 1 0 0 label"
    with WifiCable(tmp_path).connect() as board:
        for call in (partial(board.run_script, on_board=True), board.store_script):
            with pytest.raises(BoardError, match="only over USB"):
                call("print(1)")
        with pytest.raises(BoardError, match="only over USB"):
            board.request(f"script {head}")
        for request in (head, f"store {head}"):
            with pytest.raises(BoardError, match="did not understand"):
                board.request(request)
    with gridbot.connect("sim") as board:  # whose link is not USB, just as a UART's is not
        with pytest.raises(BoardError, match="only over USB"):
            board.request(f"script {head}")
        with pytest.raises(BoardError, match="cannot store"):
            board.store_script("print(1)")
        with pytest.raises(InputError, match="must be a str"):
            board.run_script(b"print(1)")


def test_a_press_ends_a_wait_and_starts_nothing_but_holding_the_button_is_a_stop(tmp_path):
    cable = RigCable(profile("gantry"), tmp_path)
    with cable.connect() as board:
        board.store_sapper([("N", 1)])
        board.go("E")
        cable.press_button = lambda: cable.rig.press_button(500)
        board.wait_for_button()
        cable.wait(4000)
        assert board.go("E") and board.position == (2, 0)
        cable.press_button = lambda: cable.rig.press_button(3000)
        with pytest.raises(RunError, match="button was pressed"):
            board.wait_for_button()


def test_what_the_callers_callbacks_print_is_not_the_scripts_output(capsys):
    with gridbot.connect("sim") as board:
        result = board.run_script(
            CONNECT + "board.go('N')\nprint('done', end='')",
            output=lambda text: print(text.upper(), end=""),
            watch=lambda progress: print("watched"),
        )
    assert result.outcome == "finished"
    assert set(capsys.readouterr().out.split()) == {"watched", "DONE"}


@pytest.mark.parametrize("cell", [True, 150.0])
def test_connect_takes_the_cell_sizes_that_it_takes_on_a_board(cell):
    with gridbot.connect("sim", cell=cell) as board:
        assert board.go("N")
