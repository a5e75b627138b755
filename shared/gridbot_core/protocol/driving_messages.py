"""What plain driving has besides its moves: turning, looking, the senses and the button."""

from gridbot_core.protocol.codec import FLAG, NUMBER, WORD, Message, field, message

LOOK = "look"  # a command that ends as blocked, or not, without moving

# How a wait for the button stands.
WAITING = "waiting"
PRESSED = "pressed"
NOT_WAITING = "no"  # there was none, or a stop has ended it

# Why a call is refused, in the same words on the PC and on the board.
CLOSED = "the connection has been closed. Is this line outside the `with` block?"


@message
class Senses(Message):
    """The reply to `sense`."""

    heading: str = field(WORD)
    can_look: bool = field(FLAG)
    button: str = field(WORD)
    senses_obstacles: bool = field(FLAG, named="obstacles")  # a move can end as blocked
    turning_circle_mm: int = field(NUMBER, named="body")  # 0 unless the profile gives it
    on_mine: bool | None = field(FLAG, default=None, named="mine")  # None with no mine input
