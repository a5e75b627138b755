"""The boat's validator, checker and solutions."""

import math
import sys

from gridbot._games.boat.formats import parse_field, parse_solution, solution_text
from gridbot._games.boat.model import NO_SOLUTION, Field
from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.sweep import Timetable, swept
from gridbot._games.boat.planner.trace import long_straights
from gridbot._games.boat.voyage import sail
from gridbot._games.verdicts import PRESENTATION_ERROR, WRONG_ANSWER, RejectedError
from gridbot._judge.problems.boat import LONG_VOYAGE_SECONDS, route_exists, voyage_seconds
from gridbot._text.reader import MalformedError, Text
from gridbot_core.protocol import states

STATEMENT_RADARS = 50
LATEST_ARRIVAL = 20_000  # the statement promises this of every test that has a route


def clean(test: bytes) -> str:
    radars = _field(test).radars
    if not 1 <= len(radars) <= STATEMENT_RADARS:
        raise ValueError(f"a field has 1 to {STATEMENT_RADARS} radars, not {len(radars)}")
    return str(Field(radars))


def check(test: bytes, output: bytes, answer: bytes) -> str:
    field = _field(test)
    jury_program = parse_solution(Text.decode("the jury's answer", answer), strict=True)
    try:
        program = parse_solution(Text.decode("the output", output), strict=True)
    except MalformedError as error:
        raise RejectedError(PRESENTATION_ERROR, str(error)) from None

    if program is None:
        if jury_program is None:
            return "there is no route"
        voyage = sail(field, jury_program)
        if voyage.outcome != states.ARRIVED:
            raise ValueError(f"the jury's answer is wrong: {voyage.reason}")
        raise route_exists(voyage.steps)
    if voyage_seconds(program) > LONG_VOYAGE_SECONDS:
        raise RejectedError(WRONG_ANSWER, f"its voyage is longer than {LONG_VOYAGE_SECONDS:,} s")
    voyage = sail(field, program)
    if voyage.outcome != states.ARRIVED:
        raise RejectedError(WRONG_ANSWER, voyage.reason)
    if jury_program is None:
        raise ValueError(f"the jury says {NO_SOLUTION!r}, but the output {voyage.reason}")
    return voyage.reason


def answer_to(test: bytes, horizon: int = LATEST_ARRIVAL) -> str:
    """Follow every cell that the boat can be on, as a bit mask, second by second."""
    sweep = swept(Timetable.of(_field(test).radars), horizon)
    return solution_text(long_straights(sweep, Budget(math.inf)) if sweep.arrived else None)


def right() -> None:
    sys.stdout.write(answer_to(sys.stdin.buffer.read()))


def gives_up_early() -> None:
    sys.stdout.write(answer_to(sys.stdin.buffer.read(), horizon=5000))


def ignores_the_radars() -> None:
    print("N 0 39\nE 39 39")


def _field(test: bytes) -> Field:
    return parse_field(Text.decode("the input", test))
