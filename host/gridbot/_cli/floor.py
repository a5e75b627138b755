"""host show floor"""

import click

import gridbot
from gridbot._cli.options import parse_size
from gridbot._cli.output import result
from gridbot._cli.paths import FILE, PROFILE
from gridbot._cli.picture import PICTURE, save_picture

_DEFAULT_CELL_MM = 150


@click.command(epilog="Example: host show floor --size 6x6 --board xrp -o floor.svg")
@click.argument("field", type=FILE, required=False)
@click.option(
    "--size", type=parse_size, metavar="WxH", help="The grid's size, if there is no FIELD."
)
@click.option(
    "--board", type=PROFILE, metavar="NAME|FILE", help="Take the cell's size from this profile."
)
@click.option(
    "--cell", type=int, metavar="MM", help=f"A cell's size.  [default: {_DEFAULT_CELL_MM}]"
)
@click.option(
    "-o",
    "--output",
    type=PICTURE,
    metavar="FILE",
    help="A drawing (.svg), or a page to print (.html).",
)
@click.option("--title", default="The floor", help="The heading.")
def floor(
    field: str | None,
    size: tuple[int, int] | None,
    board: str | None,
    cell: int | None,
    output: str | None,
    title: str,
) -> None:
    """Draw a plan of the tape grid that --lines follows, and print its measurements."""
    if (field is None) == (size is None):
        raise click.UsageError("Give a boat's FIELD or a --size such as 6x6, but not both.")
    profiles_cell = gridbot.load_profile(board).cell_mm if board else None
    if cell is None:
        cell = profiles_cell or _DEFAULT_CELL_MM
    plan = gridbot.draw_floor(size or gridbot.read_field(field or "").size, cell, title=title)
    result(plan.measures)
    if output:
        save_picture(output, plan)
