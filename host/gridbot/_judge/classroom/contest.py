"""Judge a class on several problems, and rank the pupils."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from gridbot._games.verdicts import NOT_JUDGED, UNDECIDED
from gridbot._judge.classroom.cache import grade_once
from gridbot._judge.classroom.grading import ClassProgress, SubmissionResult, grade_each
from gridbot._judge.classroom.handed_in import shown
from gridbot._judge.classroom.roster import Roster
from gridbot._judge.limits import Limits
from gridbot._judge.suite import Suite
from gridbot._text.quoting import printable


def share(result: SubmissionResult) -> Decimal:
    """The percentage of cases passed. It is rounded down to a tenth, so 100 means all."""
    return Decimal(1000 * result.judgement.passed // result.judgement.cases) / 10


@dataclass(frozen=True)
class Standing:
    """One row of a contest's table."""

    pupil: str
    # For each problem, every program that may be for it. The best is first, and counts.
    results: dict[str, list[SubmissionResult]]
    place: int = 1

    @property
    def shares(self) -> dict[str, Decimal | None]:
        """None where there is no program, or none could be judged."""
        return {
            problem: share(tried[0]) if tried and _was_judged(tried[0]) else None
            for problem, tried in self.results.items()
        }

    @property
    def total(self) -> Decimal:
        return sum(filter(None, self.shares.values()), Decimal(0))

    @property
    def every_result(self) -> list[SubmissionResult]:
        return [result for tried in self.results.values() for result in tried]

    @property
    def notes(self) -> list[str]:
        """What the coach must know before trusting this row."""
        return list(dict.fromkeys(self._notes()))

    def _notes(self) -> Iterator[str]:
        if not self.every_result:
            yield "No program for any of these problems."
        uses = Counter(result.submission.path for result in self.every_result)
        namesakes = Counter(path.name for path in uses)

        def short_name(result: SubmissionResult) -> str:
            file = result.submission.path.name
            return shown(file) if namesakes[file] == 1 else result.submission.name

        for problem, tried in self.results.items():
            if len(judged := list(filter(_was_judged, tried))) > 1:
                each = ", ".join(f"{short_name(one)} ({share(one)}%)" for one in judged)
                yield f"Several programs for {problem}, of which the best counts: {each}."
            for result in tried:
                name, judgement = short_name(result), result.judgement
                if judgement.verdict in (NOT_JUDGED, UNDECIDED):
                    yield f"{judgement.verdict}, {name}: {printable(judgement.reason)}."
                elif uses[result.submission.path] > 1:
                    yield f"{name} may be for several problems, and was tried on each."


@dataclass(frozen=True)
class ContestResult:
    problems: Sequence[str]
    standings: Sequence[Standing]  # the winner first
    skipped: Sequence[str]


def judge_contest(
    suites: Sequence[Suite],
    roster: Roster,
    limits: Limits,
    watch: Callable[[ClassProgress], None] | None = None,
    *,
    rejudge: bool = False,
) -> ContestResult:
    """Only what has changed since an earlier run is judged, or everything with `rejudge`."""
    jobs = [
        (submission, suite)
        for pupil in roster.pupils
        for suite in suites
        for submission in pupil.candidates(suite.problem)
    ]
    problems = [suite.problem for suite in suites]
    rows = {
        each.name: Standing(each.name, {name: [] for name in problems}) for each in roster.pupils
    }
    results = grade_each(jobs, partial(grade_once, limits=limits, rejudge=rejudge), watch)
    for result in sorted(results, key=lambda each: (_was_judged(each), share(each)), reverse=True):
        rows[result.submission.pupil].results[result.problem].append(result)
    totals = sorted((row.total for row in rows.values()), reverse=True)
    standings = [replace(row, place=totals.index(row.total) + 1) for row in rows.values()]
    standings.sort(key=lambda row: row.place)
    return ContestResult(problems, standings, roster.skipped([job[0] for job in jobs]))


def _was_judged(result: SubmissionResult) -> bool:
    return result.judgement.verdict != NOT_JUDGED
