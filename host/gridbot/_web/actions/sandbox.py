"""Running a user's script on a simulated robot. Only the sandbox's worker does this.

The script can reach all that is in that worker, so the page takes only text and steps from it.
"""

import io
import random
import re
import time
from contextlib import redirect_stderr
from dataclasses import replace

from gridbot._client.connect import connect
from gridbot._games.world.track import TrackStep
from gridbot._sim.board import SimBoard
from gridbot._transports.simulated import SimulatedTransport
from gridbot._web.actions.page import Page
from gridbot._web.actions.python import SCRIPT_NAME, ending, world_of
from gridbot._web.actions.request import Reply, Request
from gridbot_core.protocol import states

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
    return run(replace(request, work=_TRIAL))


def run(request: Request) -> Reply:
    page, pace = request.page, request.number("pace", "the robot's speed")
    script, world = request.work["script"], world_of(request.work)
    random.seed()  # or every run would draw the same numbers
    simulated = SimBoard()
    simulated.robot.enter(world)
    track = simulated.robot.track
    board = connect(_WatchedBoard(simulated, page))

    def show(step: TrackStep) -> None:
        """The robot waits while the picture makes the same step."""
        kept = len(track.steps())
        page.tell("painted", list(board.painted))
        page.tell("step", {"step": step, "kept": kept})
        if kept > 1:
            time.sleep(1 / pace)

    track.on_step = show
    output = _Output(page)
    page.tell("underway")
    with board, redirect_stderr(output):
        result = board.run_script(script, SCRIPT_NAME, output=output.show)
    page.tell("painted", list(board.painted))
    reply = ending(result)
    if (world.goals or world.marks) and (verdict := board.verdict):
        passed = verdict.passed and result.outcome == states.FINISHED
        summary = f"{'Passed' if passed else 'Not passed'}. {verdict}"
        reply["verdict"] = {"summary": summary, "valid": passed}
    return reply | Reply(spent=bool(_REACHES_JAVASCRIPT.search(script)))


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
