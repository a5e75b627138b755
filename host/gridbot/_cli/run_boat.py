"""host run boat"""

import click

import gridbot
from gridbot._cli.output import json_option
from gridbot._cli.paths import FILE
from gridbot._cli.picture import picture_option, save_picture
from gridbot._cli.running import (
    RunSettings,
    attended,
    concluding,
    open_board,
    report_stored,
    run_options,
)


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
    send_boat(settings, program, radars, picture)


def send_boat(
    settings: RunSettings,
    program: list["gridbot.BoatCommand"],
    field: "gridbot.Field",
    picture: str | None,
) -> None:
    from gridbot._render.live.watch import watch_boat

    outcome = None
    with open_board(settings) as board:
        if settings.store:
            board.store_boat(program, field)
            report_stored(board, settings)
        else:
            with attended(board, watch_boat(field, program, board.world)) as watch:
                outcome = board.run_boat(program, field, watch=watch, resume=settings.resume)
    with concluding(outcome):
        if picture:
            save_picture(picture, gridbot.draw_boat(field, program, run=outcome, world=board.world))
