"""host solve chips --robots, host play chips --robots: the flags, and opening the two robots."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

import gridbot
from gridbot._cli.running import (
    RunSettings,
    at_start_option,
    cell_option,
    connect_for_run,
    lines_option,
)
from gridbot._cli.signals import signals_stop_the_robot
from gridbot._games.chips.knowledge import Placement


def _two_ports(text: str) -> tuple[str, str]:
    first, _, second = (port.strip() for port in text.partition(","))
    if not (first and second) or "," in second:
        raise ValueError(f"{text!r} is not two ports with a comma between them, such as sim,sim.")
    return first, second


ROBOT_OPTIONS = (
    click.option(
        "--robots",
        type=_two_ports,
        metavar="PORT1,PORT2",
        help="Play with two robots in a walled arena as the chips. sim,sim needs no hardware.",
    ),
    cell_option,
    lines_option,
    at_start_option,
)


@contextmanager
def robot_game(
    first: RunSettings, second: RunSettings, n: int, chips: Placement | None
) -> Iterator["gridbot.RobotChipsGame"]:
    _require_two_boards(first.port or "", second.port or "")
    with signals_stop_the_robot(), connect_for_run(first) as one, connect_for_run(second) as other:
        yield gridbot.RobotChipsGame(n, one, other, chips=chips)


def _require_two_boards(first: str, second: str) -> None:
    if "sim" not in (first, second):
        from gridbot._transports.search import same_board

        if same_board(first, second):
            raise click.UsageError("--robots names one board twice. `host ports` lists them all.")
