"""The chips' view: a board for each chip, with the cells where it may still have started."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import groupby

from gridbot._games.chips.knowledge import Knowledge
from gridbot._games.chips.transcript import ChipsMove
from gridbot._games.route import Cell
from gridbot._render.live import on_terminal
from gridbot._render.live.rows import Room, Row, beside, braille, framed
from gridbot_core.rules.chips import move_limit

_STYLES = ("cyan", "yellow")

Dots = list[tuple[int, int]]  # the possible cells within one character, from its top left


class ChipsView:
    start: Sequence[ChipsMove] = ()

    def __init__(self, n: int) -> None:
        self._n = n
        self._knowledge = Knowledge(n)
        self._moves_seen = 0

    def line(self, moves: Sequence[ChipsMove]) -> tuple[object, str] | None:
        n = self._n
        news = self._count(moves) if moves else f"{move_limit(n)} moves allowed"
        return len(moves) // max(n, 10), f"Chips: {n} x {n} board, {news}."

    def frame(self, moves: Sequence[ChipsMove], room: Room) -> list[Row]:
        heading: Row = [("Chips", "bold"), (f"  {self._count(moves)}", "")]
        if moves:
            chip, direction, moved = moves[-1]
            heading.append((f"; the last, {chip} {direction}, ", ""))
            heading.append(("moved", "green") if moved else ("was blocked", "red"))
        return [heading, *self.boards(moves, room._replace(rows=room.rows - 1))]

    def boards(self, moves: Sequence[ChipsMove], room: Room) -> list[Row]:
        n = self._n
        inside = Room(max(room.columns // 2 - 5, 1), max(room.rows - 4, 1), room.unicode)
        first, second = (
            framed(_board(n, cells, style, inside), f"Chip {chip}", (1, 1), (n, n), room.unicode)
            for chip, cells, style in zip((1, 2), self._cells(moves), _STYLES, strict=True)
        )
        words = [[pair] for pair in zip(self.summary(moves), _STYLES, strict=True)]
        return [*beside(first, second), *words]

    def summary(self, moves: Sequence[ChipsMove]) -> list[str]:
        return [_in_words(chip, cells) for chip, cells in enumerate(self._cells(moves), 1)]

    def _cells(self, moves: Sequence[ChipsMove]) -> tuple[set[Cell], set[Cell]]:
        for move in moves[self._moves_seen :]:
            self._knowledge.learn(*move)
            self._moves_seen += 1
        return self._knowledge.cells()

    def _count(self, moves: Sequence[ChipsMove]) -> str:
        return f"{len(moves)} of {move_limit(self._n)} moves made"


def show_chips(n: int, moves: Sequence[ChipsMove]) -> None:
    """Print what is known so far, for a person who is about to type a move."""
    view = ChipsView(n)
    if on_terminal():
        from gridbot._render.live.screen import print_frame

        print_frame(lambda room: view.boards(moves, room), spare_rows=3)
    else:
        print(*view.summary(moves), sep="\n", file=sys.stderr)


def _board(n: int, cells: set[Cell], style: str, room: Room) -> list[Row]:
    wide, tall, letter = _packing(n, room)
    rows = []
    for top in range(n, 0, -tall):
        letters = [
            letter([(a, b) for a in range(wide) for b in range(tall) if (x + a, top - b) in cells])
            for x in range(1, n + 1, wide)
        ]
        runs = groupby(letters, lambda letter: "dim" if letter.strip() in ("·", ".") else style)
        rows.append([("".join(run), run_style) for run_style, run in runs])
    return rows


def _packing(n: int, room: Room) -> tuple[int, int, Callable[[Dots], str]]:
    """How many cells go into a character each way, and the character for those possible."""
    yes, no = "■·" if room.unicode else "#."
    if 2 * n <= room.columns and n <= room.rows:
        # The smallest boards are padded, to leave room for their titles.
        return 1, 1, lambda dots: (yes if dots else no).center(2 if n > 3 else 4)
    wide, tall = math.ceil(n / room.columns), math.ceil(n / room.rows)
    if room.unicode and wide == 1 and tall <= 2:
        return 1, 2, lambda dots: "·▀▄█"[sum(1 << row for _, row in dots)]
    if room.unicode and wide <= 2 and tall <= 4:
        return 2, 4, lambda dots: chr(0x2800 + sum(braille(*dot) for dot in dots))

    def all_some_or_none(dots: Dots) -> str:
        if len(dots) == wide * tall:
            return "#"
        return "+" if dots else "."

    return wide, tall, all_some_or_none


def _in_words(chip: int, cells: set[Cell]) -> str:
    if len(cells) == 1:
        ((x, y),) = cells
        return f"Chip {chip} started at {x} {y}."
    xs, ys = (_spans({cell[axis] for cell in cells}) for axis in (0, 1))
    return f"Chip {chip} may have started on {len(cells)} cells: x {xs}; y {ys}."


def _spans(numbers: set[int]) -> str:
    """As in "1-3, 7"."""
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
