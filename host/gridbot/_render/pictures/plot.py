"""A piece of the grid with its axes: from cells to pixels."""

from collections.abc import Iterable
from itertools import count

from gridbot._games.route import Cell, Line, Point, Route
from gridbot._render.pictures.markup import MUTED, Value, shifted, stroke, tag, text
from gridbot._text.wording import decimal_text
from gridbot_core.rules.grid import STEP

_LEFT, _TOP, _RIGHT, _BOTTOM = 50, 12, 12, 44  # room for the axes
_MAX_ARROWS = 60


class Plot:
    """The cells from `low` to `high`, at most `size` pixels each way, at `offset` on the page."""

    def __init__(self, low: Cell, high: Cell, size: float = 600, offset: Point = (0, 0)) -> None:
        self.low, self.high = low, high
        self._columns = range(low[0], high[0] + 1)
        self._rows = range(low[1], high[1] + 1)
        self.scale = size / max(len(self._columns), len(self._rows))
        self._left, self._top = offset[0] + _LEFT, offset[1] + _TOP
        self._right = self._left + len(self._columns) * self.scale
        self._bottom = self._top + len(self._rows) * self.scale
        self.width, self.height = self._right + _RIGHT, self._bottom + _BOTTOM

    def pixel(self, point: Point) -> Point:
        return (
            self._left + (point[0] - self._columns.start + 0.5) * self.scale,
            self._bottom - (point[1] - self._rows.start + 0.5) * self.scale,
        )

    def put(self, point: Point, symbol: str, /, **attributes: Value) -> str:
        return shifted(*self.pixel(point), symbol, data_mark="", **attributes)

    def put_each(self, points: Iterable[Point], symbol: str) -> str:
        return "".join(self.put(point, symbol) for point in points)

    def path(self, *points: Point) -> str:
        return "M" + "L".join(" ".join(map(decimal_text, self.pixel(point))) for point in points)

    def lines(self, lines: Iterable[Line]) -> str:
        return "".join(self.path(*line) for line in lines)

    def box(self, low: Point, high: Point) -> str:
        return self.path(low, (low[0], high[1]), high, (high[0], low[1])) + "Z"

    def squares(self, cells: Iterable[Point], half: float = 0.5) -> str:
        return "".join(self.box((x - half, y - half), (x + half, y + half)) for x, y in cells)

    def arrows(self, route: Route, steps: float, at: float = 0.5) -> str:
        """The path of an arrowhead on each leg that has room for one, on a short route."""
        if len(route.legs) > _MAX_ARROWS:
            return ""
        heads = []
        for begin, leg in zip(route.begins, route.legs, strict=True):
            cells = min(leg.cells, steps - begin)
            if cells * self.scale >= 40:
                x, y = leg.after(cells * at)
                dx, dy = (along * 5 / self.scale for along in STEP[leg.direction])
                wings = (x - dx - dy, y - dy - dx), (x - dx + dy, y - dy + dx)
                heads.append(self.path(wings[0], (x + dx / 2, y + dy / 2), wings[1]))
        return "".join(heads)

    def ground(self, colour: str = "#f7f9f3") -> str:
        return tag("path", d=self._outline(), fill=colour)

    def grid(self, colour: str = "#dde3d3", *, tiles: bool = False) -> str:
        """Lines along the rows and columns or, for `tiles`, between them."""
        if tiles:
            return stroke(self._rules(1, shift=0.5), colour, 0.8)
        fine = stroke(self._rules(1), colour, 0.5) if self.scale >= 6 else ""
        return fine + stroke(self._rules(self._tick()), colour, 1.2)

    def axes(self, x_name: str = "x (east)", y_name: str = "y (north)") -> str:
        labels = [
            text(self.pixel((x, 0))[0], self._bottom + 17, str(x), text_anchor="middle")
            for x in self._labelled(self._columns)
        ]
        labels += [
            text(self._left - 7, self.pixel((0, y))[1] + 4, str(y), text_anchor="end")
            for y in self._labelled(self._rows)
        ]
        middle_x, middle_y = (self._left + self._right) / 2, (self._top + self._bottom) / 2
        labels.append(text(middle_x, self._bottom + 35, x_name, text_anchor="middle"))
        upright = text(0, 0, y_name, text_anchor="middle", transform="rotate(-90)")
        labels.append(shifted(self._left - 38, middle_y, upright))
        frame = stroke(self._outline(), "#9aa8b6", 1)
        return frame + tag("g", *labels, fill=MUTED, font_size=12, data_axes="")

    def _outline(self) -> str:
        left, top, right, bottom = map(
            decimal_text, (self._left, self._top, self._right, self._bottom)
        )
        return f"M{left} {top}H{right}V{bottom}H{left}Z"

    def _tick(self) -> int:
        """The smallest round number of cells that leaves room for a label."""
        rounds = (first * 10**power for power in count() for first in (1, 2, 5))
        return int(next(cells for cells in rounds if cells * self.scale >= 36))

    def _labelled(self, cells: range) -> list[int]:
        tick = self._tick()
        labels = list(_multiples(cells, tick))
        ends = (cells[0], cells[-1])
        return labels + [e for e in ends if all(abs(e - at) >= 0.75 * tick for at in labels)]

    def _rules(self, every: int, shift: float = 0) -> str:
        west, east = self._columns.start - 0.5, self._columns.stop - 0.5
        south, north = self._rows.start - 0.5, self._rows.stop - 0.5
        xs = (x + shift for x in _multiples(self._columns, every))
        ys = (y + shift for y in _multiples(self._rows, every))
        upright = self.lines(((x, south), (x, north)) for x in xs)
        return upright + self.lines(((west, y), (east, y)) for y in ys)


def _multiples(cells: range, of: int) -> range:
    return cells[-cells.start % of :: of]
