"""host show: draw a problem, with or without an answer."""

import os

import click

import gridbot
from gridbot._cli.output import result
from gridbot._cli.paths import FILE, PROFILE
from gridbot._cli.picture import PICTURE, save_picture
from gridbot._cli.problem_options import parse_size, trail_option
from gridbot._games.boat.formats import read_solution
from gridbot._text.files import STDIN

_DEFAULT_CELL_MM = 150

_output_option = click.option(
    "-o",
    "--output",
    type=PICTURE,
    metavar="FILE",
    required=True,
    help="A picture (.svg), or an animated replay for a browser (.html).",
)
title_option = click.option("--title", help="The heading.  [default: the names of the files]")
_worksheet_option = click.option(
    "--worksheet", is_flag=True, help="Draw an exercise to print, with the rules and no answer."
)
_NO_ANSWER_ON_A_WORKSHEET = (
    "A worksheet shows no answer. Leave out --worksheet, or the second file."
)


@click.command(epilog="Example: host show boat BOAT.DAT BOAT.SOL -o boat.html")
@click.argument("field", type=FILE)
@click.argument("solution", type=FILE, required=False)
@_output_option
@title_option
@_worksheet_option
def boat(field: str, solution: str | None, output: str, title: str | None, worksheet: bool) -> None:
    """Draw the radars, and what a program does among them.

    A program that fails is drawn at the instant of contact, with the beam that hit the boat.
    """
    if worksheet and solution:
        raise click.UsageError(_NO_ANSWER_ON_A_WORKSHEET)
    radars = gridbot.read_field(field)
    title = title or title_of("Boat", field, solution)
    if worksheet:
        save_picture(output, gridbot.boat_worksheet(radars, title=title))
        return
    program = read_solution(solution) if solution else None
    caption = "the answer says that there is no solution" if solution and not program else None
    save_picture(output, gridbot.draw_boat(radars, program, title=title, caption=caption))


@click.command(epilog="Example: host show sapper input.txt output.txt -o sapper.svg")
@click.argument("program", type=FILE)
@click.argument("answer", type=FILE, required=False)
@_output_option
@title_option
@_worksheet_option
@trail_option
def sapper(
    program: str, answer: str | None, output: str, title: str | None, worksheet: bool, trail: str
) -> None:
    """Draw the first robot's trail, and the second robot's route on it."""
    if worksheet and answer:
        raise click.UsageError(_NO_ANSWER_ON_A_WORKSHEET)
    reported = gridbot.read_sapper_program(program)
    rescue = gridbot.read_sapper_program(answer) if answer else None
    title = title or title_of("Sapper", program, answer)
    if worksheet:
        save_picture(output, gridbot.sapper_worksheet(reported, trail=trail, title=title))
    else:
        save_picture(output, gridbot.draw_sapper(reported, rescue, trail=trail, title=title))


@click.command(epilog="Example: host show chips chips-game.txt -o chips.html")
@click.argument("transcript", type=FILE)
@_output_option
@title_option
@_worksheet_option
def chips(transcript: str, output: str, title: str | None, worksheet: bool) -> None:
    """Draw a game: where each chip may have started, move by move."""
    game = gridbot.read_transcript(transcript)
    draw = gridbot.chips_worksheet if worksheet else gridbot.draw_chips
    save_picture(output, draw(game, title=title or title_of("Chips", transcript)))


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
    from gridbot._render.pictures.floor import floor_plan

    if (field is None) == (size is None):
        raise click.UsageError("Give a boat's FIELD or a --size such as 6x6, but not both.")
    profiles_cell = gridbot.load_profile(board).cell_mm if board else None
    if cell is None:
        cell = profiles_cell or _DEFAULT_CELL_MM
    plan = floor_plan(size or gridbot.read_field(field or "").size, cell, title)
    result("".join(f"{line}\n" for line in plan.measures()))
    if output:
        save_picture(output, plan)


def title_of(problem: str, *paths: str | None) -> str:
    names = ", ".join(os.path.basename(path) for path in paths if path and path != STDIN)
    return f"{problem}: {names}" if names else problem
