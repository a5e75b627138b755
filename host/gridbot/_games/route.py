"""Where a program takes a robot, whatever the game."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from gridbot_core.rules.grid import OPPOSITE, STEP, moved

Cell = tuple[int, int]
Point = tuple[float, float]
Line = tuple[Point, Point]


class Leg(NamedTuple):
    """One command: its text, and the straight that it drives."""

    text: str
    start: Cell
    direction: str
    cells: int
    leaves_field: bool = False  # after those cells, it drives over the field's edge

    @property
    def end(self) -> Cell:
        return moved(self.start, self.direction, self.cells)

    def after(self, cells: float) -> Point:
        dx, dy = STEP[self.direction]
        return self.start[0] + dx * cells, self.start[1] + dy * cells


class Route:
    """Legs driven one after another from (0, 0), at one cell a step."""

    def __init__(self, legs: list[Leg]) -> None:
        self.legs = legs
        self.begins = list(accumulate((leg.cells for leg in legs), initial=0))
        self.length = self.begins.pop()

    def leg_at(self, steps: float) -> int:
        """The index of the leg that is being driven after so many steps."""
        return bisect_right(self.begins, steps) - 1

    def place_at(self, steps: float) -> Point:
        if not self.legs:
            return 0, 0
        index = self.leg_at(steps)
        return self.legs[index].after(min(steps, self.length) - self.begins[index])

    def first_steps(self) -> Iterator[tuple[int, Cell, Cell]]:
        """Each step as (when, from, to), less the legs that only repeat an earlier one."""
        seen = set()
        for begin, leg in zip(self.begins, self.legs, strict=True):
            if leg not in seen:
                seen.add(leg)
                cells = (moved(leg.start, leg.direction, n) for n in range(leg.cells + 1))
                for when, (cell, ahead) in enumerate(pairwise(cells), begin):
                    yield when, cell, ahead

    def split(self, steps: float) -> tuple[list[Line], list[Line]]:
        """The lines driven within so many steps, and those that only the rest would drive.

        Each is given once, so a million seconds of going to and fro stays a small drawing.
        """
        driven: set[tuple[Cell, Cell]] = set()
        rest: set[tuple[Cell, Cell]] = set()
        for when, cell, ahead in self.first_steps():
            (driven if when + 1 <= steps else rest).add((min(cell, ahead), max(cell, ahead)))
        part = [(self.place_at(int(steps)), self.place_at(steps))] if steps % 1 else []
        return straights(driven) + part, straights(rest - driven)

    def corners(self) -> list[Cell]:
        return [(0, 0), *(leg.end for leg in self.legs)]

    def turns_back(self, steps: float) -> set[Cell]:
        """The cells where the robot reverses within so many steps."""
        pairs = set(pairwise(self.legs[: self.leg_at(steps) + 1]))
        return {b.start for a, b in pairs if b.cells and b.direction == OPPOSITE[a.direction]}


def straights(steps: set[tuple[Cell, Cell]]) -> list[Line]:
    """Join steps that continue one another. Each runs north or east."""
    starts: dict[tuple[Cell, bool], Cell] = {}  # by the end reached so far, and the axis
    for cell, ahead in sorted(steps):
        north = cell[0] == ahead[0]
        starts[ahead, north] = starts.pop((cell, north), cell)
    return [(start, end) for (end, _), start in starts.items()]
