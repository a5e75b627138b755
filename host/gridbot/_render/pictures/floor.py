"""The grid to tape on a floor, with its measures."""

from gridbot._games.arguments import field_size, whole_number
from gridbot._render.pictures.markup import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    WHITE,
    Value,
    escape,
    stroke,
    svg,
    tag,
    text,
)
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.scene import check_labels
from gridbot._render.templates import render
from gridbot._text.wording import decimal_text, place_text
from gridbot_core.limits import MAX_DRIVEN_CELL_MM
from gridbot_core.protocol.lanes import LEAST_TAPES_IN_CELL

TAPE_MM = 19
_WIDTH = 794  # of A4, at 96 pixels an inch
_LEFT, _TOP, _SIDE = 110, 100, 600  # the square that the grid is fitted into
_LARGEST_CELL = 110  # in pixels
_LINE = 21


class FloorPlan(Picture):
    """It has no story to replay, so its page is the still."""

    def __init__(self, size: tuple[int, int], cell_mm: int, title: str) -> None:
        self._columns, self._rows = size
        self._cell_mm, self._title = cell_mm, title
        self._cell = min(_SIDE / max(size), _LARGEST_CELL)

    def __repr__(self) -> str:
        return f"<Picture {self._title!r}: {self.measures()[0]}>"

    def measures(self) -> list[str]:
        columns, rows, cell = self._columns, self._rows, self._cell_mm
        metres = 2 * columns * rows * cell / 1000
        return [
            (
                f"{columns} x {rows} cells of {cell} mm take {columns * cell} mm from west to east,"
                f" and {rows * cell} mm from south to north."
            ),
            (
                f"Lay {columns} strips of {rows * cell} mm northward, and {rows} strips of"
                f" {columns * cell} mm eastward: {metres:.1f} m in all."
            ),
            (
                f"The strips are {cell} mm apart from centre to centre, and each runs"
                f" {cell / 2:g} mm past the outer crossings."
            ),
            (
                f"Use matt black tape, {TAPE_MM} mm wide, on a light floor, and lay it within"
                " 3 mm of the plan."
            ),
            "Leave room for the robot all round the grid.",
            "The robot starts with the middle of its axle over the crossing 0 0, facing north.",
        ]

    def svg(self) -> str:
        bottom = _TOP + self._rows * self._cell
        lines = self.measures()
        height = bottom + 90 + _LINE * len(lines)
        parts = [
            tag("title", escape(self._title)),
            tag("desc", escape(" ".join(lines))),
            tag("rect", width=_WIDTH, height=height, fill=WHITE),
            text(40, 44, self._title, font_size=20, font_weight="bold"),
            *self._tape(),
            *self._rulers(),
            *self._start(),
            *(text(40, bottom + 80 + _LINE * row, line) for row, line in enumerate(lines)),
        ]
        return svg(_WIDTH, height, *(part + "\n" for part in parts), role="img") + "\n"

    def html(self) -> str:
        return render("_render/pictures/print.html", title=self._title, drawing=self.svg())

    def _x(self, column: float) -> float:
        return _LEFT + (column + 0.5) * self._cell

    def _y(self, row: float) -> float:
        return _TOP + (self._rows - row - 0.5) * self._cell

    def _tape(self) -> list[str]:
        wide = self._cell * TAPE_MM / self._cell_mm
        across, up = self._columns * self._cell, self._rows * self._cell
        return [
            tag("rect", x=self._x(column) - wide / 2, y=_TOP, width=wide, height=up)
            for column in range(self._columns)
        ] + [
            tag("rect", x=_LEFT, y=self._y(row) - wide / 2, width=across, height=wide)
            for row in range(self._rows)
        ]

    def _rulers(self) -> list[str]:
        """Where each strip's middle lies, from the west and the south end of the tape."""
        across, bottom = self._columns * self._cell, _TOP + self._rows * self._cell
        small: dict[str, Value] = {"fill": BLUE, "font_size": 11}
        parts = [
            stroke(f"M{_LEFT} {_TOP - 20}v8m0 -4h{decimal_text(across)}m0 -4v8", MUTED, 1),
            text(
                _LEFT + across / 2,
                _TOP - 24,
                f"{self._columns * self._cell_mm} mm",
                text_anchor="middle",
            ),
            stroke(
                f"M{decimal_text(_LEFT + across + 12)} {_TOP}h8m-4 0V{decimal_text(bottom)}m-4 0h8",
                MUTED,
                1,
            ),
            text(_LEFT + across + 22, (_TOP + bottom) / 2, f"{self._rows * self._cell_mm} mm"),
            text(_LEFT - 8, bottom + 20, "mm from end", text_anchor="end", **small),
        ]
        for column in range(self._columns):
            x, y = self._x(column) + 4, bottom + 8
            upright = f"rotate(-90 {decimal_text(x)} {decimal_text(y)})"
            mark = f"{(column + 0.5) * self._cell_mm:g}"
            parts.append(text(x, y, mark, text_anchor="end", transform=upright, **small))
        for row in range(self._rows):
            mark = f"{(row + 0.5) * self._cell_mm:g}"
            parts.append(text(_LEFT - 8, self._y(row) + 4, mark, text_anchor="end", **small))
        return parts

    def _start(self) -> list[str]:
        x, y, size = self._x(0), self._y(0), max(self._cell / 5, 6)
        corners = (x, y - 1.3 * size), (x + size, y + 0.7 * size), (x - size, y + 0.7 * size)
        arrow = "M" + "L".join(map(place_text, corners)) + "Z"
        return [
            tag("path", tag("title", "The start"), d=arrow, fill=GREEN, stroke=WHITE),
            text(40, _TOP + 4, "N \N{UPWARDS ARROW}", fill=INK, font_weight="bold"),
        ]


def floor_plan(size: tuple[int, int], cell_mm: int, title: str) -> FloorPlan:
    check_labels(title)
    least = LEAST_TAPES_IN_CELL * TAPE_MM
    cell_mm = whole_number(cell_mm, "on lines, a cell's size in mm", least, MAX_DRIVEN_CELL_MM)
    return FloorPlan(field_size(size), cell_mm, title)


def draw_floor(size: tuple[int, int], cell_mm: int, *, title: str = "The floor") -> Picture:
    """The grid of tape for a field of `size` cells, with its measures."""
    return floor_plan(size, cell_mm, title)
