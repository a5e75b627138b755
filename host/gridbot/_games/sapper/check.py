"""Check anybody's answer to the sapper."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gridbot._errors import InputError
from gridbot._games.arguments import items_of
from gridbot._games.sapper.formats import parse_answer, sapper_commands
from gridbot._games.sapper.model import SapperCommand, other_reading, route_length, safe_trail
from gridbot._text.files import FilePath
from gridbot._text.reader import MalformedError, Text
from gridbot._text.wording import place_text
from gridbot_core.rules.grid import moved
from gridbot_core.rules.sapper import START, Trail

MAX_ANSWER_BYTES = 4 * 2**20


@dataclass(frozen=True)
class SapperCheck:
    """Whether an answer is a shortest safe route, and why."""

    valid: bool
    reason: str
    shortest: int  # the length of a right answer, in cells
    commands: list[SapperCommand] | None = None  # None if the answer is malformed
    unsafe_step: tuple[tuple[int, int], tuple[int, int]] | None = None  # the first: from, to

    @property
    def length(self) -> int | None:
        return None if self.commands is None else route_length(self.commands)


def check_sapper(
    program: Iterable[tuple[str, int]],
    answer: FilePath | Text | Iterable[tuple[str, int]],
    *,
    trail: str = "edges",
) -> SapperCheck:
    """Check `answer`, a file or commands. Any shortest safe route is valid.

    A malformed answer is not valid; a missing file raises InputError.
    """
    reported = sapper_commands(program)
    safe = safe_trail(reported, trail)
    shortest = route_length(safe.best_route())
    try:
        commands = _commands(answer)
    except MalformedError as error:
        return SapperCheck(False, str(error).removesuffix("."), shortest)
    check = check_route(safe, commands, shortest)
    if not check.valid:
        # The statement can be read both ways, so this is the likeliest honest mistake.
        other = other_reading(trail)
        safe = Trail(reported, other)
        if check_route(safe, commands, route_length(safe.best_route())).valid:
            return replace(check, reason=f"{check.reason} (it is right under --trail {other})")
    return check


def _commands(answer: FilePath | Text | Iterable[tuple[str, int]]) -> list[SapperCommand]:
    if isinstance(answer, str | os.PathLike):
        answer = Text.read(answer, MAX_ANSWER_BYTES)
    if isinstance(answer, Text):
        return parse_answer(answer)
    pairs = items_of(answer, "the answer")  # what is no list at all is an error, and no verdict
    try:
        return sapper_commands(pairs)
    except InputError as error:
        raise MalformedError(str(error)) from None


def check_route(safe: Trail, commands: list[SapperCommand], shortest: int) -> SapperCheck:
    """Drive a route along the trail. `shortest` is the length of a right one."""
    cell = START
    for number, command in enumerate(commands, 1):
        for _ in range(command.cells):
            ahead = moved(cell, command.direction)
            if not safe.allows(cell, command.direction):
                reason = (
                    f"command {number} ({command}) leaves the trail "
                    f"on the step from {place_text(cell)} to {place_text(ahead)}"
                )
                return SapperCheck(False, reason, shortest, commands, (cell, ahead))
            cell = ahead

    length = route_length(commands)
    if cell != safe.end:
        reason = (
            f"the route ends at {place_text(cell)}, "
            f"but the last report came from {place_text(safe.end)}"
        )
    elif length > shortest:
        reason = (
            f"the route is {length - shortest} cells too long: "
            f"it drives {length}, and the shortest drives {shortest}"
        )
    else:
        reason = f"a shortest safe route to {place_text(cell)}, of length {length}"
    return SapperCheck(cell == safe.end and length == shortest, reason, shortest, commands)
