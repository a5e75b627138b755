"""Programs for mms: the protocol, and `host run mouse` on each kind of robot."""

import json
import re
import sys

import pytest

from gridbot import World
from gridbot._games.verdicts import RejectedError
from gridbot._games.world.mouse import Mouse
from gridbot._games.world.trip import Note, Trip
from gridbot._render.pictures.world import draw_trip
from support.cli import HOST, invoke
from support.mice import ASK, MMS_SEARCH
from support.scripted import RobotOnMicroPython
from support.served import served
from support.terminal import Terminal

MAZE = """\
o---o---o---o
|         G |
o   o---o---o
|       |   |
o   o   o   o
|   |       |
o   o---o   o
| S |       |
o---o---o---o
"""


def talk(lines, world=MAZE):
    trip = Trip(World.parse(world))
    mouse = Mouse(trip)
    replies = [mouse.answer(line) for line in lines.split(",")]
    return " ".join(filter(None, replies)), trip


@pytest.mark.parametrize(
    ("lines", "replies", "cell"),
    [
        ("mazeWidth,mazeHeight,wasReset", "3 4 false", (0, 0)),
        (
            "wallFront,wallRight,wallBack,wallLeft,wallFrontLeft",
            "false true true true true",
            (0, 0),
        ),
        ("wallFront 6,wallFront 7,wallFront 0,wallRight 9", "false true false true", (0, 0)),
        ("moveForward 2,turnRight90,wallLeft,moveForwardHalf 2", "ack ack false ack", (1, 2)),
        ("moveForward 999999999", "crash", (0, 3)),
        ("moveForward 0,moveForward -1,moveForward x,moveForwardHalf -1", "crash " * 4, (0, 0)),
        ("turnLeft,moveForward\r\n", "ack crash", (0, 0)),
        ("hello,,turnLeft 2,getStat speed,moveForward 1 1,setColor 0 0 q", "", (0, 0)),
        ("moveForward 2,turnRight,moveForward,ackReset,wallRight", "ack ack ack ack true", (0, 0)),
    ],
)
def test_the_replies_are_those_of_mms(lines, replies, cell):
    said, trip = talk(lines)
    assert (said, trip.cell) == (replies.strip(), cell)


@pytest.mark.parametrize("line", ["moveForwardHalf", "moveForwardHalf 3", "turnLeft45"])
def test_half_steps_and_diagonals_are_refused(line):
    with pytest.raises(RejectedError, match=f"it sent {line}, but a gridbot robot"):
        talk(line)


def test_the_statistics_follow_the_formula_of_mms():
    run = "moveForward 3,turnRight,moveForward 2"
    assert talk("getStat score,getStat best-run-turns,getStat total-distance")[0] == "2000 -1 0"
    asked = "getStat best-run-distance,getStat best-run-effective-distance,getStat score"
    assert talk(f"{run},{asked}")[0].endswith("ack 5 4.5 6.05")
    asked = "getStat current-run-effective-distance,getStat total-turns,getStat score"
    assert talk(f"{run},ackReset,{run},{asked}")[0].endswith("ack 19.5 2 8.1")


def test_each_drawing_lasts_from_one_step_to_another():
    _, trip = talk(
        "setColor 0 0 r,setText 1 1 <b> é 456789,setWall 0 0 e,setColor 9 9 r,moveForward,"
        "clearAllColor,setColor 0 0 r,clearWall 1 0 w,moveForward,setColor 0 0 G"
    )
    assert sorted(trip.notes()) == [
        Note("colour", (0, 0), "green", 2),
        Note("colour", (0, 0), "red", 0, 2),
        Note("text", (1, 1), "<b> ? 4567", 0),
        Note("wall", (0.5, 0), "|", 0, 1),
    ]
    pages = [
        draw_trip(each, "", failed=True).html()
        for each in (trip, Trip.parse(trip.world, str(trip)))
    ]
    assert pages[0] == pages[1]
    assert "&lt;b&gt; ?" in pages[0]


def test_the_replay_shows_each_colour_in_its_time(chromium):
    _, trip = talk("setColor 0 0 r,moveForward,setColor 0 0 G,setText 0 1 far,moveForward")
    page = chromium.new_page()
    page.set_content(draw_trip(trip, "Mouse", failed=False).html())
    marks = "path[fill=red]", "path[fill=green]", "text:text-is('far')"
    for key, shown in ("Home", [True, False, False]), ("End", [False, True, True]):
        page.locator("input[type=range]").press(key)
        assert [page.locator(mark).is_visible() for mark in marks] == shown


@pytest.fixture
def arguments(tmp_path):
    def arguments(program, port="sim", *flags, world=MAZE):
        (tmp_path / "maze.txt").write_text(world)
        flags = "--world", tmp_path / "maze.txt", "--port", port, "--at-start", *flags
        return "run", "mouse", *flags, "--", sys.executable, "-c", program

    return arguments


def run(words, exit_code):
    """`--json` must come before the command."""
    done = invoke(*words[:2], "--json", *words[2:], exit_code=exit_code)
    return json.loads(done.stdout), done.stderr


def test_a_program_drives_the_simulated_robot(arguments, tmp_path):
    facts, _ = run(arguments(MMS_SEARCH, "sim", "--picture", tmp_path / "run.svg"), 0)
    assert (facts["verdict"]["cells_to_goal"], facts["verdict"]["cells"]) == (5, 22)
    assert 'fill="navy"' in (tmp_path / "run.svg").read_text()


def test_much_drawing_is_no_flood(arguments):
    program = ASK + "print('moveForward 3' + '\\nsetText 0 0 12345' * 10_000); input()\n"
    run(arguments(program + "ask('turnRight'); ask('moveForward 2')"), 0)


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("import time; time.sleep(60)", "perhaps a line is not flushed"),
        ("while True: pass", "it ran for more than 1 s"),
        ("ask('moveForward'); 1 / 0", "ZeroDivisionError"),
        ("while True: print('turnLeft')", "without waiting for the replies"),
        ("while True: print('wallFront')", "standing for 1 s|wrote more than"),
        ("while True: ask('turnLeft')", "it turned 100 times without a move"),
        ("while True: ask('moveForward')", "had not ended after 1,000 moves"),
    ],
)
@pytest.mark.thorough
def test_a_runaway_program_is_ended(arguments, program, reason):
    facts, _ = run(arguments(ASK + program, "sim", "--time-limit", 1), 1)
    assert re.search(reason, facts["reason"])


@pytest.mark.parametrize("ending", ["raise SystemExit(3)", "while True: print('turnLeft')"])
def test_a_program_that_dies_or_floods_stops_the_motors(arguments, make_board, tmp_path, ending):
    robot = RobotOnMicroPython(make_board, tmp_path)
    # It waits for the motors, since a move that is still to begin is simply never made.
    program = f"""{ASK}
import pathlib, time
ask('turnRight')
truth = pathlib.Path({str(tmp_path / "truth")!r})
before = truth.read_text().count('[true')
print('moveForward 40', flush=True)
while truth.read_text().count('[true') == before: time.sleep(0.01)
{ending}"""
    facts, _ = run(arguments(program, robot.port, "--force", world="S" + "." * 40 + "G"), 1)
    assert (facts["outcome"], robot.powered) == ("stopped", False)
    assert facts["steps"] < 40


@pytest.mark.thorough
def test_a_robot_with_a_sonar_finds_walls_that_the_map_lacks(arguments, tmp_path):
    (tmp_path / "real.txt").write_text(MAZE)
    program = ASK + "said = [*map(ask, ['wallRight', 'wallFront', 'moveForward 9', 'wallRight'])]\n"
    program += "assert said == ['true', 'false', 'crash', 'false'], said\n"
    program += "ask('turnRight'); ask('moveForward 2')"
    with served("--board", "xrp", "--world", tmp_path / "real.txt") as sim:
        facts, _ = run(arguments(program, sim.port, world="..G\n...\n...\nS..\n"), 0)
    assert facts["verdict"]["cells"] == 5


def test_the_keys_reset_the_mouse_and_stop_one_that_hangs(arguments):
    program = ASK + (
        "ask('moveForward 2')\nwhile ask('wasReset') == 'false': pass\nask('ackReset'); input()"
    )
    with Terminal([*HOST, *arguments(program)], columns=100) as terminal:
        terminal.wait_for("It is at 0 2")
        terminal.press("0")
        terminal.wait_for("drove 4 cells. It is at 0 0, facing north")
        terminal.press("s")
        assert terminal.finish() == 1
        assert "it was told to stop" in terminal.text


def test_the_live_view_shows_paint_as_it_is_added(tmp_path):
    (tmp_path / "w.world").write_text("S..\n")
    script = "import gridbot, time\nb = gridbot.connect(); b.go('E'); b.paint(); b.go('E')\n"
    (tmp_path / "s.py").write_text(script + "time.sleep(60)")
    flags = tmp_path / "s.py", "--port", "sim", "--world", tmp_path / "w.world"
    with Terminal([*HOST, "run", "script", *flags]) as terminal:
        assert terminal.wait_for("% painted", "It is at 2 0").count("%") == 2
