"""mms's .num: a line "X Y N E S W" for each cell, with 1 for a wall."""

import re

from gridbot._games.route import Cell
from gridbot._games.world.layout import Layout, check_size
from gridbot._text.reader import Row, Text
from gridbot._text.wording import place_text
from gridbot_core.rules.grid import DIRECTIONS, OPPOSITE, moved

_SHAPE = "X Y N E S W"
_CELL = re.compile(r'"?\d+(?:["\s,;]+\d+){2}(?:["\s,;]+[01]){3}["\s,;]*(#.*)?')


def is_num(text: Text, lines: list[str]) -> bool:
    """A row of obstacles in gridbot's map may be six zeros, but a cell has a wall or a place."""
    return any(_CELL.fullmatch(line) and "1" in line for line in lines)


def read_num(text: Text) -> Layout:
    rows: dict[Cell, Row] = {}
    for row in text.rows():
        if not rows and not row.words[0].isdigit():
            row.refuse_setting()
            continue
        row.expect(_SHAPE)
        cell = row.number(0), row.number(1)
        if min(cell) < 0:
            raise row.error("a cell's X and Y cannot be negative")
        check_size(row, cell[0] + 1, cell[1] + 1)
        if cell in rows:
            raise row.error(f"the cell {place_text(cell)} is on line {rows[cell].line} already")
        rows[cell] = row

    width, height = (max(places) + 1 for places in zip(*rows, strict=True))
    layout = Layout(width, height, goal_at_centre=True)
    if missing := [(x, y) for x in range(width) for y in range(height) if (x, y) not in rows]:
        raise max(rows.values()).error(
            f"the file ends without the cell {place_text(missing[0])} of its"
            f" {width} x {height} cells"
        )
    for cell, row in rows.items():
        for direction in DIRECTIONS:
            neighbour = rows.get(moved(cell, direction))
            if _has_wall(row, direction):
                layout.add_wall(cell, direction)
            elif neighbour is None:
                raise row.error(
                    f"the wall round the maze has a gap on this cell's {direction} side"
                )
            elif _has_wall(neighbour, OPPOSITE[direction]):
                raise row.error(
                    f"this cell has no wall on its {direction} side, but its neighbour on line"
                    f" {neighbour.line} has one there"
                )
    return layout


def _has_wall(row: Row, direction: str) -> bool:
    wall = row.number(2 + DIRECTIONS.index(direction))
    if wall not in (0, 1):
        raise row.error(f"a wall is 1 and a gap is 0, but the {direction} side is {wall}")
    return bool(wall)
