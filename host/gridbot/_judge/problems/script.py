"""A world's task, for a gridbot script or an mms program. Only the judge has the world."""

import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, cast

from gridbot._errors import GridbotError
from gridbot._games.arguments import whole_number
from gridbot._games.route import Cell
from gridbot._games.verdicts import (
    ACCEPTED,
    IDLENESS,
    PRESENTATION_ERROR,
    TIME_LIMIT,
    WRONG_ANSWER,
    RejectedError,
)
from gridbot._games.world.generate import KINDS, generate_world
from gridbot._games.world.model import World, read_world
from gridbot._games.world.mouse import Mouse
from gridbot._games.world.trip import Trip
from gridbot._judge.case_files import case_files
from gridbot._judge.judged_script import CALL, CALLS, NO_INPUT
from gridbot._judge.program import Program
from gridbot._judge.suite import Case, Outcome, Problem, Suite
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.world import draw_trip
from gridbot._sim.grid_drive import reading
from gridbot._text.files import FilePath, file_error
from gridbot_core.protocol.driving_messages import LOOK
from gridbot_core.script.board import Board
from gridbot_core.script.task import Task

_BUILT_IN_MAZES = 20
_KEPT_LINES = 1000  # of the dialogue


@dataclass(frozen=True)
class ScriptCase(Case):
    SUBJECT: ClassVar = "The world"
    ENVIRONMENT: ClassVar = {"GRIDBOT_JUDGED": "1"}  # read by gridbot/__init__.py

    world: World
    max_moves: int | None = None

    def __str__(self) -> str:
        return str(self.world)

    def judge(self, program: Program) -> Outcome:
        trip = Trip(self.world, self.max_moves)
        dialogue: list[str] = []
        try:
            _referee(trip, program, dialogue)
        except RejectedError as rejected:
            kept = "\n".join(dialogue).encode(errors="replace")
            return Outcome(rejected.verdict, str(rejected), kept, record=trip)
        return Outcome(ACCEPTED)

    def draw(self, output: bytes, record: object) -> Picture:
        """Only a failure's trip is kept. A pupil sees this, so the world's folder is left out."""
        trip = cast(Trip, record or Trip(self.world))
        return draw_trip(trip, os.path.basename(self.name), failed=record is not None)

    def read_record(self, text: str) -> Trip:
        return Trip.parse(self.world, text)

    def smaller(self) -> Iterator[Case]:
        """None: an mms program may count on its maze's size."""
        return iter(())


def script_suite(worlds: FilePath | None = None, *, max_moves: int | None = None) -> Suite:
    """Twenty mazes of 16 x 16 cells, or the worlds in the folder or file `worlds`."""
    if max_moves is not None:
        max_moves = whole_number(max_moves, "max_moves", 1)

    def maze(seed: int) -> ScriptCase:
        kind = list(KINDS)[(seed - 1) % len(KINDS)]
        return ScriptCase(f"{kind}-{seed}", generate_world(seed, kind=kind), max_moves)

    if worlds is None:
        cases = [maze(seed + 1) for seed in range(_BUILT_IN_MAZES)]
    else:
        cases = [ScriptCase(str(path), _read_task(path), max_moves) for path in case_files(worlds)]
    return Suite("script", cases, lambda seed: maze(_BUILT_IN_MAZES + seed), worlds)


def _read_task(path: FilePath) -> World:
    world = read_world(path)
    if not (world.goals or world.marks):
        raise file_error(path, "this world sets no task. Give it a goal, G, or cells to paint, !")
    if world.goals and not world.shortest_path():
        raise file_error(path, "no way leads to this world's goal, so no program could pass")
    return world


def _referee(trip: Trip, program: Program, dialogue: list[str]) -> None:
    """Raise RejectedError unless the program does the task. The dialogue's start is kept."""
    mouse, board = Mouse(trip), Board(_Robot(trip))
    seconds = program.limits.seconds
    deadline, is_script = time.monotonic() + seconds, False
    try:
        while (line := program.read_line()) is not None:
            program.check_usage()
            if time.monotonic() > deadline:
                raise RejectedError(TIME_LIMIT, f"it ran for more than {seconds:g} s")
            reply: str | None
            if is_script := line.startswith(CALL):
                reply, shown = _call(board, line.removeprefix(CALL))
            else:
                reply = mouse.answer(line)
                shown = line.strip() + (f" -> {reply}" if reply else "")
            if shown and len(dialogue) <= _KEPT_LINES:
                dialogue.append(shown)
            if reply is None:
                continue
            # Most mms programs never end.
            if not is_script and trip.task.tally.cells_to_goal is not None:
                break
            program.send(reply)
    except RejectedError as rejected:
        reason = str(rejected)
        if asked := re.search(f"EOFError: (line .*{NO_INPUT})", reason):
            reason = asked[1]
        elif rejected.verdict == IDLENESS and is_script:  # It has no lines of its own to flush.
            reason = f"it waited for {program.limits.idle_seconds:g} s, and made no call"
        elif rejected.verdict == IDLENESS and not dialogue:  # It may be either kind of program.
            reason += f". Or it calls input() before it imports gridbot, but {NO_INPUT}"
        raise RejectedError(rejected.verdict, reason) from None
    if not trip.verdict.passed:
        said = str(trip.verdict)
        raise RejectedError(WRONG_ANSWER, said[0].lower() + said[1:])


def _call(board: Board, request: str) -> tuple[str, str]:
    """The reply to a call from judged_script.py, and both as a pupil would write them."""
    try:
        name, arguments, keywords = json.loads(request)
        words = [*map(repr, arguments), *(f"{key}={each!r}" for key, each in keywords.items())]
        call = getattr(board, name if name in CALLS else "")
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise RejectedError(PRESENTATION_ERROR, "it sent a call that gridbot never makes") from None
    result = error = None
    try:
        result = call(*arguments, **keywords)
    except (GridbotError, TypeError) as raised:
        error = type(raised).__name__, str(raised)
    outcome = error[0] if error else result
    shown = f"{name}({', '.join(words)})" + ("" if outcome is None else f" -> {outcome}")
    return json.dumps([result, error, board.position, board.heading]), shown


class _Robot:
    """See gridbot_core.script.robot. It does as the robot of "sim" does, with no link between."""

    def __init__(self, trip: Trip) -> None:
        self._trip = trip

    def position(self) -> Cell:
        return self._trip.cell

    def heading(self) -> str:
        return self._trip.heading

    def ready(self) -> tuple[Cell, str]:
        return self._trip.cell, self._trip.heading

    def limits(self) -> tuple[int, Sequence[int]]:
        return 0, ()

    def has(self, part: str) -> bool:
        return True

    def do(self, command: str, cells: int) -> bool:
        trip = self._trip
        if command == LOOK:
            return trip.world.is_open(trip.cell, trip.heading)
        if not cells:
            trip.turn(command)
        for _ in range(cells):
            trip.require_moves_left()
            trip.move(command, blocked=not trip.world.is_open(trip.cell, command))
            if trip.steps[-1].blocked:
                return False
        return True

    def read(self, part: str) -> list[int]:
        return reading(self._trip.world, self._trip.steps[-1], part)

    def task(self) -> Task:
        return self._trip.task

    def _do_nothing(self, *_: object, **__: object) -> None:
        pass

    servo = light = blink = wait_for_button = stop = close = _do_nothing


PROBLEM = Problem(
    "script",
    words="scripts?|mazes?|mouse|micromouse|labirint|лабиринт|скрипт",
    mark=r"""\bgridbot(\.connect\b| as | import .*\bconnect\b)|wallFront|["']moveForward""",
    suite=script_suite,
    settings=("max_moves",),
    needs_mark=True,
)
