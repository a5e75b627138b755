"""host judge PROBLEM --submissions: progress, the table, and the files that were asked for."""

import shutil
import sys
from collections.abc import Sequence

import click
from rich.cells import cell_len, set_cell_size

from gridbot._cli.output import result, save, say
from gridbot._judge.classroom.grading import ClassProgress, ClassResult, SubmissionResult
from gridbot._judge.classroom.report import write_report
from gridbot._judge.classroom.table import HEADINGS, class_csv, table_row
from gridbot._judge.judging import CaseResult

NO_SANDBOX = "Warning: the judge is no sandbox. These programs can use your files and your network."
_RIGHT_ALIGNED = ("Passed", "Time", "Memory")


class StatusLine:
    """One line on stderr that is written over. It shows only on a terminal."""

    def show(self, text: str) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            click.echo(f"\r{set_cell_size(text, width)}\r", nl=False, err=True)

    def clear(self) -> None:
        self.show("")


class ClassWatcher:
    """Shows the case that is running and, in a log, a line for each finished submission."""

    def __init__(self, cases: int) -> None:
        self.finished: Sequence[SubmissionResult] = ()
        self.status = StatusLine()
        self._cases = cases
        self._warned = False

    def __call__(self, progress: ClassProgress) -> None:
        if not self._warned:
            say(NO_SANDBOX)
            self._warned = True
        done = len(progress.finished)
        if done > len(self.finished) and not sys.stderr.isatty():
            last = progress.finished[-1]
            say(f"[{done}/{progress.total}] {last.submission.name}: {last.judgement.verdict}")
        self.finished = progress.finished
        if progress.current:
            doing = describe_runs(progress.cases_run, self._cases) if progress.cases_run else ""
            name = progress.current.name
            self.status.show(f"[{done + 1}/{progress.total}] {name}: {doing or 'starting'}")


def describe_runs(runs: int, cases: int) -> str:
    return f"{runs} of {cases} cases" if runs <= cases else f"{runs - cases} stress tests"


def show_class(results: ClassResult, csv_path: str | None, report: str | None) -> None:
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
        result(class_csv(results))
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
