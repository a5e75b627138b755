"""Hints for a person, who may have left the solver's path at any move."""

from gridbot._games.chips.knowledge import Knowledge, Placement
from gridbot_core.rules.chips import answer_line
from gridbot_core.rules.chips_solver import solve


class Hints:
    """The strategy works from any position, so it starts afresh after a move of the person's own.

    Whoever then follows every hint knows the chips within 3n - 1 more moves.
    """

    def __init__(self, n: int) -> None:
        self._knowledge = Knowledge(n)
        self._replies: list[bool] = []  # since the strategy last started

    def see(self, chip: int, direction: str, moved: bool) -> None:
        if not self.answer() and (chip, direction) == self.next_move():
            self._replies.append(moved)
        else:
            self._replies.clear()
        self._knowledge.learn(chip, direction, moved)

    def hint(self) -> str:
        """The line to type next: a move or, once the chips are known, the answer."""
        if chips := self.answer():
            return answer_line(chips)
        chip, direction = self.next_move()
        return f"{chip} {direction.lower()}"

    def answer(self) -> Placement | None:
        return self._knowledge.certain()

    def next_move(self) -> tuple[int, str]:
        """There is one only while the `answer` is not known."""
        while not self._knowledge.may_move(*(move := self._strategy_wants())):
            self._replies.append(False)  # a move that is sure to fail need not be spent
        return move

    def _strategy_wants(self) -> tuple[int, str]:
        replies = iter(self._replies)

        def replay(chip: int, direction: str) -> bool:
            moved = next(replies, None)
            if moved is None:
                raise _UnansweredError(chip, direction)
            return moved

        try:
            solve(self._knowledge.n, replay)
        except _UnansweredError as unanswered:
            chip, direction = unanswered.args
            return chip, direction
        raise AssertionError("the strategy ends only when the chips are known")


class _UnansweredError(Exception):
    """Stops the solver at its first move that has no reply yet."""
