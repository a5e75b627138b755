"""input.txt and output.txt: a count, then that many commands."""

import re
from collections.abc import Sequence

from gridbot._games.sapper.model import (
    MAX_COMMANDS,
    STATEMENT_LETTERS,
    TOLERATED_LETTERS,
    SapperCommand,
)
from gridbot._text.files import STDIN, FilePath
from gridbot._text.quoting import quoted
from gridbot._text.reader import Row, Text, parse_counted
from gridbot._text.typed import read_typed
from gridbot_core.rules.sapper import MAX_CELLS

_RUN_TOGETHER = re.compile(r"([^\W\d])([0-9]+)")  # as in W4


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
