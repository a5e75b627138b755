"""The programs of tests/cases/beginners.txt, and how each is held to its run in the simulator."""

import io
import re
from contextlib import chdir
from typing import NamedTuple
from unittest import mock

import pytest

import gridbot
from gridbot_firmware.motion.robot import Robot
from support.cli import ROOT

_MAZE = "#######\n#.....#\n#.#.#.#\n#S#...#\n#######\n"
_TYPED = "\N{CYRILLIC CAPITAL LETTER YA}" * 70 + "\nN\nN\nE\nstop"
# With this, a board says each step that its robot begins, outside the link's frames.
TRACING = {
    "boot.py": """
import sys
sys.path.insert(0, open("lib/gridbot_slot.txt").read().strip())
from gridbot_firmware.motion.robot import Robot
def begin(robot, direction, *rest, begin=Robot.begin, write=sys.stdout.write):
    write("\\nstep " + direction + "\\n")
    begin(robot, direction, *rest)
Robot.begin = begin
"""
}


class Run(NamedTuple):
    outcome: str
    position: tuple
    printed: str
    places: list  # of the traceback
    errors: list
    steps: list


class Program(NamedTuple):
    name: str
    fate: str
    text: str
    files: dict

    def simulate(self, folder):
        """Save it in that folder, and run it there."""
        for name, content in (self.files | {"maze.world": _MAZE}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(content, "utf-8", newline="\r\n")  # as Windows saves it
        with mock.patch.object(Robot, "begin", autospec=True, side_effect=Robot.begin) as begin:
            run = self._run(folder, "sim", on_board=False)
        assert begin.called
        return run._replace(steps=[call.args[1] for call in begin.call_args_list])

    def run(self, folder, port, said, *, on_board):
        """`said` gives all that the board has sent since it was last called."""
        return self._run(folder, port, on_board)._replace(steps=_steps(said()))

    def assert_it_meets_its_fate(self, folder, port, said, simulated):
        if self.fate == "agrees":
            assert self.run(folder, port, said, on_board=True) == simulated, self.name
            return
        how, line, cause = re.fullmatch(r"(stops at )?line (\d+): (.*)", self.fate).groups()
        if how:
            run = self.run(folder, port, said, on_board=True)
            assert (run.places[-1], len(run.errors)) == (("main.py", line), 1), self.name
            assert cause in run.errors[0] and run.steps == simulated.steps[: len(run.steps)]
        else:
            with pytest.raises(gridbot.InputError, match=f"py, line {line}: .*{re.escape(cause)}"):
                self._run(folder, port, on_board=True)
            assert not _steps(said()), self.name

    def _run(self, folder, port, on_board):
        printed = []
        typing = mock.patch("sys.stdin", io.StringIO(_TYPED))
        with chdir(folder), typing, gridbot.connect(port, world="maze.world") as board:
            result = board.run_script(
                self.text, "main.py", output=printed.append, folder=".", on_board=on_board
            )
        places = re.findall(r'(\w+\.py)", line (\d+)', result.traceback)
        words = "" if self.fate == "agrees" else ".*"  # MicroPython has its own for an error.
        errors = re.findall(rf"^\w+Error{words}", result.traceback, re.MULTILINE)
        return Run(result.outcome, result.position, "".join(printed), places, errors, [])


def _steps(said):
    return re.findall(r"\nstep (\w)", said.decode("latin-1"))


def _programs():
    for part in (ROOT / "tests/cases/beginners.txt").read_text("utf-8").split("=== ")[1:]:
        head, *files = re.split(r"^--- ", part, flags=re.MULTILINE)
        title, text = head.split("\n", 1)
        text = "import gridbot; board = gridbot.connect()\n" + text
        yield Program(*title.split(" ", 1), text, dict(file.split("\n", 1) for file in files))


PROGRAMS = {program.name: program for program in _programs()}
