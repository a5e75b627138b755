"""A game of chips that two robots play out."""

from gridbot._client.board import Board, are_one_robot
from gridbot._client.chips.jury import RobotJury
from gridbot._errors import InputError
from gridbot._games.arguments import require_kind
from gridbot._games.chips.game import ChipsGame
from gridbot._games.chips.knowledge import Placement


class RobotChipsGame(ChipsGame):
    """The robots of two boards stand on any two cells of a walled n x n arena, facing north.

    Making the game checks them and asks whether they are ready, through the first board's `ask`.
    `chips` or `seed` says where they stand, and then the answer is judged. Two robots on "sim"
    are put there. A stop or a fault on either board stops both, and raises a BoardError.
    """

    def __init__(
        self,
        n: int,
        first: Board,
        second: Board,
        *,
        chips: Placement | None = None,
        seed: int | None = None,
    ) -> None:
        require_kind(first, Board, "the first robot")
        require_kind(second, Board, "the second robot")
        if are_one_robot(first, second):
            raise InputError("each chip needs a robot of its own, and these are one board.")
        self._boards = first, second
        self._robots = RobotJury(self._boards)
        super().__init__(n, chips=chips, seed=seed, board=self._robots)

    def hold(self) -> None:
        """Let no further move begin, until `resume`."""
        for board in self._boards:
            board.hold()

    def resume(self) -> None:
        for board in self._boards:
            board.resume()

    def stop(self) -> None:
        """Cut both robots' motors now, from any thread. The game cannot go on."""
        self._robots.stop()
