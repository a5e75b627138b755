"""The commands for worlds: show and generate."""

import os

import click

import gridbot
from gridbot._cli.options import chosen_seed, output_option, parse_sides, seed_option
from gridbot._cli.output import deliver, result, say
from gridbot._cli.paths import FILE, OUTPUT, PROFILE
from gridbot._cli.picture import (
    save_picture,
    title_of,
    title_option,
    worksheet_picture_option,
)
from gridbot._errors import InputError
from gridbot._games.world.model import micromouse_text
from gridbot._text.files import STDIN, file_error

_MICROMOUSE_CELL_MM = 180
_PICTURES = (".svg", ".html", ".htm")
_MICROMOUSE = (".txt", ".map")


@click.command(epilog="Example: host show world maze.world -o maze.svg")
@click.argument("map_file", metavar="MAP", type=FILE)
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    metavar="FILE",
    help="A picture (.svg or .html), micromouse text (.txt or .map) or gridbot's map (.world)."
    "  [default: print micromouse text]",
)
@title_option
@click.option("--plan", is_flag=True, help="Count the walls and posts to build it from.")
@click.option("--board", type=PROFILE, metavar="NAME|FILE", help="A --plan for this robot.")
@click.option(
    "--cell",
    type=int,
    metavar="MM",
    help=f"A --plan with cells of this size.  [default: the robot's, or {_MICROMOUSE_CELL_MM}]",
)
def show(
    map_file: str,
    output: str | None,
    title: str | None,
    plan: bool,
    board: str | None,
    cell: int | None,
) -> None:
    """Draw a world, write it in another format, or make a plan for building it."""
    world = gridbot.read_world(map_file)
    title = title or title_of("World", map_file)
    ending = os.path.splitext(output or "")[1].lower()
    if plan or board or cell is not None:
        _show_plan(world, _cell_mm(world, board, cell), title, output)
    elif output and ending in _PICTURES:
        save_picture(output, gridbot.draw_world(world, title=title))
    elif ending == ".world":
        deliver(str(world), output)
    elif output in (None, STDIN) or ending in _MICROMOUSE:
        result(deliver(micromouse_text(world), output))
        if world.mines or world.marks or world.painted or world.labels:
            say("Micromouse text leaves out mines, paint and letters. A .world file keeps them.")
    else:
        raise file_error(output or "", "the name must end in .svg, .html, .txt, .map or .world")


@click.command(epilog="Example: host generate world --seed 7 --kind loops -o maze.txt")
@seed_option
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
def generate(
    seed: int | None, kind: str, size: tuple[int, int], output: str | None, picture: str | None
) -> None:
    """Make a maze with a goal in its centre, as micromouse text."""
    seed = chosen_seed(seed)
    maze = gridbot.generate_world(seed, kind=kind, size=size)
    result(deliver(micromouse_text(maze), output))
    if picture:
        task = "Find a way from the robot to the goal."
        save_picture(
            picture, gridbot.draw_world(maze, title=f"Maze, exercise {seed}", caption=task)
        )


def _show_plan(world: "gridbot.World", cell_mm: int, title: str, output: str | None) -> None:
    from gridbot._render.pictures.building import building_plan

    plan = building_plan(world, cell_mm, title)
    measures = plan.measures
    if output and output.lower().endswith(_PICTURES):
        result(measures)
        save_picture(output, plan)
    else:
        result(deliver(f"{measures}\n{micromouse_text(world)}" if output else measures, output))


def _cell_mm(world: "gridbot.World", board: str | None, wished: int | None) -> int:
    """The cells that the robot gets in the simulator, unless others are wished for."""
    if board is None:
        return _MICROMOUSE_CELL_MM if wished is None else wished
    from gridbot._games.world.model import as_maze
    from gridbot._sim.robots import RiggedRobot

    robot = RiggedRobot(gridbot.load_profile(board).for_board())
    robot.enter(as_maze(world))
    if wished is not None and wished < robot.roomy_cell_mm():
        raise InputError(
            f"among walls, this robot needs cells of at least {robot.roomy_cell_mm()} mm."
        )
    cell_mm = wished or robot.cell_mm
    say(f"Run the robot in it with --cell {cell_mm}.")
    return cell_mm
