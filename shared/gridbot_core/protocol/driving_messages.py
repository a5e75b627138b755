"""What plain driving has besides its moves: turning, looking, the senses and the button."""

from gridbot_core.protocol.fields import join_fields, split_fields

LOOK = "look"  # a command that ends as blocked, or not, without moving

# How a wait for the button stands.
WAITING = "waiting"
PRESSED = "pressed"
NOT_WAITING = "no"  # there was none, or a stop has ended it

# Why a call is refused, in the same words on the PC and on the board.
CLOSED = "the connection has been closed. Is this line outside the `with` block?"
NO_SONAR = (
    "this robot cannot look ahead, since its profile has no [sonar]."
    " Try the move instead: go() returns False if a bumper finds the way blocked."
)
NO_MINE_INPUT = "this robot cannot sense a mine, since its profile has no [mine]."
NO_BUTTON = "this robot has no button to wait for, since its profile names none."


class Senses:
    """The reply to `sense`. `on_mine` is None for a robot that has no mine input."""

    def __init__(self, heading: str, can_look: bool, on_mine: bool | None, button: str) -> None:
        self.heading = heading
        self.can_look = can_look
        self.on_mine = on_mine
        self.button = button
        self.senses_obstacles = False  # a move that meets something ends as blocked
        self.turning_circle_mm = 0  # if the profile gives it

    def encode(self) -> str:
        plain = f"{self.heading} {int(self.can_look)} {self.button}"
        named = {"obstacles": str(int(self.senses_obstacles)), "body": str(self.turning_circle_mm)}
        if self.on_mine is not None:
            named["mine"] = str(int(self.on_mine))
        return join_fields(plain, named)

    @staticmethod
    def decode(words: list[str]) -> "Senses":
        plain, named = split_fields(words)
        heading, can_look, button = plain
        on_mine = named["mine"] == "1" if "mine" in named else None
        senses = Senses(heading, can_look == "1", on_mine, button)
        senses.senses_obstacles = named.get("obstacles") == "1"
        senses.turning_circle_mm = int(named.get("body", 0))
        return senses
