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
    """What the robot has, with its `parts` as a profile names them."""

    heading: str = field(WORD)
    button: str = field(WORD)  # `waiting`, `pressed`, or `no` if the host is not waiting
    senses_obstacles: bool = field(FLAG, named="obstacles")  # a move can end as blocked
    turning_circle_mm: int = field(NUMBER, named="body")  # its turning circle in mm, or 0
    parts: "Sequence[str]" = field(listed(WORD), default=(), named="parts")
