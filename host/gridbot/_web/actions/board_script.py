"""Run on the board: the script stays in the sandbox, and its calls come here through the page.

This worker is no sandbox. So it takes the calls as JSON, and checks each argument itself. Only
the answers, which go the other way, are pickled.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from gridbot._client.board import Board, internals
from gridbot._client.driving import ScriptRobot
from gridbot._client.errors import LinkError
from gridbot._client.scripts.lacking import require_parts
from gridbot._client.scripts.on_pc import Connect
from gridbot._client.scripts.pc_run import PcRun
from gridbot._client.scripts.source import Source
from gridbot._errors import GridbotError, InputError
from gridbot._web.actions.connection import Follower, connected, port_of
from gridbot._web.actions.python import SCRIPT_NAME, ending, show_step, world_of
from gridbot._web.actions.request import Reply, Request
from gridbot._web.actions.state import show_failure, show_progress
from gridbot_core.protocol.driving_messages import LOOK
from gridbot_core.script import board as script
from gridbot_core.script.arguments import beat_us_of, cell_mm_of, whole_number

_LOOK_MS = 100  # for a stop by the button


class _Stopped(BaseException):
    pass


def run(request: Request) -> Reply:
    page, world = request.page, world_of(request.work)
    try:
        source = Source.check(request.work["script"], SCRIPT_NAME)
    except InputError as error:
        return Reply(traceback=str(error))
    with connected(request) as board:
        runner = internals(board)
        pc_run = PcRun(runner, None)  # It hears of any stop from here on.
        if not runner.preflight.force:
            robot = ScriptRobot(runner, None)
            require_parts(source, robot.has, has_goal=bool(world.goals))
        if pc_run.was_stopped():
            raise InputError("stopped before the script had begun.")
        runner.bring(world)
        runner.track.on_step = lambda step: show_step(page, board, runner.track)
        calls = _Calls(request, board, pc_run.was_stopped)
        result = pc_run.run(calls.serve, lambda robot: robot, Follower(page))
        try:
            show_progress(page, board.status())
        except LinkError:
            show_failure(page, result)
        return ending(page, board, replace(result, traceback=""))  # The sandbox has that.


class _Calls:
    def __init__(self, request: Request, board: Board, was_stopped: Callable[[], bool]) -> None:
        self._request = request
        self._runner = internals(board)
        self._link = self._runner.link
        self._port = port_of(board)
        self._was_stopped = was_stopped
        self._robot: ScriptRobot | None = None
        self._looked_at = self._link.now()
        self._stay_present, self._port.on_idle = self._port.on_idle, self._look_for_a_stop

    def serve(self, connect: Connect) -> BaseException | None:
        """Until the script ends, or is stopped. The page then ends the sandbox."""
        answer: object = None
        with suppress(_Stopped):
            while True:
                while self._request.told:
                    self._request.page.tell("output", f"{self._request.told.pop(0)}\n")
                call = self._port.ask("call", pickle.dumps(answer).hex())
                self._look_for_a_stop()
                if call == ["finished"]:
                    break
                if call == ["failed"]:
                    return answer if isinstance(answer, GridbotError) else RuntimeError()
                try:
                    answer = self._perform(call, connect)
                    if self._robot:
                        self._robot.show()
                except GridbotError as error:
                    answer = error
        return None

    def _look_for_a_stop(self) -> None:
        if self._link.now() - self._looked_at >= _LOOK_MS:
            self._stay_present()
            self._runner.ask_if_over()
            self._looked_at = self._link.now()
        if self._was_stopped():
            raise _Stopped

    def _perform(self, call: Any, connect: Connect) -> object:
        match call:
            case ["connect", str(port), bool(has_world), beat_us, cell_mm, lines, force]:
                wanted = replace(self._runner.preflight, lines=bool(lines), force=bool(force))
                wanted.cell_mm = cell_mm_of(cell_mm or None)
                beat_us = whole_number(beat_us, "a cell's time", 0, beat_us_of(0.01))
                robot = cast(ScriptRobot | None, connect(port, has_world or None, beat_us, wanted))
                self._robot = robot or self._robot
                return robot is not None
            case [str(name), *arguments] if self._robot:
                return _call(self._robot, name, arguments)
        raise InputError("the robot has no such call.")


def _call(robot: ScriptRobot, name: str, arguments: list[Any]) -> object:
    """See gridbot_core.script.robot. What may move the robot goes through a Board's checks."""
    board = script.Board(robot)
    match name, *arguments:
        case ["position" | "heading" | "ready" | "limits" | "task" | "stop" | "close"]:
            return getattr(robot, name)()
        case ["has", str(part)]:
            return robot.has(part)
        case ["read", str(part)] if robot.has(part):
            return robot.read(part)
        case ["do", command, 0] if command == LOOK:
            robot.ready()
            return robot.do(LOOK, 0)
        case ["do", direction, 0]:
            board.face(direction)
            return True
        case ["do", direction, int(cells)]:
            return board.go(direction, cells)
        case ["servo" | "light", value]:
            return getattr(board, name)(value)
        case ["wait_for_button"]:
            board.wait_for_button()
        case ["blink"]:
            board.paint()  # since the sandbox has painted only its own copy of the task
        case _:
            raise InputError("the robot has no such call.")
    return None
