"""What a game of chips asks of its jury, and of a board that can be one."""

from typing import Protocol, runtime_checkable

from gridbot._games.chips.knowledge import Placement


class Jury(Protocol):
    """The PC's jury is `gridbot_core.rules.chips.Game`, which explains these calls.

    Robots on a real floor may not know the truth, and then give no verdict and show no chips.
    """

    def move(self, chip: int, direction: str) -> bool | None: ...

    def answer(self, chips: Placement) -> str | None: ...

    def reveal(self) -> Placement | None: ...


@runtime_checkable
class JuryBoard(Protocol):
    def _chips_jury(self, n: int, chips: Placement | None) -> Jury:
        """Start a game on the board, which hides the chips itself if none are given."""
        ...
