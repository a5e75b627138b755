"""The options that ask for a picture. The drawing code loads only when it is used."""

import os
from typing import TYPE_CHECKING, Any

import click

from gridbot._cli.output import say
from gridbot._cli.paths import Output
from gridbot._render.pictures import kind_of
from gridbot._text.files import STDIN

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
drawing_option = click.option(
    "-o",
    "--output",
    type=PICTURE,
    metavar="FILE",
    required=True,
    help="A picture (.svg), or an animated replay for a browser (.html).",
)
title_option = click.option("--title", help="The heading.  [default: the names of the files]")
worksheet_option = click.option(
    "--worksheet", is_flag=True, help="Draw an exercise to print, with the rules and no answer."
)
NO_ANSWER_ON_A_WORKSHEET = "A worksheet shows no answer. Leave out --worksheet, or the second file."


def check_track_picture(picture: str | None, world: str | None) -> None:
    """For a command whose --picture is of the robot's track."""
    if picture and world is None:
        raise click.UsageError("--picture draws the robot's track in a world: add --world FILE.")


def save_picture(path: str, picture: "Picture") -> None:
    picture.save(path)
    say(f"Wrote {path}.")


def title_of(problem: str, *paths: str | None) -> str:
    names = ", ".join(os.path.basename(path) for path in paths if path and path != STDIN)
    return f"{problem}: {names}" if names else problem
