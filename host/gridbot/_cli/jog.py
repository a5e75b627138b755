"""host jog"""

from dataclasses import replace

import click

from gridbot._cli.output import json_option
from gridbot._cli.running import (
    Attendant,
    RunSettings,
    conclude,
    move_options,
    open_board,
    world_view,
)
from gridbot_core.protocol import states


@click.command(epilog="Example: host jog N 2 --port /dev/ttyACM0")
@click.argument("direction", type=click.Choice("NESWO", case_sensitive=False), metavar="N|E|S|W")
@click.argument("cells", type=click.IntRange(1, 1000), default=1)
@move_options
@json_option
def jog(direction: str, cells: int, settings: RunSettings) -> None:
    """Drive a few cells.

    Wherever the robot stands counts as the start, and the way that it faces as north.
    """
    with open_board(settings) as board:
        with Attendant(board, lambda: world_view(board)) as watch:
            clear = board.go(direction.upper(), cells, watch=watch)
        board.stop()  # which ends the run, so that it has a result
        ended = board.last_result
    assert ended
    x, y = ended.position
    outcome = states.ARRIVED if clear else states.BLOCKED
    reason = "moved to" if clear else "was blocked, and is at"
    conclude(replace(ended, outcome=outcome, reason=f"{reason} {x} {y}"))
