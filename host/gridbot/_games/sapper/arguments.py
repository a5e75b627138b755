"""The sapper's program and mines as a script gives them. Every public call checks them here."""

import os

from gridbot._errors import InputError
from gridbot._games.arguments import (
    cells_of,
    each_checked,
    parts_of,
    read_named,
    whole_number,
)
from gridbot._games.sapper.formats import read_sapper_program
from gridbot._games.sapper.model import TOLERATED_LETTERS, SapperCommand
from gridbot._text.quoting import described
from gridbot_core.limits import MAX_MINES
from gridbot_core.rules.sapper import MAX_CELLS, START


def sapper_commands(program: object) -> list[SapperCommand]:
    """(direction, cells) pairs, a plan, or the name of a file. A file's rules hold for all."""
    if isinstance(program, str | os.PathLike):
        return read_named(program, read_sapper_program)
    return each_checked(program, "command", _command)


def mine_cells(mines: object) -> list[tuple[int, int]]:
    """The mines of a run, each once and in order."""
    cells = sorted(set(cells_of(mines, "mine")))
    if START in cells:
        raise InputError("a mine at 0,0 lies under the robot's start. Put it on another cell.")
    if len(cells) > MAX_MINES:
        raise InputError(f"{len(cells)} mines are past the limit of {MAX_MINES}.")
    return cells


def _command(command: object) -> SapperCommand:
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
