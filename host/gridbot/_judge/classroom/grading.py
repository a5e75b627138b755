"""Judge every submission in a folder."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from gridbot._games.arguments import items_of
from gridbot._games.verdicts import NOT_JUDGED, RejectedError
from gridbot._judge.classroom.building import CompileError, built
from gridbot._judge.classroom.languages import language_of
from gridbot._judge.classroom.submissions import Submission, find_submissions
from gridbot._judge.judging import DEFAULT_LIMITS, CaseResult, Judgement, check_arguments, judge
from gridbot._judge.limits import Limits, require_positive
from gridbot._judge.stress import stress
from gridbot._judge.suite import Suite
from gridbot._text.files import FilePath, file_name


@dataclass(frozen=True)
class SubmissionResult:
    """One row of a class's table."""

    submission: Submission
    judgement: Judgement
    compiler_log: str = field(default="", repr=False)  # after a Compilation Error


@dataclass(frozen=True)
class ClassProgress:
    """What `judge_class` is doing."""

    finished: Sequence[SubmissionResult]
    total: int  # submissions
    current: Submission | None  # None when all are finished
    cases_run: int  # of the current submission; 0 while it is compiled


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
    """Compile each program in the folder `submissions`, and run it on every case.

    This is no sandbox. With `stress_seconds`, each is also tried as `stress` does. `exclude`
    names files and folders in there that are not the pupils'.
    """
    check_arguments(suite, limits, watch)
    if stress_seconds is not None:
        require_positive("stress_seconds", stress_seconds)
    excluded = [file_name(path) for path in items_of(exclude, "exclude")]
    found = find_submissions(file_name(submissions), suite.problem, excluded)
    finished: list[SubmissionResult] = []

    def tell(current: Submission | None, cases_run: int) -> None:
        if watch:
            watch(ClassProgress(tuple(finished), len(found.submissions), current, cases_run))

    for submission in found.submissions:
        tell(submission, 0)
        finished.append(
            _grade(submission, suite, limits, stress_seconds, partial(tell, submission))
        )
    tell(None, 0)
    return ClassResult(suite.problem, finished, found.skipped)


def _grade(
    submission: Submission,
    suite: Suite,
    limits: Limits,
    stress_seconds: float | None,
    tell: Callable[[int], None],
) -> SubmissionResult:
    total = len(suite.cases)
    language = language_of(submission.path)
    if submission.error or language is None:
        return SubmissionResult(submission, Judgement(NOT_JUDGED, submission.error, total))
    cases_run = 0

    def count(_: CaseResult) -> None:
        nonlocal cases_run
        cases_run += 1
        tell(cases_run)

    interactive = any(not case.FILES for case in suite.cases)
    run = judge if stress_seconds is None else partial(stress, seconds=stress_seconds)
    try:
        with built(submission, language, interactive=interactive) as build:
            command = language.run_command(build, limits)
            if limits.memory_mib:
                limits = replace(limits, memory_mib=limits.memory_mib + language.runtime_mib)
            judgement = run(suite, command, limits=limits, every_case=True, watch=count)
    except RejectedError as rejected:
        log = rejected.log if isinstance(rejected, CompileError) else ""
        return SubmissionResult(submission, Judgement(rejected.verdict, str(rejected), total), log)
    return SubmissionResult(submission, judgement)
