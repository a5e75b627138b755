"""An unwired robot in a world: it goes from cell to cell, unless the way is blocked."""

from gridbot_core.rules.grid import moved
from gridbot_firmware.drivers.sensor import Sensor
from gridbot_firmware.motion.drive import BLOCKED, MOVED, MOVING
from gridbot_firmware.motion.drives.virtual import VirtualDrive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_core.rules.grid import Cell

_USUAL_CELL_MM = 300


class WalledDrive(VirtualDrive):
    """`world` has `is_open(cell, direction)` and `has_mine(cell)`, and a wall all round it."""

    def __init__(self, world: "Any", start: "Cell" = (0, 0)) -> None:
        super().__init__()
        self.world = world
        self.start = start
        self.cell, self.heading = start, "N"
        self._size_mm = _USUAL_CELL_MM
        self._outcome = MOVED

    def is_free(self, cell: "Cell", direction: str) -> bool:
        return bool(self.world.is_open(cell, direction))

    def note_step(self, blocked: bool) -> None:
        """For a subclass: a move or a turn has ended."""

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        self.cell, self.heading = self.start, "N"
        self._size_mm = cell_mm or _USUAL_CELL_MM
        return beat_us

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        super().begin(direction, onward, now, due, paced)
        self.heading, self._outcome = direction, MOVING

    def turn(self, direction: str, now: int) -> None:
        self._outcome = MOVED
        if direction != self.heading:
            self.heading = direction
            self.note_step(False)

    def look(self, now: int) -> int:
        """Its sonar stands a quarter of a cell behind the edge of its own."""
        free = 0
        while self.is_free(moved(self.cell, self.heading, free), self.heading):
            free += 1
        self.range_mm = free * self._size_mm + self._size_mm // 4
        return MOVED if free else BLOCKED

    def poll(self, now: int) -> int:
        if super().poll(now) == MOVING:
            return MOVING
        if self._outcome == MOVING:
            free = self.is_free(self.cell, self.heading)
            if free:
                self.cell = moved(self.cell, self.heading)
            self._outcome = MOVED if free else BLOCKED
            self.note_step(not free)
        return self._outcome

    def stop(self) -> None:
        self._outcome = MOVED


class WorldsMines(Sensor):
    def __init__(self, drive: WalledDrive) -> None:
        self._drive = drive

    def on_mine(self) -> bool:
        return bool(self._drive.world.has_mine(self._drive.cell))
