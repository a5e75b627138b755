"""host judge with --submissions: the table, and the files that were asked for."""

import shutil
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from gridbot._cli.judge_options import ClassOptions, JudgeOptions
from gridbot._cli.judge_program import StatusLine, describe_runs
from gridbot._cli.output import result, save, say
from gridbot._errors import GridbotError
from gridbot._judge.classroom import table
from gridbot._judge.classroom.contest import ContestResult, Standing, judge_contest
from gridbot._judge.classroom.grading import (
    ClassProgress,
    ClassResult,
    SubmissionResult,
    judge_class,
)
from gridbot._judge.classroom.report import make_report_folder, write_contest_report, write_report
from gridbot._judge.classroom.roster import Roster
from gridbot._judge.judging import CaseResult
from gridbot._judge.limits import Limits
from gridbot._judge.suite import Suite
from gridbot._text.wording import count_of

NO_SANDBOX = "Warning: the judge is no sandbox. These programs can use your files and your network."


def run_class(options: JudgeOptions, suite: Suite, folder: str, limits: Limits) -> bool:
    """Judge the submissions in `folder`, and show the results. Were they all accepted?"""
    if options.report:
        make_report_folder(options.report)
    watcher = _Watcher()
    try:
        results = judge_class(
            suite,
            folder,
            limits=limits,
            stress_seconds=options.stress_seconds,
            exclude=options.coachs_files,
            watch=watcher,
        )
    except (KeyboardInterrupt, GridbotError):
        # What was finished is shown, but a partial table replaces no file.
        watcher.status.clear()
        if watcher.finished:
            _show_class(ClassResult(suite.problem, watcher.finished), as_text=True)
        raise
    watcher.status.clear()
    _show_class(results, as_text=options.csv != "-")
    _write_files(options, table.class_csv(results), lambda folder: write_report(results, folder))
    return all(each.judgement.accepted for each in results.results)


def run_contest(
    options: ClassOptions, suites: list[Suite], roster: Roster, limits: Limits, *, rejudge: bool
) -> bool:
    """Judge the pupils on every suite, and show the results. Did they all pass everything?"""
    if options.report:
        make_report_folder(options.report)
    watcher = _Watcher(names_problems=True)
    try:
        contest = judge_contest(suites, roster, limits, watcher, rejudge=rejudge)
    finally:
        watcher.status.clear()
    _show_contest(contest, as_text=options.csv != "-")
    if known := sum(each.from_cache for each in watcher.finished):
        say(f"Kept {count_of(known, 'result')} from an earlier run. --rejudge runs them again.")
    _write_files(
        options, table.contest_csv(contest), lambda folder: write_contest_report(contest, folder)
    )
    return all(row.total == 100 * len(suites) for row in contest.standings)


class _Watcher:
    """Shows the case that is running and, in a log, a line for each finished submission."""

    def __init__(self, *, names_problems: bool = False) -> None:
        self.finished: Sequence[SubmissionResult] = ()
        self.status = StatusLine()
        self._names_problems = names_problems
        self._warned = False

    def __call__(self, progress: ClassProgress) -> None:
        if not self._warned:
            say(NO_SANDBOX)
            self._warned = True
        done = len(progress.finished)
        if done > len(self.finished) and not sys.stderr.isatty():
            last = progress.finished[-1]
            name = last.submission.name + (f", {last.problem}" if self._names_problems else "")
            if not last.from_cache:
                say(f"[{done}/{progress.total}] {name}: {last.judgement.verdict}")
        self.finished = progress.finished
        if progress.current:
            runs = progress.cases_run
            doing = describe_runs(runs, progress.cases) if runs else "starting"
            self.status.show(f"[{done + 1}/{progress.total}] {progress.current.name}: {doing}")


def _show_class(results: ClassResult, *, as_text: bool) -> None:
    rows = [table.HEADINGS, *map(table.table_row, results.results)]
    lines = _aligned([row[:-1] for row in rows], to_the_right=("Passed", "Time", "Memory"))
    text = ""
    for line, (*_, failure) in zip(lines, rows, strict=True):
        if sys.stdout.isatty():
            # A reason that wrapped would break up the table. The files give it whole.
            room = shutil.get_terminal_size().columns - 3 - cell_len(line)
            if cell_len(failure) > room:
                failure = set_cell_size(failure, room - 3) + "..." if room > 12 else ""
        text += f"{line}  {failure}".rstrip() + "\n"
    facts = [_facts(each) for each in results.results]
    result(text if as_text else "", problem=results.problem, submissions=facts)
    _show_skipped(results.skipped)


def _show_contest(contest: ContestResult, *, as_text: bool) -> None:
    headings = table.contest_headings(contest)
    rows = [headings, *map(table.standing_row, contest.standings)]
    lines = _aligned(rows, to_the_right=set(headings) - {"Pupil"})
    if notes := [f"{row.pupil}: {note}" for row in contest.standings for note in row.notes]:
        lines += ["", *notes]
    facts = [_standing_facts(row) for row in contest.standings]
    result("\n".join(lines) + "\n" if as_text else "", problems=contest.problems, pupils=facts)
    _show_skipped(contest.skipped)


def _aligned(rows: Sequence[Sequence[str]], to_the_right: Collection[str]) -> list[str]:
    """A table's lines. The first row has the headings, by which `to_the_right` names columns."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if heading in to_the_right else set_cell_size(cell, width)
            for heading, width, cell in zip(rows[0], widths, row, strict=True)
        )
        for row in rows
    ]


def _show_skipped(names: Sequence[str]) -> None:
    result(skipped=list(names))
    if names:
        say(f"Skipped: {', '.join(names)}.")


def _write_files(options: ClassOptions, csv: str, write_pages: Callable[[str], Path]) -> None:
    """They come after the table, so that a file that cannot be written does not hide it."""
    if options.csv == "-":
        result(csv.removeprefix(table.BYTE_ORDER_MARK))
    elif options.csv:
        save(options.csv, csv)
    if options.report:
        say(f"Wrote {write_pages(options.report)}, and the pupils' pages.")


def _standing_facts(standing: Standing) -> dict[str, object]:
    shares = standing.shares.items()
    return {
        "place": standing.place,
        "pupil": standing.pupil,
        "shares": {name: None if share is None else float(share) for name, share in shares},
        "total": float(standing.total),
        "notes": standing.notes,
        "submissions": [{"problem": each.problem} | _facts(each) for each in standing.every_result],
    }


def _facts(graded: SubmissionResult) -> dict[str, object]:
    judgement = graded.judgement
    facts: dict[str, object] = {
        "name": graded.submission.name,
        "path": str(graded.submission.path),
        "language": graded.submission.language,
        "verdict": judgement.verdict,
        "passed": judgement.passed,
        "cases": judgement.cases,
        "seconds": _rounded(judgement.seconds),
        "memory_mib": _rounded(judgement.memory_mib),
    }
    if not judgement.accepted:
        facts["reason"] = judgement.reason
    if judgement.failure:
        facts |= {"case": judgement.failure.case.name, "input": str(judgement.failure.case)}
    if graded.compiler_log:
        facts["compiler_log"] = graded.compiler_log
    if judgement.random_cases is not None:
        facts["random_cases"] = judgement.random_cases
    return facts | {"results": [_case_facts(each) for each in judgement.results]}


def _case_facts(case: CaseResult) -> dict[str, object]:
    return {
        "case": case.case.name,
        "verdict": case.verdict,
        "reason": case.reason,
        "seconds": _rounded(case.seconds),
        "memory_mib": _rounded(case.memory_mib),
    }


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 3)
