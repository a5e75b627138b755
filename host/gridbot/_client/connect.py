"""Opening a board."""

from functools import partial
from typing import Literal

from gridbot._client.board import Board, internals
from gridbot._client.connection import Connection
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import Ask, Tell, ask_on_terminal, tell_on_terminal
from gridbot._client.recording import Recorder
from gridbot._client.scripts.on_pc import connect_overrides
from gridbot._games.arguments import require_callback, whole_number
from gridbot._games.world.model import World, checked_world
from gridbot._text import hints
from gridbot._text.files import FilePath
from gridbot._transports import open_transport, port_name
from gridbot._transports.base import BAUD, PortMissingError, Transport, is_wifi
from gridbot_core.protocol.board_end import ANY_SESSION
from gridbot_core.script.arguments import beat_us_of, cell_mm_of


def connect(
    port: str | Transport = "auto",
    *,
    speed: float | Literal["max"] | None = None,
    cell: int | None = None,
    at_start: bool = False,
    force: bool = False,
    baud: int = BAUD,
    ask: Ask | None = None,
    tell: Tell | None = None,
    world: World | FilePath | None = None,
    lines: bool = False,
    take_over: bool = False,
    record: FilePath | None = None,
) -> Board:
    """Open a board: a device, "auto", "id:SERIAL", a pyserial URL, "sim", or a Transport.

    `speed` is a simulated robot's cells a second (None or "max": as fast as it can), and `cell` a
    physical one's cell size in mm (None: the profile's). `at_start` says that the robot stands
    at its start, so that the first run does not ask. `force` runs programs that fail the checks
    before a run. `baud` is for a link over a UART. `world` gives an unwired robot its walls
    and mines, and any robot its goals and paint.
    `lines` says that the floor has a grid of tape for the robot to follow.
    `take_over` takes a robot with Wi-Fi from another program that is connected to it.
    `record` names a CSV file, to which all runs are saved when the board is closed.

    `tell(text)` shows the floor that a route needs, and `ask(question)` returns True if the
    robot stands at the start. Without them, both happen on the terminal.
    """
    beat_us, cell_mm = beat_us_of(speed), cell_mm_of(cell)
    baud = whole_number(baud, "the baud rate", 1)
    require_callback(ask, "ask")
    require_callback(tell, "tell")
    preflight = Preflight(
        cell_mm, at_start, force, ask or ask_on_terminal, tell or tell_on_terminal, bool(lines)
    )

    if connect_overrides and not isinstance(port, Transport):
        script_board: Board | None = connect_overrides[-1](port, world, beat_us, preflight)
        if script_board:
            if record is not None:
                Recorder(internals(script_board).link, record)
            return script_board
    world = None if world is None else checked_world(world)
    if world and port == "sim":
        from gridbot._transports.simulated import open_in_world

        link = Connection("sim", open_in_world(world))
    elif isinstance(port, Transport):
        link = Connection(getattr(port, "name", type(port).__name__), port)
    else:
        name = port_name(port)
        link = Connection(name, _open(name, baud), partial(_reopen, name, baud))
    if take_over:
        link.session.replaces = ANY_SESSION
    try:
        board = Board(link, beat_us, preflight)
        if world and port != "sim":
            internals(board).bring(world)
        if record is not None:
            Recorder(link, record)
        link.stay_present()
        return board
    except BaseException:
        link.close()
        raise


def _open(port: str, baud: int) -> Transport:
    try:
        return open_transport(port, baud)
    except PortMissingError as error:
        if port != "auto":
            raise
        raise PortMissingError(f"{error}\n{hints.USE_SIM}") from None


def _reopen(port: str, baud: int, rejoining: bool) -> Transport:
    """A robot that has been carried back may have been switched off, and has yet to join."""
    if not is_wifi(port):
        return open_transport(port, baud)
    from gridbot._transports import wifi

    return wifi.open_transport(port, baud, rejoining=rejoining)
