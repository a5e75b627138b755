"""The sapper's cases."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from gridbot._errors import InputError
from gridbot._games.sapper.check import check_sapper
from gridbot._games.sapper.formats import (
    parse_answer,
    read_sapper_program,
    sapper_commands,
    sapper_text,
)
from gridbot._games.sapper.generate import generate_sapper
from gridbot._games.sapper.model import MAX_COMMANDS, STATEMENT_COMMANDS, SapperCommand
from gridbot._games.verdicts import WRONG_ANSWER, RejectedError
from gridbot._judge.batch import BatchCase
from gridbot._judge.case_files import built_in_rows, case_files
from gridbot._judge.suite import Problem, Suite, without_parts
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.sapper import draw_sapper
from gridbot._text.files import FilePath
from gridbot._text.reader import MalformedError, Text
from gridbot_core.rules.sapper import MAX_CELLS, READINGS

EITHER = "either"
TRAILS = (*READINGS, EITHER)
_DRAWN_COMMANDS = 1000


@dataclass(frozen=True)
class SapperCase(BatchCase):
    FILES: ClassVar = "input.txt", "output.txt"

    program: list[SapperCommand]
    trail: str
    shown_by: str = ""  # under "either": the earlier case whose answer chose `trail`

    def __str__(self) -> str:
        return sapper_text(self.program)

    def check(self, answer: Text) -> str | None:
        route = parse_answer(answer)
        checks = {trail: check_sapper(self.program, route, trail=trail) for trail in self._readings}
        if right := [trail for trail, check in checks.items() if check.valid]:
            return right[0] if len(right) < len(checks) else None
        reason = checks[self._readings[0]].reason
        if self.shown_by:
            earlier = f"its answer to {self.shown_by} followed the {self.trail!r} rule"
            reason += f"; {earlier}, so every answer must"
        raise RejectedError(WRONG_ANSWER, reason)

    def allows_lines(self, count: int) -> bool:
        return count <= MAX_COMMANDS * MAX_CELLS + 1

    def under(self, reading: str, shown_by: str) -> "SapperCase":
        return replace(self, trail=reading, shown_by=shown_by)

    def draw(self, output: bytes, record: object) -> Picture:
        route = None
        with suppress(MalformedError):
            route = parse_answer(Text.decode("the answer", output))[:_DRAWN_COMMANDS]
        return draw_sapper(self.program, route, trail=self._readings[0])

    def smaller(self) -> Iterator["SapperCase"]:
        for program in _smaller_programs(self.program):
            yield replace(self, program=program)

    @property
    def _readings(self) -> tuple[str, ...]:
        return tuple(READINGS) if self.trail == EITHER else (self.trail,)


def sapper_suite(cases: FilePath | None = None, *, trail: str = "edges") -> Suite:
    """The built-in programs, or those in the folder or file `cases`.

    With `trail="either"`, a program may follow either reading, but the same one throughout.
    """
    if trail not in TRAILS:
        raise InputError(f"The trail is one of {', '.join(TRAILS)}, not {trail!r}.")

    def built_in(name: str, *words: str) -> SapperCase:
        return SapperCase(name, sapper_commands((word[0], int(word[1:])) for word in words), trail)

    def random_case(seed: int) -> SapperCase:
        return SapperCase(f"random-{seed}", _random_program(seed), trail)

    if cases is None:
        found = [built_in(*row.words) for row in built_in_rows("sapper")]
    else:
        found = [SapperCase(str(at), read_sapper_program(at), trail) for at in case_files(cases)]
    return Suite("sapper", found, random_case, cases)


def _random_program(seed: int) -> list[SapperCommand]:
    """An exercise or, as exercises never turn back or go far, a freer walk."""
    random = Random(seed)
    count = random.randint(1, STATEMENT_COMMANDS)
    if random.random() < 0.25:
        return generate_sapper(seed, commands=count)
    directions = random.choice(["NESW", "NESW", "NESW", "".join(random.choices("NESW", k=2))])
    lengths = random.choice([(1,), (1, 2, 3), range(1, MAX_CELLS + 1), (1, MAX_CELLS, MAX_CELLS)])
    return [SapperCommand(random.choice(directions), random.choice(lengths)) for _ in range(count)]


def _smaller_programs(program: list[SapperCommand]) -> Iterator[list[SapperCommand]]:
    for kept in without_parts(len(program)):
        yield [program[index] for index in kept]
    # Shortening a side of a loop opens it, unless the opposite side is shortened too.
    long = [index for index, command in enumerate(program) if command.cells > 1]
    pairs = [(first, second) for first in long for second in long if first < second]
    for chosen in dict.fromkeys([tuple(long), *((index,) for index in long), *pairs]):
        most = min((program[index].cells - 1 for index in chosen), default=0)
        for cut in sorted({most, most // 2, min(most, 1)} - {0}, reverse=True):
            yield [
                command._replace(cells=command.cells - cut) if index in chosen else command
                for index, command in enumerate(program)
            ]


PROBLEM = Problem(
    "sapper",
    words="sapper|saper|sapyor|сапер|сапёр",
    mark=r"""["'](O|[NOSW]{4})["']""",  # only the sapper calls east O
    suite=sapper_suite,
    settings=("trail",),
)
