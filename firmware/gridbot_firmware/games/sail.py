"""Plain driving among a boat's radars. Each cell is one second, and a turn or a look is none."""

from gridbot_firmware.games.boat import BoatGame
from gridbot_firmware.games.free import FreeGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.fields import Command
    from gridbot_core.rules.grid import Cell
    from gridbot_firmware.games.base import Game

_FREE = FreeGame()


class SailGame(BoatGame):
    window = 1
    ends_when_blocked = False

    def command(self, word: str) -> "Command":
        return _FREE.command(word)

    def action(self, command: "Command") -> str:
        return _FREE.action(command)

    def length(self, cell: "Cell", command: "Command") -> int:
        return _FREE.length(cell, command)


def make() -> "Game":
    return SailGame()
