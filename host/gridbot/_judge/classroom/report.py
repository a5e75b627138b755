"""A class's report: a page for the coach, and one for each pupil that can be sent by itself."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from gridbot._games.arguments import require_kind
from gridbot._judge.classroom.contest import ContestResult
from gridbot._judge.classroom.grading import ClassResult
from gridbot._judge.classroom.table import HEADINGS, contest_headings, share_text, table_row
from gridbot._judge.program import readable
from gridbot._render.templates import render
from gridbot._text.files import (
    FilePath,
    file_error,
    file_name,
    holds_other_data,
    require_ours,
    write_whole,
)
from gridbot._text.quoting import printable

INDEX = "index.html"
# The pages of 1.1.0 name no generator, and are known by their style.
_SIGNATURE = rb'<meta name="generator" content="gridbot">|max-width: 76rem; color: #1c2733'
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul"} | {
    f"{port}{number}" for port in ("com", "lpt") for number in range(10)
}
_SHOWN_LINES = 1000
_SHOWN_CHARACTERS = 20_000


def write_report(results: ClassResult, folder: FilePath) -> Path:
    """Write the pages into `folder`, and return the path of the coach's."""
    require_kind(results, ClassResult, "results")
    make_report_folder(folder)
    graded = results.results
    pages = _page_names((result.submission.name for result in graded), folder)
    for result, page in zip(graded, pages, strict=True):
        title = f"{result.submission.name}: {results.problem}"
        tried = {results.problem: [result]}
        _write(Path(folder, page), "pupil", title=title, results=tried, is_contest=False)
    return _write(
        Path(folder, INDEX),
        "class",
        title=f"The class: {results.problem}",
        accepted=sum(result.judgement.accepted for result in graded),
        headings=HEADINGS,
        rows=list(zip(graded, pages, map(table_row, graded), strict=True)),
        skipped=results.skipped,
    )


def write_contest_report(contest: ContestResult, folder: FilePath) -> Path:
    make_report_folder(folder)
    # In the order of their names, so that a pupil's page does not change its name with her place.
    standings = sorted(contest.standings, key=lambda row: row.pupil)
    pupils = [row.pupil for row in standings]
    pages = dict(zip(pupils, _page_names(pupils, folder), strict=True))
    for row in standings:
        page = Path(folder, pages[row.pupil])
        _write(page, "pupil", title=row.pupil, results=row.results, is_contest=True)
    return _write(
        Path(folder, INDEX),
        "contest",
        title="The contest",
        headings=contest_headings(contest),
        rows=[(row, pages[row.pupil]) for row in contest.standings],
        skipped=contest.skipped,
    )


def make_report_folder(folder: FilePath) -> None:
    try:
        os.makedirs(file_name(folder), exist_ok=True)
    except OSError as error:
        raise file_error(folder, f"cannot make that folder: {error.strerror}") from None
    require_ours(Path(folder, INDEX), _SIGNATURE)


def _page_names(titles: Iterable[str], folder: FilePath) -> list[str]:
    """Names that are safe in a link, are no user's file, and differ by more than their case."""
    taken = {"index", *_WINDOWS_DEVICES}
    names = []
    for title in titles:
        stem = name = re.sub(r"\W+", "-", title).strip("-")[:50] or "submission"
        number = 1
        while name.casefold() in taken or holds_other_data(
            Path(folder, f"{name}.html"), _SIGNATURE
        ):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


def _write(path: Path, template: str, **values: object) -> Path:
    values |= {"cut": _cut, "printable": printable, "readable": readable, "share_text": share_text}
    # A pupil's page does not tell where the coach keeps the cases.
    values["basename"] = os.path.basename
    write_whole(path, render(f"_judge/classroom/pages/{template}.html", **values))
    return path


def _cut(text: str, *, keep_end: bool = False) -> str:
    """A text to list, cut short if it is long. With `keep_end`, its middle is what is left out."""
    lines = text[:_SHOWN_CHARACTERS].splitlines()
    if len(text) > _SHOWN_CHARACTERS or len(lines) > _SHOWN_LINES:
        end = text[-2000:].splitlines()[-20:] if keep_end else []
        lines = [*lines[:_SHOWN_LINES], "[... cut short ...]", *end]
    return "\n".join(printable(line.expandtabs()) for line in lines)
