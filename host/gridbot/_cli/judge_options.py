"""The options that the `host judge` commands share."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click

from gridbot._cli.options import Command, bundled, positive_number
from gridbot._cli.output import json_option, say, wants_json
from gridbot._cli.paths import FILE, FOLDER, SCRIPT, Output, OutputFolder
from gridbot._errors import InputError
from gridbot._judge.classroom.languages import language_of
from gridbot._judge.classroom.report import INDEX
from gridbot._judge.classroom.table import CSV_SIGNATURE
from gridbot._judge.limits import Limits
from gridbot._judge.stress import DEFAULT_SECONDS
from gridbot._judge.suite import Suite


@dataclass(frozen=True)
class ClassOptions:
    """Those that `judge all` has too."""

    cases: str | None
    time_limit: float
    memory_limit: float | None
    submissions: str | None
    csv: str | None
    report: str | None

    def __post_init__(self) -> None:
        if self.csv == "-" and wants_json():
            raise click.UsageError("--json already writes to stdout, so name a file for --csv.")
        if self.csv and language_of(Path(self.csv)):
            raise click.UsageError("--csv names a source file. Use a name such as results.csv.")

    @property
    def coachs_files(self) -> list[str]:
        """They may lie in the class's folder."""
        return [path for path in (self.cases, self.csv, self.report) if path]


@dataclass(frozen=True)
class JudgeOptions(ClassOptions):
    case: str | None
    stress: bool
    stress_time: float | None
    command: tuple[str, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.case is not None and self.cases is not None:
            raise click.UsageError("--case names a built-in case. For one file, use --cases FILE.")
        if self.submissions is None and not self.command:
            raise click.UsageError("Give a program as -- COMMAND, or a class as --submissions DIR.")
        if self.submissions is not None and self.command:
            raise click.UsageError("Give a command or --submissions, not both.")
        if len(self.command) == 1 and _needs_building(self.command[0]):
            raise InputError(
                f"{self.command[0]} is not a program that can be run. To compile and judge a "
                "source file or a folder of them, put --submissions before its name."
            )
        if self.submissions is None and (self.csv or self.report):
            raise click.UsageError("--csv and --report need --submissions.")

    @property
    def stress_seconds(self) -> float | None:
        return self.stress_time or (DEFAULT_SECONDS if self.stress else None)

    def chosen(self, suite: Suite) -> Suite:
        """The suite, cut down to --case if that is given."""
        if self.case is None:
            return suite
        suite = suite.only(self.case)
        (case,) = suite.cases
        say(f"{case.FILES[0] if case.FILES else case.SUBJECT}:\n{case}")
        return suite


class ScriptOptions(JudgeOptions):
    """A source file or a folder by itself is judged as a class is."""

    def __post_init__(self) -> None:
        given = Path(self.command[0]) if len(self.command) == 1 else None
        if given and self.submissions is None and (language_of(given) or given.is_dir()):
            object.__setattr__(self, "submissions", self.command[0])
            object.__setattr__(self, "command", ())
        super().__post_init__()


def _needs_building(word: str) -> bool:
    """Is this the name of a folder, or of a source file that cannot be run as a script?"""
    if shutil.which(word):
        return False
    is_source = os.path.isfile(word) and language_of(Path(word)) is not None
    is_script = os.name != "nt" and os.access(word, os.X_OK)  # Windows says so of every file
    return os.path.isdir(word) or (is_source and not is_script)


_LIMITS = (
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
)
_FILES = (
    click.option(
        "--csv",
        type=Output(CSV_SIGNATURE),
        metavar="FILE",
        help="Write the class's table to FILE, for a spreadsheet.",
    ),
    click.option(
        "--report",
        type=OutputFolder(INDEX),
        metavar="DIR",
        help="Write a page for each pupil into DIR, with a replay of the first failure.",
    ),
)
contest_options = bundled(
    ClassOptions,
    click.option(
        "--submissions",
        type=FOLDER,
        required=True,
        metavar="DIR",
        help="The folder or zip with the pupils' programs.",
    ),
    click.option(
        "--cases",
        type=FOLDER,
        metavar="DIR",
        help="Use the input files in DIR/PROBLEM, for each problem that has such a folder.",
    ),
    *_LIMITS,
    *_FILES,
    json_option,
    keyword="options",
)
_OPTIONS = (
    click.option("--case", metavar="NAME", help="Run only that built-in case, and show its input."),
    *_LIMITS,
    click.option(
        "--submissions",
        type=FOLDER,
        metavar="DIR",
        help="Judge a class instead of a command: each source file, pupil's folder or zip in DIR.",
    ),
    *_FILES,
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
)
script_options = bundled(
    ScriptOptions,
    click.option(
        "--worlds",
        "--cases",
        "cases",
        type=FOLDER,
        metavar="DIR",
        help="Use the worlds in DIR, or a single one, instead of the built-in mazes.",
    ),
    *_OPTIONS,
    click.argument("command", nargs=-1, type=SCRIPT, metavar="[FILE | -- COMMAND...]"),
    keyword="options",
)


def judge_command(example: str) -> Callable[[Command], click.Command]:
    """Make a problem's command. Its function gets the shared options as `options`."""

    def decorate(function: Command) -> click.Command:
        cases = click.option(
            "--cases",
            type=FOLDER,
            metavar="DIR",
            help="Use the input files in DIR, or a single file, instead of the built-in cases.",
        )
        command = click.argument("command", nargs=-1, type=FILE, metavar="[-- COMMAND...]")
        decorated = bundled(JudgeOptions, cases, *_OPTIONS, command, keyword="options")(function)
        # Everything from the program's name on is the program's, with or without "--".
        settings = {"allow_interspersed_args": False}
        return click.command(epilog=f"Example: {example}", context_settings=settings)(decorated)

    return decorate
