import os
import shlex
import shutil
import signal

import pytest

from support.cli import EXAMPLES, HOST, host_json
from support.installing import needs_posix
from support.micropython_board import wait_until
from support.served import served
from support.terminal import Terminal

needs_posix("a pseudo-terminal")  # tests/windows has the keys of a console

RUN = [*HOST, "run", "boat", EXAMPLES / "BOAT.SOL", "--port", "sim", "--speed", 3]
ARROW = "\x1b[A"


@pytest.mark.parametrize(
    ("hold", "resume", "stop"), [(" ", " ", "s"), ("H", "r", "\x1b"), ("р", "к", "ы")]
)
def test_keys_hold_resume_and_stop_a_run_and_the_terminal_is_restored(hold, resume, stop):
    with Terminal(RUN) as terminal:
        terminal.wait_for("RUNNING")
        terminal.press(hold)
        terminal.wait_for("HELD")
        terminal.press(ARROW + resume)
        terminal.wait_for("RUNNING")
        terminal.press(stop)
        terminal.wait_for("it was told to stop")
        assert terminal.finish() == 1
        assert terminal.echoes


def test_a_host_that_is_told_to_end_restores_the_terminal():
    with Terminal(RUN) as terminal:
        terminal.wait_for("RUNNING")
        terminal.process.terminate()
        assert terminal.finish() == 4
        assert terminal.echoes
        assert not terminal.screen.cursor.hidden


def test_a_stop_key_that_is_typed_before_the_run_keeps_the_robot_at_its_start():
    with Terminal(RUN) as terminal:
        terminal.press("s")
        terminal.wait_for("stopped at 0 0 after 0 steps")
        assert terminal.finish() == 1


def test_a_stop_key_while_the_first_sapper_is_silent_keeps_the_second_at_home(tmp_path):
    frames = tmp_path / "frames"

    def is_unanswered():
        lines = frames.read_text().splitlines() if frames.exists() else []
        return any(" start*" in line for line in lines) and all(" sent " in x for x in lines[-3:])

    with served() as second:
        flags = ["--mine", "-1,0", "--rescue-port", second.port, "--log-frames", frames]
        command = [*HOST, "run", "sapper", EXAMPLES / "input.txt", "--port", "sim", *flags]
        with Terminal([*command, "--speed", 2]) as terminal:
            wait_until(lambda: terminal._read() and is_unanswered(), "the silence")
            terminal.press("s")
            terminal.wait_for("The second robot was not sent")
            assert terminal.finish() == 1
        assert host_json("status", "--port", second.port)["state"] == "idle"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_stops_the_robot_and_says_where_it_is(number):
    with served() as sim, Terminal([*RUN, "--port", sim.port]) as terminal:
        terminal.wait_for("RUNNING")
        terminal.process.send_signal(number)
        terminal.wait_for("it was told to stop", "told to end")
        assert terminal.finish() == 4
        assert host_json("status", "--port", sim.port)["state"] == "stopped"


@pytest.fixture
def shell():
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    bash = ["bash", "--norc"]
    with Terminal(bash, controlling=True, PS1="ready$ ", HISTFILE=os.devnull) as terminal:
        terminal.wait_for("ready$")
        yield terminal


def suspend(shell):
    shell.press("\x1a")
    shell.wait_for("Stopped")
    assert not shell.screen.cursor.hidden
    assert shell.written.rfind(b"\x1b[?1049l") > shell.written.rfind(b"\x1b[?1049h")


def test_ctrl_z_holds_and_gives_the_terminal_back_and_after_fg_the_keys_work(shell, tmp_path):
    frames = tmp_path / "frames"
    shell.press(shlex.join(map(str, [*RUN, "--log-frames", frames])) + "\n")
    shell.wait_for("RUNNING")
    suspend(shell)
    shell.press("fg\n")
    wait_until(lambda: shell._read() and " hold*" in frames.read_text(), "the hold")
    wait_until(lambda: shell._read() and frames.read_text().count(" resume*") > 1, "more")
    shell.press("s")
    shell.wait_for("it was told to stop")
    assert not shell.screen.cursor.hidden


def test_ctrl_z_gives_the_terminal_back_when_the_input_is_not_the_keyboard(shell):
    shell.press(shlex.join(map(str, RUN)) + " < /dev/null\n")
    shell.wait_for("RUNNING")
    suspend(shell)
    shell.press("kill %1; fg\n")
    shell.wait_for("it was told to stop")
