"""The goal and the paint on real MicroPython, whose robot has only the PC's word for them."""

import pytest

import gridbot
from gridbot import World
from support.micropython_board import state_at, wait_until
from support.scripted import RobotOnMicroPython

WORLD = World.parse("G\nS\n" + "%\n" * 10 + "!\n")
SCRIPT = """
import gridbot
with gridbot.connect() as board:
    print(board.at_goal(), board.is_painted())
    board.paint()
    print(board.is_painted(), board.go("N", 2), board.at_goal(), board.is_painted())
    print(board.go("S", 2), board.at_goal(), board.is_painted())
"""
PRINTED = "False False\nTrue False True False\nTrue False True\n"
VERDICT = (
    "The robot reached the goal after 1 cell; the shortest way has 1 cell. It did not paint"
    " 1 marked cell, at 0 -11. It painted 1 unmarked cell, at 0 0."
    " It drove 3 cells, with 2 turns and 1 bump."
)


def connect(robot):
    return gridbot.connect(robot.port, at_start=True, tell=lambda text: None, world=WORLD)


def test_a_script_on_the_board_gets_a_verdict(make_board, tmp_path):
    robot, printed = RobotOnMicroPython(make_board, tmp_path), []
    with connect(robot) as board:
        board.run_script(SCRIPT, output=printed.append, on_board=True)
        assert ("".join(printed), str(board.verdict)) == (PRINTED, VERDICT)


def test_a_program_on_the_pc_gets_the_same_and_paint_blinks(make_board, tmp_path):
    robot = RobotOnMicroPython(make_board, tmp_path)
    with connect(robot) as board:
        board.light(False)
        board.status()
        before = len(robot.truth())
        board.paint()
        assert (board.go("N", 2), board.at_goal(), board.go("S", 2)) == (False, True, True)
        assert [lit for _, lit, *_ in robot.truth()[before:]].count(True) == 1
        assert str(board.verdict) == VERDICT


@pytest.mark.thorough
def test_a_stored_script_keeps_its_task(make_board, tmp_path):
    robot = RobotOnMicroPython(make_board, tmp_path)
    with connect(robot) as board:
        board.store_script(SCRIPT)
    robot.press_until(lambda: state_at(robot.port) == "countdown", "the countdown")
    with connect(robot) as board:
        wait_until(lambda: board.status().state == "finished", "the script's end")
        assert board.log().output == PRINTED
