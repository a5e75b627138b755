"""Judge anybody's answer to a boat field."""

import dataclasses
import os
from collections.abc import Iterable, Iterator

from gridbot._games.boat.formats import MAX_PROGRAM_BYTES, as_field, boat_commands, parse_solution
from gridbot._games.boat.model import NO_SOLUTION, BoatCommand, Field
from gridbot._games.boat.plan import BoatPlan, why_closed
from gridbot._games.boat.planner.budget import Budget, Progress
from gridbot._games.boat.planner.search import decide
from gridbot._games.boat.planner.sweep import Sweep
from gridbot._games.boat.voyage import Voyage, sail
from gridbot._text.files import FilePath
from gridbot._text.reader import MalformedError, Text
from gridbot_core.protocol import states


@dataclasses.dataclass(frozen=True)
class BoatCheck:
    """The verdict on an answer. Only a well-formed program has the last three."""

    valid: bool
    reason: str
    seconds: float | None = None  # of the arrival, or of the contact
    voyage: Voyage | None = None
    commands: list[BoatCommand] | None = dataclasses.field(default=None, repr=False)


def check_boat(
    field: Field | FilePath,
    answer: FilePath | Text | Iterable[BoatCommand] | None,
    *,
    time_limit: float = 60.0,
    progress: Progress | None = None,
) -> BoatCheck:
    """Judge a file in the format of BOAT.SOL, a program, or None: a claim of "No solution".

    A malformed answer is invalid. Raises InputError if the file cannot be read, and
    UndecidedError if `time_limit` seconds pass before the verdict.
    """
    field = as_field(field)
    budget = Budget(time_limit, progress)
    if isinstance(answer, BoatPlan):
        answer = answer.commands
    try:
        if isinstance(answer, str | os.PathLike):
            answer = Text.read(answer, MAX_PROGRAM_BYTES)
        if isinstance(answer, Text):
            answer = parse_solution(answer, strict=True)
    except MalformedError as error:
        return BoatCheck(False, str(error))
    if answer is None:
        return _check_no_solution(field, budget)
    commands = boat_commands(answer, strict=True)
    voyage = sail(field, _within_budget(commands, budget))
    return BoatCheck(
        voyage.outcome == states.ARRIVED, voyage.reason, voyage.seconds, voyage, commands
    )


def _check_no_solution(field: Field, budget: Budget) -> BoatCheck:
    found = decide(field, budget)
    if isinstance(found, Sweep):
        reason = f"{NO_SOLUTION!r} is wrong: the boat can arrive at {found.second} s"
        return BoatCheck(False, reason)
    return BoatCheck(True, f"there is no route: {why_closed(field, found)}")


def _within_budget(commands: list[BoatCommand], budget: Budget) -> Iterator[BoatCommand]:
    for number, command in enumerate(commands, 1):
        if number % 256 == 0:
            budget.check(f"the first {number - 1:,} of {len(commands):,} commands are safe")
        yield command
