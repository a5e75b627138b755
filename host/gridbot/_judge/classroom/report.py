"""A class's report: a page for the coach, and one for each pupil that can be sent by itself."""

import html
import os
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from gridbot._games.arguments import require_kind
from gridbot._games.verdicts import ACCEPTED
from gridbot._judge.classroom.grading import ClassResult, SubmissionResult
from gridbot._judge.classroom.table import HEADINGS, table_row
from gridbot._judge.judging import CaseResult, Judgement
from gridbot._judge.program import readable
from gridbot._render.pictures.markup import escape, tag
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
_SHOWN_LINES = 1000
_SHOWN_CHARACTERS = 20_000


def write_report(results: ClassResult, folder: FilePath) -> Path:
    """Write the pages into `folder`, and return the path of the coach's."""
    require_kind(results, ClassResult, "results")
    make_report_folder(folder)
    names = _page_names(results.results, folder)
    for result, name in zip(results.results, names, strict=True):
        write_whole(Path(folder, name), _pupil_page(result, results.problem))
    index = Path(folder, INDEX)
    write_whole(index, _class_page(results, names))
    return index


def make_report_folder(folder: FilePath) -> None:
    try:
        os.makedirs(file_name(folder), exist_ok=True)
    except OSError as error:
        raise file_error(folder, f"cannot make that folder: {error.strerror}") from None
    require_ours(Path(folder, INDEX), _SIGNATURE)


def _page_names(results: Sequence[SubmissionResult], folder: FilePath) -> list[str]:
    """Names that are safe in a link, are no user's file, and differ by more than their case."""
    taken = {"index"}
    names = []
    for result in results:
        stem = name = re.sub(r"\W+", "-", result.submission.name).strip("-")[:50] or "submission"
        number = 1
        while name.casefold() in taken or holds_other_data(
            Path(folder, f"{name}.html"), _SIGNATURE
        ):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


def _class_page(results: ClassResult, page_names: list[str]) -> str:
    rows = []
    for result, page_name in zip(results.results, page_names, strict=True):
        name, language, verdict, *rest = table_row(result)
        link = tag("a", escape(name), href=page_name)
        rows.append([link, escape(language), _verdict(verdict), *map(escape, rest)])
    accepted = sum(result.judgement.accepted for result in results.results)
    parts = [_paragraph(f"{accepted} of {len(rows)} accepted."), _table(HEADINGS, rows)]
    if results.skipped:
        parts.append(_paragraph(f"Skipped: {', '.join(results.skipped)}."))
    return _page(f"The class: {results.problem}", parts)


def _pupil_page(result: SubmissionResult, problem: str) -> str:
    judgement = result.judgement
    _, language, _, passed, seconds, memory, _ = table_row(result)
    reason = f": {printable(judgement.reason)}." if judgement.reason else ""
    parts = [tag("p", _verdict(judgement.verdict), escape(reason), class_="lead")]
    if judgement.results:
        usage = f"No case took more than {seconds} or {memory} of memory."
        parts.append(_paragraph(f"This {language} program passed {passed} cases. {usage}"))
    if result.compiler_log:
        parts.append(_listing("What the compiler said", result.compiler_log))
    if judgement.failure:
        parts += _failure(judgement.failure)
    if judgement.results:
        parts.append(tag("details", tag("summary", "Every case"), _case_table(judgement)))
    return _page(f"{result.submission.name}: {problem}", parts)


def _failure(failure: CaseResult) -> list[str]:
    case = failure.case
    listings = [
        _listing(f"Input ({case.FILES[0]})" if case.FILES else "The game", str(case)),
        _listing(
            "The program's output" if case.FILES else "The dialogue", readable(failure.output)
        ),
    ]
    if failure.stderr:
        listings.append(
            _listing("Its error output (stderr)", readable(failure.stderr), keep_end=True)
        )
    replay = html.escape(failure.picture().html())
    return [
        tag("h2", escape(f"The first failure: {case.name}")),
        tag("div", *listings, class_="listings"),
        tag("h2", "Replay"),
        f'<iframe title="Replay of the failure" srcdoc="{replay}"></iframe>',
    ]


def _case_table(judgement: Judgement) -> str:
    rows = [
        [
            escape(result.case.name),
            _verdict(result.verdict),
            f"{result.seconds:.2f} s",
            f"{result.memory_mib:.0f} MiB",
            escape(result.reason),
        ]
        for result in judgement.results
    ]
    return _table(("Case", "Verdict", "Time", "Memory", "Reason"), rows)


def _listing(heading: str, text: str, *, keep_end: bool = False) -> str:
    """Show a text, cut short if it is long. With `keep_end`, its middle is what is left out."""
    lines = text[:_SHOWN_CHARACTERS].splitlines()
    if len(text) > _SHOWN_CHARACTERS or len(lines) > _SHOWN_LINES:
        end = text[-2000:].splitlines()[-20:] if keep_end else []
        lines = [*lines[:_SHOWN_LINES], "[... cut short ...]", *end]
    shown = "\n".join(escape(printable(line.expandtabs())) for line in lines) or "[nothing]"
    # A browser drops one line break at the start of a <pre>.
    return tag("section", tag("h3", escape(heading)), tag("pre", "\n" + shown))


def _table(headings: Sequence[str], rows: list[list[str]]) -> str:
    head = tag("tr", *(tag("th", heading) for heading in headings))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *body), class_="wide")


def _verdict(verdict: str) -> str:
    return tag("strong", escape(verdict), class_="passed" if verdict == ACCEPTED else "failed")


def _paragraph(text: str) -> str:
    return tag("p", escape(text))


def _page(title: str, parts: list[str]) -> str:
    template = (files(__package__) / "report.html").read_text(encoding="utf-8")
    return Template(template).substitute(title=escape(title), body="\n".join(parts))
