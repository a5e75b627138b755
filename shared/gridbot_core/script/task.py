"""What a robot knows of its world's task: the goals and the paint, and how far it has driven."""

from gridbot_core.rules.grid import DIRECTIONS, moved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from gridbot_core.rules.grid import Cell

BLINK_MS = 200  # of the light, in place of paint


class Tally:
    """The sums of a whole track, however long it grows."""

    def __init__(self, goals: "Container[Cell]", cell: "Cell" = (0, 0), heading: str = "N") -> None:
        self.cells = self.turns = self.bumps = 0
        self.cells_to_goal = 0 if cell in goals else None
        self._goals, self._cell, self._heading = goals, cell, heading

    def add(self, cell: "Cell", heading: str, blocked: bool) -> None:
        """The robot has turned to `heading`, and has driven that way to `cell`."""
        cells = abs(cell[0] - self._cell[0]) + abs(cell[1] - self._cell[1])
        for left in range(cells - 1, -1, -1):
            self.cells += 1
            if self.cells_to_goal is None and moved(cell, heading, -left) in self._goals:
                self.cells_to_goal = self.cells
        clockwise = (DIRECTIONS.index(heading) - DIRECTIONS.index(self._heading)) % 4
        self.turns += min(clockwise, 4 - clockwise)
        self.bumps += int(blocked)
        self._cell, self._heading = cell, heading


class Task:
    def __init__(self, goals: "Iterable[Cell]" = (), painted: "Iterable[Cell]" = ()) -> None:
        self.goals = set(goals)
        self.painted = set(painted)
        self.tally = Tally(self.goals)

    def add_goals(self, cells: "Iterable[Cell]") -> None:
        """Before the robot sets out."""
        self.goals.update(cells)
        self.tally = Tally(self.goals)
