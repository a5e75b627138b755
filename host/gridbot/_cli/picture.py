"""The --picture option. Cheap to import: the drawing code loads only when it is used."""

from typing import TYPE_CHECKING, Any

import click

from gridbot._cli.output import say
from gridbot._cli.paths import Output
from gridbot._render.pictures import kind_of

if TYPE_CHECKING:
    from gridbot._render.pictures.picture import Picture


class _PictureFile(Output):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx and not ctx.resilient_parsing:
            kind_of(value)
        return super().convert(value, param, ctx)


PICTURE = _PictureFile(rb"^<(svg|!doctype html)")

picture_option = click.option(
    "--picture",
    type=PICTURE,
    metavar="FILE",
    help="Also draw a picture (.svg) or an animated replay (.html).",
)
worksheet_picture_option = click.option(
    "--picture",
    type=PICTURE,
    metavar="FILE",
    help="Also draw a worksheet to print (.svg or .html).",
)


def check_track_picture(picture: str | None, world: str | None) -> None:
    """For a command whose --picture is of the robot's track."""
    if picture and world is None:
        raise click.UsageError("--picture draws the robot's track in a world: add --world FILE.")


def save_picture(path: str, picture: "Picture") -> None:
    picture.save(path)
    say(f"Wrote {path}.")
