"""From a click on the picture to new text in a box. The lines that it does not concern stay."""

from collections.abc import Iterable

from gridbot._games.route import Cell
from gridbot._web.actions.request import lines_of


def straights(start: Cell, end: Cell) -> list[tuple[str, int]]:
    """At most two moves, each as its direction and its length. The longer comes first."""
    east, north = end[0] - start[0], end[1] - start[1]
    moves = [("E" if east > 0 else "W", abs(east)), ("N" if north > 0 else "S", abs(north))]
    return sorted((move for move in moves if move[1]), key=lambda move: -move[1])


def with_lines_added(text: str, items: Iterable[object]) -> str:
    return (text.rstrip() + "\n" if text.strip() else "") + lines_of(items)


def with_line_replaced(text: str, number: int, item: object | None) -> str:
    """The line keeps its comment. Without an item, only that is left of it."""
    lines = text.split("\n")
    _, mark, comment = lines[number - 1].partition("#")
    line = f"{'' if item is None else item} {mark}{comment}".strip()
    lines[number - 1 : number] = [line] if line else []
    return "\n".join(lines)
