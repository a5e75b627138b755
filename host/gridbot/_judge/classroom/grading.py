"""Judge every submission in a folder."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from gridbot._games.arguments import items_of
from gridbot._games.verdicts import NOT_JUDGED, RejectedError
from gridbot._judge.classroom.building import CompileError, built
from gridbot._judge.classroom.languages import language_of
from gridbot._judge.classroom.roster import Roster
from gridbot._judge.classroom.submissions import Submission
from gridbot._judge.judging import DEFAULT_LIMITS, CaseResult, Judgement, check_arguments, judge
from gridbot._judge.limits import Limits, require_positive
from gridbot._judge.stress import stress
from gridbot._judge.suite import Suite
from gridbot._text.files import FilePath, file_error, file_name

Watch = Callable[[CaseResult], None]


@dataclass(frozen=True)
class SubmissionResult:
    """One row of a class's table."""

    submission: Submission
    judgement: Judgement
    compiler_log: str = field(default="", repr=False)  # if it could not be built
    problem: str = ""
    from_cache: bool = False


@dataclass(frozen=True)
class ClassProgress:
    """What `judge_class` is doing."""

    finished: Sequence[SubmissionResult]
    total: int  # submissions
    current: Submission | None  # None when all are finished
    cases_run: int  # of the current submission; 0 while it is compiled
    cases: int = 0  # in its suite


@dataclass(frozen=True)
class ClassResult:
    problem: str
    results: Sequence[SubmissionResult]
    skipped: Sequence[str] = ()  # the names of files that were not judged


def judge_class(
    suite: Suite,
    submissions: FilePath,
    *,
    limits: Limits = DEFAULT_LIMITS,
    stress_seconds: float | None = None,
    exclude: Collection[FilePath] = (),
    watch: Callable[[ClassProgress], None] | None = None,
) -> ClassResult:
    """Compile each program in the folder or zip `submissions`, and run it on every case.

    This is no sandbox. With `stress_seconds`, each is also tried as `stress` does. `exclude`
    names files and folders in there that are not the pupils', as the suite's own never are.
    """
    check_arguments(suite, limits, watch)
    if stress_seconds is not None:
        require_positive("stress_seconds", stress_seconds)
    excluded = [file_name(path) for path in items_of(exclude, "exclude")]
    roster = Roster(file_name(submissions), [*excluded, *filter(None, [suite.place])])
    found = [each for pupil in roster.pupils for each in pupil.submissions(suite.problem)]
    if not found:
        raise file_error(submissions, f"each program is for another problem than {suite.problem}")
    grade_one = partial(grade, limits=limits, stress_seconds=stress_seconds)
    results = grade_each([(submission, suite) for submission in found], grade_one, watch)
    return ClassResult(suite.problem, results, roster.skipped(found))


def grade_each(
    jobs: Sequence[tuple[Submission, Suite]],
    grade_one: Callable[[Submission, Suite, Watch], SubmissionResult],
    watch: Callable[[ClassProgress], None] | None,
) -> list[SubmissionResult]:
    finished: list[SubmissionResult] = []

    def tell(current: Submission | None, cases_run: int, cases: int) -> None:
        if watch:
            watch(ClassProgress(tuple(finished), len(jobs), current, cases_run, cases))

    def run(submission: Submission, suite: Suite) -> SubmissionResult:
        runs, cases = count(1), len(suite.cases)
        tell(submission, 0, cases)
        return grade_one(submission, suite, lambda _: tell(submission, next(runs), cases))

    for job in jobs:
        finished.append(run(*job))  # one at a time, since `tell` shows those so far
    tell(None, 0, 0)
    return finished


def grade(
    submission: Submission,
    suite: Suite,
    watch: Watch,
    limits: Limits,
    stress_seconds: float | None = None,
) -> SubmissionResult:
    log = ""
    try:
        language = language_of(submission.path)
        if submission.error or language is None:
            raise RejectedError(NOT_JUDGED, submission.error)
        interactive = any(not case.FILES for case in suite.cases)
        run = judge if stress_seconds is None else partial(stress, seconds=stress_seconds)
        with built(submission, language, limits, interactive=interactive) as command:
            if limits.memory_mib:
                limits = replace(limits, memory_mib=limits.memory_mib + language.runtime_mib)
            judgement = run(suite, command, limits=limits, every_case=True, watch=watch)
    except RejectedError as rejected:
        log = rejected.log if isinstance(rejected, CompileError) else ""
        judgement = Judgement(rejected.verdict, str(rejected), len(suite.cases))
    return SubmissionResult(submission, judgement, log, suite.problem)
