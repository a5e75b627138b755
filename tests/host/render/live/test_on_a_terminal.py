"""The views on a real pseudo-terminal, and without one."""

import io
import json
import re
import subprocess
import sys
import time

import gridbot
from gridbot._render.live.boat import BoatView
from gridbot._render.live.watch import watching
from support.cli import EXAMPLES, HOST
from support.terminal import Terminal

SAIL = [*HOST, "plan", "boat", EXAMPLES / "BOAT.DAT", "--send", "sim"]
COLOUR = re.compile(rb"\x1b\[(\d+;)*3\d(;\d+)*m")
MAIN_SCREEN, CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


def test_a_run_is_watched_held_resized_and_stopped():
    with Terminal([*SAIL, "--speed", "2"]) as terminal:
        terminal.wait_for("RUNNING", "> N 0 39", "h hold", "@", "─39┘")
        terminal.press("h")
        terminal.wait_for("HELD", "r resume")
        terminal.resize(44, 14)
        terminal.wait_for("HELD  at 0", ", step ", "r resume  s or Esc")
        terminal.resize(120, 44)
        terminal.wait_for("└0" + "─" * 77 + "39┘", "Command 1 of 2")
        terminal.press("s")
        assert terminal.finish() == 1
        assert "STOPPED" in terminal.text
    assert COLOUR.search(terminal.written)
    assert MAIN_SCREEN in terminal.written and CURSOR in terminal.written


def test_it_does_without_colour_and_unicode_and_keeps_off_stdout():
    settings = {"NO_COLOR": "1", "PYTHONIOENCODING": "cp1252", "stdout": subprocess.PIPE}
    with Terminal([*SAIL, "--speed", "200", "--json"], **settings) as terminal:
        assert terminal.finish() == 0
        assert json.loads(terminal.process.communicate()[0])["outcome"] == "arrived"
        assert "ARRIVED" in terminal.text and "#" * 39 + "@" in terminal.text
    assert terminal.written.isascii() and b"\\u" not in terminal.written
    assert not COLOUR.search(terminal.written)


def test_a_terminal_that_nobody_reads_does_not_hold_up_the_run(tmp_path):
    done = tmp_path / "done"
    script = f"""
import os, pathlib, termios, gridbot
from gridbot._render.live.boat import BoatView
from gridbot._render.live.watch import watching
termios.tcflow(2, termios.TCOOFF)  # as Ctrl-S does
plan = gridbot.plan_boat(gridbot.Field())
boat = BoatView(plan.field, plan.commands)
with gridbot.connect("sim", speed=150) as board, watching(boat) as show:
    run = board.run_boat(plan.commands, watch=show)
    pathlib.Path({str(done)!r}).write_text(run.outcome)
    termios.tcflow(2, termios.TCOON)
"""
    with Terminal([sys.executable, "-c", script]) as terminal:
        assert terminal.finish() == 0
        assert done.read_text() == "arrived"
        assert "Step 78 of 78" in terminal.text


def test_the_status_line_of_a_long_plan_leaves_nothing_behind():
    script = """
import itertools, sys
from gridbot._render.live.status import planning_status
with planning_status(clock=itertools.count().__next__) as progress:
    progress("a message much longer than the terminal is wide " * 3)
    progress("short")
    sys.stdin.read()
print("done")
"""
    with Terminal([sys.executable, "-c", script], columns=40) as terminal:
        terminal.wait_for("/ Working for 2 s: short\n")
        terminal.press("\x04")
        assert terminal.finish() == 0
        assert terminal.text.strip() == "done"


def test_without_a_terminal_rich_is_not_even_loaded():
    command = [sys.executable, "-X", "importtime", "-m", "gridbot", *SAIL[1:]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert "gridbot._render.live.watch" in done.stderr
    assert not re.search(r"\| +rich", done.stderr)
    assert "\x1b" not in done.stderr


def test_without_a_terminal_a_line_comes_for_each_quarter_and_each_hold(monkeypatch):
    stderr = io.StringIO()
    monkeypatch.setattr(sys, "stderr", stderr)

    def wait_for_line(number):
        deadline = time.monotonic() + 30
        while stderr.getvalue().count("\n") < number:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    with watching(BoatView(gridbot.Field(), [gridbot.BoatCommand("N", 0, 20)])) as show:
        for number, (state, steps) in enumerate([("running", 4), ("running", 5), ("held", 6)], 1):
            show(gridbot.Progress(state, (0, steps), steps, 0))
            wait_for_line(number)
    assert stderr.getvalue().splitlines() == [
        "Boat: running 1 command, 20 steps.",
        "Boat: running at 0 5, step 5 of 20, command 1 of 1 (N 0 20).",
        "Boat: held at 0 6, step 6 of 20, command 1 of 1 (N 0 20).",
    ]


def test_the_solver_tells_a_person_that_it_waits_for_a_jury():
    with Terminal([*HOST, "solve", "chips"]) as terminal:
        terminal.wait_for("You are the jury")
        terminal.press("5\n")
        terminal.wait_for("0 1 D")
