"""Connecting to the page's board, with its settings, and with its user to answer questions."""

from contextlib import suppress

from gridbot._client.board import Board, internals
from gridbot._client.connect import connect
from gridbot._errors import BoardError, InputError
from gridbot._games.runs import Progress, Watch
from gridbot._web.actions.page import Page
from gridbot._web.actions.port import PagePort
from gridbot._web.actions.request import Request
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.protocol import verbs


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
        speed=settings.number("speed", "the speed") if settings.work["speed"] else None,
        cell=settings.number("cell", "the cell size") if settings.work["cell"] else None,
        force=bool(settings.work["force"]),
        lines=bool(settings.work["lines"]),
        ask=ask,
        tell=request.told.append,
    )
    controls = {"stop": board.stop, "hold": board.hold, "resume": board.resume}
    port.on_control = lambda verb: controls[verb]()
    port.on_idle = lambda: internals(board).link.send_out_of_turn(verbs.HERE)
    request.page.tell("firmware", {"stop": board.stop_frame().hex(), "name": board.info.profile})
    return board


def follower(page: Page, lead: float = 0) -> Watch:
    """Has the page show where a run is. `lead` is the time in the picture at which it begins."""
    last = None

    def watch(progress: Progress) -> None:
        nonlocal last
        if progress != last:
            last = progress
            x, y = progress.position
            page.tell("underway")
            page.tell("state", {"name": progress.state, "place": f"{x} {y}"})
            page.tell("time", lead + progress.steps)

    return watch


def _give_up(verb: str) -> None:
    if verb == "stop":
        raise InputError("stopped before the board had answered.")
