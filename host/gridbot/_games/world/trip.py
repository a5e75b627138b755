"""All that one program has done in a world, within a limit on its moves."""

import json
from collections import deque
from typing import NamedTuple

from gridbot._games.route import Cell, Point
from gridbot._games.verdicts import TIME_LIMIT, RejectedError
from gridbot._games.world.model import World
from gridbot._games.world.track import START, TrackStep
from gridbot._games.world.verdict import WorldVerdict, verdict_of
from gridbot_core.rules.grid import moved
from gridbot_core.script.task import Task

COLOUR, TEXT, WALL = "colour", "text", "wall"

# A search that tries each side of each cell, and always steps back, makes 8.
MOVES_PER_CELL = 10
LEAST_MOVE_LIMIT = 1000
_MAX_TURNS_ON_THE_SPOT = 100
_KEPT_NOTES = 10_000  # of those that have been wiped, the latest


class Note(NamedTuple):
    """Something that an mms program drew, from one step until another or the end."""

    kind: str
    place: Point  # a cell, or for a wall the middle of its side
    value: str
    since: int
    until: int | None = None


class TooManyMovesError(RejectedError):
    def __init__(self, reason: str) -> None:
        super().__init__(TIME_LIMIT, reason)


class Trip:
    """`str` gives it as text, for `parse`."""

    def __init__(self, world: World, max_moves: int | None = None) -> None:
        (west, south), (east, north) = world.low, world.high
        area = (east - west + 1) * (north - south + 1)
        self.world = world
        self.max_moves = max_moves or max(MOVES_PER_CELL * area, LEAST_MOVE_LIMIT)
        self.task = Task(world.goals, world.painted)
        self.steps = [START]
        # By kind and place: what was shown at the last step, and what has been drawn since.
        self._shown: dict[tuple[str, Point], Note] = {}
        self._drawn: dict[tuple[str, Point], str] = {}
        self._wiped: deque[Note] = deque(maxlen=_KEPT_NOTES)
        self._turns_on_the_spot = 0

    @property
    def cell(self) -> Cell:
        return self.steps[-1].position

    @property
    def heading(self) -> str:
        return self.steps[-1].heading

    @property
    def verdict(self) -> WorldVerdict:
        return verdict_of(self.world, self.task.tally, self.task.painted)

    def notes(self) -> list[Note]:
        self._date_the_drawing()
        return [*self._wiped, *self._shown.values()]

    def draw(self, kind: str, place: Point, value: str) -> None:
        """An empty value wipes that place."""
        self._drawn[kind, place] = value

    def wipe(self, kind: str) -> None:
        self._drawn.update({key: "" for key in (*self._shown, *self._drawn) if key[0] == kind})

    def turn(self, heading: str) -> None:
        self._turns_on_the_spot += 1
        if heading != self.heading:
            self._add(TrackStep(self.cell, heading))
        if self._turns_on_the_spot > _MAX_TURNS_ON_THE_SPOT:
            raise TooManyMovesError(f"it turned {_MAX_TURNS_ON_THE_SPOT} times without a move")

    def move(self, direction: str, *, blocked: bool = False) -> None:
        """By one cell."""
        self._turns_on_the_spot = 0
        cell = self.cell if blocked else moved(self.cell, direction)
        self._add(TrackStep(cell, direction, blocked))

    def require_moves_left(self) -> None:
        if self.task.tally.cells + self.task.tally.bumps >= self.max_moves:
            raise TooManyMovesError(f"it had not ended after {self.max_moves:,} moves")

    def _add(self, step: TrackStep) -> None:
        self._date_the_drawing()
        self.steps.append(step)
        self.task.tally.add(*step)

    def _date_the_drawing(self) -> None:
        """What is wiped and drawn again between two steps has not changed."""
        now = len(self.steps) - 1
        for key, value in self._drawn.items():
            if key in self._shown and self._shown[key].value != value:
                self._wiped.append(self._shown.pop(key)._replace(until=now))
            if value:
                self._shown.setdefault(key, Note(*key, value, now))
        self._drawn.clear()

    def __str__(self) -> str:
        return json.dumps([self.steps[1:], sorted(self.task.painted), self.notes()])

    @staticmethod
    def parse(world: World, text: str) -> "Trip":
        steps, painted, notes = json.loads(text)
        trip = Trip(world)
        for (x, y), heading, blocked in steps:
            trip._add(TrackStep((x, y), heading, blocked))
        trip.task.painted.update((x, y) for x, y in painted)
        trip._wiped = deque(Note(kind, (x, y), *rest) for kind, (x, y), *rest in notes)
        return trip
