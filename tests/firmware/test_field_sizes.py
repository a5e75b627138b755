"""The board's own rules on a field smaller than 40 x 40."""

from random import Random

import pytest

import gridbot
from gridbot import BoardError, Field, InputError
from gridbot_firmware.activities.stored_run import COUNTDOWN_MS

FIELD = Field([(3, 1, 4, 2), (0, 3, 0, 3)], size=(7, 4))


def test_the_board_ends_a_voyage_as_the_checker_does(cable):
    random, board, outcomes = Random(1), cable.connect(), set()
    programs = [gridbot.plan_boat(FIELD).commands]
    for _ in range(40):
        x, y = random.randint(1, 7), random.randint(1, 4)
        programs.append([("E", x, 0), ("N", x, y), ("E", 6, y)][: random.randint(1, 3)])
    for program in programs:
        run, voyage = board.run_boat(program, FIELD), gridbot.check_boat(FIELD, program).voyage
        assert (run.outcome, run.steps, run.radar) == (voyage.outcome, voyage.steps, voyage.radar)
        assert run.outcome != "short" or run.reason.endswith("not at 6 3")
        outcomes.add(run.outcome)
    assert outcomes >= {"arrived", "short", "hit", "lost"}


def test_real_micropython_knows_the_edge_and_the_goal(real_board):
    with gridbot.connect(real_board.port) as board:
        arrived = board.run_boat(gridbot.plan_boat(FIELD), FIELD)
        lost = board.run_boat([("E", 1, 0), ("N", 1, 39)], FIELD)
    assert (arrived.outcome, arrived.position) == ("arrived", (6, 3))
    assert (lost.outcome, lost.position) == ("lost", (1, 3))


def test_a_stored_program_keeps_its_size(cable):
    cable.connect().store_boat(gridbot.plan_boat(FIELD), FIELD)
    cable.restart()
    cable.wait(2100)
    cable.press()
    cable.wait(COUNTDOWN_MS + 500)
    result = cable.connect().log().result
    assert (result.outcome, result.position) == ("arrived", (6, 3))


def test_a_run_is_not_resumed_on_a_field_of_another_size(cable):
    program = [("N", 0, 5), ("E", 5, 5)]
    cable.after(300, cable.unplug)
    with pytest.raises(BoardError):
        cable.connect(speed=10).run_boat(program, Field(size=(6, 6)))
    with pytest.raises((BoardError, InputError), match="resume"):
        cable.connect().run_boat(program, Field(size=(7, 6)), resume=True)
    assert cable.connect().run_boat(program, Field(size=(6, 6)), resume=True).outcome == "arrived"


@pytest.mark.parametrize(
    "requests",
    [
        ["new boat 1 0 0 x size=41,6"],
        ["new boat 1 0 0 x size=6"],
        ["new sapper 1 0 0 x size=6,6"],
        ["new boat 1 0 0 x size=6,6", "add 5,5,6,6"],
    ],
)
def test_the_board_refuses_a_size_that_cannot_be(cable, requests):
    board = cable.connect()
    for request in requests[:-1]:
        board.request(request)
    with pytest.raises(BoardError):
        board.request(requests[-1])
