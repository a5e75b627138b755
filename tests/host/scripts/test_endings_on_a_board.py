"""However a script on real MicroPython ends or hangs, the motors stop and the board answers."""

import shutil
import signal
import subprocess
import time

import pytest

import gridbot
from gridbot._transports.base import BAUD
from gridbot._transports.serial_port import SerialTransport
from gridbot_core.limits import LOGGED_OUTPUT_BYTES
from support.cli import HOST, ROOT, host, host_json
from support.micropython_board import state_at, wait_until
from support.micropython_image import firmware_image, write_image
from support.scripted import RobotOnMicroPython, printed_on_board, run

CONNECT = "import gridbot\nboard = gridbot.connect()\n"
DRIVES_ON = CONNECT + "board.go('S', 200)\n"
SWALLOWS = """\
import gridbot, time
print("under way")
while True:
    try:
        while True:
            try:
                gridbot.connect().go("S", 200)
            except BaseException:
                time.sleep(0.01)
    except BaseException:
        pass
"""


@pytest.fixture
def robot(make_board, tmp_path):
    return RobotOnMicroPython(make_board, tmp_path)


def connect(port):
    return gridbot.connect(port, at_start=True)


def assert_it_answers(port):
    with connect(port) as board:
        assert printed_on_board(board, "print(6 * 7)") == "42\n"


def assert_it_stopped_for_good(robot):
    powered = [change[0] for change in robot.truth()]
    assert True in powered and True not in powered[powered.index(False, powered.index(True)) :]


def start_by_button(robot):
    robot.press_until(lambda: state_at(robot.port) == "countdown", "the countdown")


def test_all_that_a_script_prints_and_raises_comes_back(real_board):
    text = "".join(f"{number} \N{CYRILLIC SMALL LETTER YA}\x03#>*\n" for number in range(200))
    cases = [
        (f"import sys\nprint({text!r}, end='')\nsys.stdout.write('!')", "finished", text + "!", ""),
        ("print(1, 2, sep='-', flush=True)\nraise SystemExit", "finished", "1-2\n", ""),
        ("", "finished", "", ""),
        ("import io, sys\nsys.stdout = io.StringIO()\nprint('hidden')", "finished", "", ""),
        (CONNECT + "print(board.go('N', True))\nexit()\n1/0", "finished", "True\n", ""),
        ("import sys\nsys.exit(3)", "failed", "", "SystemExit: 3"),
        (CONNECT + "board.go('x')", "failed", "", 'File "my.py", line 3, in <module>\nInputError'),
        ("def f(): f()\nf()", "failed", "", "maximum recursion depth"),
        ("a = []\nwhile True: a.append(bytes(64) + b'.')", "failed", "", "MemoryError"),
        ("raise OSError('x' * 5000)", "failed", "", "OSError: xxx"),
    ]
    with connect(real_board.port) as board:
        for script, outcome, output, raised in cases:
            result, printed = run(board, script, name="my.py", on_board=True)
            assert (result.outcome, printed) == (outcome, output), result.traceback
            assert raised in result.traceback and bool(raised) == bool(result.traceback)
            assert "gridbot_firmware" not in result.traceback
        assert board.go("E", 2) and board.position == (2, 0)
    assert real_board.boots == 1


@pytest.mark.parametrize("free", [1500, 4000, 9000])
def test_a_board_that_is_short_of_memory_says_so_and_goes_on_serving(real_board, free):
    with connect(real_board.port) as board:
        printed_on_board(board, "pass")  # which loads the code for scripts
        fills = f"""
import builtins, gc
spare = [bytearray(500) for _ in range({free // 500})]
builtins.kept = None
try:
    while True:
        builtins.kept = (builtins.kept, 1)
except MemoryError:
    spare = None
"""
        board.run_script(fills, on_board=True)
        result = board.run_script("a = []\nwhile True: a.append([a])", on_board=True)
        assert result.outcome == "failed" and "too little free memory" in result.traceback
        assert board.status().state == "failed"
    assert b"Traceback" not in real_board.output and real_board.boots == 1


def test_a_script_whose_output_has_backed_up_is_still_ended_by_a_stop(real_board):
    with connect(real_board.port) as board:

        def read_slowly_then_stop(text):
            time.sleep(0.1)
            board.stop()

        result = board.run_script(
            "while True: print('on and on')", output=read_slowly_then_stop, on_board=True
        )
    assert (result.outcome, result.position_known, real_board.boots) == ("stopped", True, 1)


def test_ctrl_c_ends_a_command_whose_script_prints_without_end(real_board, tmp_path):
    (tmp_path / "talk.py").write_text("while True: print('on and on')", encoding="utf-16")
    command = [
        *HOST,
        "run",
        "script",
        tmp_path / "talk.py",
        "--port",
        real_board.port,
        "--on-board",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"on and on\n"
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=30)[1].decode()
    assert process.returncode == 130 and "told to stop" in said
    assert_it_answers(real_board.port)
    assert real_board.boots == 1


def test_a_script_that_swallows_its_stop_never_moves_again_and_the_board_restarts(robot):
    with connect(robot.port) as board:

        def stop_once_it_moves(progress):
            if progress.steps and progress.state == "running":
                board.stop()

        result = board.run_script(SWALLOWS, output=len, watch=stop_once_it_moves, on_board=True)
    assert (result.outcome, result.position_known, robot.board.boots) == ("stopped", False, 2)
    assert_it_answers(robot.port)
    assert_it_stopped_for_good(robot)


@pytest.mark.thorough
def test_without_its_host_the_robot_halts_and_the_next_host_ends_the_script(robot, tmp_path):
    (tmp_path / "far.py").write_text(DRIVES_ON)
    command = [*HOST, "run", "script", tmp_path / "far.py", "--port", robot.port, "--on-board"]
    refused = host(*command[3:], stdin="n\n")
    assert refused.returncode == 2 and not any(change[0] for change in robot.truth())
    with subprocess.Popen([*command, "--at-start"]) as process:
        wait_until(lambda: robot.powered, "the motors")
        process.kill()
    wait_until(lambda: not robot.powered, "the halt")
    with connect(robot.port) as board:
        wait_until(lambda: board.status().state == "stopped", "the script's end")
        assert board.status().on_cell and board.status().steps < 200


def test_the_button_starts_a_stored_script_and_the_log_has_its_end(robot, tmp_path):
    script = CONNECT + "for n in range(1000): print('line', n)\nboard.go('N')\nboard.oops\n"
    (tmp_path / "mine.py").write_text(script)
    assert host_json("run", "script", tmp_path / "mine.py", "--port", robot.port, "--store")[
        "stored"
    ]
    robot.board.power_cycle()
    start_by_button(robot)
    with connect(robot.port) as board:
        wait_until(lambda: board.status().state == "failed", "the script's end")
    robot.board.power_cycle()
    shown = host("log", "--port", robot.port)
    assert shown.returncode == 0 and "failed in its script at 0 1 after 1 step" in shown.stderr
    assert shown.stdout.startswith("[There was no room for what came before.]\n")
    assert 'line 999\nTraceback (most recent call last):\n  File "mine.py", line 5' in shown.stdout
    assert LOGGED_OUTPUT_BYTES < len(shown.stdout) < LOGGED_OUTPUT_BYTES + 500


def test_the_button_stops_a_stored_script_that_swallows_everything(robot):
    with connect(robot.port) as board:
        board.store_script(SWALLOWS)
    start_by_button(robot)
    wait_until(lambda: robot.powered, "the motors")
    robot.hold_button()
    wait_until(lambda: robot.board.boots == 2, "the restart")
    robot.release_button()
    with connect(robot.port) as board:
        log = board.log()
    assert (log.output, log.complete) == ("under way\n", True)
    assert "button was pressed" in log.result.reason
    assert_it_stopped_for_good(robot)


def test_a_stored_script_that_hangs_is_reached_and_a_power_cut_keeps_its_output(robot):
    with connect(robot.port) as board:
        board.store_script("import time\nprint('here')\nwhile True: time.sleep(1)")
    start_by_button(robot)
    with connect(robot.port) as board:
        wait_until(lambda: board.status().state == "running", "the script")
        wait_until(lambda: b"aGVyZQ" in robot.board.image.read_bytes(), "the log")
        with pytest.raises(gridbot.BoardError, match="is running"):
            board.go("N")
    robot.board.power_cycle()
    shown = host("log", "--port", robot.port)
    assert (shown.returncode, shown.stdout) == (4, "here\n") and "lost power" in shown.stderr


def start_at_the_repl(board, script):
    """As mpremote and Thonny do. The caller closes the port, and leaves the script running."""
    since = len(board.output)
    port = SerialTransport(board.port, BAUD)
    port.write(b"\r\x03")
    board.wait_for(b">>> ", since)
    port.write(b"\r\x01")
    board.wait_for(b"raw REPL", since)
    port.write(script.encode() + b"\x04")
    return port


@pytest.mark.parametrize("how", ["ctrl-c", "button", "host stop"])
def test_a_script_at_the_repl_is_stopped(robot, how):
    connect(robot.port).close()
    port = start_at_the_repl(robot.board, DRIVES_ON)
    wait_until(lambda: robot.powered, "the motors")
    if how == "ctrl-c":
        port.write(b"\x03")
    elif how == "button":
        robot.hold_button()
    port.close()
    if how == "host stop":
        assert host("stop", "--port", robot.port).returncode == 0
    robot.board.wait_for(
        b"KeyboardInterrupt" if how == "ctrl-c" else b"RunError: The robot stopped"
    )
    robot.release_button()
    assert_it_answers(robot.port)
    assert_it_stopped_for_good(robot)


def test_a_script_at_the_repl_that_swallows_ctrl_c_lets_mpremote_in_again(robot):
    connect(robot.port).close()
    port = start_at_the_repl(robot.board, SWALLOWS)
    wait_until(lambda: robot.powered, "the motors")
    port.write(b"\r\x03")
    wait_until(lambda: not robot.powered, "the stop")
    port.write(b"\r\x01")
    wait_until(lambda: robot.board.boots == 2, "the restart")
    port.close()
    assert_it_answers(robot.port)
    assert_it_stopped_for_good(robot)


def test_every_form_of_import_works_without_a_soft_reset_and_begins_a_script(real_board):
    connect(real_board.port).close()
    forms = ["from gridbot import *", "from gridbot import connect", "import gridbot"]
    drive = "board = connect(); board.go('N'); print(board.position)"
    forms[-1] += "; connect = gridbot.connect"
    commands = [word for form in forms for word in ("exec", f"{form}\n{drive}")]
    assert real_board.mpremote("resume", *commands).splitlines() == ["(0, 1)"] * 3
    since = len(real_board.output)
    real_board.inject(b"gridbot()\r")
    assert_it_answers(real_board.port)
    assert b"Error" not in real_board.output[since:]


def test_a_script_and_a_log_of_their_first_formats_keep_opening(make_board, tmp_path):
    folder = ROOT / "tests/cases/board-data-script"
    files = {f"gridbot/data/{path.name}": path.read_bytes() for path in folder.iterdir()}
    image = write_image(shutil.copy(firmware_image(), tmp_path), files)
    board = make_board(image=image)
    with connect(board.port) as connected:
        log = connected.log()
    assert (log.output, log.result.outcome, log.replaced) == ("(0, 2)\n", "failed", False)
    assert log.result.traceback.endswith("ZeroDivisionError: divide by zero\n")
    read = """
from gridbot_firmware import start
from gridbot_firmware.storage.program import ProgramStore
from gridbot_firmware.storage.stored_script import read
store = ProgramStore("/gridbot/data", start._loop().supervisor.robot)
text = read(store.open_program(), store.folder)
print(text.name, open(text.folder + "/__main__.py").read().split()[-1])
"""
    assert board.mpremote("resume", "exec", read).split() == ["sample.py", "1/0"]
