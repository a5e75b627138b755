"""A script's task on its way to the board, and what became of it on the way back."""

from gridbot_core.protocol import verbs
from gridbot_core.protocol.fields import decode_numbers, encode_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gridbot_core.rules.grid import Cell
    from gridbot_core.script.task import Tally, Task

CELLS = 8  # in one request or reply


def requests(task: "Task") -> "Iterator[str]":
    """Over the link and in a script's stored file."""
    for verb, cells in ((verbs.GOAL, list(task.goals)), (verbs.PAINTED, list(task.painted))):
        for start in range(0, len(cells), CELLS):
            yield verb + " " + encode_cells(cells[start : start + CELLS])


def encode_cells(cells: "Iterable[Cell]") -> str:
    return " ".join(encode_numbers(cell) for cell in cells)


def decode_cells(words: list[str]) -> "list[Cell]":
    return [(x, y) for x, y in (decode_numbers(word, 2) for word in words)]


def encode_tally(tally: "Tally") -> str:
    to_goal = -1 if tally.cells_to_goal is None else tally.cells_to_goal
    return encode_numbers((tally.cells, tally.turns, tally.bumps, to_goal))


def decode_tally(tally: "Tally", words: list[str]) -> None:
    tally.cells, tally.turns, tally.bumps, to_goal = decode_numbers(words[0], 4)
    tally.cells_to_goal = None if to_goal < 0 else to_goal
