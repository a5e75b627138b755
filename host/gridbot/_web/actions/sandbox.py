"""Running a user's script. Only the sandbox's worker does this.

The script can reach all that is in that worker, so the page takes only text, steps and calls
from it.
"""

import inspect
import io
import os
import pickle
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from gridbot._client.connect import connect
from gridbot._client.preflight import Preflight
from gridbot._client.scripts import on_pc
from gridbot._client.scripts.source import Source
from gridbot._games.world.track import TrackStep
from gridbot._sim.board import SimBoard
from gridbot._transports.simulated import SimulatedTransport
from gridbot._web.actions.python import (
    SCRIPT_NAME,
    ending,
    files_of,
    show_step,
    world_of,
    write_files,
)
from gridbot._web.actions.request import Page, Reply, Request
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.script.board import Board

_SECONDS_A_WRITE = 0.001  # so that a loop which prints cannot swamp the page
# Between runs the worker puts Python's memory back as it was. These modules keep state elsewhere.
_REACHES_JAVASCRIPT = re.compile(r"\b(js|pyodide\w*|asyncio)\b")
_TRIAL = {
    "script": "import gridbot\nboard = gridbot.connect()\nboard.go('N')\n1 / 0",
    "world": ".\nS",
    "pace": "1000",
}


def prepare(request: Request) -> Reply:
    """A trial run imports all that the user's will need."""
    time.sleep = inspect.unwrap(time.sleep)  # Pyodide's own would go through asyncio.
    return run(replace(request, work=_TRIAL))


def run(request: Request) -> Reply:
    """With a simulated robot."""
    page, pace = request.page, request.number("pace", "the robot's speed")
    simulated = SimBoard()
    simulated.robot.enter(world_of(request.work))
    track = simulated.robot.track
    board = connect(_WatchedBoard(simulated, page))

    def show(step: TrackStep) -> None:
        """The robot waits while the picture makes the same step."""
        show_step(page, board, track)
        if len(track.steps()) > 1:
            time.sleep(1 / pace)

    track.on_step = show
    with board, _surroundings(request) as output:
        result = board.run_script(request.work["script"], SCRIPT_NAME, output=output, folder=".")
    return _after_run(request, ending(page, board, result))


def drive(request: Request) -> Reply:
    """With the board's robot, which board_script.py serves in another worker."""
    robot: Any = _BoardsRobot(request.page)

    def connect_script(port: str, world: object, beat_us: int, wanted: Preflight) -> Board | None:
        settings = beat_us, wanted.cell_mm, wanted.lines, bool(wanted.force)
        return Board(robot) if robot.connect(str(port), world is not None, *settings) else None

    source = Source.check(request.work["script"], SCRIPT_NAME, ".")
    with _surroundings(request) as output:
        error = on_pc.execute(source, connect_script, output)
    return _after_run(request, Reply(traceback=on_pc.users_traceback(error)) if error else Reply())


@contextmanager
def _surroundings(request: Request) -> Iterator[Callable[[str], None]]:
    """Gives the script its other files and its keyboard, and yields what takes its output."""
    write_files(request.work, ".")
    output = _Output(request.page)
    stdin = sys.stdin
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(request.page)), encoding="utf-8")
    random.seed()  # or every run would draw the same numbers
    request.page.tell("underway")
    try:
        with redirect_stderr(output):
            yield output.show
    finally:
        sys.stdin = stdin


def _after_run(request: Request, reply: Reply) -> Reply:
    """The traceback has been made, so the files that it quotes can go."""
    files = files_of(request.work)
    for name in files:
        Path(name).unlink(missing_ok=True)
    if traceback := reply.get("traceback"):
        reply["traceback"] = in_the_pages_words(traceback.replace(f'"{os.getcwd()}/', '"'))
    texts = request.work["script"], *files.values()
    return reply | Reply(spent=any(map(_REACHES_JAVASCRIPT.search, texts)))


class _BoardsRobot:
    """Passes on each call of gridbot_core.script.robot."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.task = cache(partial(self._call, "task"))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self._call, name)

    def _call(self, *call: object) -> Any:
        answer = pickle.loads(bytes.fromhex(self._page.ask("call", call)))
        if isinstance(answer, BaseException):
            raise answer
        return answer


class _Keyboard(io.RawIOBase):
    def __init__(self, page: Page) -> None:
        self._page = page
        self._typed = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._typed.readinto(buffer):
            return count
        self._typed = io.BytesIO(self._page.ask("input").encode(errors="replace"))
        return self._typed.readinto(buffer)


class _Output(io.StringIO):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page

    def show(self, text: str) -> None:
        self._page.tell("output", text)
        time.sleep(_SECONDS_A_WRITE)

    def write(self, text: str, /) -> int:
        self.show(text)
        return len(text)


class _WatchedBoard(SimulatedTransport):
    """Tells the page whenever the script has switched the robot's light."""

    def __init__(self, board: SimBoard, page: Page) -> None:
        super().__init__(board)
        self._page = page
        self._light = False

    def read(self) -> bytes:
        data = super().read()
        if (light := bool(self._board.robot.chosen_light)) != self._light:
            self._light = light
            self._page.tell("light", light)
        return data
