"""host status --watch"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict

import click

from gridbot._cli.link_options import open_port
from gridbot._cli.output import result, say, wants_json
from gridbot._client.board import Board
from gridbot._client.errors import RefusedError
from gridbot._client.onlooker import looking_on
from gridbot._client.recording import Readings, sensor_rows
from gridbot._render.live import on_terminal
from gridbot_core.protocol import refusals

_TERMINAL_S = 0.1  # between two readings
_PIPE_S = 0.5


def watch(port: str) -> None:
    """Until Ctrl-C. --json gives one reading."""
    with looking_on(port, open_port(port)) as board:
        if wants_json():
            readings = _read(board)
            result(sensors=readings and {k: _finite(v) for k, v in asdict(readings).items()})
            return
        say("Turn each wheel forward, and try each sensor. Ctrl-C ends this.")
        with suppress(KeyboardInterrupt), _display() as show:
            while True:
                show(sensor_rows(_read(board)))


def _read(board: Board) -> Readings | None:
    try:
        return board.readings()
    except RefusedError as refusal:
        if refusal.reason == refusals.BUSY:
            return None
        raise


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def _display() -> Iterator[Callable[[list[tuple[str, str, str]]], None]]:
    """A table that is redrawn on a terminal, and elsewhere a line for each reading."""
    if not on_terminal():

        def print_line(rows: list[tuple[str, str, str]]) -> None:
            click.echo("; ".join(f"{name}: {value}" for name, value, _ in rows))
            time.sleep(_PIPE_S)

        yield print_line
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), auto_refresh=False) as live:

        def redraw(rows: list[tuple[str, str, str]]) -> None:
            lines = (
                Text.assemble((f"{name + ':':10}", "bold"), f"{value:30} ", (hint, "dim"))
                for name, value, hint in rows
            )
            live.update(Text("\n").join(lines), refresh=True)
            time.sleep(_TERMINAL_S)

        yield redraw
