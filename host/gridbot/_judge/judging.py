"""Judge one program on a suite."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import PurePosixPath

from gridbot._errors import UndecidedError
from gridbot._games.arguments import require_callback, require_kind
from gridbot._games.verdicts import ACCEPTED, UNDECIDED
from gridbot._judge.command import with_absolute_paths
from gridbot._judge.folder import fresh_folder, write_files
from gridbot._judge.limits import MIB, Limits
from gridbot._judge.program import running
from gridbot._judge.suite import Case, Suite
from gridbot._render.pictures.picture import Picture

Command = Sequence[str | os.PathLike[str]]
DEFAULT_LIMITS = Limits()


class CommandWithData(list[str]):
    """A command whose program finds these files in the folder that it starts in."""

    def __init__(self, words: list[str], data: Mapping[PurePosixPath, bytes]) -> None:
        super().__init__(words)
        self.data = data


@dataclass(frozen=True)
class CaseResult:
    """What a program did on one case."""

    case: Case = field(repr=False)
    verdict: str
    reason: str
    seconds: float
    memory_mib: float
    # These two are kept for a program's first failure only.
    output: bytes = field(default=b"", repr=False)
    stderr: bytes = field(default=b"", repr=False)
    reading: str | None = None
    record: object = field(default=None, repr=False)

    @property
    def accepted(self) -> bool:
        return self.verdict == ACCEPTED

    def picture(self) -> Picture:
        """The case, and what the program did on it."""
        return self.case.draw(self.output, self.record)


@dataclass(frozen=True)
class Judgement:
    """The verdict on a program, which is that of its first failure."""

    verdict: str
    reason: str
    cases: int  # in the suite, whether they were run or not
    results: Sequence[CaseResult] = field(default=(), repr=False)
    failure: CaseResult | None = field(default=None, repr=False)
    random_cases: int | None = None  # how many `stress` tried

    @property
    def accepted(self) -> bool:
        return self.verdict == ACCEPTED

    @property
    def passed(self) -> int:
        return sum(result.accepted for result in self.results)

    @property
    def seconds(self) -> float | None:
        """The time of its slowest case."""
        return max((result.seconds for result in self.results), default=None)

    @property
    def memory_mib(self) -> float | None:
        return max((result.memory_mib for result in self.results), default=None)


def judge(
    suite: Suite,
    command: Command,
    *,
    limits: Limits = DEFAULT_LIMITS,
    every_case: bool = False,
    watch: Callable[[CaseResult], None] | None = None,
) -> Judgement:
    """Run `command` on the suite's cases up to its first failure, or on `every_case`.

    `watch` gets each result as it comes. An answer that cannot be checked in time raises
    UndecidedError; with `every_case`, it gets the verdict "Undecided" and judging goes on.
    """
    check_arguments(suite, limits, watch)
    results = []
    for result in judge_cases(suite.cases, command, limits):
        if result.verdict == UNDECIDED and not every_case:
            raise UndecidedError(f"{result.case.name}: {result.reason}.")
        results.append(result)
        if watch:
            watch(result)
        if not (result.accepted or every_case):
            break
    return judgement_of(results, len(suite.cases))


def judgement_of(results: Sequence[CaseResult], cases: int) -> Judgement:
    failures = [result for result in results if not result.accepted]
    # A case that could not be checked does not hide one that was failed.
    failures.sort(key=lambda result: result.verdict == UNDECIDED)
    if failures:
        return Judgement(failures[0].verdict, failures[0].reason, cases, results, failures[0])
    return Judgement(ACCEPTED, "", cases, results)


def check_arguments(suite: object, limits: object, watch: object) -> None:
    require_kind(suite, Suite, "the suite (as from boat_suite or chips_suite)")
    require_kind(limits, Limits, "limits")
    require_callback(watch, "watch")


def judge_cases(
    cases: Iterable[Case], command: Command, limits: Limits, earlier: Sequence[CaseResult] = ()
) -> Iterator[CaseResult]:
    shown = [result for result in earlier if result.reading]
    failed = False
    for case in cases:
        result = judge_case(held_to_reading(case, shown), command, limits)
        if result.reading:
            shown.append(result)
        if result.accepted or failed:
            result = replace(result, output=b"", stderr=b"")
        elif result.verdict != UNDECIDED:
            failed = True
        yield result


def held_to_reading(case: Case, earlier: Iterable[CaseResult]) -> Case:
    """A program is held to the first reading of the rules that it shows."""
    for result in earlier:
        if result.reading:
            return case.under(result.reading, result.case.name)
    return case


def judge_case(case: Case, command: Command, limits: Limits) -> CaseResult:
    words = with_absolute_paths(command, case.FILES)
    with fresh_folder() as folder:
        input_file = None
        if isinstance(command, CommandWithData):
            write_files(command.data, folder)
        if case.FILES:
            input_file = folder / case.FILES[0]
            text = str(case)
            for name in _spellings(input_file.name):
                (folder / name).write_text(text, encoding="ascii")
        with running(words, folder, limits, input_file, case.ENVIRONMENT) as program:
            outcome = case.judge(program)
    return CaseResult(
        case,
        outcome.verdict,
        outcome.reason.removesuffix("."),
        program.seconds,
        program.peak_bytes / MIB,
        outcome.output,
        bytes(program.errors),
        outcome.reading,
        outcome.record,
    )


def _spellings(name: str) -> list[str]:
    """A pupil's Windows opens input.txt as INPUT.TXT or Input.txt too."""
    words = [(word.lower(), word.upper(), word.title()) for word in name.split(".")]
    return [".".join(spelling) for spelling in product(*words)]
