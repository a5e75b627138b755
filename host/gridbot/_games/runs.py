"""How a run of a program is going, and how it ended."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Progress(NamedTuple):
    """`state` is "running", "holding", "held" or an outcome.

    Outside a run it may also be "idle", "ready" or "countdown". `position` is the last cell
    that the robot reached; unless `on_cell`, it has left that cell since, or has only counted its
    way there and may be on another.
    """

    state: str
    position: tuple[int, int]
    steps: int
    commands_done: int
    on_cell: bool = True


Watch = Callable[[Progress], None]


@dataclass(frozen=True)
class RunResult:
    """How a run ended. `position` is the last cell that is certain.

    Unless `position_known`, the robot is no longer there, and nobody knows just where it is.
    A boat that was hit or lost has the instant in `seconds`, and the `radar`, counted from 1.
    `position_seen` says that the robot saw its cell on a grid of tape, and did not only count.
    `likely_error_mm` is how far off a wheeled robot expects to be. If that may be another cell, the
    position is only its count, and is not known.
    """

    outcome: str
    simulated: bool
    position: tuple[int, int]
    steps: int
    commands_done: int
    reason: str
    position_known: bool = True
    estimated: bool = False
    seconds: float | None = None
    radar: int | None = None
    position_seen: bool = False
    likely_error_mm: int | None = field(default=None, kw_only=True)

    def __str__(self) -> str:
        robot = "The simulated robot" if self.simulated else "The robot"
        text = f"{robot} {self.reason}."
        off = f"is likely to be {self.likely_error_mm} mm off"
        if self.likely_error_mm and not self.position_known:
            text = (
                f"By its own count, the robot {self.reason}. But it {off}, so its true cell is"
                " unknown. A calibration, a gyro or a grid of tape would keep it closer."
            )
        elif self.position_seen:
            text += " The position was seen on the floor."
        elif self.likely_error_mm:
            text += f" The position was counted, not seen on the floor, and {off}."
        elif self.position_known and not (self.simulated or self.estimated):
            text += " The position was counted, not seen on the floor."
        if self.estimated:
            text += " The position is estimated: this robot drives by time."
        return text
