"""Each script here must print the same on the PC, on the board, and under mpremote."""

import math
import threading
import time
from functools import partial

import pytest

import gridbot
from support.arena import learn_floor
from support.micropython_board import wait_until
from support.rig_cable import RigCable, profile
from support.scripted import CELL, MINE, SHORT_MM, WALL, RobotOnMicroPython, printed_on_board, robot

HEAD = """\
import gridbot
def refusal(call, *arguments, **named):
    try:
        call(*arguments, **named)
    except gridbot.GridbotError as error:
        return "InputError" if isinstance(error, gridbot.InputError) else "BoardError"
"""


class OnThePc:
    def __init__(self, folder, data, tape=False):
        self.port = self.cable = RigCable(data, folder)
        world = self.cable.rig.world
        if tape:
            world.floor.lay_grid(CELL)
            self.cable.rig.body.start = 0, -SHORT_MM
        world.boxes, world.mines, world.mine_mm = [WALL], [MINE], 75
        self._led = self.cable.rig.chip.line(data["led"])

    def run(self, text):
        self.cable.rig.put_at_start()
        return run_over(self.cable, text)

    def press_when_lit(self):
        self.cable.press_button = lambda: self.cable.rig.press_button(600)

    def lit_and_pose(self):
        return bool(self._led.level), *self.cable.rig.pose


class OnTheBoard(RobotOnMicroPython):
    def run(self, text):
        return run_over(self.port, text)

    def press_when_lit(self):
        def press():
            wait_until(lambda: self.truth() and self.truth()[-1][1], "the light")
            time.sleep(0.5)
            self.hold_button()
            time.sleep(1)
            self.release_button()

        threading.Thread(target=press, daemon=True).start()

    def lit_and_pose(self):
        return self.truth()[-1][1:]


class UnderMpremote(OnTheBoard):
    def run(self, text):
        path = self.board.folder / "script.py"
        path.write_text(text)
        return self.board.mpremote("run", path).replace("\r\n", "\n")


def run_over(port, text):
    with gridbot.connect(port, at_start=True, tell=lambda text: None) as board:
        return printed_on_board(board, text)


@pytest.fixture(params=[OnThePc, OnTheBoard, UnderMpremote])
def make_place(request, make_board, tmp_path):
    if request.param is OnThePc:
        return partial(OnThePc, tmp_path)
    return partial(request.param, make_board, tmp_path)


DRIVING = """
with gridbot.connect() as board:
    print(board.position, board.heading, board.on_mine(), board.way_is_free())
    print(board.go("n", 3.0), board.position, board.on_mine(), board.way_is_free())
    board.face("W")
    print(board.heading, board.position, board.way_is_free())
    print(refusal(board.go, "up"), refusal(board.face, None), refusal(board.go, "S", 0))
    print(refusal(board.go, "S", 1.5), refusal(board.go, "S", "1"), refusal(board.go, "E", 3))
    board.light(True)
    print(board.go("O", 2), board.heading, board.on_mine(), board.way_is_free())
print(refusal(board.go, "S"), board.position, board.heading, refusal(gridbot.connect, cell=0))
with gridbot.connect() as board:
    board.face("S")
def elsewhere():
    import gridbot
    return gridbot.connect().position
print(elsewhere())
"""
DRIVEN = """\
(0, 0) N False True
False (0, 1) True False
W (0, 1) True
InputError InputError InputError
InputError InputError InputError
True E False False
BoardError (2, 1) E InputError
(2, 1)
"""

GAMES = """
from gridbot import *
plan = plan_sapper([("W", 4), ("N", 2), ("O", 2), ("S", 3)])
print([tuple(command) for command in plan], plan.length, plan.target, repr(str(plan)))
print(gridbot.plan_sapper([("N", 1), ("E", 1), ("S", 1)], trail="cells").length)
print(refusal(gridbot.plan_sapper, [("N", 20)]), refusal(gridbot.plan_sapper, [], trail="x"))
for n in (2, 50):
    game = gridbot.solve_chips(gridbot.ChipsGame(n, chips=((2, 1), (1, n))))
    print(game.verdict, game.answer, len(game.moves) < 3 * n)
game = gridbot.ChipsGame(3, chips=[[1, 1], [2, 1]])
print(game.move(1, "R"), game.move(2, "U"), game.moves_left, refusal(game.move, 3, "U"))
print(refusal(game.answer, 1, 2), game.over)
print(game.answer((1, 1), (3, 3)).verdict, refusal(game.move, 1, "U"), game.over)
print(refusal(gridbot.ChipsGame, 1), refusal(gridbot.ChipsGame, 3, chips=((1, 1), (1, 1))))
print(gridbot.solve_chips(gridbot.ChipsGame(9, seed=7)).chips)
"""
PLAYED = f"""\
[('W', 2), ('S', 1)] 3 (-2, -1) '2\\nW 2\\nS 1\\n'
1
InputError InputError
Accepted ((2, 1), (1, 2)) True
Accepted ((2, 1), (1, 50)) True
False True 16 InputError
InputError False
Wrong Answer InputError True
InputError InputError
{gridbot.solve_chips(gridbot.ChipsGame(9, seed=7)).chips}
"""


def test_driving_sensing_the_light_and_the_games(make_place):
    place = make_place(robot())
    assert place.run(HEAD + DRIVING + GAMES) == DRIVEN + PLAYED
    lit, x, y, heading = place.lit_and_pose()
    assert lit
    assert math.dist((x, y), (2 * CELL, CELL)) < CELL / 4
    assert math.cos(heading) < -0.98


def test_the_calls_of_a_first_lesson(make_place):
    script = """
board = gridbot.connect()
print(board.distance() // 300, board.forward(2), board.distance() // 300, board.position)
print([board.way_is_free(side) for side in ("Ahead", "behind")], board.heading)
board.turn_right()
print(board.way_is_free("left"), board.way_is_free("e"), board.distance(), board.heading)
print(board.back(), board.position, board.heading)
board.turn_left()
board.servo(90)
print(len(board.floor()), 0 < board.floor()[0] < 60, 5 < board.battery() < 7, board.heading)
print(refusal(board.way_is_free, "up"), refusal(board.servo, 181), refusal(board.servo, "9"))
print(refusal(board.forward, 0), refusal(board.back, -1))
"""
    place = make_place(robot())
    assert place.run(HEAD + script).splitlines() == [
        "1 False 0 (0, 1)",
        "[False, True] N",
        "False True 4000 E",
        "True (-1, 1) E",
        "2 True True N",
        "InputError InputError InputError",
        "InputError InputError",
    ]
    assert math.dist(place.lit_and_pose()[1:3], (-CELL, CELL)) < CELL / 4


def test_a_refusal_has_the_same_kind_and_words_and_a_stop_at_rest_loses_nothing(make_place):
    script = """
board = gridbot.connect()
for arguments in ("up", 1), ("N", "2"), ("E", 3):
    try:
        board.go(*arguments)
    except ValueError as error:
        print(str(error)[:62])
board.go("S")
board.stop()
print(board.go("W"), board.position)
board.close()
try:
    board.light(True)
except gridbot.BoardError as error:
    print(isinstance(error, ValueError), error)
"""
    assert make_place(robot()).run(HEAD + script).splitlines() == [
        "'up' is not a direction: use N, E, S or W.",
        "a move's length must be a whole number from 1 to 999999999, no",
        "the move would end 900 mm east of the start, but travel_mm in ",
        "True (-1, -1)",
        "False the connection has been closed. Is this line outside the `with` block?",
    ]


def test_the_button_and_a_robot_that_lacks_a_part(make_place):
    data = profile("hbridge-timed")
    del data["mine"]
    place = make_place(data)
    script = """
board = gridbot.connect()
board.light(True)
board.wait_for_button()
board.light(False)
print(refusal(board.way_is_free), refusal(board.on_mine), board.go("S"))
"""
    place.press_when_lit()
    assert place.run(HEAD + script) == "BoardError BoardError True\n"
    assert not place.lit_and_pose()[0]
    assert place.run(HEAD + "print(refusal(gridbot.connect(lines=True).go, 'N'))") == "BoardError\n"


@pytest.fixture(scope="module")
def floor_calibration(tmp_path_factory):
    cable = RigCable(robot(), tmp_path_factory.mktemp("learnt"))
    learn_floor(cable)
    with cable.connect() as board:
        return " ".join(board.request("sensors line"))


@pytest.mark.parametrize("make_place", [OnThePc, OnTheBoard], indirect=True)
def test_a_script_that_asks_for_lines_stops_on_the_crossing(make_place, floor_calibration):
    place = make_place(robot(), tape=True)
    with gridbot.connect(place.port) as board:
        board.request(f"learn line {floor_calibration}")
    script = "board = gridbot.connect(lines=True)\nprint(board.go('N'), board.position)"
    assert place.run(HEAD + script) == "True (0, 1)\n"
    assert place.lit_and_pose()[2] == pytest.approx(CELL, abs=SHORT_MM / 3)
