"""The text in a page's boxes. A click on the picture changes only the lines that it concerns."""

from collections.abc import Iterable

from gridbot._games.route import Cell
from gridbot._text.reader import Text


def file_text(text: Text) -> str:
    """A file as a box holds it: word for word, so that its comments and its faults are kept."""
    return text.content.replace("\r\n", "\n").replace("\r", "\n")


def as_saved(name: str, content: str) -> Text:
    """A box's text as the command line would read it from a file."""
    return Text.decode(name, content.encode(errors="replace"))


def lines_of(items: Iterable[object]) -> str:
    return "".join(f"{item}\n" for item in items)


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
