"""Asking a robot what it does, or stopping it, without taking it from a host that drives it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from gridbot._client.board import Board
from gridbot._client.connection import POLL_MS, Connection
from gridbot._client.errors import LinkError
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import ask_on_terminal, tell_on_terminal
from gridbot._client.results import BoardInfo
from gridbot._client.session import other_release
from gridbot._games.runs import Progress
from gridbot._transports.base import Transport
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.wifi_messages import WIFI, WifiStatus

_SCRIPT_ENDS_MS = 3000


@dataclass(frozen=True)
class RobotStatus:
    """What one robot said. If it could not be reached, `error` says why.

    A board of another release that has confirmed a stop has a `progress` besides its `error`.
    A robot with Wi-Fi settings has a `name`, the state of its `wifi`, and perhaps an `address`.
    """

    port: str
    info: BoardInfo | None = None
    progress: Progress | None = None
    name: str | None = None
    wifi: str | None = None
    address: str | None = None
    error: str | None = None


def look_at(port: str, transport: Transport, *, stop: bool) -> RobotStatus:
    """It closes the transport."""
    with closing(Connection(port, transport)) as link:
        link.session.onlooker = True
        if stop:
            link.control(verbs.STOP)
            if mismatch := other_release(port, link.session.greeting):
                stopped = Progress(states.STOPPED, (0, 0), 0, 0, False)
                return RobotStatus(port, progress=stopped, error=str(mismatch))
        board = _board_on(link)
        progress = board.status()
        wifi = link.ask(WIFI, WifiStatus.decode) if board.supports(WIFI) else None
        if stop:
            progress = _after_any_script(board, link, progress)  # last, since it may end the link
        if wifi is None:
            return RobotStatus(port, board.info, progress)
        return RobotStatus(port, board.info, progress, wifi.name, wifi.state, wifi.address or None)


@contextmanager
def looking_on(port: str, transport: Transport) -> Iterator[Board]:
    """A board whose log and sensors can be read between runs. It closes the transport."""
    with closing(Connection(port, transport)) as link:
        link.session.onlooker = True
        yield _board_on(link)


def _board_on(link: Connection) -> Board:
    return Board(link, 0, Preflight(0, False, False, ask_on_terminal, tell_on_terminal))


def _after_any_script(board: Board, link: Connection, progress: Progress) -> Progress:
    """A stopped script takes a moment to end, and the board restarts if it will not."""
    deadline = link.now() + _SCRIPT_ENDS_MS
    with suppress(LinkError):
        while progress.state == states.HOLDING and link.now() < deadline:
            link.wait(POLL_MS)
            progress = board.status()
    return progress._replace(state=states.STOPPED) if progress.state == states.HOLDING else progress
