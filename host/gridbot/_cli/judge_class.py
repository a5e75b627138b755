"""host judge PROBLEM --submissions: the table, and the files that were asked for."""

import shutil
import sys
from pathlib import Path

import click
from rich.cells import cell_len, set_cell_size

from gridbot._cli.judge_options import JudgeOptions
from gridbot._cli.judge_progress import ClassWatcher
from gridbot._cli.output import result, save, say
from gridbot._errors import GridbotError
from gridbot._judge.classroom.grading import ClassResult, SubmissionResult, judge_class
from gridbot._judge.classroom.languages import language_of
from gridbot._judge.classroom.report import make_report_folder, write_report
from gridbot._judge.classroom.table import BYTE_ORDER_MARK, HEADINGS, class_csv, table_row
from gridbot._judge.judging import CaseResult
from gridbot._judge.limits import Limits
from gridbot._judge.suite import Suite

_RIGHT_ALIGNED = ("Passed", "Time", "Memory")


def run_class(options: JudgeOptions, suite: Suite, folder: str, limits: Limits) -> bool:
    """Judge the submissions in `folder`, and show the results. Were they all accepted?"""
    if options.csv and language_of(Path(options.csv)):
        raise click.UsageError("--csv names a source file. Use a name such as results.csv.")
    if options.report:
        make_report_folder(options.report)
    watcher = ClassWatcher(len(suite.cases))
    try:
        results = judge_class(
            suite,
            folder,
            limits=limits,
            stress_seconds=options.stress_seconds,
            exclude=[path for path in (options.cases, options.csv, options.report) if path],
            watch=watcher,
        )
    except (KeyboardInterrupt, GridbotError):
        # What was finished is shown, but a partial table replaces no file.
        watcher.status.clear()
        if watcher.finished:
            _show_class(ClassResult(suite.problem, watcher.finished), None, None)
        raise
    watcher.status.clear()
    _show_class(results, options.csv, options.report)
    return all(each.judgement.accepted for each in results.results)


def _show_class(results: ClassResult, csv_path: str | None, report: str | None) -> None:
    """The table comes first, so that a file that cannot be written does not hide it."""
    result(
        "" if csv_path == "-" else _table(results),
        problem=results.problem,
        submissions=[_facts(each) for each in results.results],
        skipped=list(results.skipped),
    )
    if results.skipped:
        say(f"Skipped: {', '.join(results.skipped)}.")
    if csv_path == "-":
        result(class_csv(results).removeprefix(BYTE_ORDER_MARK))
    elif csv_path:
        save(csv_path, class_csv(results))
    if report:
        say(f"Wrote {write_report(results, report)}, and a page for each submission.")


def _table(results: ClassResult) -> str:
    rows = [HEADINGS, *map(table_row, results.results)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for *cells, failure in rows:
        line = ""
        for heading, width, cell in zip(HEADINGS, widths, cells, strict=False):
            aligned = cell.rjust(width) if heading in _RIGHT_ALIGNED else set_cell_size(cell, width)
            line += aligned + "  "
        if sys.stdout.isatty():
            # A reason that wrapped would break up the table. The files give it whole.
            room = shutil.get_terminal_size().columns - 1 - cell_len(line)
            if cell_len(failure) > room:
                failure = set_cell_size(failure, room - 3) + "..." if room > 12 else ""
        lines.append((line + failure).rstrip() + "\n")
    return "".join(lines)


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
