"""A game of chips from the player's side, against the PC's jury or a board's."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, runtime_checkable

from gridbot._errors import BoardError, InputError
from gridbot._games.arguments import (
    any_whole_number,
    require_callback,
    require_kind,
)
from gridbot._games.chips.knowledge import Knowledge, Placement
from gridbot._games.chips.transcript import (
    ChipsMove,
    Transcript,
    board_size,
    check_verdict,
    chip_and_direction,
    two_cells,
)
from gridbot._text.quoting import described
from gridbot._text.wording import place_text
from gridbot_core.rules import chips as rules
from gridbot_core.rules.chips_solver import DishonestJuryError, explains, solve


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


class ChipsGame:
    """Two chips hidden on an n x n board: where `chips` says, by `seed`, or else at random.

    The jury is on `board` if one is given, and on the PC if not. `transcript` is the game
    so far, and has a verdict once it is `over`, if the jury knows the truth.
    """

    def __init__(
        self,
        n: int,
        *,
        chips: Placement | None = None,
        seed: int | None = None,
        board: JuryBoard | None = None,
    ) -> None:
        n = board_size(n)
        chips = chosen_placement(n, chips, seed)
        self._jury: Jury
        if board is None:
            self._jury = rules.Game(n, chips or rules.seeded_placement(n, random.getrandbits(32)))
        elif isinstance(board, JuryBoard):
            self._jury = board._chips_jury(n, chips)
        else:
            raise InputError(f"the board must be a Board from connect(), not {described(board)}.")
        self.n = n
        self.transcript = Transcript(n)

    @property
    def over(self) -> bool:
        return bool(self.transcript.verdict or self.transcript.answer)

    @property
    def moves_left(self) -> int:
        return rules.move_limit(self.n) - len(self.transcript.moves)

    def move(self, chip: int, direction: str) -> bool:
        """Try to move chip 1 or 2 toward U, D, R or L. A move past the limit loses the game."""
        self._require_open()
        chip, direction = chip_and_direction(chip, direction)
        moved = self._jury.move(chip, direction)
        if moved is None:
            self.end(rules.WRONG_ANSWER)
            return False
        moves = (*self.transcript.moves, ChipsMove(chip, direction, moved))
        self.transcript = replace(self.transcript, moves=moves)
        return moved

    def answer(self, first: tuple[int, int], second: tuple[int, int]) -> Transcript:
        """End the game by naming the cells where chip 1 and chip 2 started."""
        self._require_open()
        claim = two_cells((first, second))
        self.transcript = replace(self.transcript, answer=claim)
        return self._finish(self._jury.answer(claim))

    def end(self, verdict: str) -> Transcript:
        """End the game with a referee's verdict, and have the jury show the chips."""
        check_verdict(verdict)
        return self._finish(verdict)

    def _finish(self, verdict: str | None) -> Transcript:
        self.transcript = replace(self.transcript, chips=self._jury.reveal(), verdict=verdict)
        return self.transcript

    def _require_open(self) -> None:
        if self.transcript.verdict:
            raise InputError(f"The game is over, with the verdict {self.transcript.verdict}.")
        if self.over:
            raise InputError("The game is over: it has been answered.")


def solve_chips(
    game: ChipsGame, *, watch: Callable[[Transcript], None] | None = None
) -> Transcript:
    """Let the solver play a new game, in at most 3n - 1 moves. `watch` sees it after each."""
    require_kind(game, ChipsGame, "the game")
    require_callback(watch, "watch")
    if game.transcript.moves:
        raise InputError("The solver needs a game in which nobody has moved yet.")

    def ask(chip: int, direction: str) -> bool:
        moved = game.move(chip, direction)
        if watch:
            watch(game.transcript)
        return moved

    try:
        return game.answer(*solve(game.n, ask))
    except DishonestJuryError as error:
        raise BoardError(f"The board's jury is faulty: {error}. Flash it again.") from None


def chosen_placement(n: int, chips: Placement | None, seed: int | None) -> Placement | None:
    """The placement that the user asks for, checked. None leaves it to the jury."""
    if chips is not None and seed is not None:
        raise InputError("Give the chips or a seed, not both.")
    n = board_size(n)
    if seed is not None:
        return rules.seeded_placement(n, any_whole_number(seed, "the seed"))
    if chips is None:
        return None
    chips = two_cells(chips)
    try:
        rules.check_placement(n, chips)
    except ValueError as error:
        raise InputError(f"Cannot set up that game: {error}.") from None
    return chips


def situation(transcript: Transcript) -> str:
    """What a person who plays is told: the last reply, and how many moves are left."""
    left = rules.move_limit(transcript.n) - len(transcript.moves)
    text = f"{rules.moves_text(left)} left."
    if left == 0:
        text += " Answer now, since another move would lose the game."
    if transcript.moves:
        chip, _, moved = transcript.moves[-1]
        text = f"Chip {chip} {'moved' if moved else 'is blocked'}. {text}"
    return text


def explain(transcript: Transcript, stated: Placement | None = None) -> str:
    """Why a finished game has its verdict, or none. `stated` is where robots were said to be."""
    limit = rules.move_limit(transcript.n)
    if transcript.chips:
        truth = f"the chips started at {_cells(transcript.chips)}"
    else:
        truth = _what_fits(transcript)
        if stated:
            truth = f"the chips were said to start at {_cells(stated)}, but {truth}"
    if transcript.answer is None:
        too_many = transcript.verdict == rules.WRONG_ANSWER and len(transcript.moves) == limit
        return f"more than {limit} moves; {truth}" if too_many else f"no answer; {truth}"
    moves = f"{rules.moves_text(len(transcript.moves))} of {limit}"
    if transcript.answer == transcript.chips:
        return f"{truth}, found in {moves}"
    if transcript.chips:
        return f"{truth}, not at {_cells(transcript.answer)}"
    if not explains(transcript.n, transcript.answer, transcript.moves):
        return f"chips at {_cells(transcript.answer)} would have given other replies; {truth}"
    if stated:
        return truth
    claim = f"the chips started at {_cells(transcript.answer)}, found in {moves}"
    certain = Knowledge(transcript.n, transcript.moves).certain()
    return claim if certain else f"the answer is {_cells(transcript.answer)}, and {truth}"


def _what_fits(transcript: Transcript) -> str:
    knowledge = Knowledge(transcript.n, transcript.moves)
    if chips := knowledge.certain():
        return f"the replies fit only {_cells(chips)}"
    return f"the replies fit {knowledge.count():,} placements"


def _cells(chips: Placement) -> str:
    return " and ".join(map(place_text, chips))
