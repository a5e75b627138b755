"""An unwired robot in a world on the PC, where it leaves a track and may meet others."""

from gridbot._games.route import Cell
from gridbot._games.world.model import World
from gridbot._games.world.track import Track, TrackStep
from gridbot_core.rules.grid import moved
from gridbot_firmware.motion.drives.walled import WalledDrive


class GridDrive(WalledDrive):
    def __init__(self, world: World, track: Track, start: Cell) -> None:
        super().__init__(world, start)
        self.others: list[GridDrive] = []  # the robots that share its world
        self._track = track

    def is_free(self, cell: Cell, direction: str) -> bool:
        ahead = moved(cell, direction)
        is_taken = any(other.cell == ahead for other in self.others)
        return super().is_free(cell, direction) and not is_taken

    def note_step(self, blocked: bool) -> None:
        self._track.add(TrackStep(self.cell, self.heading, blocked))

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        self._track.begin(TrackStep(self.start, "N"))
        return super().prepare(cell_mm, beat_us)
