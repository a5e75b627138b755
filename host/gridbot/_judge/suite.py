"""What a problem gives to the judge: its cases, each of which reaches its own verdict."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from gridbot._errors import InputError
from gridbot._judge.program import Program
from gridbot._render.pictures.picture import Picture
from gridbot._text.files import FilePath

MAX_KEPT_OUTPUT = 2**20


class Outcome(NamedTuple):
    """A case's verdict on one run of a program."""

    verdict: str
    reason: str = ""
    output: bytes = b""  # up to MAX_KEPT_OUTPUT of its answer, or of the dialogue
    # Where the rules may be read in two ways: the only reading under which this answer is right.
    reading: str | None = None
    record: object = None  # whatever else the problem keeps, such as a game's transcript


@dataclass(frozen=True)
class Case(ABC):
    """One test. `str(case)` is its input, as a file of cases would hold it."""

    # The input's file, which is stdin too, and the answer's. A dialogue has neither.
    FILES: ClassVar[tuple[str, ...]] = ()
    SUBJECT: ClassVar[str] = "The game"  # the heading of a dialogue's case
    ENVIRONMENT: ClassVar[Mapping[str, str]] = {}  # more variables for the program

    name: str

    @abstractmethod
    def judge(self, program: Program) -> Outcome:
        """Take the answer of a program that has just been started, or talk with it."""

    @abstractmethod
    def draw(self, output: bytes, record: object) -> Picture:
        """Show the case, and as much of an outcome as can be shown."""

    @abstractmethod
    def smaller(self) -> Iterator["Case"]:
        """Simpler cases made from this one, the simplest first. None leads back to this one."""

    def under(self, reading: str, shown_by: str) -> "Case":
        """This case, for a program whose answer to the case `shown_by` chose a reading."""
        return self

    def read_record(self, text: str) -> object:
        """An outcome's `record` again, from its `str`."""
        return text


@dataclass(frozen=True)
class Suite:
    """The cases of one problem. Each problem has a function that makes one, as `boat_suite`."""

    problem: str
    cases: Sequence[Case]
    random_case: Callable[[int], Case]  # from a seed
    place: FilePath | None = None  # of a coach's own cases, which no program is to be given

    def only(self, name: str) -> "Suite":
        """The suite with just the case of that name."""
        for case in self.cases:
            if case.name == name:
                return replace(self, cases=[case])
        names = ", ".join(case.name for case in self.cases)
        raise InputError(f"No built-in case is called {name!r}. There are: {names}.")


class Problem(NamedTuple):
    """All that a contest needs to know of a problem."""

    name: str
    words: str  # a pattern for what pupils call it in a file's name, in any case
    mark: str  # a pattern that the text of a program for it has, and one for another has not
    suite: Callable[..., Suite]  # takes the place of the cases or None, and its `settings`
    settings: tuple[str, ...] = ()  # the names of its own options
    needs_mark: bool = False  # no program without the mark is taken for it, whatever its name


def without_parts(count: int) -> Iterator[list[int]]:
    """For shrinking a list: the indices left when a half is cut out, a quarter, and so on."""
    size = count
    while size:
        for start in range(0, count, size):
            yield [*range(start), *range(start + size, count)]
        size //= 2
