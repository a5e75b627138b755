"""host plan sapper, host check sapper."""

import os
import sys

import click

import gridbot
from gridbot._cli.options import output_option
from gridbot._cli.output import deliver, json_option, result, say
from gridbot._cli.paths import FILE, reads, writes
from gridbot._cli.picture import picture_option, save_picture
from gridbot._cli.problem_options import trail_option
from gridbot._cli.run_sapper import send_sapper
from gridbot._cli.running import RunSettings, concluding, send_options
from gridbot._text.files import STDIN, find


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
    if settings.port is not None:
        run = send_sapper(settings, route.commands, along=route.program)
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
    if program == answer == STDIN:
        raise click.UsageError("Only one of the two files can be standard input.")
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
        drawn = gridbot.draw_sapper(reported, found.commands, trail=trail, caption=found.reason)
        save_picture(picture, drawn)
    if not found.valid:
        raise click.exceptions.Exit(1)
