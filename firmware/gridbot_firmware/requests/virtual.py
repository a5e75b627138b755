"""The request by which a host gives an unwired robot the walls and mines of a world."""

from gridbot_core.limits import MAX_WORLD_SIDE
from gridbot_core.protocol import verbs
from gridbot_core.protocol.driving_messages import CLOSED_CELL, MINE_BIT
from gridbot_core.protocol.fields import decode_numbers
from gridbot_core.rules.grid import DIRECTIONS
from gridbot_firmware.motion.drives.walled import WalledDrive, WorldsMines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.rules.grid import Cell
    from gridbot_firmware.activities.supervisor import Supervisor


class CellMap:
    """A byte for each cell. One that has not come is closed on all sides."""

    def __init__(self, west: int, south: int, width: int, height: int) -> None:
        if not (0 < width <= MAX_WORLD_SIDE and 0 < height <= MAX_WORLD_SIDE):
            raise ValueError
        self._west, self._south, self._width, self._height = west, south, width, height
        self._cells = bytearray(width * height)
        self._filled = 0

    def add(self, word: str) -> None:
        if self._filled + len(word) > len(self._cells):
            raise ValueError
        for character in word:
            self._cells[self._filled] = (ord(character) - CLOSED_CELL) % (2 * MINE_BIT)
            self._filled += 1

    def is_open(self, cell: "Cell", direction: str) -> bool:
        return bool(self._bits(cell) >> DIRECTIONS.index(direction) & 1)

    def has_mine(self, cell: "Cell") -> bool:
        return bool(self._bits(cell) & MINE_BIT)

    def _bits(self, cell: "Cell") -> int:
        x, y = cell[0] - self._west, cell[1] - self._south
        inside = 0 <= x < self._width and 0 <= y < self._height
        return self._cells[y * self._width + x] if inside else 0


class WorldRequests:
    def __init__(self, supervisor: "Supervisor") -> None:
        self._supervisor = supervisor
        self._own_parts = supervisor.robot.drive, supervisor.robot.sensors
        self._map: CellMap | None = None

    def answer(self, words: list[str]) -> str:
        robot = self._supervisor.robot
        self._supervisor.require_rest()
        if words[0] == verbs.NEW and robot.drive.simulated:
            self._map = CellMap(*decode_numbers(words[1], 4))
            drive = WalledDrive(self._map)
            robot.drive, robot.sensors = drive, [WorldsMines(drive)]
        elif words[0] == verbs.ADD and self._map:
            self._map.add(words[1])
        else:
            raise ValueError
        return ""

    def leave(self) -> None:
        robot = self._supervisor.robot
        robot.drive, robot.sensors = self._own_parts
        self._map = None
