"""Connecting to the page's board, with its settings, and with its user to answer questions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import cast

from gridbot._client.board import Board, internals
from gridbot._client.connect import connect
from gridbot._client.errors import LinkError
from gridbot._errors import BoardError, InputError, RunError
from gridbot._games.runs import Progress
from gridbot._text.quoting import quoted
from gridbot._web.actions import idle
from gridbot._web.actions.port import PagePort
from gridbot._web.actions.request import Page, Request, View
from gridbot._web.actions.state import show_failure, show_progress
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.protocol import verbs


@contextmanager
def connected(request: Request) -> Iterator[Board]:
    """A board for one action. If that fails, the page learns what is still known of the robot."""
    try:
        with open_board(request) as board, _recorded(request, board):
            yield board
    except RunError as error:
        show_failure(request.page, error.result)
        raise
    except LinkError:
        show_failure(request.page, None)
        raise


@contextmanager
def _recorded(request: Request, board: Board) -> Iterator[None]:
    """However a run ends, the page gets its recording."""
    recording = None
    try:
        with board.record() if request.settings["record"] else nullcontext() as recording:
            yield
    finally:
        if recording and recording.samples:
            request.page.tell("recording", recording.csv())


def open_board(request: Request) -> Board:
    """Each action makes a connection of its own, as each command does on the command line."""
    settings = Request(page=request.page, work=request.settings)
    port = PagePort(request.page)

    port.on_control = _give_up
    board = connect(
        port.open(),
        speed=_speed(settings.work["speed"]),
        cell=settings.number("cell", "the cell size") if settings.work["cell"] else None,
        force=bool(settings.work["force"]),
        lines=bool(settings.work["lines"]),
        ask=lambda question: bool(ask(request, port, question)),
        tell=request.told.append,
    )
    port.may_show_drive = board.info.profile.startswith("3pi") and not board.info.simulated
    idle.keep(request.page, internals(board).link.session)
    show_progress(request.page, board.status())
    controls = {"stop": board.stop, "hold": board.hold, "resume": board.resume}
    port.on_control = lambda verb: controls[verb]()
    port.on_idle = lambda: internals(board).link.send_out_of_turn(verbs.HERE)
    return board


def port_of(board: Board) -> PagePort:
    return cast(PagePort, internals(board).link.transport)


def ask(
    request: Request,
    port: PagePort,
    question: str,
    buttons: Sequence[str] = ("Yes", "No"),
    *,
    box: bool = False,
) -> str | None:
    """The button that was pressed, or what was typed in the `box`. The last button gives None."""
    text = in_the_pages_words("\n".join([*request.told, question]))
    request.told.clear()
    request.page.tell("underway")
    answer: str | None = port.ask("question", {"text": text, "buttons": buttons, "box": box})
    if answer is not None:
        with suppress(BoardError):  # The next request says so, if the port is not back.
            port.open()  # A robot may be unplugged while it is carried to its place.
    return answer


class Follower:
    """A watch that has the page show where a run is."""

    def __init__(self, page: Page, view: View | None = None) -> None:
        self._page = page
        self.expect(view)

    def expect(self, view: View | None, lead: float = 0) -> None:
        """The `view` appears once the board has taken the next run, which begins `lead` into it."""
        self._view, self._lead = view, lead
        self._last: Progress | None = None

    def __call__(self, progress: Progress) -> None:
        if self._last is None and self._view:
            self._page.tell("view", self._view)
        if progress != self._last:
            self._last = progress
            self._page.tell("underway")
            show_progress(self._page, progress)
            self._page.tell("time", self._lead + progress.steps)


def _speed(typed: str) -> float | None:
    try:
        return float(typed) if typed else None
    except ValueError:
        raise InputError(f"the speed must be a number, not {quoted(typed)}.") from None


def _give_up(verb: str) -> None:
    if verb == "stop":
        raise InputError("stopped before the board had answered.")
