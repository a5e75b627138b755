"""The options of every command that opens a board's link, and opening it."""

from typing import Any

import click

import gridbot
from gridbot._cli.options import Command
from gridbot._cli.output import say
from gridbot._cli.paths import Output


def _note(ctx: click.Context, option: click.Parameter, value: object) -> None:
    ctx.meta[f"gridbot.{option.name}"] = value


def _noted(name: str) -> Any:
    return click.get_current_context().meta.get(f"gridbot.{name}")


def _log_frames(ctx: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is None or ctx.resilient_parsing:
        return
    import logging

    handler: logging.Handler
    if path == "-":
        handler = logging.StreamHandler()
    else:
        try:
            handler = logging.FileHandler(path, encoding="utf-8")
        except OSError as error:
            raise gridbot.InputError(f"{path}: cannot write it: {error.strerror}.") from None
    logging.raiseExceptions = False  # A full disk must not bury the run in tracebacks.
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logger = logging.getLogger("gridbot.frames")
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)


_baud_option = click.option(
    "--baud",
    type=click.IntRange(1),
    metavar="N",
    expose_value=False,
    callback=_note,
    help="The baud rate of a board that is connected by its UART, if it is not 115200.",
)
_log_frames_option = click.option(
    "--log-frames",
    # Frames are added to an earlier log, and must not spoil any other file.
    type=Output(rb"^\d{4}-\d\d-\d\d [\d:,]+ ", ours_only=True),
    metavar="FILE",
    expose_value=False,
    callback=_log_frames,
    help="Append every message to and from the board to FILE, for a bug report.",
)
_take_over_option = click.option(
    "--take-over",
    is_flag=True,
    expose_value=False,
    callback=_note,
    help="Take a robot with Wi-Fi from another program that is connected to it.",
)


def onlooker_options(command: Command) -> Command:
    return _baud_option(_log_frames_option(command))


def link_options(command: Command) -> Command:
    """The command gets no arguments for these. `connect` applies them."""
    return _take_over_option(onlooker_options(command))


def connect(port: str, **settings: Any) -> "gridbot.Board":
    take_over = bool(_noted("take_over"))
    return gridbot.connect(port, baud=baud(), tell=say, take_over=take_over, **settings)


def open_port(port: str) -> "gridbot.Transport":
    """For an onlooker, who takes the robot from nobody."""
    from gridbot._transports import open_transport, port_name

    return open_transport(port_name(port), baud())


def baud() -> int:
    from gridbot._transports.base import BAUD

    return int(_noted("baud") or BAUD)
