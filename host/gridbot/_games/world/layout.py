"""What every format of a world is read into, and written from."""

import re
from dataclasses import dataclass, field

from gridbot._games.route import Cell
from gridbot._text.reader import CODE_FENCE, Row
from gridbot_core import versions
from gridbot_core.limits import MAX_WORLD_SIDE
from gridbot_core.rules.grid import moved

WALL, OBSTACLE, MINE, FLOOR, START, GOAL, MARK, PAINTED = "#O*.SG!%"
MAX_SIDE = MAX_WORLD_SIDE

COMMENT = re.compile(f"//|{CODE_FENCE}")
_VERSION = re.compile(r"\W*version\W+([0-9]{1,9})\W*", re.IGNORECASE)

Edge = tuple[Cell, Cell]  # two neighbours, the western or southern one first


def edge(cell: Cell, direction: str) -> Edge:
    """The side of a cell, which is the same from either of the cells that share it."""
    ahead = moved(cell, direction)
    return min(cell, ahead), max(cell, ahead)


def posts_of(side: Edge) -> tuple[Cell, Cell]:
    """The two ends of a cell's side. A post goes by the cell to its north-east."""
    first, second = side
    return second, moved(second, "N" if first[1] == second[1] else "E")


@dataclass
class Layout:
    """A world as its file has it, with the cell 0 0 in the south-west corner."""

    width: int
    height: int
    start: Cell = (0, 0)
    signs: dict[Cell, str] = field(default_factory=dict)  # all but the start and the floor
    thin_walls: set[Edge] = field(default_factory=set)
    labels: dict[Cell, str] = field(default_factory=dict)
    goal_at_centre: bool = False  # as in mms, whose files name no goal

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def centre(self) -> set[Cell]:
        """The one, two or four cells in the middle."""
        xs, ys = (((side - 1) // 2, side // 2) for side in (self.width, self.height))
        return {(x, y) for x in xs for y in ys}

    def signs_at(self, cell: Cell) -> str:
        return START * (cell == self.start) + self.signs.get(cell, "")

    def add_wall(self, cell: Cell, direction: str) -> None:
        """The wall round the world is always there, and is not listed."""
        if self.holds(cell) and self.holds(moved(cell, direction)):
            self.thin_walls.add(edge(cell, direction))


def check_size(row: Row, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise row.error(f"{width} x {height} cells are past the limit of {MAX_SIDE} x {MAX_SIDE}")


def is_version(row: Row, line: str) -> bool:
    """Does the line name the version of gridbot's format? One that is not known is refused."""
    found = _VERSION.fullmatch(line)
    if found and not 1 <= int(found[1]) <= versions.WORLD:
        raise row.error(
            f"this map is marked as version {int(found[1])}, but this gridbot reads up to version"
            f" {versions.WORLD}. Upgrade gridbot, or remove the line"
        )
    return bool(found)
