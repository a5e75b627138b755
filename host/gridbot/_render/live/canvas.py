"""A piece of the grid in characters, each of which is twice as tall as it is wide."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from gridbot._games.route import Cell, Line, Point, Route
from gridbot._render.live.rows import Room, Row, braille

Spot = tuple[int, int]  # a character's column and row


class Pen(NamedTuple):
    """A kind of line, with a character for each way that it can pass through a place.

    The character's index is the sum of its arms: 1 for north, 2 east, 4 south and 8 west.
    """

    unicode: str
    ascii: str

    def letters(self, room: Room) -> str:
        return self.unicode if room.unicode else self.ascii

    def sample(self, room: Room) -> str:
        return self.letters(room)[2 + 8]  # east and west


LIGHT = Pen("·│─└││┌├─┘─┴┐┤┬┼", "+|-+||++-+-+++++")
HEAVY = Pen("•┃━┗┃┃┏┣━┛━┻┓┫┳╋", "#" * 16)
DOUBLE = Pen("•║═╚║║╔╠═╝═╩╗╣╦╬", "=" * 16)
DOTTED = Pen("·" * 16, "." * 16)

# For a step on the screen: its arm in the place that it leaves, and in the place that it enters.
_ARMS = {(0, -1): (1, 4), (1, 0): (2, 8), (0, 1): (4, 1), (-1, 0): (8, 2), (0, 0): (0, 0)}


class Canvas:
    """The cells from `low` to `high`, as large as `room` allows. Later marks cover earlier ones."""

    def __init__(self, low: Cell, high: Cell, room: Room) -> None:
        self.low, self.high, self._room = low, high, room
        across, up = high[0] - low[0] + 1, high[1] - low[1] + 1
        fit = min(max(room.columns, 1) / across, 2 * max(room.rows, 1) / up, 4)
        # Whole rows for a cell, or whole cells for a row, keep the steps even.
        self._scale = fit if fit < 1 else 2 ** int(math.log2(fit))
        self._columns = int(self._place((high[0], 0))[0] + self._scale / 2 - 1e-6) + 1
        self._rows = int(self._place((0, low[1]))[1] + self._scale / 4 - 1e-6) + 1
        self._marks: dict[Spot, tuple[str, str]] = {}
        self._dots: dict[Spot, int] = {}
        self._underlined: set[Spot] = set()
        self._traces: dict[Route, list[tuple[int, Spot, int]]] = {}

    def clear(self) -> None:
        self._marks.clear()
        self._dots.clear()
        self._underlined.clear()

    def put(self, point: Point, letter: str, style: str) -> None:
        self._marks[self._spot(point)] = letter, style

    def fill(self, cell: Cell, letter: str, style: str) -> None:
        """Every character of a cell."""
        left, top = self._spot((cell[0] - 0.5, cell[1] + 0.5))
        right, bottom = self._spot((cell[0] + 0.499, cell[1] - 0.499))
        for column in range(left, right + 1):
            for row in range(top, bottom + 1):
                self._marks[column, row] = letter, style

    def beam(self, start: Point, end: Point, style: str) -> None:
        """A fine line at any angle."""
        (x, y), (end_x, end_y) = self._place(start), self._place(end)
        count = math.ceil(max(2 * abs(end_x - x), 4 * abs(end_y - y), 1))
        for n in range(count + 1):
            column, dot_x = divmod(int(2 * (x + (end_x - x) * n / count)), 2)
            row, dot_y = divmod(int(4 * (y + (end_y - y) * n / count)), 4)
            dots = self._dots.get((column, row), 0) | braille(dot_x, dot_y)
            self._dots[column, row] = dots
            self._marks[column, row] = chr(0x2800 + dots) if self._room.unicode else ".", style

    def walls(self, lines: list[Line], style: str) -> None:
        """Lines between the cells, each running north or east, as finely as there is room for."""
        if self._scale == 4:
            self._join((arm for line in lines for arm in self._arms(*line)), HEAVY, style)
            return
        for start, end in lines:
            (left, bottom), (right, top) = self._spot(start), self._spot(end)
            if self._scale < 2:
                self.beam(start, end, style)
            elif left == right:
                upright = HEAVY.letters(self._room)[1 + 4]  # north and south
                self._marks.update(((left, row), (upright, style)) for row in range(top, bottom))
            else:  # A cell has one row of characters, so its southern wall is a line under them.
                self._underlined.update((column, top - 1) for column in range(left, right + 1))

    def route(self, route: Route, steps: int, pen: Pen, style: str) -> None:
        """The first `steps` of a route."""
        if route not in self._traces:
            self._traces[route] = self._trace(route)
        self._join(((spot, arm) for at, spot, arm in self._traces[route] if at < steps), pen, style)

    def lines(self, steps: Iterable[tuple[Cell, Cell]], pen: Pen, style: str) -> None:
        """Steps from one cell to the next, in any order."""
        self._join((arm for step in steps for arm in self._arms(*step)), pen, style)

    def rows(self) -> list[Row]:
        rows = []
        for row in range(self._rows):
            marks = (self._mark((column, row)) for column in range(self._columns))
            runs = groupby(marks, itemgetter(1))
            rows.append([("".join(letter for letter, _ in run), style) for style, run in runs])
        return rows

    def _mark(self, spot: Spot) -> tuple[str, str]:
        letter, style = self._marks.get(spot, (" ", ""))
        if spot not in self._underlined:
            return letter, style
        return ("_", style) if letter == " " else (letter, f"{style} underline")

    def _trace(self, route: Route) -> list[tuple[int, Spot, int]]:
        """When each arm is first driven. Frames then cost the same however long the route is."""
        first: dict[tuple[Spot, int], int] = {}
        for when, cell, ahead in route.first_steps():
            for spot_and_arm in self._arms(cell, ahead):
                first.setdefault(spot_and_arm, when)
        return [(when, spot, arm) for (spot, arm), when in first.items()]

    def _arms(self, cell: Point, ahead: Point) -> Iterator[tuple[Spot, int]]:
        """The arms that a step draws. One that leaves its row and its column draws none."""
        (x, y), (end_x, end_y) = self._spot(cell), self._spot(ahead)
        if x == end_x or y == end_y:
            count = max(abs(end_x - x), abs(end_y - y), 1)
            dx, dy = (end_x - x) // count, (end_y - y) // count
            for spots in pairwise((x + dx * n, y + dy * n) for n in range(count + 1)):
                yield from zip(spots, _ARMS[dx, dy], strict=True)

    def _join(self, arms: Iterable[tuple[Spot, int]], pen: Pen, style: str) -> None:
        joined: dict[Spot, int] = {}
        for spot, arm in arms:
            joined[spot] = joined.get(spot, 0) | arm
        letters = pen.letters(self._room)
        self._marks.update((spot, (letters[arm], style)) for spot, arm in joined.items())

    def _place(self, point: Point) -> Point:
        east, south = point[0] - self.low[0] + 0.5, self.high[1] - point[1] + 0.5
        return east * self._scale, south * self._scale / 2

    def _spot(self, point: Point) -> Spot:
        column, row = self._place(point)
        return math.floor(column), math.floor(row)
