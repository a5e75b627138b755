"""A class's or a contest's results as rows: for people, and for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from gridbot._games.arguments import require_kind
from gridbot._games.verdicts import NOT_JUDGED
from gridbot._judge.classroom.contest import ContestResult, Standing, share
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
# Of either table, also as a spreadsheet saves it.
CSV_SIGNATURE = rb'^(\xef\xbb\xbf)?"?(submission\W+language|place\W+pupil)'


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


def contest_headings(contest: ContestResult) -> tuple[str, ...]:
    return "Place", "Pupil", *(name.title() for name in contest.problems), "Total"


def standing_row(standing: Standing) -> tuple[str, ...]:
    """The cells under `contest_headings`."""
    cells = [" or ".join(map(share_text, tried)) or "-" for tried in standing.results.values()]
    return str(standing.place), standing.pupil, *cells, f"{standing.total:.1f}"


def share_text(result: SubmissionResult) -> str:
    return NOT_JUDGED if result.judgement.verdict == NOT_JUDGED else f"{share(result)}%"


def class_csv(results: ClassResult) -> str:
    """The table as CSV. It starts with the byte order mark by which Excel knows UTF-8."""
    require_kind(results, ClassResult, "results")
    return _csv(_CSV_HEADINGS, map(_class_cells, results.results))


def contest_csv(contest: ContestResult) -> str:
    rows = (
        (row.place, row.pupil, *row.shares.values(), row.total, " ".join(row.notes))
        for row in contest.standings
    )
    return _csv(("place", "pupil", *contest.problems, "total", "notes"), rows)


def _class_cells(result: SubmissionResult) -> tuple[object, ...]:
    judgement = result.judgement
    return (
        result.submission.name,
        result.submission.language,
        judgement.verdict,
        judgement.passed,
        judgement.cases,
        None if judgement.seconds is None else round(judgement.seconds, 3),
        None if judgement.memory_mib is None else round(judgement.memory_mib, 1),
        judgement.failure.case.name if judgement.failure else "",
        judgement.reason,
    )


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    text.write(BYTE_ORDER_MARK + ",".join(headings) + "\n")
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from reading "=1+1" as a formula, or "007" as a number."""
    cell = printable(cell)
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    cell = re.sub(r';(?=[ "]*[-=+@])', ";'", cell)
    return cell if not cell or cell[0].isalpha() else f"'{cell}"
