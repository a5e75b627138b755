"""The --picture option. Cheap to import: the drawing code loads only when it is used."""

from typing import TYPE_CHECKING

import click

from gridbot._cli.options import FILE, writable
from gridbot._cli.output import say
from gridbot._render.pictures import kind_of

if TYPE_CHECKING:
    from gridbot._render.pictures.picture import Picture


def check_picture_path(ctx: click.Context, option: click.Parameter, path: str | None) -> str | None:
    if path is not None and not ctx.resilient_parsing:
        kind_of(path)
    return writable(ctx, option, path)


picture_option = click.option(
    "--picture",
    type=FILE,
    metavar="FILE",
    callback=check_picture_path,
    help="Also draw a picture (.svg) or an animated replay (.html).",
)
worksheet_picture_option = click.option(
    "--picture",
    type=FILE,
    metavar="FILE",
    callback=check_picture_path,
    help="Also draw a worksheet to print (.svg or .html).",
)


def check_track_picture(picture: str | None, world: str | None) -> None:
    """For a command whose --picture is of the robot's track."""
    if picture and world is None:
        raise click.UsageError("--picture draws the robot's track in a world: add --world FILE.")


def save_picture(path: str, picture: "Picture") -> None:
    picture.save(path)
    say(f"Wrote {path}.")
