"""The sapper's commands."""

from collections.abc import Iterable
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot._games.route import Leg, Route
from gridbot._text.quoting import described
from gridbot_core.rules.sapper import READINGS, START, Trail

MAX_COMMANDS = 20_000
STATEMENT_COMMANDS = 19  # the most that the statement allows

# The statement's letters, and the compass's.
STATEMENT_LETTERS = {"N": "N", "O": "E", "S": "S", "W": "W"}
# People also write east as E, as a zero or with the Cyrillic letter that looks the same.
TOLERATED_LETTERS = STATEMENT_LETTERS | dict.fromkeys("E0\N{CYRILLIC CAPITAL LETTER O}", "E")


class SapperCommand(NamedTuple):
    """Go `cells` cells toward `direction` (N, E, S or W). Its text has O for east."""

    direction: str
    cells: int

    def __str__(self) -> str:
        return f"{'O' if self.direction == 'E' else self.direction} {self.cells}"


def sapper_route(program: Iterable[SapperCommand]) -> Route:
    legs, cell = [], START
    for command in program:
        legs.append(Leg(str(command), cell, command.direction, command.cells))
        cell = legs[-1].end
    return Route(legs)


def safe_trail(program: list[SapperCommand], reading: str) -> Trail:
    if len(program) > MAX_COMMANDS:
        raise InputError(f"{len(program)} commands are past the limit of {MAX_COMMANDS}.")
    check_reading(reading)
    return Trail(program, reading)


def check_reading(reading: object) -> None:
    if reading not in READINGS:
        raise InputError(f"the trail must be 'edges' or 'cells', not {described(reading)}.")


def other_reading(reading: str) -> str:
    (other,) = set(READINGS) - {reading}
    return other


def route_length(commands: Iterable[tuple[str, int]]) -> int:
    return sum(cells for _, cells in commands)
