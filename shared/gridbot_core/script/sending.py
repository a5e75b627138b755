"""A script and its task on the way to the board, and what became of the task on the way back."""

from gridbot_core.protocol import verbs
from gridbot_core.protocol.fields import decode_numbers, encode_numbers
from gridbot_core.protocol.script_messages import encode_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from gridbot_core.rules.grid import Cell
    from gridbot_core.script.task import Tally, Task

CELLS = 8  # in one request or reply
_TEXT_BYTES = 63  # in one request


def label_request(name: str, force: bool, uses_hardware: bool) -> str:
    """What follows a script's `new`, over the link and in its stored file."""
    return verbs.LABEL + f" {int(force)} {encode_bytes(name.encode())} {int(uses_hardware)}"


def file_requests(name: str, read: "Callable[[int], bytes]") -> "Iterator[str]":
    """One file of a script's set. `read` is a binary file's."""
    yield verbs.FILE + " " + encode_bytes(name.encode())
    while piece := read(_TEXT_BYTES):
        yield verbs.ADD + " " + encode_bytes(piece)


def task_requests(task: "Task") -> "Iterator[str]":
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
