"""The boat's cases."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import ClassVar

from gridbot._errors import UndecidedError
from gridbot._games.boat.check import check_boat
from gridbot._games.boat.formats import parse_solution, read_field
from gridbot._games.boat.generate import generate_boat
from gridbot._games.boat.long_wait import generate_long_wait
from gridbot._games.boat.model import NO_SOLUTION, BoatCommand, Field
from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.search import decide
from gridbot._games.boat.planner.sweep import Sweep
from gridbot._games.boat.voyage import sail
from gridbot._games.verdicts import WRONG_ANSWER, RejectedError
from gridbot._judge.batch import BatchCase
from gridbot._judge.case_files import built_in_rows, case_files
from gridbot._judge.suite import Problem, Suite, without_parts
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import Picture
from gridbot._text.files import FilePath
from gridbot._text.reader import MalformedError, Row, Text
from gridbot_core.protocol import states
from gridbot_core.rules.boat import START

# A voyage is checked second by second, so a longer one is checked only if its field needs it.
LONG_VOYAGE_SECONDS = 2_000_000
_PLANNING_SECONDS = 60


@dataclass(frozen=True)
class BoatCase(BatchCase):
    FILES: ClassVar = "BOAT.DAT", "BOAT.SOL"

    field: Field
    earliest: int | None = None  # the arrival if it is on record, with 0 for no route

    def __str__(self) -> str:
        return str(self.field)

    def check(self, answer: Text) -> None:
        program = parse_solution(answer, strict=True)
        if program is None:
            if earliest := self._earliest_arrival():
                raise route_exists(earliest)
        elif not self._allows_seconds(seconds := voyage_seconds(program)):
            # It may well be wrecked early, which is the more useful thing to say.
            voyage = sail(self.field, program[:1000])
            if voyage.outcome not in (states.ARRIVED, states.SHORT):
                raise RejectedError(WRONG_ANSWER, voyage.reason)
            raise MalformedError(f"its voyage of {seconds:,} s is far longer than this case needs")
        elif not (checked := check_boat(self.field, program)).valid:
            raise RejectedError(WRONG_ANSWER, checked.reason)

    def allows_lines(self, count: int) -> bool:
        return self._allows_seconds(count)  # each command takes at least a second

    def draw(self, output: bytes, record: object) -> Picture:
        program = None
        with suppress(MalformedError):
            program = parse_solution(Text.decode("the answer", output), strict=True)
        if program and voyage_seconds(program) > LONG_VOYAGE_SECONDS:
            program = program[:1000]
        return draw_boat(self.field, program)

    def smaller(self) -> Iterator["BoatCase"]:
        radars = self.field.radars
        for kept in without_parts(len(radars)):
            if kept:  # the statement promises at least one radar
                yield BoatCase(self.name, Field([radars[at] for at in kept], self.field.size))

    def _allows_seconds(self, seconds: int) -> bool:
        return seconds <= LONG_VOYAGE_SECONDS or seconds <= 2 * self._earliest_arrival()

    def _earliest_arrival(self) -> int:
        """0 if there is no route."""
        found = self._decided if self.earliest is None else self.earliest
        if isinstance(found, UndecidedError):
            raise found
        return found

    @cached_property
    def _decided(self) -> int | UndecidedError:
        """It can take a minute, so it is done once for a whole class."""
        try:
            found = decide(self.field, Budget(_PLANNING_SECONDS))
        except UndecidedError as error:
            return error
        return found.second if isinstance(found, Sweep) else 0


def boat_suite(cases: FilePath | None = None) -> Suite:
    """The built-in fields, or those in the folder or file `cases`."""
    if cases is None:
        found = list(map(_built_in, built_in_rows("boat")))
    else:
        found = [BoatCase(str(path), read_field(path)) for path in case_files(cases)]
    return Suite("boat", found, _random_case, cases)


def _built_in(row: Row) -> BoatCase:
    name, earliest, *words = row.words
    numbers = list(map(int, words))
    field = Field(numbers[at : at + 4] for at in range(0, len(numbers), 4))
    return BoatCase(name, field, 0 if earliest == "-" else int(earliest))


def _random_case(seed: int) -> BoatCase:
    random = Random(seed)
    if random.random() < 0.1:
        return BoatCase(f"random-{seed}", generate_long_wait(seed))
    radars = random.choice([2, 4, 6, 12, 25, 50])
    return BoatCase(f"random-{seed}", generate_boat(seed, radars=radars))


def route_exists(seconds: int) -> RejectedError:
    reason = f"it says {NO_SOLUTION!r}, but a boat can arrive in {seconds} s"
    return RejectedError(WRONG_ANSWER, reason)


def voyage_seconds(program: list[BoatCommand]) -> int:
    """The seconds that a program takes if each command ends at its target."""
    cells = pairwise([START, *(command[1:] for command in program)])
    return sum(abs(x - from_x) + abs(y - from_y) for (from_x, from_y), (x, y) in cells)


PROBLEM = Problem(
    "boat",
    words="boat|ship|kater|lodka|korabl|катер|лодка|корабль|кораблик",
    mark=r"(?i)boat\.(dat|sol)|no solution",
    suite=boat_suite,
)
