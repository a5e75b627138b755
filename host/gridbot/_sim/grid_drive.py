"""An unwired robot in a world on the PC, where it leaves a track and may meet others."""

from types import SimpleNamespace
from typing import Any

from gridbot._games.route import Cell
from gridbot._games.world.model import World
from gridbot._games.world.track import Track, TrackStep
from gridbot_core.rules.grid import moved
from gridbot_firmware.activities import parts
from gridbot_firmware.motion.drives.walled import WalledDrive, WorldsMines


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


def reading(world: World, pose: TrackStep, part: str) -> list[int]:
    """What an unwired robot's sensor would give there, with no board to ask."""
    drive = WalledDrive(world, pose.position)
    drive.turn(pose.heading, 0)
    drive.look(0)
    robot: Any = SimpleNamespace(drive=drive, instruments={}, on_mine=WorldsMines(drive).on_mine)
    robot.can_look = robot.finds_mines = robot.has_button = True
    return parts.read(robot, part)
