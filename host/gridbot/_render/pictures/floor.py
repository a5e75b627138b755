"""The grid to tape on a floor, with its measures."""

from gridbot._games.arguments import field_size, whole_number
from gridbot._render.pictures.markup import BLUE, GREEN, INK, MUTED, WHITE, Value, stroke, tag, text
from gridbot._render.pictures.printout import Plan
from gridbot._render.pictures.scene import check_labels
from gridbot._text.wording import decimal_text, place_text
from gridbot_core.limits import MAX_DRIVEN_CELL_MM
from gridbot_core.protocol.lanes import LEAST_TAPES_IN_CELL

TAPE_MM = 19
_LEFT, _TOP, _SIDE = 110, 100, 600  # the square that the grid is fitted into
_LARGEST_CELL = 110  # in pixels


def draw_floor(size: tuple[int, int], cell_mm: int, *, title: str = "The floor") -> Plan:
    """The grid of tape for a field of `size` cells, with its measures."""
    check_labels(title)
    least = LEAST_TAPES_IN_CELL * TAPE_MM
    cell_mm = whole_number(cell_mm, "on lines, a cell's size in mm", least, MAX_DRIVEN_CELL_MM)
    columns, rows = field_size(size)
    grid = _Grid(columns, rows, cell_mm)
    drawing = [*grid.tape(), *grid.rulers(), *grid.start()]
    return Plan(title, drawing, _measures(columns, rows, cell_mm), grid.bottom + 80)


def _measures(columns: int, rows: int, cell: int) -> list[str]:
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


class _Grid:
    def __init__(self, columns: int, rows: int, cell_mm: int) -> None:
        self._columns, self._rows, self._cell_mm = columns, rows, cell_mm
        self._cell = min(_SIDE / max(columns, rows), _LARGEST_CELL)
        self._across, self._up = columns * self._cell, rows * self._cell
        self.bottom = _TOP + self._up

    def _x(self, column: float) -> float:
        return _LEFT + (column + 0.5) * self._cell

    def _y(self, row: float) -> float:
        return _TOP + (self._rows - row - 0.5) * self._cell

    def tape(self) -> list[str]:
        wide = self._cell * TAPE_MM / self._cell_mm
        return [
            tag("rect", x=self._x(column) - wide / 2, y=_TOP, width=wide, height=self._up)
            for column in range(self._columns)
        ] + [
            tag("rect", x=_LEFT, y=self._y(row) - wide / 2, width=self._across, height=wide)
            for row in range(self._rows)
        ]

    def rulers(self) -> list[str]:
        """Where each strip's middle lies, from the west and the south end of the tape."""
        across, right, bottom = self._across, _LEFT + self._across, self.bottom
        width_mm, height_mm = self._columns * self._cell_mm, self._rows * self._cell_mm
        above = f"M{_LEFT} {_TOP - 20}v8m0 -4h{decimal_text(across)}m0 -4v8"
        beside = f"M{decimal_text(right + 12)} {_TOP}h8m-4 0V{decimal_text(bottom)}m-4 0h8"
        small: dict[str, Value] = {"fill": BLUE, "font_size": 11}
        parts = [
            stroke(above, MUTED, 1),
            text(_LEFT + across / 2, _TOP - 24, f"{width_mm} mm", text_anchor="middle"),
            stroke(beside, MUTED, 1),
            text(right + 22, (_TOP + bottom) / 2, f"{height_mm} mm"),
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

    def start(self) -> list[str]:
        x, y, size = self._x(0), self._y(0), max(self._cell / 5, 6)
        corners = (x, y - 1.3 * size), (x + size, y + 0.7 * size), (x - size, y + 0.7 * size)
        arrow = "M" + "L".join(map(place_text, corners)) + "Z"
        return [
            tag("path", tag("title", "The start"), d=arrow, fill=GREEN, stroke=WHITE),
            text(40, _TOP + 4, "N \N{UPWARDS ARROW}", fill=INK, font_weight="bold"),
        ]
