"""host generate: exercises that are the same for the same seed."""

import random

import click

import gridbot
from gridbot._cli.options import output_option
from gridbot._cli.output import deliver, result, say
from gridbot._cli.picture import save_picture, worksheet_picture_option
from gridbot._cli.problem_options import parse_sides, parse_size
from gridbot._errors import InputError
from gridbot._games.sapper.formats import sapper_text
from gridbot._games.sapper.model import MAX_COMMANDS
from gridbot._text.wording import place_text
from gridbot_core.limits import MAX_RADARS
from gridbot_core.rules.chips import MAX_SIZE, MIN_SIZE, placement_text
from gridbot_core.rules.radar import FULL_SIZE

MAX_GAMES = 10_000

_seed_option = click.option(
    "--seed", type=int, metavar="S", help="The same seed gives the same exercise."
)


@click.command(epilog="Example: host generate boat --seed 7 --solvable -o field.dat")
@_seed_option
@click.option(
    "--radars",
    type=click.IntRange(1, MAX_RADARS),
    metavar="R",
    help="The number of radars; the contest allows 50.  [default: 12, fewer on a small field, "
    "more if --arrival needs them]",
)
@click.option("--size", type=parse_size, metavar="WxH", help="A smaller field, from 2x2 to 40x40.")
@click.option("--solvable/--unsolvable", default=None, help="Whether the boat has a safe route.")
@click.option(
    "--arrival",
    type=int,
    metavar="S",
    help="Make the boat wait, so that it cannot arrive before S seconds.",
)
@output_option
@worksheet_picture_option
def boat(
    seed: int | None,
    radars: int | None,
    size: tuple[int, int] | None,
    solvable: bool | None,
    arrival: int | None,
    output: str | None,
    picture: str | None,
) -> None:
    """Make a field, in the format of BOAT.DAT."""
    if arrival is not None and solvable is False:
        raise InputError("a field with no route has no arrival. Give --arrival or --unsolvable.")
    size = size or FULL_SIZE
    if arrival is not None and size != FULL_SIZE:
        raise InputError("a long wait needs the whole 40 x 40 field. Give --arrival or --size.")
    seed = _chosen_seed(seed)
    if arrival is None:
        field = gridbot.generate_boat(seed, radars=radars, solvable=solvable, size=size)
    else:
        field = gridbot.generate_long_wait(seed, arrival=arrival, radars=radars)
    result(deliver(str(field), output))
    if picture:
        save_picture(picture, gridbot.boat_worksheet(field, title=f"Boat, exercise {seed}"))


@click.command(epilog="Example: host generate sapper --seed 7 -o trail.txt")
@_seed_option
@click.option(
    "--commands",
    type=click.IntRange(0, MAX_COMMANDS),
    default=12,
    show_default=True,
    metavar="K",
    help="The number of commands; the contest allows 19.",
)
@click.option(
    "--size",
    type=parse_size,
    metavar="WxH",
    help="Keep the trail within W x H cells, starting in the south-west corner.",
)
@click.option("--solvable/--unsolvable", default=True, hidden=True)
@output_option
@worksheet_picture_option
def sapper(
    seed: int | None,
    commands: int,
    size: tuple[int, int] | None,
    solvable: bool,
    output: str | None,
    picture: str | None,
) -> None:
    """Make a first robot's reports, in the format of input.txt. They always have an answer."""
    if not solvable:
        raise InputError("every sapper exercise is solvable: the trail itself leads to its end.")
    seed = _chosen_seed(seed)
    program = gridbot.generate_sapper(seed, commands=commands, size=size)
    result(deliver(sapper_text(program), output))
    if picture:
        save_picture(picture, gridbot.sapper_worksheet(program, title=f"Sapper, exercise {seed}"))


@click.command(epilog="Example: host generate chips --seed 7 --games 20 -o games.txt")
@_seed_option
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
    seed = _chosen_seed(seed)
    first = seed * MAX_GAMES  # so that no two seeds share a run of games
    made = [gridbot.generate_chips(first + number, n=n) for number in range(games)]
    result(deliver("".join(f"{size} {placement_text(cells)}\n" for size, cells in made), output))
    if picture:
        size, cells = made[0]
        first_start, second_start = map(place_text, cells)
        say(f"The worksheet's answer: chip 1 started on {first_start}, chip 2 on {second_start}.")
        game = gridbot.solve_chips(gridbot.ChipsGame(size, chips=cells))
        save_picture(picture, gridbot.chips_worksheet(game, title=f"Chips, exercise {seed}"))


@click.command(epilog="Example: host generate world --seed 7 --kind loops -o maze.txt")
@_seed_option
@click.option(
    "--kind",
    type=click.Choice(["perfect", "loops", "rooms"]),
    default="perfect",
    show_default=True,
    help="One way to each cell, loops that defeat a wall follower, or rooms with doors.",
)
@click.option(
    "--size",
    type=parse_sides,
    default="16x16",
    show_default=True,
    metavar="WxH",
    help="From 3x3 to 64x64.",
)
@output_option
@worksheet_picture_option
def world(
    seed: int | None, kind: str, size: tuple[int, int], output: str | None, picture: str | None
) -> None:
    """Make a maze with a goal in its centre, as micromouse text."""
    from gridbot._games.world.micromouse import micromouse_text

    seed = _chosen_seed(seed)
    maze = gridbot.generate_world(seed, kind=kind, size=size)
    result(deliver(micromouse_text(maze), output))
    if picture:
        task = "Find a way from the robot to the goal."
        save_picture(
            picture, gridbot.draw_world(maze, title=f"Maze, exercise {seed}", caption=task)
        )


def _chosen_seed(seed: int | None) -> int:
    if seed is None:
        seed = random.randrange(1_000_000)
        say(f"--seed {seed} makes the same exercise again.")
    return seed
