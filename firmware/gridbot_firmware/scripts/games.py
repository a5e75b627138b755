"""Planning a sapper's rescue and solving chips, by the rules that the PC uses too."""

import os
from collections import namedtuple

from gridbot_core.rules import chips as chips_rules
from gridbot_core.rules.chips_solver import solve
from gridbot_core.rules.sapper import MAX_CELLS, Trail
from gridbot_core.script.arguments import compass, whole_number
from gridbot_core.script.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from gridbot_core.rules.chips import Placement
    from gridbot_core.rules.grid import Cell

SapperCommand = namedtuple("SapperCommand", ("direction", "cells"))
ChipsMove = namedtuple("ChipsMove", ("chip", "direction", "moved"))


class SapperPlan:
    def __init__(self, trail: Trail) -> None:
        self.commands = [SapperCommand(*command) for command in trail.best_route()]
        self.length = sum(cells for _, cells in self.commands)
        self.target = trail.end

    def __iter__(self) -> "Iterator[SapperCommand]":
        return iter(self.commands)

    def __str__(self) -> str:
        lines = [f"{direction.replace('E', 'O')} {cells}\n" for direction, cells in self.commands]
        return f"{len(lines)}\n" + "".join(lines)


def plan_sapper(program: "Iterable[tuple[str, int]]", *, trail: str = "edges") -> SapperPlan:
    try:
        reported = [
            (compass(direction), whole_number(cells, "a command's length", 1, MAX_CELLS))
            for direction, cells in program
        ]
        return SapperPlan(Trail(reported, trail))
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot plan for these (direction, cells) pairs: {error}.")


class Transcript:
    def __init__(self, n: int) -> None:
        self.n = n
        self.moves: tuple[ChipsMove, ...] = ()
        self.answer: Placement | None = None
        self.chips: Placement | None = None
        self.verdict: str | None = None


class ChipsGame:
    """The jury is always the board's own, so `board` changes nothing."""

    def __init__(
        self, n: int, *, chips: "Any" = None, seed: int | None = None, board: object = None
    ) -> None:
        n = whole_number(n, "the board's size", chips_rules.MIN_SIZE, chips_rules.MAX_SIZE)
        if chips is not None and seed is not None:
            raise InputError("Give the chips or a seed, not both.")
        try:
            if chips is None:
                chosen = int.from_bytes(os.urandom(3), "big") if seed is None else seed
                chips = chips_rules.seeded_placement(n, chosen)
            self._jury = chips_rules.Game(n, _two_cells(*chips))
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(f"Cannot set up that game: {error}.")
        self.n = n
        self.transcript = Transcript(n)

    @property
    def moves_left(self) -> int:
        return self._jury.limit - self._jury.moves

    @property
    def over(self) -> bool:
        return self.transcript.verdict is not None

    def move(self, chip: int, direction: str) -> bool:
        self._require_open()
        if chip not in (1, 2) or direction not in chips_rules.MOVES:
            raise InputError(f"A move is chip 1 or 2 and U, D, R or L, not {chip!r} {direction!r}.")
        moved = self._jury.move(chip, direction)
        if moved is None:
            self._end()
            return False
        self.transcript.moves += (ChipsMove(chip, direction, moved),)
        return moved

    def answer(self, first: "Cell", second: "Cell") -> Transcript:
        self._require_open()
        self.transcript.answer = _two_cells(first, second)
        self._jury.answer(self.transcript.answer)
        return self._end()

    def _end(self) -> Transcript:
        self.transcript.chips = self._jury.reveal()
        self.transcript.verdict = self._jury.verdict
        return self.transcript

    def _require_open(self) -> None:
        if self.over:
            raise InputError(f"The game is over, with the verdict {self.transcript.verdict}.")


def solve_chips(game: ChipsGame) -> Transcript:
    if game.transcript.moves:
        raise InputError("The solver needs a game in which nobody has moved yet.")
    return game.answer(*solve(game.n, game.move))


def _two_cells(first: "Cell", second: "Cell") -> "Placement":
    try:
        (x1, y1), (x2, y2) = first, second
    except (TypeError, ValueError):
        raise InputError(f"each chip must be (x, y), not {first!r} and {second!r}.")
    return (x1, y1), (x2, y2)
