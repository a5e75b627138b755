"""A world's map: one sign for each cell, with north at the top."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import islice

from gridbot._games.world.layout import (
    COMMENT,
    FLOOR,
    GOAL,
    MARK,
    MAX_SIDE,
    MINE,
    OBSTACLE,
    PAINTED,
    START,
    WALL,
    Layout,
    is_version,
)
from gridbot._text.quoting import quoted
from gridbot._text.reader import MalformedError, Row, Text

_VERSION_1_SIDE = 50

# Each sign, and what is taken for it. The last for an obstacle is the Cyrillic letter.
_SPELLINGS = {
    WALL: "#Xx\N{FULL BLOCK}",
    OBSTACLE: "Oo0\u041e\u043e",
    MINE: "*Mm",
    FLOOR: ". _\N{MIDDLE DOT}",
    START: "Ss",
}
_VERSION_1 = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings}
_SIGNS = _VERSION_1 | {sign: sign for sign in (GOAL, MARK, PAINTED)}
_KEY = (
    "Use # for a wall, O for an obstacle, * for a mine, . for floor, S for the start, G for a"
    " goal, ! for a cell to paint and % for a painted one, and put // before a comment"
)

_SEPARATOR = re.compile(r"[,;\t]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_HEADING_MARK = re.compile(r"^#+ +(?!#| )")
# A wall but for a number's #, or symbols in a run.
_DRAWING = re.compile(r"[^#\s].*#(?![0-9])|[.*][,;\t ]?[.*#]|^#+[,;\t ]|^###|^([Xx█])\W?\1\W?\1")
_NOT_A_NAME = re.compile(r"[#.*_].*[^0-9]|([^\W\d])\1\1")

Line = tuple[int, str]  # its number, and its text


def is_map(lines: list[str]) -> bool:
    """Was this meant as a map, even if it has a slip? Most of its lines are all symbols."""
    return 2 * sum(_is_all_signs(_SEPARATOR.sub("", line)) for line in lines) > len(lines)


def read_map(text: Text) -> Layout:
    drawn, empty, titles = _sort_lines(text)
    rows = _rows(text, drawn, empty)
    layout = Layout(len(rows[0].words), len(rows))
    for title in titles:
        if title.size() != (layout.width, layout.height):
            title.refuse_setting("The map is as it is drawn. Put // before a comment")
    start_line = None
    for y, row in zip(reversed(range(layout.height)), rows, strict=True):
        for x, cell in enumerate(row.words):
            if (sign := _SIGNS[cell]) == START:
                if start_line:
                    raise row.error(f"a second start: line {start_line} has an S already")
                layout.start, start_line = (x, y), row.line
            elif sign != FLOOR:
                layout.signs[x, y] = sign
    if not start_line:
        raise rows[0].error("the map that begins here has no start. Put S where the robot starts")
    return layout


def fits(layout: Layout) -> bool:
    """Is one sign for each cell enough?"""
    crowded = any(len(layout.signs_at(cell)) > 1 for cell in layout.signs)
    return not (crowded or layout.thin_walls or layout.labels)


def fits_version_1(layout: Layout) -> bool:
    is_small = max(layout.width, layout.height) <= _VERSION_1_SIDE
    return is_small and fits(layout) and set(layout.signs.values()) <= _SPELLINGS.keys()


def map_text(layout: Layout) -> str:
    return "".join(
        "".join(layout.signs_at((x, y)) or FLOOR for x in range(layout.width)) + "\n"
        for y in reversed(range(layout.height))
    )


def _sort_lines(text: Text) -> tuple[list[Line], list[Line], list[Row]]:
    """The lines with symbols, those with only spaces or separators, and the titles."""
    said: list[Line] = []
    empty: list[Line] = []
    for number, whole in text.plain_lines(with_spaces=True):
        line, *comment = COMMENT.split(whole.removesuffix("\n").replace('"', ""))
        if not _SEPARATOR.sub("", line).strip():
            empty.append((number, line.rstrip() if comment else line))
        elif not is_version(Row(text.name, number, []), line):
            said.append((number, line.rstrip()))
    title_lines = _titles([line for _, line in said])
    drawn = [(number, line) for number, line in said if line not in title_lines][: MAX_SIDE + 1]
    if not drawn:
        raise MalformedError(f"{text.name}, line 1: there is no map in the file. {_KEY}.")
    titles = []
    for number, line in said:
        if line in title_lines:
            titles.append(Row(text.name, number, _SEPARATOR.sub(" ", line).split()))
            if drawn[0][0] < number < drawn[-1][0]:
                cause = f"{quoted(line.strip())} is not a row of the map. Put // before a comment"
                raise titles[-1].error(cause)
    return drawn, empty, titles


def _titles(lines: list[str]) -> set[str]:
    """The lines in words, but for those that could be a row of the map that the others draw."""
    in_words = {line for line in lines if _is_in_words(line.strip())}
    # In a map as small as "SG", even the row with the start is like a word.
    rows = [line for line in lines if line not in in_words] or [
        line for line in lines if _is_all_signs(line) and START in line.upper()
    ]
    widths = set(map(len, _split(rows[:MAX_SIDE])))
    return {line for line in in_words if not _could_be_a_row(line.strip(), widths)}


def _is_in_words(line: str) -> bool:
    """It has a word that is not made of symbols, and no part of a drawing."""
    words = _HEADING_MARK.sub("", line)
    strange = (len(set(word.lower()) - _SIGNS.keys()) for word in _WORD.findall(words))
    # One strange letter may be a slip in a row, unless the line is a plain name such as "Room 1".
    slips = 1 if _NOT_A_NAME.search(words) else 0
    return max(strange, default=0) > slips and not _DRAWING.search(words)


def _could_be_a_row(line: str, widths: set[int]) -> bool:
    """With a label after it, as "##### top", a label in it, as "#EXIT", or one slip, as "Box"."""
    first_word, words = line.split()[0], _HEADING_MARK.sub("", line)
    begins_with_symbols = set(first_word) <= _VERSION_1.keys() and not re.match("[A-Z][a-z]", line)
    if begins_with_symbols and len(first_word) in widths - {1, 2}:
        return True
    has_one_slip = len(set(words.lower()) - _SIGNS.keys()) == 1
    return len(line) in widths and (has_one_slip or words[0] in "#.*_")


def _is_all_signs(line: str) -> bool:
    return set(line) <= _SIGNS.keys()


def _rows(text: Text, drawn: list[Line], empty: list[Line]) -> list[Row]:
    """From north to south and equally long, with a symbol in each word."""
    lines = [line for _, line in drawn]
    rows = [
        Row(text.name, number, cells)
        for (number, _), cells in zip(drawn, _split(lines), strict=True)
    ]
    for row in rows:
        for place, cell in enumerate(row.words, 1):
            if cell not in _SIGNS:
                raise row.error(f"{quoted(cell)}, in column {place}, is not a map symbol. {_KEY}")
    width = _width(rows)
    _check_spacing(rows)
    inside = (line for line in empty if drawn[0][0] < line[0] < drawn[-1][0])
    floors = islice(_floor_rows(text, inside, lines, rows), MAX_SIDE)
    rows = sorted(rows + [Row(text.name, number, [FLOOR] * width) for number in floors])
    if len(rows) > MAX_SIDE:
        raise rows[MAX_SIDE].error(f"the map is past the limit of {MAX_SIDE} rows")
    return rows


def _floor_rows(
    text: Text, empty: Iterable[Line], lines: list[str], rows: list[Row]
) -> Iterator[int]:
    """The numbers of the `empty` lines that are rows of floor, among those drawn as `lines`."""
    separators = {mark for line in lines for mark in _SEPARATOR.findall(line.strip())}
    length = max(map(len, lines))
    indent = min(len(line) - len(line.lstrip()) for line in lines)
    spaces_are_floor = any(" " in row.words for row in rows)
    longest_blank = indent + 1 if spaces_are_floor else length
    for number, line in empty:
        if separators & set(line) or (line.isspace() and len(line) == length):
            yield number
        elif line.strip() or len(line) > longest_blank:
            raise Row(text.name, number, []).error(
                "this could be a blank line or a row of floor. Remove it, or fill it with dots"
            )


def _split(lines: list[str]) -> list[list[str]]:
    """Each line's cells, whether they stand side by side, apart, or in a spreadsheet's columns."""
    if any(_SEPARATOR.search(line.strip()) for line in lines):
        return _columns(lines)
    spaced = [line.split() for line in lines]
    cells = [cell for row in spaced for cell in row]
    # Unless the floor has a sign of its own, the spaces between the signs are the floor.
    if all(len(cell) == 1 for cell in cells) and FLOOR in map(_SIGNS.get, cells):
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


def _check_spacing(rows: list[Row]) -> None:
    """Walls as in "# # #" may be one wall with its signs apart, or posts with floor between."""
    if len(rows) > 1 and all(set(row.words[1::2]) == {" "} for row in rows):
        for row in rows:
            if WALL * 2 in "".join(_SIGNS[cell] for cell in row.words[::2]):
                raise row.error("the spaces could be floor, or only gaps. Write the floor as dots")


def _width(rows: list[Row]) -> int:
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
    return usual
