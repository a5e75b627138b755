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
_HEADING_MARK = re.compile(r"#+ +")
# A wall but for a heading's or a number's #, or symbols in a run.
_DRAWING = re.compile(r"[^#\s].*#(?![0-9])|[.*][,;\t ]?[.*#]|^#+[,;\t]|^###|^([Xx█])\W?\1\W?\1")
_NOT_A_NAME = re.compile(r"[#.*_].*[^0-9]|([^\W\d])\1\1")

Line = tuple[int, str]  # its number, and its text


def is_map(lines: list[str]) -> bool:
    """Was this meant as a map, even if it has a slip? Most of its lines are all symbols."""
    return 2 * sum(_is_all_signs(_SEPARATOR.sub("", line)) for line in lines) > len(lines)


def read_map(text: Text) -> Layout:
    rows = _parse(text)
    layout = Layout(len(rows[0]), len(rows))
    for y, row in enumerate(reversed(rows)):
        for x, sign in enumerate(row):
            if sign == START:
                layout.start = x, y
            elif sign != FLOOR:
                layout.signs[x, y] = sign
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


def _parse(text: Text) -> list[str]:
    """The rows from north to south, of equal length, in the plain signs, with one start."""
    drawn, empty, titles = _sort_lines(text)
    if not drawn:
        raise MalformedError(f"{text.name}, line 1: there is no map in the file. {_KEY}.")
    lines = [line for _, line in drawn]
    rows = [
        Row(text.name, number, cells)
        for (number, _), cells in zip(drawn, _split(lines), strict=True)
    ]
    for row in rows:
        _check_signs(row)
    width = _width(rows)
    _check_spacing(rows)
    inside = (line for line in empty if drawn[0][0] < line[0] < drawn[-1][0])
    floors = islice(_floor_rows(text, inside, lines, rows), MAX_SIDE)
    rows += [Row(text.name, number, [FLOOR] * width) for number in floors]
    rows.sort()
    if len(rows) > MAX_SIDE:
        raise rows[MAX_SIDE].error(f"the map is past the limit of {MAX_SIDE} rows")
    for title in titles:
        _check_title(title, (width, len(rows)))
    signs = ["".join(_SIGNS[cell] for cell in row.words) for row in rows]
    _check_start(rows, signs)
    return signs


def _sort_lines(text: Text) -> tuple[list[Line], list[Line], list[Row]]:
    """The lines with symbols, those with only spaces or separators, and the titles."""
    drawn: list[Line] = []
    empty: list[Line] = []
    titles: list[Row] = []
    lines = [
        (number, COMMENT.split(whole.removesuffix("\n").replace('"', "")))
        for number, whole in text.plain_lines(with_spaces=True)
    ]
    surely_rows = _rows_like_words([line.strip() for _, (line, *_) in lines])
    for number, (line, *comment) in lines:
        if is_version(Row(text.name, number, []), line):
            continue
        if not _SEPARATOR.sub("", line).strip():
            empty.append((number, line.rstrip() if comment else line))
        elif line.strip() not in surely_rows and _is_title(line.strip()):
            titles.append(Row(text.name, number, [line.strip()]))
        elif drawn and titles and titles[-1].line > drawn[-1][0]:
            raise _not_a_row(next(title for title in titles if title.line > drawn[-1][0]))
        else:
            drawn.append((number, line.rstrip()))
            if len(drawn) > MAX_SIDE:
                break
    return drawn, empty, titles


def _rows_like_words(lines: list[str]) -> set[str]:
    """A line such as "GO" is a row if it is as long as the row with the start, and else a title."""
    in_signs = set(filter(_is_all_signs, lines))
    starts = {line for line in lines if START in line.upper()}
    plain_starts = {line for line in starts if not _is_title(line)}
    widths = {len(line) for line in plain_starts or starts & in_signs}
    return {line for line in in_signs - (starts if plain_starts else set()) if len(line) in widths}


def _is_all_signs(line: str) -> bool:
    return set(line) <= _SIGNS.keys()


def _is_title(line: str) -> bool:
    """It has a word that is not made of symbols, and no part of a drawing."""
    words = _without_heading_mark(line)
    if _DRAWING.search(words) or (words.startswith(WALL) and words != line):
        return False
    # One strange letter may be a slip in a row, unless the line is a plain name such as "Room 1".
    return _strange_letters(words) > (1 if _NOT_A_NAME.search(words) else 0)


def _check_title(title: Row, size: tuple[int, int]) -> None:
    """Refuse one that could be a row with a slip or a label in it, or that could be a setting."""
    (line,), width = title.words, size[0]
    first_word = line.split()[0]
    begins_with_symbols = set(first_word) <= _VERSION_1.keys() and not re.match("[A-Z][a-z]", line)
    if begins_with_symbols and len(first_word) == width > 2:
        raise _not_a_row(title)
    words = _without_heading_mark(line)
    has_one_slip = len(set(words.lower()) - _VERSION_1.keys()) == 1
    if len(line) == width and (has_one_slip or words[0] in "#.*_"):
        raise _not_a_row(title)
    title = title._replace(words=_SEPARATOR.sub(" ", line).split())
    if title.size() != size:
        title.refuse_setting("The map is as it is drawn. Put // before a comment")


def _without_heading_mark(line: str) -> str:
    mark = _HEADING_MARK.match(line)
    return line[mark.end() :] if mark else line


def _strange_letters(line: str) -> int:
    """The most letters that any one word has which are not symbols."""
    return max((len(set(word.lower()) - _SIGNS.keys()) for word in _WORD.findall(line)), default=0)


def _not_a_row(title: Row) -> MalformedError:
    return title.error(f"{quoted(title.words[0])} is not a row of the map. Put // before a comment")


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


def _check_signs(row: Row) -> None:
    for place, cell in enumerate(row.words, 1):
        if cell not in _SIGNS:
            raise row.error(f"{quoted(cell)}, in column {place}, is not a map symbol. {_KEY}")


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


def _check_start(rows: list[Row], signs: list[str]) -> None:
    starts = [row for row, line in zip(rows, signs, strict=True) for s in line if s == START]
    if not starts:
        raise rows[0].error("the map that begins here has no start. Put S where the robot starts")
    if len(starts) > 1:
        raise starts[1].error(f"a second start: line {starts[0].line} has an S already")
