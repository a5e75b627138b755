"""What `host judge` shows while it is at work."""

import shutil
import sys
from collections.abc import Sequence

import click
from rich.cells import set_cell_size

from gridbot._cli.output import say
from gridbot._judge.classroom.grading import ClassProgress, SubmissionResult

NO_SANDBOX = "Warning: the judge is no sandbox. These programs can use your files and your network."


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
