"""Where a simulated robot has truly been."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from gridbot._games.arguments import cell_of, each_checked, parts_of
from gridbot._games.route import Cell
from gridbot_core.rules.grid import DIRECTIONS
from gridbot_core.script.arguments import compass

MAX_STEPS = 10_000  # the latest ones, since a script may drive for ever


class TrackStep(NamedTuple):
    """Where a move or a turn left the robot. If `blocked`, the cell ahead was not free."""

    position: Cell
    heading: str
    blocked: bool = False


START = TrackStep((0, 0), "N")


class Tally:
    """The sums of a whole track, however long it grows."""

    def __init__(self, start: TrackStep = START) -> None:
        self.cells = self.turns = self.bumps = 0
        self.first_visits = {start.position: 0}  # the cells driven until each was first reached
        self._last = start

    def add(self, step: TrackStep) -> None:
        (x, y), (to_x, to_y) = self._last.position, step.position
        clockwise = (DIRECTIONS.index(step.heading) - DIRECTIONS.index(self._last.heading)) % 4
        self.cells += abs(to_x - x) + abs(to_y - y)
        self.turns += min(clockwise, 4 - clockwise)
        self.bumps += step.blocked
        self.first_visits.setdefault(step.position, self.cells)
        self._last = step


class Track:
    """A robot adds its steps, and any thread may read them. `on_step` is told of each."""

    def __init__(self) -> None:
        self.on_step: Callable[[TrackStep], None] | None = None
        self.tally = Tally()
        self._steps = deque([START], maxlen=MAX_STEPS)

    @property
    def last(self) -> TrackStep:
        return self._steps[-1]

    def steps(self) -> tuple[TrackStep, ...]:
        return tuple(self._steps)

    def begin(self, start: TrackStep) -> None:
        """The robot has been put back at its start."""
        self.tally = Tally(start)
        self._steps = deque([start], maxlen=MAX_STEPS)
        self._tell(start)

    def add(self, step: TrackStep) -> None:
        self._steps.append(step)
        self.tally.add(step)
        self._tell(step)

    def _tell(self, step: TrackStep) -> None:
        if self.on_step:
            self.on_step(step)


def checked_track(track: object) -> list[TrackStep]:
    """A script's steps. Without any, the robot stands at the start."""
    return each_checked(track, "step", _step) or [START]


def _step(step: object) -> TrackStep:
    position, heading, blocked = parts_of(step, "a step", "position", "heading", "blocked")
    return TrackStep(cell_of(position, "a step"), compass(heading), bool(blocked))
