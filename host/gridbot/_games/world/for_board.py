"""A world's walls and mines in the words of the protocol, for a board with nothing wired to it."""

from collections.abc import Iterator

from gridbot._games.route import Cell
from gridbot._games.world.model import World
from gridbot_core.protocol import verbs
from gridbot_core.protocol.driving_messages import CLOSED_CELL, MINE_BIT
from gridbot_core.protocol.fields import encode_numbers
from gridbot_core.rules.grid import DIRECTIONS

_CELLS_A_REQUEST = 80


def wall_requests(world: World) -> Iterator[str]:
    """What follows `world` in each request. The rows go from the south, each from the west."""
    (west, south), (east, north) = world.low, world.high
    rows, columns = range(south, north + 1), range(west, east + 1)
    yield f"{verbs.NEW} {encode_numbers([west, south, len(columns), len(rows)])}"
    cells = "".join(_character(world, (x, y)) for y in rows for x in columns)
    for start in range(0, len(cells), _CELLS_A_REQUEST):
        yield f"{verbs.ADD} {cells[start : start + _CELLS_A_REQUEST]}"


def _character(world: World, cell: Cell) -> str:
    sides = sum(world.is_open(cell, way) << bit for bit, way in enumerate(DIRECTIONS))
    return chr(CLOSED_CELL + sides + MINE_BIT * world.has_mine(cell))
