"""A field and a program as users give them: in BOAT.DAT and BOAT.SOL, or as a script's values."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, dropwhile

from gridbot._errors import InputError
from gridbot._games.arguments import each_checked, field_size, parts_of, read_named, whole_number
from gridbot._games.boat.model import NO_SOLUTION, BoatCommand, Field, radar_on
from gridbot._text.files import FilePath
from gridbot._text.quoting import described, quoted
from gridbot._text.reader import TIMES, Row, Text, parse_items, skip_titles
from gridbot_core.limits import MAX_RADARS
from gridbot_core.rules.grid import STEP
from gridbot_core.rules.radar import FULL_SIZE, Radar

MAX_PROGRAM_BYTES = 64 * 2**20

_SIDES = re.compile(rf"\b([0-9]{{1,9}}){TIMES}([0-9]{{1,9}})\b")
_SIZE_ADVICE = "For a smaller field, write a line such as 'size 6 4'. Put # before a comment"


def as_field(field: object) -> Field:
    """A Field, or the name of its file. None is the statement's field with no radars."""
    if field is None:
        return Field()
    if isinstance(field, str | os.PathLike):
        return read_named(field, read_field)
    if not isinstance(field, Field):
        raise InputError(
            f"the field must be a Field or the name of a file, not {described(field)}. "
            "Field(radars) and read_field(path) make one."
        )
    return field


def read_field(path: FilePath) -> Field:
    """Read a field in the format of BOAT.DAT. "-" is standard input."""
    return parse_field(Text.read(path))


def read_boat_program(path: FilePath) -> list[BoatCommand]:
    """Read a program in the format of BOAT.SOL, as tolerantly as a field."""
    text = Text.read(path, MAX_PROGRAM_BYTES)
    program = parse_solution(text)
    if program is None:
        raise InputError(f"{text.name}: it says {NO_SOLUTION!r}, so there is no program in it.")
    return program


def read_solution(path: FilePath) -> list[BoatCommand] | None:
    """As `read_boat_program`, but "No solution" gives None."""
    return parse_solution(Text.read(path, MAX_PROGRAM_BYTES))


def parse_field(text: Text) -> Field:
    titles: list[Row] = []
    rows = text.rows()
    header = skip_titles(rows, "radars", titles.append)
    if header is None:
        raise text.empty()
    size = _size(titles)
    radars = parse_items(
        header, map(_refuse_size, rows), "radars", MAX_RADARS, lambda row: _radar(row, size)
    )
    return Field(radars, size)


def parse_solution(text: Text, *, strict: bool = False) -> list[BoatCommand] | None:
    """The program, or None for "No solution"."""
    rows = text.strict_rows() if strict else _without_heading(text)
    first = next(rows, None)
    if first is None:
        raise text.empty()
    if _says_no_solution(first):
        if extra := next(rows, None):
            raise extra.error(f"nothing may follow {NO_SOLUTION!r}")
        return None
    # A long voyage repeats a few thousand lines, so each is parsed and kept only once.
    known: dict[tuple[str, ...], BoatCommand] = {}
    program = []
    for row in chain([first], rows):
        words = tuple(row.words)
        if words not in known:
            known[words] = _command(row)
        program.append(known[words])
    return program


def solution_text(program: Iterable[BoatCommand] | None) -> str:
    if program is None:
        return NO_SOLUTION + "\n"
    line_of = lru_cache(maxsize=8192)("{}\n".format)  # a long voyage repeats its commands
    return "".join(map(line_of, program))


def _size(titles: list[Row]) -> tuple[int, int]:
    """The size that a line gives. No title may seem to give another, as "Harbour 6x6" does."""
    size, given = FULL_SIZE, None
    for row in titles:
        if not (sides := row.size()):
            continue
        if given:
            raise row.error(f"the size is given on line {given.line} already")
        with row.reporting_errors():
            size, given = field_size(sides), row
    for row in titles:
        line = " ".join(row.words)
        if named := _SIDES.search(line.lower()):
            if (int(named[1]), int(named[2])) != size:
                cause = f"{quoted(line)} names a size, but the field is {size[0]} x {size[1]}"
                raise row.error(f"{cause}. {_SIZE_ADVICE}")
        elif row is not given:
            row.refuse_setting(_SIZE_ADVICE)
    return size


def _refuse_size(row: Row) -> Row:
    if row.size():
        raise row.error("the size must stand above the count of radars")
    return row


def _radar(row: Row, size: tuple[int, int]) -> Radar:
    row.expect("X Y I J", "A radar is its own cell and the cell of its beam's tip, as in 3 3 1 1")
    numbers = [row.number(index) for index in range(4)]
    with row.reporting_errors():
        return radar_on(size, numbers)


def _command(row: Row) -> BoatCommand:
    row.expect("DIRECTION X Y", "A command is a direction and the cell to sail to, as in N 0 20")
    direction = row.words[0] if row.strict else row.words[0].upper()
    if direction not in STEP:
        raise row.error(f"{quoted(row.words[0])} is not a direction: use N, E, W or S")
    return BoatCommand(direction, row.number(1), row.number(2))


def _says_no_solution(row: Row) -> bool:
    said = " ".join(row.words)
    return said == NO_SOLUTION if row.strict else said.lower() == NO_SOLUTION.lower()


def _without_heading(text: Text) -> Iterator[Row]:
    # With no count to check against, a line that could be a mistyped command is never skipped.
    def is_heading(row: Row) -> bool:
        row.refuse_setting()
        has_digits = any(character.isdigit() for word in row.words for character in word)
        return not (has_digits or row.words[0].upper() in STEP or _says_no_solution(row))

    first = next(text.rows(), None)
    rows = dropwhile(is_heading, text.rows())
    command = next(rows, first)
    return chain([command] if command else [], rows)


def boat_commands(program: object, *, strict: bool = False) -> list[BoatCommand]:
    """Commands, a plan, or the name of a file.

    A program that is to be run may have small letters, and the sapper's O for east. A `strict`
    one is an answer to be judged, and is held to the statement's letters.
    """
    if program is None:
        raise InputError("there is no program to run: the field has no solution.")
    if isinstance(program, str | os.PathLike):
        return read_named(program, read_boat_program)

    # A long voyage repeats a few thousand commands, so each is checked and kept only once.
    known: dict[object, BoatCommand] = {}

    def check(command: object) -> BoatCommand:
        try:
            return known[command]
        except KeyError:
            return known.setdefault(command, _given_command(command, strict))
        except TypeError:  # a list cannot be a key
            return _given_command(command, strict)

    return each_checked(program, "command", check)


def _given_command(command: object, strict: bool) -> BoatCommand:
    direction, x, y = parts_of(command, "a command", "direction", "x", "y")
    letter = str(direction) if strict else str(direction).upper().replace("O", "E")
    if letter == "O":
        raise InputError("'O' is not a direction in the boat's answer, where east is E.")
    if letter not in STEP:
        raise InputError(f"{described(direction)} is not one of the directions N, E, W and S.")
    return BoatCommand(letter, whole_number(x, "x"), whole_number(y, "y"))
