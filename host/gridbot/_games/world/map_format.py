"""A world's map: one sign for each cell, with north at the top."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from gridbot._text.quoting import quoted
from gridbot._text.reader import CODE_FENCE, MalformedError, Row, Text
from gridbot_core import versions

WALL, OBSTACLE, MINE, FLOOR, START = "#O*.S"
MAX_SIDE = 50  # cells

# Each sign, and what is taken for it. The last for an obstacle is the Cyrillic letter.
_SPELLINGS = {
    WALL: "#Xx\N{FULL BLOCK}",
    OBSTACLE: "Oo0\u041e\u043e",
    MINE: "*Mm",
    FLOOR: ". _\N{MIDDLE DOT}",
    START: "Ss",
}
_SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings}
_KEY = (
    "Use # for a wall, O for an obstacle, * for a mine, . for floor and S for the start,"
    " and put // before a comment"
)

_COMMENT = re.compile(f"//|{CODE_FENCE}")
_SEPARATOR = re.compile(r"[,;\t]")
_VERSION = re.compile(r"\W*version\W+([0-9]{1,9})\W*", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_INSIDE_A_ROW = re.compile(r"\S.*#(?![0-9])|[.*][,;\t ]?[.*#]")

Line = tuple[int, str]  # its number, and its text


def parse_map(text: Text) -> list[str]:
    """The rows from north to south, of equal length, in the five signs, with one start."""
    lines = list(islice(_map_lines(text), MAX_SIDE + 1))
    if not lines:
        raise MalformedError(f"{text.name}, line 1: there is no map in the file. {_KEY}.")
    rows = [
        Row(text.name, number, cells)
        for (number, _), cells in zip(lines, _split([line for _, line in lines]), strict=True)
    ]
    signs = [_signs(row) for row in rows]
    _check_shape(rows)
    _check_start(rows, signs)
    return signs


def _map_lines(text: Text) -> Iterator[Line]:
    """The lines that are left without comments, the version, and words above or below the map."""
    begun, below = False, None
    empty: list[Line] = []  # a spreadsheet's rows, which are floor if more of the map follows
    for number, whole in text.plain_lines():
        line = _COMMENT.split(whole)[0].rstrip()
        if version := _VERSION.fullmatch(line):
            _check_version(Row(text.name, number, []), int(version[1]))
        elif _is_prose(line):
            below = below or (Row(text.name, number, [line]) if begun else None)
        elif line.strip(',;\t" '):
            if below:
                found = quoted(below.words[0].strip())
                raise below.error(f"{found} is not a row of the map. Put // before a comment")
            yield from [*empty, (number, line)]
            begun, empty = True, []
        elif line and begun:
            empty.append((number, line))


def _check_version(row: Row, version: int) -> None:
    if version != versions.WORLD:
        raise row.error(
            f"this map is marked as version {version}, but this gridbot reads version"
            f" {versions.WORLD}. Upgrade gridbot, or remove the line"
        )


def _is_prose(line: str) -> bool:
    """A title has a word with two letters that are not signs. A row with a slip has only one."""
    has_word = any(len(set(word.lower()) - _SIGNS.keys()) > 1 for word in _WORD.findall(line))
    return has_word and not _INSIDE_A_ROW.search(line.lstrip('#" '))


def _split(lines: list[str]) -> list[list[str]]:
    """Each line's cells, whether they stand side by side, apart, or in a spreadsheet's columns."""
    lines = [line.replace('"', "") for line in lines]
    if any(_SEPARATOR.search(line.strip()) for line in lines):
        return _columns(lines)
    spaced = [line.split() for line in lines]
    # Without a dot, the spaces between the signs are the floor.
    if all(len(cell) == 1 for row in spaced for cell in row) and any(FLOOR in r for r in spaced):
        return spaced
    return [list(line) for line in textwrap.dedent("\n".join(lines)).split("\n")]


def _columns(lines: list[str]) -> list[list[str]]:
    """An empty cell is floor, and empty columns to the left and right are no part of the map."""
    rows = [[cell.strip() for cell in _SEPARATOR.split(line)] for line in lines]
    if any(len(cell) > 1 for row in rows for cell in row) and any(len(row) == 1 for row in rows):
        return [list(line) for line in lines]  # The separator is a slip, and will be named.
    used = [index for row in rows for index, cell in enumerate(row) if cell]
    width = max(used) + 1
    return [[cell or FLOOR for cell in (row + [""] * width)[min(used) : width]] for row in rows]


def _signs(row: Row) -> str:
    for place, cell in enumerate(row.words, 1):
        if cell not in _SIGNS:
            raise row.error(f"{quoted(cell)}, in column {place}, is not a map symbol. {_KEY}")
    return "".join(_SIGNS[cell] for cell in row.words)


def _check_shape(rows: list[Row]) -> None:
    if len(rows) > MAX_SIDE:
        raise rows[MAX_SIDE].error(f"the map is past the limit of {MAX_SIDE} rows")
    widths = [len(row.words) for row in rows]
    usual = max(widths, key=widths.count)
    for row, width in zip(rows, widths, strict=True):
        if width > MAX_SIDE:
            raise row.error(f"this row's {width} cells are past the limit of {MAX_SIDE}")
        if width != usual:
            raise row.error(
                f"this row's length is {width}, but that of line {rows[widths.index(usual)].line}"
                f" is {usual}. Make all rows equally long, with . for empty floor"
            )


def _check_start(rows: list[Row], signs: list[str]) -> None:
    starts = [row for row, line in zip(rows, signs, strict=True) for s in line if s == START]
    if not starts:
        raise rows[0].error("the map that begins here has no start. Put S where the robot starts")
    if len(starts) > 1:
        raise starts[1].error(f"a second start: line {starts[0].line} has an S already")
