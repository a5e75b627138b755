"""The boat: one step is one second of the radars' clock."""

from gridbot_core.limits import MAX_RADARS
from gridbot_core.protocol import refusals
from gridbot_core.protocol.fields import decode_command, decode_numbers
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.rules import boat
from gridbot_core.rules.grid import STEP
from gridbot_core.rules.radar import FULL_SIZE, Radar, check_size, check_square, on_field
from gridbot_firmware.games.base import Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.fields import Command
    from gridbot_core.rules.grid import Cell

# Radars are kept in groups. One is checked in each pass of the loop, and a single long list
# would double the time of a garbage collection (see collector.py).
_GROUP = 8


class BoatGame(Game):
    window = 32
    paced = True

    def __init__(self) -> None:
        self._size = FULL_SIZE
        self._groups: list[list[Radar]] = []
        self._count = 0
        self._steps, self._cell, self._direction = -1, boat.START, ""  # the step being looked at
        self._harmless = 0  # how many groups, from the first on, are known to miss that step

    def set_size(self, width: int, height: int) -> None:
        self._size = width, height
        check_size(self._size)

    def add(self, words: list[str]) -> None:
        # All are decoded first. With that garbage between them, radars would split a small heap.
        for numbers in [decode_numbers(word, 4) for word in words]:
            if self._count == MAX_RADARS:
                raise Refusal(refusals.FULL)
            radar = Radar(*numbers)
            check_square(radar.x, radar.y, radar.radius, self._size)
            if self._count % _GROUP == 0:
                self._groups.append([])
            self._groups[-1].append(radar)
            self._count += 1

    def command(self, word: str) -> "Command":
        """Read a command such as N0,39."""
        return decode_command(word, 2)

    def length(self, cell: "Cell", command: "Command") -> int:
        direction, (x, y) = command
        return boat.leg_length(cell, direction, (x, y))

    def has_cell(self, cell: "Cell") -> bool:
        return on_field(cell[0], cell[1], self._size)

    def look_ahead(self, steps: int, cell: "Cell", direction: str) -> bool:
        # On a slow board, checking every radar in one pass of the loop would delay the motors.
        if steps != self._steps or cell != self._cell or direction != self._direction:
            self._steps, self._cell, self._direction = steps, cell, direction
            self._harmless = 0
        if self._harmless < len(self._groups):
            dx, dy = STEP[direction]
            for radar in self._groups[self._harmless]:
                if radar.touches(steps, cell[0], cell[1], dx, dy):
                    return False
            self._harmless += 1
        return self._harmless < len(self._groups)

    def wreck(self, steps: int, cell: "Cell", direction: str) -> boat.Wreck | None:
        while self.look_ahead(steps, cell, direction):
            pass
        radars = self._radars_from(self._harmless) if self._harmless < len(self._groups) else ()
        return boat.wreck_on_step(radars, steps, cell, direction, self._size)

    def wreck_detail(self, wreck: boat.Wreck) -> list[str]:
        if wreck.radar is None:
            return []
        return [str(wreck.instant % boat.SECOND), str(self._radars_from(0).index(wreck.radar) + 1)]

    def outcome(self, cell: "Cell") -> str:
        return boat.final_outcome(cell, self._size)

    def _radars_from(self, group: int) -> list[Radar]:
        return [radar for radars in self._groups[group:] for radar in radars]


def make() -> Game:
    return BoatGame()
