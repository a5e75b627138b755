"""A robot with every new table of a profile, and the programs that it stores in the new formats."""

import dataclasses
import json

import gridbot
from support.floors import FloorRobot
from support.micropython_board import state_at, wait_until

PROFILE = """\
version = 1
extends = "xrp"

[travel_mm]
north = 150
east = 150

[body]
turning_circle_mm = 230

[gyro]
kind = "lsm6dso"
sda = 38
scl = 39
address = 0x6b
reverse = false
ignore_jolts = false

[line]
kind = "analog"
pins = [44, 45]
mine = false

[battery]
pin = 46
divider = 4.03
flat_v = 4.2
shares_usb = true

[servo]
pin = 9
min_us = 600
max_us = 2200
"""
# A field with a size, and a list of games of chips.
TEXTS = {"field.dat": "size 6 5\n1\n3 2 4 2\n", "games.txt": "6 1 5 1 3\n33 23 33 23 20\n"}


# A script with a module and a data file, which needs the PC's rewriting and its world's goal.
SCRIPT_FILES = {
    "main.py": """\
import gridbot
from counting import depth

with gridbot.connect() as board:
    for way, cells in {"N": depth(1), "S": 0}.items():
        print(way, open("route.txt").read().upper()[::-1], cells and board.go(way, cells))
    print(board.position, board.at_goal(), int(29 / 100 * 100))
""",
    "counting.py": "def depth(n):\n    return n and 1 + depth(n - 1)\n",
    "route.txt": "ab",
}
SCRIPTS_WORLD = "G\nS\n"
PROGRAM_FILE = "gridbot/data/program"


def run_stored_script(robot):
    """On real MicroPython, by the button. Returns what it printed, and how it ended."""
    robot.press_until(lambda: state_at(robot.port) == "countdown", "the countdown")
    wait_until(lambda: state_at(robot.port) not in ("countdown", "running"), "its end")
    with gridbot.connect(robot.port) as board:
        log = board.log()
    return [log.output, log.result.outcome, list(log.result.position)]


def read_texts(folder):
    field, games = (
        gridbot.read_field(folder / "field.dat"),
        gridbot.chips_suite(folder / "games.txt"),
    )
    return {
        "size": list(field.size),
        "radars": len(field.radars),
        "games": [str(case).split() for case in games.cases],
    }


def robot_in(folder, profile_file):
    """It stands on a grid of tape. Its files are in `folder`."""
    robot = FloorRobot(profile_file.as_posix(), 7, folder)
    robot.onto_grid(3)
    return robot


def small_field_on_lines(robot):
    with robot.connect(lines=True) as board:
        board.store_boat([("N", 0, 1), ("E", 1, 1)], gridbot.Field(size=(2, 2)))


def forced_past_the_travel(robot):
    with robot.connect(force=True) as board:
        board.store_sapper([("N", 2)])


PROGRAMS = (small_field_on_lines, forced_past_the_travel)


def press_button(robot):
    robot.cable.wait(2500)  # for the gyro to settle
    robot.rig.press_button(200)
    robot.cable.wait(200)
    with robot.connect() as board:
        for _ in range(60):
            robot.cable.wait(1000)
            if board.status().state not in ("countdown", "running"):
                break


def read_back(robot):
    """The log, and what the sensors have learnt."""
    with robot.connect() as board:
        log, learnt = dataclasses.asdict(board.log()), gridbot.Calibrator(board).learnt()
    del log["result"]["reason"]  # whose wording is free to change
    return json.loads(json.dumps({"log": log, "learnt": learnt}))
