"""Where a simulated robot has truly been."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from gridbot._games.arguments import cell_of, each_checked, parts_of
from gridbot._games.route import Cell
from gridbot_core.rules.grid import moved
from gridbot_core.script.arguments import compass
from gridbot_core.script.task import Tally

MAX_STEPS = 10_000  # the latest ones, since a script may drive for ever


class TrackStep(NamedTuple):
    """Where a move or a turn left the robot. If `blocked`, the cell ahead was not free."""

    position: Cell
    heading: str
    blocked: bool = False


START = TrackStep((0, 0), "N")


class Track:
    """A robot adds its steps, and any thread may read them. `on_step` is told of each."""

    def __init__(self) -> None:
        self.on_step: Callable[[TrackStep], None] | None = None
        self.goals: frozenset[Cell] = frozenset()
        self.tally = Tally(self.goals)
        self._steps = deque([START], maxlen=MAX_STEPS)

    @property
    def last(self) -> TrackStep:
        return self._steps[-1]

    def steps(self) -> tuple[TrackStep, ...]:
        return tuple(self._steps)

    def begin(self, start: TrackStep) -> None:
        """The robot has been put back at its start."""
        self.tally = Tally(self.goals, start.position, start.heading)
        self._steps = deque([start], maxlen=MAX_STEPS)
        self._tell(start)

    def add(self, step: TrackStep) -> None:
        self._steps.append(step)
        self.tally.add(*step)
        self._tell(step)

    def reach(self, cell: Cell, heading: str) -> None:
        """The robot has driven straight to this cell, if it was not there already."""
        x, y = self.last.position
        for left in reversed(range(abs(cell[0] - x) + abs(cell[1] - y))):
            self.add(TrackStep(moved(cell, heading, -left), heading))

    def _tell(self, step: TrackStep) -> None:
        if self.on_step:
            self.on_step(step)


def checked_track(track: object) -> list[TrackStep]:
    """A script's steps. Without any, the robot stands at the start."""
    return each_checked(track, "step", _step) or [START]


def _step(step: object) -> TrackStep:
    position, heading, blocked = parts_of(step, "a step", "position", "heading", "blocked")
    return TrackStep(cell_of(position, "a step"), compass(heading), bool(blocked))
