"""The sapper's commands: plan, check, run, show and generate."""

import os
import sys
from collections.abc import Sequence

import click

import gridbot
from gridbot._cli.options import (
    PORT_HELP,
    chosen_seed,
    numbers,
    output_option,
    parse_size,
    seed_option,
)
from gridbot._cli.output import deliver, json_option, result, say
from gridbot._cli.paths import FILE, OUTPUT, reads, writes
from gridbot._cli.picture import (
    NO_ANSWER_ON_A_WORKSHEET,
    drawing_option,
    picture_option,
    save_picture,
    title_of,
    title_option,
    worksheet_option,
    worksheet_picture_option,
)
from gridbot._cli.running import (
    RunSettings,
    attended,
    concluding,
    open_board,
    report_stored,
    run_options,
    send_options,
)
from gridbot._errors import InputError
from gridbot._games.sapper.formats import sapper_text
from gridbot._games.sapper.model import MAX_COMMANDS
from gridbot._text.files import STDIN, find
from gridbot_core.rules.sapper import READINGS

Cells = Sequence[tuple[int, int]]

trail_option = click.option(
    "--trail",
    type=click.Choice(READINGS),
    default="edges",
    show_default=True,
    help="What is safe: only the steps that were driven (edges), or any step between two visited"
    " cells (cells).",
)


@click.command(epilog="Example: host plan sapper input.txt --send sim")
@click.argument("program", type=FILE, required=False)
@output_option
@trail_option
@send_options
@picture_option
@json_option
def plan(
    program: str | None, output: str | None, trail: str, settings: RunSettings, picture: str | None
) -> None:
    """Plan the second robot's route: the shortest safe one, with the fewest commands.

    With no PROGRAM it reads input.txt and writes output.txt. If there is no input.txt, it uses
    the keyboard and the screen. "-" is standard input.
    """
    if program is None and os.path.exists(find("input.txt")):
        program, output = reads("input.txt"), output or writes(find("output.txt"))
    program = program or STDIN
    if program == STDIN and sys.stdin.isatty():
        say("Type the count of commands, then each on a line of its own, as in: W 4")

    route = gridbot.plan_sapper(gridbot.read_sapper_program(program), trail=trail)
    result(
        deliver(str(route), output),
        commands=[str(command) for command in route.commands],
        length=route.length,
        target=route.target,
        trail=trail,
    )
    run = None
    if settings.store:
        _store(settings, route.commands)
    elif settings.port is not None:
        run = _run_rescue(settings, route)
    with concluding(run):
        if picture:
            drawn = gridbot.draw_sapper(
                route.program, route.commands, trail=trail, rescue_run=run, world=settings.map
            )
            save_picture(picture, drawn)


@click.command(epilog="Example: host check sapper input.txt output.txt")
@click.argument("program", type=FILE)
@click.argument("answer", type=FILE)
@trail_option
@picture_option
@json_option
def check(program: str, answer: str, trail: str, picture: str | None) -> None:
    """Check an ANSWER to the first robot's PROGRAM. Any shortest safe route is valid."""
    reported = gridbot.read_sapper_program(program)
    found = gridbot.check_sapper(reported, answer, trail=trail)
    result(
        f"{'Valid' if found.valid else 'Invalid'}: {found.reason}.\n",
        valid=found.valid,
        reason=found.reason,
        length=found.length,
        shortest=found.shortest,
    )
    if picture:
        from gridbot._render.pictures.picture import judged

        drawn = gridbot.draw_sapper(reported, found.commands, trail=trail, caption=found.reason)
        save_picture(picture, judged(drawn, found.valid))
    if not found.valid:
        raise click.exceptions.Exit(1)


@click.command(epilog="Example: host run sapper input.txt --port sim --mine -3,2 --rescue")
@click.argument("program_file", metavar="PROGRAM", type=FILE)
@click.option(
    "--mine",
    "mines",
    type=numbers("X,Y"),
    multiple=True,
    metavar="X,Y",
    help="Put a mine on this cell. It may be repeated.",
)
@click.option(
    "--reports",
    type=OUTPUT,
    metavar="FILE",
    help="Save each of the robot's reports in FILE as it arrives.",
)
@click.option("--rescue", is_flag=True, help="If the robot goes silent, send a second robot to it.")
@click.option("--rescue-port", metavar="PORT", help=f"The second robot's board. {PORT_HELP}")
@trail_option
@run_options
@picture_option
@json_option
def run(
    program_file: str,
    mines: Cells,
    reports: str | None,
    rescue: bool,
    rescue_port: str | None,
    trail: str,
    settings: RunSettings,
    picture: str | None,
) -> None:
    """Run a sapper program. If the robot goes silent, print a route to rescue it."""
    from gridbot._cli.rescue import ShownRescue, rescuer_settings

    rescue = rescue or rescue_port is not None
    if settings.store and (rescue or reports):
        raise click.UsageError(
            "--store cannot be used with --rescue or --reports, since a stored program runs"
            " without the PC. Read its reports afterwards with `host log`."
        )
    if reports == "-":
        raise click.UsageError("--reports needs a file.")
    program = gridbot.read_sapper_program(program_file)
    if settings.store:
        _store(settings, program, mines)
        if picture:
            drawing = gridbot.draw_sapper(program, trail=trail, mines=mines, world=settings.map)
            save_picture(picture, drawing)
        return

    rescuer = rescuer_settings(rescue_port, settings)
    with open_board(settings) as board:
        story = ShownRescue(board, program, mines, reports=reports, rescuer=rescuer)
        ended = story.run(trail=trail, resume=settings.resume, send=rescue)
    if ended.plan and rescue and not ended.second:
        say("The second robot was not sent, because the run was stopped.")
    # A silence has been reported already, before its route.
    with concluding(ended.second if ended.plan else ended.first):
        if picture:
            route = ended.plan.commands if ended.plan else None
            drawing = gridbot.draw_sapper(
                program,
                route,
                trail=trail,
                mines=mines,
                run=ended.first,
                rescue_run=ended.second,
                world=board.world,
            )
            save_picture(picture, drawing)
    if ended.plan and not ended.second:
        raise click.exceptions.Exit(1)


@click.command(epilog="Example: host show sapper input.txt output.txt -o sapper.svg")
@click.argument("program", type=FILE)
@click.argument("answer", type=FILE, required=False)
@drawing_option
@title_option
@worksheet_option
@trail_option
def show(
    program: str, answer: str | None, output: str, title: str | None, worksheet: bool, trail: str
) -> None:
    """Draw the first robot's trail, and the second robot's route on it."""
    if worksheet and answer:
        raise click.UsageError(NO_ANSWER_ON_A_WORKSHEET)
    reported = gridbot.read_sapper_program(program)
    rescue = gridbot.read_sapper_program(answer) if answer else None
    title = title or title_of("Sapper", program, answer)
    if worksheet:
        save_picture(output, gridbot.sapper_worksheet(reported, trail=trail, title=title))
    else:
        save_picture(output, gridbot.draw_sapper(reported, rescue, trail=trail, title=title))


@click.command(epilog="Example: host generate sapper --seed 7 -o trail.txt")
@seed_option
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
def generate(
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
    seed = chosen_seed(seed)
    program = gridbot.generate_sapper(seed, commands=commands, size=size)
    result(deliver(sapper_text(program), output))
    if picture:
        save_picture(picture, gridbot.sapper_worksheet(program, title=f"Sapper, exercise {seed}"))


def _store(
    settings: RunSettings, program: list["gridbot.SapperCommand"], mines: Cells = ()
) -> None:
    with open_board(settings) as board:
        board.store_sapper(program, mines=mines)
        report_stored(board, settings)


def _run_rescue(settings: RunSettings, route: "gridbot.SapperPlan") -> "gridbot.RunResult":
    from gridbot._client.rescue import require_lost
    from gridbot._render.live.sapper import SapperView

    with open_board(settings) as board:
        view = SapperView(route.program, rescue=route.commands, world=board.world)
        with attended(board, view) as watch:
            run = board.run_sapper(route, watch=watch, resume=settings.resume)
            require_lost(board, run)
            return run
