"""The sapper's validator, checker and solutions. `trail` is the reading of what is safe."""

import sys

from gridbot._games.sapper.check import check_route
from gridbot._games.sapper.formats import parse_answer, sapper_text
from gridbot._games.sapper.model import STATEMENT_COMMANDS, SapperCommand, route_length
from gridbot._games.verdicts import PRESENTATION_ERROR, WRONG_ANSWER, RejectedError
from gridbot._text.reader import MalformedError, Text
from gridbot_core.rules.sapper import Trail


def clean(test: bytes) -> str:
    program = _program(test)
    if len(program) > STATEMENT_COMMANDS:
        raise ValueError(f"a program has up to {STATEMENT_COMMANDS} commands, not {len(program)}")
    return sapper_text(program)


def check(test: bytes, output: bytes, answer: bytes, trail: str = "edges") -> str:
    safe = Trail(_program(test), trail)
    shortest = route_length(safe.best_route())
    jury_check = check_route(safe, parse_answer(Text.decode("the jury's answer", answer)), shortest)
    if not jury_check.valid:
        raise ValueError(f"the jury's answer is wrong: {jury_check.reason}")
    try:
        route = parse_answer(Text.decode("the output", output))
    except MalformedError as error:
        raise RejectedError(PRESENTATION_ERROR, str(error)) from None
    checked = check_route(safe, route, shortest)
    if not checked.valid:
        raise RejectedError(WRONG_ANSWER, checked.reason)
    return checked.reason


def answer_to(test: bytes, trail: str = "edges") -> str:
    route = Trail(_program(test), trail).best_route()
    return sapper_text([SapperCommand(*command) for command in route])


def right(trail: str = "edges") -> None:
    sys.stdout.write(answer_to(sys.stdin.buffer.read(), trail))


def repeats_the_program() -> None:
    sys.stdout.write(sys.stdin.read())


def _program(test: bytes) -> list[SapperCommand]:
    return parse_answer(Text.decode("the input", test))  # the two files have one format
