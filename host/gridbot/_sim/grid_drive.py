"""An unwired robot in a world: it goes from cell to cell, unless the way is blocked."""

from gridbot._games.route import Cell
from gridbot._games.world.model import World
from gridbot._games.world.track import Track, TrackStep
from gridbot_core.rules.grid import moved
from gridbot_firmware.drivers.sensor import Sensor
from gridbot_firmware.motion.drive import BLOCKED, MOVED, MOVING
from gridbot_firmware.motion.drives.virtual import VirtualDrive


class GridDrive(VirtualDrive):
    def __init__(self, world: World, track: Track, start: Cell) -> None:
        super().__init__()
        self.world = world
        self.start = start
        self.cell, self.heading = self.start, "N"
        self.others: list[GridDrive] = []  # the robots that share its world
        self._track = track
        self._outcome = MOVED

    def is_free(self, direction: str) -> bool:
        ahead = moved(self.cell, direction)
        is_taken = any(other.cell == ahead for other in self.others)
        return self.world.is_open(self.cell, direction) and not is_taken

    def turn(self, direction: str, now: int) -> None:
        if direction != self.heading:
            self.heading = direction
            self._track.add(TrackStep(self.cell, direction))

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        self.cell, self.heading = self.start, "N"
        self._track.begin(TrackStep(self.cell, self.heading))
        return super().prepare(cell_mm, beat_us)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        super().begin(direction, onward, now, due, paced)
        self.heading, self._outcome = direction, MOVING

    def look(self, now: int) -> int:
        return MOVED if self.is_free(self.heading) else BLOCKED

    def poll(self, now: int) -> int:
        if super().poll(now) == MOVING:
            return MOVING
        if self._outcome == MOVING:
            free = self.is_free(self.heading)
            if free:
                self.cell = moved(self.cell, self.heading)
            self._outcome = MOVED if free else BLOCKED
            self._track.add(TrackStep(self.cell, self.heading, not free))
        return self._outcome

    def stop(self) -> None:
        self._outcome = MOVED


class GridSensor(Sensor):
    def __init__(self, drive: GridDrive) -> None:
        self._drive = drive

    def on_mine(self) -> bool:
        return self._drive.cell in self._drive.world.mines
