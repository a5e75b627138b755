"""The boat's commands: plan, check, run, show and generate."""

import click

import gridbot
from gridbot._cli.options import (
    chosen_seed,
    output_option,
    parse_size,
    positive_number,
    seed_option,
)
from gridbot._cli.output import deliver, json_option, result, say, wants_json
from gridbot._cli.paths import FILE, reads, writes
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
from gridbot._games.boat.formats import read_solution
from gridbot._render.live.status import planning_status
from gridbot._text.files import find
from gridbot_core.limits import MAX_RADARS
from gridbot_core.rules.radar import FULL_SIZE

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
        _send(settings, found.commands, field, picture)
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
        from gridbot._render.pictures.boat import draw_check

        save_picture(picture, draw_check(field, verdict))
    if not verdict.valid:
        raise click.exceptions.Exit(1)


@click.command(epilog="Example: host run boat BOAT.SOL --field BOAT.DAT --port sim")
@click.argument("solution", type=FILE)
@click.option(
    "--field", type=FILE, metavar="FIELD", help="The field's file. Without it, there are no radars."
)
@run_options
@picture_option
@json_option
def run(solution: str, field: str | None, settings: RunSettings, picture: str | None) -> None:
    """Run a boat program. The board itself works out whether a radar hits the boat."""
    program = gridbot.read_boat_program(solution)
    radars = gridbot.read_field(field) if field else gridbot.Field()
    _send(settings, program, radars, picture)


@click.command(epilog="Example: host show boat BOAT.DAT BOAT.SOL -o boat.html")
@click.argument("field", type=FILE)
@click.argument("solution", type=FILE, required=False)
@drawing_option
@title_option
@worksheet_option
def show(field: str, solution: str | None, output: str, title: str | None, worksheet: bool) -> None:
    """Draw the radars, and what a program does among them.

    A program that fails is drawn at the instant of contact, with the beam that hit the boat.
    """
    if worksheet and solution:
        raise click.UsageError(NO_ANSWER_ON_A_WORKSHEET)
    radars = gridbot.read_field(field)
    title = title or title_of("Boat", field, solution)
    if worksheet:
        save_picture(output, gridbot.boat_worksheet(radars, title=title))
        return
    program = read_solution(solution) if solution else None
    caption = "the answer says that there is no solution" if solution and not program else None
    save_picture(output, gridbot.draw_boat(radars, program, title=title, caption=caption))


@click.command(epilog="Example: host generate boat --seed 7 --solvable -o field.dat")
@seed_option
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
def generate(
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
    seed = chosen_seed(seed)
    if arrival is None:
        field = gridbot.generate_boat(seed, radars=radars, solvable=solvable, size=size)
    else:
        field = gridbot.generate_long_wait(seed, arrival=arrival, radars=radars)
    result(deliver(str(field), output))
    if picture:
        save_picture(picture, gridbot.boat_worksheet(field, title=f"Boat, exercise {seed}"))


def _send(
    settings: RunSettings,
    program: list["gridbot.BoatCommand"],
    field: "gridbot.Field",
    picture: str | None,
) -> None:
    from gridbot._render.live.boat import BoatView

    outcome = None
    with open_board(settings) as board:
        if settings.store:
            board.store_boat(program, field)
            report_stored(board, settings)
        else:
            with attended(board, BoatView(field, program, board.world)) as watch:
                outcome = board.run_boat(program, field, watch=watch, resume=settings.resume)
    with concluding(outcome):
        if picture:
            save_picture(picture, gridbot.draw_boat(field, program, run=outcome, world=board.world))
