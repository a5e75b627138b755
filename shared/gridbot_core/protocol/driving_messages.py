"""What plain driving has besides its moves: turning, looking, the senses and the button."""

from gridbot_core.protocol.codec import FLAG, NUMBER, WORD, Message, field, listed, message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LOOK = "look"  # a command that ends as blocked, or not, without moving

# How a wait for the button stands.
WAITING = "waiting"
PRESSED = "pressed"
NOT_WAITING = "no"  # there was none, or a stop has ended it

# A cell of a world is one character: this one, plus a bit for each side that is open, from north
# on clockwise, and one for a mine.
CLOSED_CELL = 65
MINE_BIT = 16

# Why a call is refused, in the same words on the PC and on the board.
CLOSED = "the connection has been closed. Is this line outside the `with` block?"


@message
class Senses(Message):
    """The reply to `sense`."""

    heading: str = field(WORD)
    button: str = field(WORD)
    senses_obstacles: bool = field(FLAG, named="obstacles")  # a move can end as blocked
    turning_circle_mm: int = field(NUMBER, named="body")  # 0 unless the profile gives it
    parts: "Sequence[str]" = field(
        listed(WORD), default=(), named="parts"
    )  # as a profile names them
