"""What a run asks of a game. The defaults are those of a grid with nothing on it."""

from gridbot_core.protocol import states
from gridbot_core.protocol.fields import decode_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.fields import Command
    from gridbot_core.rules.boat import Wreck
    from gridbot_core.rules.grid import Cell

# What a command may do on the spot.
TURNING = "turning"
LOOKING = "looking"


class Game:
    window = 1  # the commands that the board holds at once, the one under way included
    paced = False  # every step takes exactly one beat
    ends_when_blocked = True
    has_mines = False
    reports_commands = False  # a stored run's log lists the commands that were finished

    def set_size(self, width: int, height: int) -> None:
        """Make the field smaller, before anything is put on it."""
        raise ValueError

    def add(self, words: list[str]) -> None:
        """Put things on the field."""
        raise ValueError

    def command(self, word: str) -> "Command":
        """Read a command such as N3."""
        direction, numbers = decode_command(word, 1)
        if numbers[0] < 1:
            raise ValueError
        return direction, numbers

    def action(self, command: "Command") -> str:
        """TURNING or LOOKING, or nothing for a command that moves."""
        return ""

    def length(self, cell: "Cell", command: "Command") -> int:
        return command[1][0]

    def has_cell(self, cell: "Cell") -> bool:
        return True

    def look_ahead(self, steps: int, cell: "Cell", direction: str) -> bool:
        """Do a little of the work of the `wreck` that will be asked for next. Is there more?"""
        return False

    def wreck(self, steps: int, cell: "Cell", direction: str) -> "Wreck | None":
        """How the step that is about to begin will end the run, if it will."""
        return None

    def wreck_detail(self, wreck: "Wreck") -> list[str]:
        """The details of a wreck, for the status."""
        return []

    def is_mined(self, cell: "Cell") -> bool:
        return False

    def outcome(self, cell: "Cell") -> str:
        """The outcome of a program that ran to its end."""
        return states.ARRIVED
