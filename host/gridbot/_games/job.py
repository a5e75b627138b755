"""What a game gives a board to run: a program and its field, in the words of the protocol."""

from binascii import crc32
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gridbot._games.route import Cell, Leg, Route
from gridbot_core.protocol.fields import encode_command, encode_numbers
from gridbot_core.protocol.messages import ENDLESS, NewRun


class Job:
    """Each game has a subclass, which checks a script's arguments."""

    game: str  # its name on the board
    reports = False  # the robot reports each command that it finishes, and may fall silent
    goal: Cell | None = None  # where the program must end
    size: tuple[int, int] | None = None  # of a field that is smaller than the game's usual one
    things: Sequence[str] = ()  # what is on the field
    commands: Sequence[str]

    @cached_property
    def route(self) -> Route:
        raise NotImplementedError

    @cached_property
    def label(self) -> str:
        """Tells whether the run that a board holds is of this job."""
        size = [f"size={encode_numbers(self.size)}"] if self.size else []
        words = [self.game, *size, *self.things, *self.commands]
        return f"{crc32(' '.join(words).encode()):08x}"

    def request(self, beat_us: int, cell_mm: int) -> NewRun:
        return NewRun(self.game, len(self.commands), beat_us, cell_mm, self.label, self.size)

    def has_cell(self, cell: Cell) -> bool:
        return True

    def failure(self) -> str | None:
        """Why the program is bound to fail, if it is."""
        return None

    @staticmethod
    def read_reports(words: list[str]) -> tuple[list[Any], Route]:
        """For a game that `reports`: the commands that a log lists, and the route they make."""
        raise NotImplementedError

    @staticmethod
    def write_reports(reports: list[Any]) -> str:
        """Those commands as a program's file."""
        raise NotImplementedError


class FreeJob(Job):
    """Plain driving, from its first move on. The other moves are sent as they are asked for."""

    game = "free"

    def __init__(self, direction: str, cells: int) -> None:
        self.commands = [encode_command(direction, [cells])]
        self.route = Route([Leg(f"{direction} {cells}", (0, 0), direction, cells)])

    def request(self, beat_us: int, cell_mm: int) -> NewRun:
        return NewRun(self.game, ENDLESS, beat_us, cell_mm, self.label, self.size)
