"""host run sapper: the first robot, its silence, and the rescue."""

from collections.abc import Sequence

import click

import gridbot
from gridbot._cli.options import PORT_HELP, numbers
from gridbot._cli.output import json_option, say
from gridbot._cli.paths import FILE, OUTPUT
from gridbot._cli.picture import picture_option, save_picture
from gridbot._cli.problem_options import trail_option
from gridbot._cli.rescue import ShownRescue, rescuer_settings
from gridbot._cli.running import (
    RunSettings,
    attended,
    concluding,
    open_board,
    report_stored,
    run_options,
)

Cells = Sequence[tuple[int, int]]
Program = list["gridbot.SapperCommand"]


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
        send_sapper(settings, program, mines=mines)
        if picture:
            save_picture(picture, gridbot.draw_sapper(program, trail=trail, mines=mines))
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


def send_sapper(
    settings: RunSettings, program: Program, *, mines: Cells = (), along: Program | None = None
) -> "gridbot.RunResult | None":
    """Store a program, or run it as the rescue of a first robot that drove `along`."""
    from gridbot._client.rescue import require_lost
    from gridbot._render.live.watch import watch_sapper

    with open_board(settings) as board:
        if settings.store:
            board.store_sapper(program, mines=mines)
            report_stored(board, settings)
            return None
        view = watch_sapper(along or [], mines=mines, rescue=program, world=board.world)
        with attended(board, view) as watch:
            run = board.run_sapper(program, mines=mines, watch=watch, resume=settings.resume)
            require_lost(board, run)
            return run
