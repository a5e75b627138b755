"""A class's results as rows: for people, and for a spreadsheet."""

import csv
import io
import re

from gridbot._games.arguments import require_kind
from gridbot._judge.classroom.grading import ClassResult, SubmissionResult
from gridbot._text.quoting import printable

BYTE_ORDER_MARK = "\ufeff"
HEADINGS = ("Submission", "Language", "Verdict", "Passed", "Time", "Memory", "First failure")
_CSV_HEADINGS = (
    "submission",
    "language",
    "verdict",
    "passed",
    "cases",
    "seconds",
    "memory_mib",
    "case",
    "reason",
)
CSV_SIGNATURE = rb'^(\xef\xbb\xbf)?"?submission\W+language'  # also as a spreadsheet saves it


def table_row(result: SubmissionResult) -> tuple[str, ...]:
    """The cells under HEADINGS."""
    judgement = result.judgement
    failure = judgement.failure
    return (
        result.submission.name,
        result.submission.language or "-",
        judgement.verdict,
        f"{judgement.passed} of {judgement.cases}",
        "-" if judgement.seconds is None else f"{judgement.seconds:.2f} s",
        "-" if judgement.memory_mib is None else f"{judgement.memory_mib:.0f} MiB",
        printable(f"{failure.case.name}: {failure.reason}" if failure else judgement.reason),
    )


def class_csv(results: ClassResult) -> str:
    """The table as CSV. It starts with the byte order mark by which Excel knows UTF-8."""
    require_kind(results, ClassResult, "results")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    text.write(BYTE_ORDER_MARK + ",".join(_CSV_HEADINGS) + "\n")
    for result in results.results:
        judgement = result.judgement
        writer.writerow(
            [
                _as_text(result.submission.name),
                result.submission.language,
                judgement.verdict,
                judgement.passed,
                judgement.cases,
                None if judgement.seconds is None else round(judgement.seconds, 3),
                None if judgement.memory_mib is None else round(judgement.memory_mib, 1),
                _as_text(judgement.failure.case.name if judgement.failure else ""),
                _as_text(judgement.reason),
            ]
        )
    return text.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from reading "=1+1" as a formula, or "007" as a number."""
    cell = printable(cell)
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    cell = re.sub(r';(?=[ "]*[-=+@])', ";'", cell)
    return cell if not cell or cell[0].isalpha() else f"'{cell}"
