"""The sapper: it reports after each command, and a mine silences it."""

from gridbot_core.limits import MAX_MINES
from gridbot_core.protocol import refusals
from gridbot_core.protocol.fields import decode_numbers
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.games.base import Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.rules.grid import Cell


class SapperGame(Game):
    # The host sends a command only once it has the report before it, so the next command is
    # that report's acknowledgement.
    window = 1
    has_mines = True
    reports_commands = True

    def __init__(self) -> None:
        # As text, such as " 3,4 5,6 ". So many objects would double the time of a garbage
        # collection (see collector.py).
        self._mines = bytearray(b" ")
        self._count = 0

    def add(self, words: list[str]) -> None:
        for word in words:
            if self._count == MAX_MINES:
                raise Refusal(refusals.FULL)
            x, y = decode_numbers(word, 2)
            if not self.is_mined((x, y)):
                self._mines += b"%d,%d " % (x, y)
                self._count += 1

    def is_mined(self, cell: "Cell") -> bool:
        return b" %d,%d " % cell in self._mines


def make() -> Game:
    return SapperGame()
