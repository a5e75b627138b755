"""Commands and mines as users give them: in input.txt and output.txt, or as a script's values."""

import os
import re
from collections.abc import Sequence

from gridbot._errors import InputError
from gridbot._games.arguments import (
    cells_of,
    each_checked,
    parts_of,
    read_named,
    whole_number,
)
from gridbot._games.sapper.model import (
    MAX_COMMANDS,
    STATEMENT_LETTERS,
    TOLERATED_LETTERS,
    SapperCommand,
)
from gridbot._text.files import STDIN, FilePath
from gridbot._text.quoting import described, quoted
from gridbot._text.reader import Row, Text, parse_counted
from gridbot._text.typed import read_typed
from gridbot_core.limits import MAX_MINES
from gridbot_core.rules.sapper import MAX_CELLS, START

_RUN_TOGETHER = re.compile(r"([^\W\d])([0-9]+)")  # as in W4


def sapper_commands(program: object) -> list[SapperCommand]:
    """(direction, cells) pairs, a plan, or the name of a file. A file's rules hold for all."""
    if isinstance(program, str | os.PathLike):
        return read_named(program, read_sapper_program)
    return each_checked(program, "command", _given_command)


def read_sapper_program(path: FilePath) -> list[SapperCommand]:
    """Read a program in the format of input.txt.

    "-" is standard input, which ends after the last command that its count promises.
    """
    text = read_typed("commands", MAX_COMMANDS, _command) if path == STDIN else Text.read(path)
    return parse_program(text)


def parse_program(text: Text) -> list[SapperCommand]:
    return parse_counted(text, "commands", MAX_COMMANDS, _command)


def parse_answer(text: Text) -> list[SapperCommand]:
    """Read output.txt, held to the statement."""
    # A right answer may spend a command on every cell of the trail.
    return parse_counted(text, "commands", MAX_COMMANDS * MAX_CELLS, _command, strict=True)


def sapper_text(commands: Sequence[SapperCommand]) -> str:
    return "".join(f"{line}\n" for line in (len(commands), *commands))


def _command(row: Row) -> SapperCommand:
    if not row.strict and (parts := _RUN_TOGETHER.fullmatch(" ".join(row.words))):
        row = row._replace(words=list(parts.groups()))
    row.expect("direction cells", "A command is a direction and a number of cells, as in W 4")
    letter = row.words[0]
    direction = (
        STATEMENT_LETTERS.get(letter) if row.strict else TOLERATED_LETTERS.get(letter.upper())
    )
    if direction is None:
        raise row.error(f"{quoted(letter)} is not a direction: use W, N, O (east) or S")
    cells = row.number(1)
    if not 1 <= cells <= MAX_CELLS:
        raise row.error(f"a command goes 1 to {MAX_CELLS} cells, not {cells}")
    return SapperCommand(direction, cells)


def mine_cells(mines: object) -> list[tuple[int, int]]:
    """The mines of a run, each once and in order."""
    cells = sorted(set(cells_of(mines, "mine")))
    if START in cells:
        raise InputError("a mine at 0,0 lies under the robot's start. Put it on another cell.")
    if len(cells) > MAX_MINES:
        raise InputError(f"{len(cells)} mines are past the limit of {MAX_MINES}.")
    return cells


def _given_command(command: object) -> SapperCommand:
    letter, cells = parts_of(command, "a command", "direction", "cells")
    direction = TOLERATED_LETTERS.get(str(letter).upper())
    if direction is None:
        raise InputError(f"{described(letter)} is not a direction: use W, N, O (east) or S.")
    length = whole_number(cells, "its length")
    if length < 1:
        raise InputError(f"a command goes at least 1 cell, not {length}.")
    if length > MAX_CELLS:
        raise InputError(f"a command goes 1 to {MAX_CELLS} cells, not {length}. Split it up.")
    return SapperCommand(direction, length)
