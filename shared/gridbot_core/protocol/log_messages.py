"""The lines of a stored run's log, as the board writes them and the host reads them."""

from gridbot_core.protocol.codec import FLAG, NUMBER, WORD, Message, field, message
from gridbot_core.protocol.messages import Status

HEAD = "run"
_REPORTS = "reports"

# A run's number means nothing later, and is left out.
_LAST_STATUS = (
    lambda status: status.encode().split(" ", 1)[1],
    lambda words: Status.decode(["0"] + words),
)


@message
class LogHead(Message):
    """Which program ran, and its last Status without the run's number."""

    game: str = field(WORD)
    label: str = field(WORD)
    simulated: bool = field(FLAG)
    status: Status = field(_LAST_STATUS, rest=True)
    battery_mv: int | None = field(NUMBER, default=None, named="mv")  # the battery at the start


def encode_reports(commands: list[str]) -> str:
    """A later line: some of the commands that the robot finished."""
    return " ".join([_REPORTS] + commands)


def decode_reports(words: list[str]) -> list[str]:
    return words[1:]
