"""Plain driving: one command at a time, for as long as the host likes."""

from gridbot_core.protocol.driving_messages import LOOK
from gridbot_core.rules.grid import STEP
from gridbot_firmware.games.base import LOOKING, TURNING, Game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.fields import Command


class FreeGame(Game):
    """Besides moves it takes a bare direction, which is a turn on the spot, and a look ahead."""

    ends_when_blocked = False

    def command(self, word: str) -> "Command":
        return (word, [0]) if word in STEP or word == LOOK else Game.command(self, word)

    def action(self, command: "Command") -> str:
        if command[1][0]:
            return ""
        return LOOKING if command[0] == LOOK else TURNING


def make() -> Game:
    return FreeGame()
