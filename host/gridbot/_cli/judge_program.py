"""host judge PROBLEM -- COMMAND: the verdict, and a command line that repeats a failure."""

import shutil
import sys
from collections.abc import Callable
from itertools import count

import click
from rich.cells import set_cell_size

from gridbot._cli.judge_options import JudgeOptions
from gridbot._cli.link_options import baud
from gridbot._cli.output import result
from gridbot._judge.command import shell_line
from gridbot._judge.judging import CaseResult, Judgement, judge
from gridbot._judge.limits import Limits
from gridbot._judge.stress import stress
from gridbot._judge.suite import Suite
from gridbot._text.quoting import printable
from gridbot._text.wording import count_of

# Gives the flags that pick the case of a failure.
CaseFlags = Callable[[JudgeOptions, CaseResult], list[str]]

# These change a verdict, so the command that repeats a failure keeps them.
_REPEATED = ("time_limit", "idle_limit", "memory_limit", "max_moves", "port")
_SAVED_INPUT = "failing.txt"


class StatusLine:
    """One line on stderr that is written over. It shows only on a terminal."""

    def show(self, text: str) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            click.echo(f"\r{set_cell_size(text, width)}\r", nl=False, err=True)

    def clear(self) -> None:
        self.show("")


def describe_runs(runs: int, cases: int) -> str:
    return f"{runs} of {cases} cases" if runs <= cases else f"{runs - cases} stress tests"


def run_program(
    options: JudgeOptions, suite: Suite, limits: Limits, case_flags: CaseFlags
) -> Judgement:
    """Judge the command, and show its verdict."""
    judgement = _judge_with_progress(options, suite, limits)
    result(verdict=judgement.verdict, passed=judgement.passed, cases=judgement.cases)
    if judgement.random_cases is not None:
        result(random_cases=judgement.random_cases)
    if failure := judgement.failure:
        _show_failure(judgement, failure, _command_line(options, case_flags(options, failure)))
    else:
        total, random_cases = judgement.cases, judgement.random_cases
        more = f", and {count_of(random_cases, 'random case')}" if random_cases else ""
        result(f"{judgement.verdict}: {total} of {total} cases{more}.\n")
    return judgement


def flags_by_name(options: JudgeOptions, failure: CaseResult) -> list[str]:
    """The flags that pick a case by its name or its file."""
    if options.stress_seconds:
        return ["--cases", _SAVED_INPUT]
    return ["--case" if options.cases is None else "--cases", failure.case.name]


def _judge_with_progress(options: JudgeOptions, suite: Suite, limits: Limits) -> Judgement:
    status, runs = StatusLine(), count(1)

    def watch(_: CaseResult) -> None:
        status.show(f"Judging: {describe_runs(next(runs), len(suite.cases))}")

    try:
        if seconds := options.stress_seconds:
            return stress(suite, options.command, seconds=seconds, limits=limits, watch=watch)
        return judge(suite, options.command, limits=limits, watch=watch)
    finally:
        status.clear()


def _show_failure(judgement: Judgement, failure: CaseResult, repeat: str) -> None:
    name = failure.case.name
    if judgement.random_cases is None:
        number = judgement.passed + 1
        where = f"Case {number} of {judgement.cases} ({printable(name)}). To repeat it:"
    else:
        saved = f"save the input as {_SAVED_INPUT}, and run" if _SAVED_INPUT in repeat else "run"
        where = f"The input ({printable(name)}):\n{failure.case}To repeat it, {saved}:"
        result(input=str(failure.case))
    result(
        f"{judgement.verdict}: {failure.reason}.\n{where}\n{repeat}\n",
        reason=failure.reason,
        case=name,
        repeat=repeat,
    )


def _command_line(options: JudgeOptions, case_flags: list[str]) -> str:
    context = click.get_current_context()
    flags = list(case_flags)
    for name in _REPEATED:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            flags += ["--" + name.replace("_", "-"), str(context.params[name])]
    if context.get_parameter_source("baud") is click.core.ParameterSource.COMMANDLINE:
        flags += ["--baud", str(baud())]
    return f"{context.command_path} {shell_line([*flags, '--', *options.command])}"
