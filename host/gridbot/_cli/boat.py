"""host plan boat, host check boat"""

import click

import gridbot
from gridbot._cli.options import output_option, positive_number
from gridbot._cli.output import deliver, json_option, result, say, wants_json
from gridbot._cli.paths import FILE, reads, writes
from gridbot._cli.picture import picture_option, save_picture
from gridbot._cli.run_boat import send_boat
from gridbot._cli.running import RunSettings, send_options
from gridbot._render.live.status import planning_status
from gridbot._text.files import STDIN, find

_time_limit_option = click.option(
    "--time-limit",
    type=positive_number,
    default="60",
    show_default=True,
    metavar="S",
    help="Seconds to search for a route, or a proof of none, before giving up (exit code 3).",
)


@click.command(epilog="Example: host plan boat BOAT.DAT --send /dev/ttyACM0")
@click.argument("field_file", metavar="[FIELD]", type=FILE, required=False)
@output_option
@_time_limit_option
@send_options
@picture_option
@json_option
def plan(
    field_file: str | None,
    output: str | None,
    time_limit: float,
    settings: RunSettings,
    picture: str | None,
) -> None:
    """Find the earliest arrival with the fewest commands, or prove that there is none.

    With no FIELD it reads BOAT.DAT and writes BOAT.SOL. "-" reads standard input.
    """
    if field_file is None:
        field_file, output = reads("BOAT.DAT"), output or writes(find("BOAT.SOL"))
    field = gridbot.read_field(field_file)
    with planning_status() as progress:
        found = gridbot.plan_boat(field, time_limit=time_limit, progress=progress)

    # A long voyage's list of lines is costly, and only --json shows it.
    lines = None
    if wants_json() and found.commands is not None:
        lines = [str(command) for command in found.commands]
    result(
        deliver(str(found), output),
        solvable=found.commands is not None,
        arrival=found.seconds,
        commands=lines,
        earliest=found.earliest,
        fewest=found.fewest,
        summary=found.reason,
    )
    say(found.reason)
    if settings.port is not None and found.commands is not None:
        send_boat(settings, found.commands, field, picture)
        return
    if picture:
        caption = None if found.commands else found.reason
        save_picture(picture, gridbot.draw_boat(field, found.commands, caption=caption))
    if settings.port is not None:
        say("There is no program to send.")
        raise click.exceptions.Exit(1)


@click.command(epilog="Example: host check boat BOAT.DAT BOAT.SOL")
@click.argument("field_file", metavar="FIELD", type=FILE)
@click.argument("solution", type=FILE)
@_time_limit_option
@picture_option
@json_option
def check(field_file: str, solution: str, time_limit: float, picture: str | None) -> None:
    """Check a boat program, or a claim of "No solution", and say where it fails."""
    if field_file == solution == STDIN:
        raise click.UsageError("Only one of the two files can be standard input.")
    field = gridbot.read_field(field_file)
    with planning_status() as progress:
        verdict = gridbot.check_boat(field, solution, time_limit=time_limit, progress=progress)

    facts = {}
    if voyage := verdict.voyage:
        names = ("outcome", "place", "command", "radar")
        facts = {name: getattr(voyage, name) for name in names}
    result(
        f"{'Valid' if verdict.valid else 'Invalid'}: {verdict.reason.rstrip('.')}.\n",
        valid=verdict.valid,
        seconds=verdict.seconds,
        reason=verdict.reason,
        **facts,
    )
    if picture:
        caption = None if verdict.commands else verdict.reason
        save_picture(picture, gridbot.draw_boat(field, verdict.commands, caption=caption))
    if not verdict.valid:
        raise click.exceptions.Exit(1)
