"""What the replies so far tell about where the chips started."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from gridbot._games.route import Cell
from gridbot_core.rules.chips import MOVES

Placement = tuple[Cell, Cell]


class Knowledge:
    """Exactly the placements that fit every reply.

    For each cell where chip 1 may have started, an integer has a bit set for each cell where
    chip 2 may then have started. That holds all 6,247,500 placements of n = 50 in a megabyte.
    """

    def __init__(self, n: int, moves: Iterable[tuple[int, str, bool]] = ()) -> None:
        self.n = n
        self.shifts = {1: (0, 0), 2: (0, 0)}  # how far each chip has come from its start
        sides = range(1, n + 1)
        self._bits = {(x, y): 1 << ((x - 1) * n + y - 1) for x in sides for y in sides}
        self._all_cells = (1 << (n * n)) - 1
        self._second_starts = {cell: self._all_cells ^ bit for cell, bit in self._bits.items()}
        for move in moves:
            self.learn(*move)

    def learn(self, chip: int, direction: str, moved: bool) -> None:
        self._second_starts = self._fitting(chip, direction, moved)
        if moved:
            self.shifts = self._shifts_after(chip, direction)

    def may_move(self, chip: int, direction: str) -> bool:
        return bool(self._fitting(chip, direction, moved=True))

    def count(self) -> int:
        return sum(starts.bit_count() for starts in self._second_starts.values())

    def cells(self) -> tuple[set[Cell], set[Cell]]:
        """Where chip 1 may have started, and where chip 2 may have."""
        second = reduce(or_, self._second_starts.values(), 0)
        return set(self._second_starts), {cell for cell, bit in self._bits.items() if second & bit}

    def certain(self) -> Placement | None:
        """The placement, once only one is left."""
        if self.count() != 1:
            return None
        (first,), (second,) = self.cells()
        return first, second

    def _shifts_after(self, chip: int, direction: str) -> dict[int, Cell]:
        (x, y), (dx, dy) = self.shifts[chip], MOVES[direction]
        return self.shifts | {chip: (x + dx, y + dy)}

    def _fitting(self, chip: int, direction: str, moved: bool) -> dict[Cell, int]:
        # A move is blocked where it would put a chip off the board, or both on one cell.
        (dx1, dy1), (dx2, dy2) = self._shifts_after(chip, direction).values()
        bits = self._bits
        second_off = sum(bit for (x, y), bit in bits.items() if (x + dx2, y + dy2) not in bits)
        fitting = {}
        for (x, y), starts in self._second_starts.items():
            if (x + dx1, y + dy1) in bits:
                blocked = second_off | bits.get((x + dx1 - dx2, y + dy1 - dy2), 0)
            else:
                blocked = self._all_cells
            if left := starts & (~blocked if moved else blocked):
                fitting[x, y] = left
        return fitting
