"""The lines of a stored run's log, as the board writes them and the host reads them."""

from gridbot_core.protocol.fields import join_fields, split_fields
from gridbot_core.protocol.messages import Status

_HEAD = "run"
_REPORTS = "reports"


class LogHead:
    """The first line: which program ran, its last status, and its battery as it started."""

    def __init__(self, game: str, label: str, simulated: bool, status: Status) -> None:
        self.game = game
        self.label = label
        self.simulated = simulated
        self.status = status
        self.battery_mv: int | None = None

    def encode(self) -> str:
        status = self.status.encode().split(" ", 1)[1]  # a run's number means nothing later
        text = f"{_HEAD} {self.game} {self.label} {int(self.simulated)} {status}"
        return text if self.battery_mv is None else join_fields(text, {"mv": str(self.battery_mv)})

    @staticmethod
    def decode(words: list[str]) -> "LogHead":
        _, game, label, simulated = words[:4]
        head = LogHead(game, label, simulated == "1", Status.decode(["0"] + words[4:]))
        named = split_fields(words)[1]
        head.battery_mv = int(named["mv"]) if "mv" in named else None
        return head


def encode_reports(commands: list[str]) -> str:
    """A later line: some of the commands that the robot finished."""
    return " ".join([_REPORTS] + commands)


def decode_reports(words: list[str]) -> list[str]:
    return words[1:]
