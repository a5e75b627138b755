"""The .fil of KuMir's Robot: the size, the robot's place, and a line for each cell that has more.

Its rows count from the north. As in KuMir's own course, a cell with a dot is to be painted, and
the Cyrillic letter Be is where the robot must go.
"""

import re
from collections.abc import Iterator

from gridbot._games.route import Cell
from gridbot._games.world.layout import GOAL, MARK, PAINTED, Layout, check_size
from gridbot._text.quoting import quoted
from gridbot._text.reader import CODE_FENCE, Row, Text

_WALL_BITS = {"W": 1, "E": 2, "S": 4, "N": 8}
_GOAL_LETTER = "\N{CYRILLIC CAPITAL LETTER BE}"
_NO_LETTER = "$"
_LETTER_IS_A_KEY = re.compile(rb"(?<= )[\x01-\x08\x0e-\x1f](?= )")
_PAIR = re.compile(r"[0-9]+\s+[0-9]+")


def is_kumir(text: Text, lines: list[str]) -> bool:
    pairs = [line for line in lines if not line.startswith(";")][:2]
    if len(pairs) == 2 and all(map(_PAIR.fullmatch, pairs)) and text.name.lower().endswith(".fil"):
        return True
    return any(line.startswith("; Field Size") for line in lines)


def without_keys(data: bytes) -> bytes:
    """KuMir's editor stores any key as a cell's letter, even Backspace."""
    return _LETTER_IS_A_KEY.sub(_NO_LETTER.encode(), data)


def read_kumir(text: Text) -> Layout:
    rows = _rows(text)
    size, start = next(rows, None), next(rows, None)
    if size is None or start is None:
        raise Row(text.name, 1, []).error("the file ends before the field's size and the robot")
    size.expect("WIDTH HEIGHT")
    layout = Layout(size.number(0), size.number(1))
    check_size(size, layout.width, layout.height)
    if min(layout.width, layout.height) < 1:
        raise size.error("a field has at least one cell each way")
    start.expect("X Y")
    layout.start = _cell(start, layout)
    for row in rows:
        _read_cell(row, layout)
    return layout


def _rows(text: Text) -> Iterator[Row]:
    for number, line in text.plain_lines():
        if not line.lstrip().startswith((";", CODE_FENCE)):
            yield Row(text.name, number, line.split())


def _cell(row: Row, layout: Layout) -> Cell:
    x, y = row.number(0), row.number(1)
    if not layout.holds((x, y)):
        raise row.error(f"{x} {y} is outside the field of {layout.width} x {layout.height} cells")
    return x, layout.height - 1 - y


def _read_cell(row: Row, layout: Layout) -> None:
    if not 6 <= len(row.words) <= 9 or any(len(word) > 1 for word in row.words[6:]):
        raise row.error(
            "expected 'X Y WALLS COLOUR RADIATION TEMPERATURE', and at most two letters and a"
            f" mark, but found {quoted(' '.join(row.words))}"
        )
    cell, walls = _cell(row, layout), row.number(2)
    if not 0 <= walls <= sum(_WALL_BITS.values()):
        raise row.error(f"a cell's walls are a number from 0 to 15, not {walls}")
    for direction, bit in _WALL_BITS.items():
        if walls & bit:
            layout.add_wall(cell, direction)
    letters = "".join(row.words[6:8]).replace(_NO_LETTER, "")
    has = {GOAL: _GOAL_LETTER in letters, MARK: row.words[8:] == ["1"], PAINTED: row.number(3)}
    layout.signs[cell] = "".join(sign for sign in has if has[sign])
    if letters:
        layout.labels[cell] = letters
