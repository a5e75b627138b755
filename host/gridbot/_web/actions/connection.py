"""Connecting to the page's board, with its settings, and with its user to answer questions."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from gridbot._client.board import Board, internals
from gridbot._client.connect import connect
from gridbot._client.errors import LinkError
from gridbot._errors import BoardError, InputError, RunError
from gridbot._games.runs import Progress, Watch
from gridbot._text.quoting import quoted
from gridbot._web.actions.page import Page
from gridbot._web.actions.port import PagePort
from gridbot._web.actions.request import Request
from gridbot._web.actions.state import show_failure, show_progress
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.protocol import verbs


@contextmanager
def connected(request: Request) -> Iterator[Board]:
    """A board for one action. If that fails, the page learns what is still known of the robot."""
    try:
        with open_board(request) as board:
            yield board
    except RunError as error:
        show_failure(request.page, error.result)
        raise
    except LinkError:
        show_failure(request.page, None)
        raise


def open_board(request: Request) -> Board:
    """Each action makes a connection of its own, as each command does on the command line."""
    settings = Request(page=request.page, work=request.settings)
    port = PagePort(request.page)

    def ask(question: str) -> bool:
        text = in_the_pages_words("\n".join([*request.told, question]))
        request.told.clear()
        request.page.tell("underway")
        if not port.ask("question", text):
            return False
        with suppress(BoardError):  # The next request says so, if the port is not back.
            port.open()  # A robot may be unplugged while it is carried to the start.
        return True

    port.on_control = _give_up
    board = connect(
        port.open(),
        speed=_speed(settings.work["speed"]),
        cell=settings.number("cell", "the cell size") if settings.work["cell"] else None,
        force=bool(settings.work["force"]),
        lines=bool(settings.work["lines"]),
        ask=ask,
        tell=request.told.append,
    )
    controls = {"stop": board.stop, "hold": board.hold, "resume": board.resume}
    port.on_control = lambda verb: controls[verb]()
    port.on_idle = lambda: internals(board).link.send_out_of_turn(verbs.HERE)
    request.page.tell("firmware", board.stop_frame().hex())
    show_progress(request.page, board.status())
    return board


def follower(page: Page, view: dict[str, Any] | None = None, lead: float = 0) -> Watch:
    """Has the page show where a run is, in a `view` that appears once the board has taken the run.

    `lead` is the time in the picture at which the run begins.
    """
    last = None

    def watch(progress: Progress) -> None:
        nonlocal last
        if last is None and view:
            page.tell("view", view)
        if progress != last:
            last = progress
            page.tell("underway")
            show_progress(page, progress)
            page.tell("time", lead + progress.steps)

    return watch


def _speed(typed: str) -> float | None:
    try:
        return float(typed) if typed else None
    except ValueError:
        raise InputError(f"the speed must be a number, not {quoted(typed)}.") from None


def _give_up(verb: str) -> None:
    if verb == "stop":
        raise InputError("stopped before the board had answered.")
