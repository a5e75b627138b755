"""host export: a problem as a package for a contest judge."""

import re
from pathlib import Path

import click

from gridbot._cli.output import json_option, result, say
from gridbot._cli.paths import OutputFolder
from gridbot._cli.sapper import trail_option
from gridbot._judge.export.package import export_problem
from gridbot._text.quoting import printable

_format_option = click.option(
    "--format",
    "judge",
    type=click.Choice(["kattis", "testlib"]),
    required=True,
    help="Use kattis for Kattis and DOMjudge, or testlib for judges that run testlib checkers.",
)
_folder_option = click.option(
    "-o",
    "--output",
    "folder",
    type=OutputFolder(),
    required=True,
    metavar="DIR",
    help="A new or empty folder for the package.",
)


@click.command(epilog="Example: host export boat --format kattis -o boat")
@_format_option
@_folder_option
@json_option
def boat(judge: str, folder: str) -> None:
    """Write the boat's tests, validator, checker, solutions and statement."""
    _export("boat", judge, folder)


@click.command(epilog="Example: host export sapper --format testlib -o sapper")
@_format_option
@_folder_option
@trail_option
@json_option
def sapper(judge: str, folder: str, trail: str) -> None:
    """Write the sapper's tests, validator, checker, solutions and statement."""
    _export("sapper", judge, folder, trail=trail)


@click.command(epilog="Example: host export chips --format kattis -o chips")
@_format_option
@_folder_option
@json_option
def chips(judge: str, folder: str) -> None:
    """Write the tests, validator, interactor, solutions and statement of chips."""
    _export("chips", judge, folder)


def _export(problem: str, judge: str, folder: str, trail: str | None = None) -> None:
    files = export_problem(problem, folder, format=judge, trail=trail)
    result(f"Wrote {len(files)} files into {printable(folder)}.\n", files=list(map(str, files)))
    if judge == "kattis" and not re.fullmatch("[a-z0-9]+", Path(folder).resolve().name):
        say("Rename the folder: Kattis allows only lowercase letters and digits in its name.")
