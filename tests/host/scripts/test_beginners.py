"""A beginner's program drives the same track wherever it runs, or is refused before it moves."""

import io
import re

import pytest

import gridbot
from gridbot_firmware.motion.robot import Robot
from support.cli import ROOT
from support.micropython import HEAP_FOR_SOURCE
from support.micropython_image import firmware_image, write_image

MAZE = "#######\n#.....#\n#.#.#.#\n#S#...#\n#######\n"
TYPED = "\N{CYRILLIC CAPITAL LETTER YA}" * 70 + "\nN\nN\nE\nstop"
IN_EVERY_RUN = {"recursive_explorer", "helpers_and_a_route_file", "search_with_the_library"}
# The board says each step that its robot begins, outside the link's frames.
TRACING = """
import sys
sys.path.insert(0, open("lib/gridbot_slot.txt").read().strip())
from gridbot_firmware.motion.robot import Robot
def begin(robot, direction, *rest, begin=Robot.begin, write=sys.stdout.write):
    write("\\nstep " + direction + "\\n")
    begin(robot, direction, *rest)
Robot.begin = begin
"""


def programs():
    for part in (ROOT / "tests/cases/beginners.txt").read_text().split("=== ")[1:]:
        head, *files = re.split(r"^--- ", part, flags=re.MULTILINE)
        title, text = head.split("\n", 1)
        name, fate = title.split(" ", 1)
        text = "import gridbot; board = gridbot.connect()\n" + text
        files = dict(file.split("\n", 1) for file in files)
        marks = () if name in IN_EVERY_RUN else pytest.mark.thorough
        yield pytest.param(text, files, fate, id=name, marks=marks)


@pytest.mark.parametrize(("text", "files", "fate"), list(programs()))
def test_the_tracks_agree_or_nothing_moved(text, files, fate, make_board, tmp_path, monkeypatch):
    for name, content in (files | {"maze.world": MAZE}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, newline="\r\n")  # as Windows saves it
    (tmp_path / "flash.img").write_bytes(firmware_image().read_bytes())
    real = make_board(
        image=write_image(tmp_path / "flash.img", {"boot.py": TRACING}), heap=HEAP_FOR_SOURCE
    )
    monkeypatch.chdir(tmp_path)
    simulated, begin = [], Robot.begin
    monkeypatch.setattr(
        Robot, "begin", lambda robot, way, *rest: simulated.append(way) or begin(robot, way, *rest)
    )

    def run(port, **where):
        monkeypatch.setattr("sys.stdin", io.StringIO(TYPED))
        printed = []
        with gridbot.connect(port, world="maze.world") as board:
            result = board.run_script(text, "main.py", output=printed.append, folder=".", **where)
        place = re.findall(r'(\w+\.py)", line (\d+)', result.traceback)
        error = re.findall(r"^(\w+Error)", result.traceback, re.MULTILINE)
        return result.outcome, result.position, "".join(printed), place, error

    def driven():
        steps, real.output[:] = re.findall(r"\nstep (\w)", real.output.decode("latin-1")), b""
        return steps

    in_the_simulator = run("sim")
    assert simulated
    assert (run(real.port), driven()) == (in_the_simulator, simulated)
    if fate == "agrees":
        assert (run(real.port, on_board=True), driven()) == (in_the_simulator, simulated)
    else:
        line, cause = fate.split(": ", 1)
        with pytest.raises(gridbot.InputError, match=f"main.py, {line}: .*{re.escape(cause)}"):
            run(real.port, on_board=True)
        assert not driven()
