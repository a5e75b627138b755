"""The boat's cases."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import ClassVar

from gridbot._errors import UndecidedError
from gridbot._games.boat.check import BoatCheck, check_boat
from gridbot._games.boat.formats import parse_solution, read_field
from gridbot._games.boat.generate import generate_boat
from gridbot._games.boat.long_wait import generate_long_wait
from gridbot._games.boat.model import NO_SOLUTION, BoatCommand, Field
from gridbot._games.boat.plan import plan_boat
from gridbot._judge.batch import BatchCase
from gridbot._judge.case_files import built_in_rows, case_files
from gridbot._judge.suite import Outcome, Problem, Suite, without_parts
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import Picture
from gridbot._text.files import FilePath
from gridbot._text.reader import MalformedError, Text
from gridbot_core.protocol import states
from gridbot_core.rules.boat import START
from gridbot_core.rules.radar import Radar

# A voyage is checked second by second, so a longer one is checked only if its field needs it.
LONG_VOYAGE_SECONDS = 2_000_000


@dataclass(frozen=True)
class BoatCase(BatchCase):
    FILES: ClassVar = "BOAT.DAT", "BOAT.SOL"

    field: Field
    known: bool = False  # is `earliest` on record, so that nothing need be planned?
    earliest: int | None = None

    def __str__(self) -> str:
        return str(self.field)

    def fault(self, answer: Text) -> str | None:
        program = parse_solution(answer, strict=True)
        if program is None:
            return self._fault_of_no_solution()
        if not self._allows_seconds(seconds := voyage_seconds(program)):
            # It may well be wrecked early, which is the more useful thing to say.
            voyage = check_boat(self.field, program[:1000]).voyage
            if voyage and voyage.outcome not in (states.ARRIVED, states.SHORT):
                return voyage.reason
            raise MalformedError(f"its voyage of {seconds:,} s is far longer than this case needs")
        check = check_boat(self.field, program)
        return None if check.valid else check.reason

    def allows_lines(self, count: int) -> bool:
        return self._allows_seconds(count)  # each command takes at least a second

    def draw(self, outcome: Outcome) -> Picture:
        program = None
        with suppress(MalformedError):
            program = parse_solution(Text.decode("the answer", outcome.output), strict=True)
        if program and voyage_seconds(program) > LONG_VOYAGE_SECONDS:
            program = program[:1000]
        return draw_boat(self.field, program)

    def smaller(self) -> Iterator["BoatCase"]:
        radars = self.field.radars
        for kept in without_parts(len(radars)):
            if kept:  # the statement promises at least one radar
                yield BoatCase(self.name, Field([radars[at] for at in kept], self.field.size))

    def _fault_of_no_solution(self) -> str | None:
        if self.known:
            if self.earliest is None:
                return None
            return f"it says {NO_SOLUTION!r}, but a boat can arrive in {self.earliest} s"
        check = self._check_of_no_solution
        if isinstance(check, UndecidedError):
            raise check
        return None if check.valid else check.reason

    @cached_property
    def _check_of_no_solution(self) -> BoatCheck | UndecidedError:
        """It can take a minute, so it is made once for a whole class."""
        try:
            return check_boat(self.field, None)
        except UndecidedError as error:
            return error

    def _allows_seconds(self, seconds: int) -> bool:
        return seconds <= LONG_VOYAGE_SECONDS or seconds <= 2 * self._earliest_arrival

    @cached_property
    def _earliest_arrival(self) -> int:
        return (self.earliest if self.known else plan_boat(self.field).seconds) or 0


def boat_suite(cases: FilePath | None = None) -> Suite:
    """The built-in fields, or those in the folder or file `cases`."""
    return Suite("boat", boat_cases(cases), _random_case)


def boat_cases(place: FilePath | None) -> list[BoatCase]:
    if place is None:
        return list(_built_in())
    return [BoatCase(str(path), read_field(path)) for path in case_files(place)]


def _built_in() -> Iterator[BoatCase]:
    for row in built_in_rows("boat"):
        name, earliest, *words = row.words
        numbers = list(map(int, words))
        field = Field(Radar(*numbers[at : at + 4]) for at in range(0, len(numbers), 4))
        yield BoatCase(name, field, True, None if earliest == "-" else int(earliest))


def _random_case(seed: int) -> BoatCase:
    random = Random(seed)
    if random.random() < 0.1:
        return BoatCase(f"random-{seed}", generate_long_wait(seed))
    radars = random.choice([2, 4, 6, 12, 25, 50])
    return BoatCase(f"random-{seed}", generate_boat(seed, radars=radars))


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
