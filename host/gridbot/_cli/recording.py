"""The option --record, and host show run."""

import os
from typing import TYPE_CHECKING

import click

import gridbot
from gridbot._cli.options import Decorator
from gridbot._cli.paths import FILE, Output, writes
from gridbot._cli.picture import drawing_option, save_picture, title_of, title_option
from gridbot._text.typed import any_number

if TYPE_CHECKING:
    from gridbot import Recording


def _csv_file(ctx: click.Context, _: click.Parameter, path: str | None) -> str | None:
    if path is not None and not (ctx.resilient_parsing or path.lower().endswith(".csv")):
        raise click.BadParameter(f"the name must end in .csv, which {path!r} does not.")
    return path


def record_option(help_text: str) -> Decorator:
    kind = Output(rb"gridbot_recording")
    return click.option(
        "--record", type=kind, callback=_csv_file, metavar="FILE.csv", help=help_text
    )


def second_robots(path: str | None) -> str | None:
    """Of two robots, the second is recorded to run-2.csv beside run.csv."""
    if path is None:
        return None
    stem, ending = os.path.splitext(path)
    return writes(f"{stem}-2{ending}")


def saved(path: str, recording: "Recording") -> str:
    if not recording.samples:
        return f"The robot did not move, so {path} was not written."
    return f"Wrote {path}: {recording.seconds:.1f} s. `host show run` draws it."


@click.command(epilog="Example: host show run run.csv -o run.html")
@click.argument("recording_file", metavar="FILE.csv", type=FILE)
@drawing_option
@click.option(
    "--world", type=FILE, metavar="FILE", help="The map whose walls the robot drove among."
)
@click.option("--from", "start", type=any_number, metavar="S", help="Begin at this second.")
@click.option("--to", "end", type=any_number, metavar="S", help="End at this second.")
@title_option
def show(
    recording_file: str,
    output: str,
    world: str | None,
    start: float | None,
    end: float | None,
    title: str | None,
) -> None:
    """Draw a recording: the robot's path, beside plots of its motors and sensors.

    --record makes one of a run, and `host log --record` one of the last fault.
    """
    title = title or title_of("Run", recording_file)
    recording = gridbot.read_recording(recording_file).between(start, end)
    save_picture(output, gridbot.draw_run(recording, world=world, title=title))
