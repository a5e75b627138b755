"""host generate chips."""

import click

import gridbot
from gridbot._cli.generate import chosen_seed, seed_option
from gridbot._cli.options import output_option
from gridbot._cli.output import deliver, result
from gridbot._cli.picture import save_picture, worksheet_picture_option
from gridbot._errors import InputError
from gridbot_core.rules.chips import MAX_SIZE, MIN_SIZE, placement_text

MAX_GAMES = 10_000


@click.command(epilog="Example: host generate chips --seed 7 --games 20 -o games.txt")
@seed_option
@click.option(
    "-n",
    type=click.IntRange(MIN_SIZE, MAX_SIZE),
    metavar="N",
    help="The board's size. Without it, the seed chooses one for each game.",
)
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    default=1,
    show_default=True,
    metavar="K",
    help="The number of games.",
)
@output_option
@worksheet_picture_option
def chips(
    seed: int | None, n: int | None, games: int, output: str | None, picture: str | None
) -> None:
    """Make games for `judge chips --cases`. Each is a line "N X1 Y1 X2 Y2"."""
    if picture and games > 1:
        raise InputError("a worksheet shows one game. Give --picture or --games.")
    seed = chosen_seed(seed)
    first = seed * MAX_GAMES  # so that no two seeds share a run of games
    made = [gridbot.generate_chips(first + number, n=n) for number in range(games)]
    result(deliver("".join(f"{size} {placement_text(cells)}\n" for size, cells in made), output))
    if picture:
        size, cells = made[0]
        game = gridbot.solve_chips(gridbot.ChipsGame(size, chips=cells))
        save_picture(picture, gridbot.chips_worksheet(game, title=f"Chips, exercise {seed}"))
