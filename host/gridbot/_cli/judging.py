"""What the three `host judge` commands share: their options, and showing a verdict."""

import functools
import signal
from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import count
from pathlib import Path
from typing import Any

import click

from gridbot._cli.judge_class import ClassWatcher, StatusLine, describe_runs, show_class
from gridbot._cli.options import FILE, Command, positive_number, writable
from gridbot._cli.output import json_option, result, say, wants_json
from gridbot._errors import GridbotError
from gridbot._judge.classroom.grading import ClassResult, judge_class
from gridbot._judge.classroom.languages import language_of
from gridbot._judge.classroom.report import make_report_folder
from gridbot._judge.command import shell_line
from gridbot._judge.judging import CaseResult, Judgement, judge
from gridbot._judge.limits import Limits
from gridbot._judge.stress import DEFAULT_SECONDS, stress
from gridbot._judge.suite import Suite
from gridbot._text.files import refuse_overwrite
from gridbot._text.quoting import printable
from gridbot._text.wording import count_of

# Gives the flags that pick the case of a failure.
Selector = Callable[[CaseResult], list[str]]

# These change a verdict, so the command that repeats a failure keeps them.
_REPEATED = ("time_limit", "idle_limit", "memory_limit", "port")
_SAVED_INPUT = "failing.txt"


@dataclass(frozen=True)
class Judging:
    """The options that every problem has."""

    cases: str | None
    case: str | None
    time_limit: float
    memory_limit: float | None
    submissions: str | None
    csv: str | None
    report: str | None
    stress: bool
    stress_time: float | None
    command: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.case is not None and self.cases is not None:
            raise click.UsageError("--case names a built-in case. For one file, use --cases FILE.")
        if self.submissions is None and not self.command:
            raise click.UsageError("Give a program as -- COMMAND, or a class as --submissions DIR.")
        if self.submissions is not None and self.command:
            raise click.UsageError("Give a command or --submissions, not both.")
        if self.submissions is None and (self.csv or self.report):
            raise click.UsageError("--csv and --report need --submissions.")
        if self.csv == "-" and wants_json():
            raise click.UsageError("--json already writes to stdout, so name a file for --csv.")

    @property
    def stress_seconds(self) -> float | None:
        return self.stress_time or (DEFAULT_SECONDS if self.stress else None)

    def chosen(self, suite: Suite) -> Suite:
        """The suite, cut down to --case if that is given."""
        if self.case is None:
            return suite
        suite = suite.only(self.case)
        (case,) = suite.cases
        say(f"{case.FILES[0] if case.FILES else 'The game'}:\n{case}")
        return suite

    def selecting(self, failure: CaseResult) -> list[str]:
        if self.stress_seconds:
            return ["--cases", _SAVED_INPUT]
        return ["--case" if self.cases is None else "--cases", failure.case.name]

    def run(
        self,
        suite: Suite,
        select: Selector,
        *,
        idle_limit: float = Limits.idle_seconds,
        keep: Callable[[Judgement], None] | None = None,
    ) -> None:
        """Judge and show the result. `keep` gets the judgement of a single program afterwards."""
        _clean_up_on_signals()
        limits = Limits(self.time_limit, idle_limit, self.memory_limit)
        if self.submissions is not None:
            accepted = self._run_class(suite, self.submissions, limits)
        else:
            judgement = self._run_command(suite, limits)
            self._show(judgement, select)
            if keep:
                keep(judgement)
            accepted = judgement.accepted
        if not accepted:
            raise click.exceptions.Exit(1)

    def _run_class(self, suite: Suite, folder: str, limits: Limits) -> bool:
        refuse_overwrite(self.csv, self.cases)
        if self.csv and language_of(Path(self.csv)):
            raise click.UsageError("--csv names a source file. Use a name such as results.csv.")
        if self.report:
            make_report_folder(self.report)
        watcher = ClassWatcher(len(suite.cases))
        try:
            results = judge_class(
                suite,
                folder,
                limits=limits,
                stress_seconds=self.stress_seconds,
                exclude=[path for path in (self.cases, self.csv, self.report) if path],
                watch=watcher,
            )
        except (KeyboardInterrupt, GridbotError):
            # What was finished is shown, but a partial table replaces no file.
            watcher.status.clear()
            if watcher.finished:
                show_class(ClassResult(suite.problem, watcher.finished), None, None)
            raise
        watcher.status.clear()
        show_class(results, self.csv, self.report)
        return all(each.judgement.accepted for each in results.results)

    def _run_command(self, suite: Suite, limits: Limits) -> Judgement:
        status, runs = StatusLine(), count(1)

        def watch(_: CaseResult) -> None:
            status.show(f"Judging: {describe_runs(next(runs), len(suite.cases))}")

        try:
            if seconds := self.stress_seconds:
                return stress(suite, self.command, seconds=seconds, limits=limits, watch=watch)
            return judge(suite, self.command, limits=limits, watch=watch)
        finally:
            status.clear()

    def _show(self, judgement: Judgement, select: Selector) -> None:
        verdict, passed, total = judgement.verdict, judgement.passed, judgement.cases
        failure, random_cases = judgement.failure, judgement.random_cases
        result(verdict=verdict, passed=passed, cases=total)
        if random_cases is not None:
            result(random_cases=random_cases)
        if failure is None:
            more = f", and {count_of(random_cases, 'random case')}" if random_cases else ""
            result(f"{verdict}: {total} of {total} cases{more}.\n")
            return
        name, repeat = failure.case.name, self._repeating(select(failure))
        if random_cases is None:
            where = f"Case {passed + 1} of {total} ({printable(name)}). To repeat it:"
        else:
            saved = f"save the input as {_SAVED_INPUT}, and run" if failure.case.FILES else "run"
            where = f"The input ({printable(name)}):\n{failure.case}To repeat it, {saved}:"
            result(input=str(failure.case))
        result(
            f"{verdict}: {failure.reason}.\n{where}\n{repeat}\n",
            reason=failure.reason,
            case=name,
            repeat=repeat,
        )

    def _repeating(self, selection: list[str]) -> str:
        context = click.get_current_context()
        flags = list(selection)
        for name in _REPEATED:
            if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
                flags += ["--" + name.replace("_", "-"), str(context.params[name])]
        return f"{context.command_path} {shell_line([*flags, '--', *self.command])}"


_OPTIONS = (
    click.option(
        "--cases",
        type=click.Path(),
        metavar="DIR",
        help="Use the input files in DIR, or a single file, instead of the built-in cases.",
    ),
    click.option("--case", metavar="NAME", help="Run only that built-in case, and show its input."),
    click.option(
        "--time-limit",
        type=positive_number,
        default=Limits.seconds,
        show_default=True,
        metavar="S",
        help="Seconds that the program has for each case.",
    ),
    click.option(
        "--memory-limit",
        type=positive_number,
        metavar="MIB",
        help="The memory that the program may use, in MiB.",
    ),
    click.option(
        "--submissions",
        type=click.Path(),
        metavar="DIR",
        help="Judge a class instead of a command: each source file or pupil's folder in DIR.",
    ),
    click.option(
        "--csv",
        type=FILE,
        metavar="FILE",
        callback=writable,
        help="Write the class's table to FILE, for a spreadsheet.",
    ),
    click.option(
        "--report",
        type=click.Path(file_okay=False),
        metavar="DIR",
        help="Write a page for each pupil into DIR, with a replay of the first failure.",
    ),
    click.option(
        "--stress",
        is_flag=True,
        help="Also try random cases, and make the first one that fails as small as possible.",
    ),
    click.option(
        "--stress-time",
        type=positive_number,
        metavar="S",
        help=f"Like --stress, but for S seconds instead of {DEFAULT_SECONDS:g}.",
    ),
    json_option,
    click.argument("command", nargs=-1, metavar="[-- COMMAND...]"),
)


def judge_command(example: str) -> Callable[[Command], click.Command]:
    """Make a problem's command. Its function gets the shared options as `judging`."""

    def decorate(function: Command) -> click.Command:
        @functools.wraps(function)
        def packed(**given: Any) -> None:
            shared = {field.name: given.pop(field.name) for field in fields(Judging)}
            function(judging=Judging(**shared), **given)

        decorated: Command = packed
        for option in reversed(_OPTIONS):
            decorated = option(decorated)
        # Everything from the program's name on is the program's, with or without "--".
        settings = {"allow_interspersed_args": False}
        return click.command(epilog=f"Example: {example}", context_settings=settings)(decorated)

    return decorate


def _clean_up_on_signals() -> None:
    """A judge that is told to end must still kill the program and remove its folder."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
