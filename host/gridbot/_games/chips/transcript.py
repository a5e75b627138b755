"""The record of one game: in its file, and as a script gives its parts."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot._games.arguments import (
    any_whole_number,
    as_input_error,
    cell_of,
    each_checked,
    parts_of,
    read_named,
)
from gridbot._games.chips.knowledge import Knowledge, Placement
from gridbot._games.notebook import Drawable
from gridbot._games.verdicts import VERDICTS
from gridbot._text.files import FilePath
from gridbot._text.quoting import described, quoted
from gridbot._text.reader import Row, Text
from gridbot_core import versions
from gridbot_core.rules import chips as rules

HEADING = "gridbot chips transcript"


def board_size(n: object) -> int:
    size = any_whole_number(n, "the board's size")
    with as_input_error():
        rules.check_size(size)
    return size


class ChipsMove(NamedTuple):
    """A try at moving chip 1 or 2 toward U, D, R or L, and the jury's reply."""

    chip: int
    direction: str
    moved: bool


@dataclass(frozen=True)
class Transcript(Drawable):
    """A game of chips, finished or not. `str(transcript)` is the text of its file."""

    n: int
    moves: tuple[ChipsMove, ...] = ()
    answer: Placement | None = None  # what the player claimed
    chips: Placement | None = None  # where they started, once the jury has shown it
    verdict: str | None = None

    def __str__(self) -> str:
        lines = [f"{HEADING} {versions.TRANSCRIPT}", f"n {self.n}"]
        lines += (f"move {chip} {direction} {moved:d}" for chip, direction, moved in self.moves)
        if self.answer:
            lines.append(f"answer {rules.placement_text(self.answer)}")
        if self.chips:
            lines.append(f"chips {rules.placement_text(self.chips)}")
        if self.verdict:
            lines.append(f"verdict {self.verdict}")
        return "\n".join(lines) + "\n"


def read_transcript(path: FilePath) -> Transcript:
    """Read a transcript's file. Replies that no honest jury gives are refused."""
    return parse_transcript(Text.read(path))


def parse_transcript(text: Text) -> Transcript:
    rows = (row._replace(words=[word.lower() for word in row.words]) for row in text.rows())
    transcript = Transcript(_size(text, rows))
    knowledge = Knowledge(transcript.n)
    expected = ["move", "answer", "chips", "verdict"]
    for row in rows:
        keyword = row.words[0]
        if keyword not in expected:
            wanted = " or ".join(expected) or "the end of the file"
            raise row.error(f"expected {wanted}, but found {quoted(keyword)}")
        if keyword == "move":
            move = _move(row, transcript, knowledge)
            transcript = replace(transcript, moves=(*transcript.moves, move))
            continue
        del expected[: expected.index(keyword) + 1]
        if keyword == "answer":
            transcript = replace(transcript, answer=_placement(row))
        elif keyword == "chips":
            transcript = replace(transcript, chips=_hidden_chips(row, transcript))
        else:
            transcript = replace(transcript, verdict=_verdict(row, transcript))
    return transcript


def _size(text: Text, rows: Iterator[Row]) -> int:
    for heading in rows:
        if heading.words[:-1] == HEADING.split():
            break
        heading.refuse_setting()
    else:
        if next(text.rows(), None) is None:
            raise text.empty()
        raise Row(text.name, 1, []).error(
            f"a transcript starts with '{HEADING} {versions.TRANSCRIPT}'"
        )
    version = heading.number(-1)
    if version < 1:
        raise heading.error(f"there is no version {version}: the first is 1")
    if version > versions.TRANSCRIPT:
        raise heading.error(
            f"this gridbot reads version {versions.TRANSCRIPT}, not {version}. Upgrade it"
        )
    row = next(rows, None)
    if row is None or row.words[0] != "n":
        raise (row or heading).error("the board's size, as in 'n 8', must follow the heading")
    row.expect("n SIZE")
    n = row.number(1)
    with row.reporting_errors():
        rules.check_size(n)
    return n


def _move(row: Row, before: Transcript, knowledge: Knowledge) -> ChipsMove:
    row.expect("move CHIP DIRECTION REPLY")
    chip, direction, reply = row.number(1), row.words[2].upper(), row.number(3)
    if chip not in (1, 2) or direction not in rules.MOVES or reply not in (0, 1):
        raise row.error(
            "a move has a chip (1 or 2), a direction (U, D, R or L) and a reply (1 or 0)"
        )
    if len(before.moves) == rules.move_limit(before.n):
        raise row.error(f"a jury replies to no more than {len(before.moves)} moves")
    move = ChipsMove(chip, direction, bool(reply))
    knowledge.learn(*move)
    if not knowledge.count():
        raise row.error("no placement of the chips gives this reply after the ones before it")
    return move


def _placement(row: Row) -> Placement:
    row.expect(f"{row.words[0]} X1 Y1 X2 Y2")
    return rules.placement([row.number(index) for index in range(1, 5)])


def _hidden_chips(row: Row, before: Transcript) -> Placement:
    chips = _placement(row)
    with row.reporting_errors():
        game = rules.Game(before.n, chips)
    for number, (chip, direction, moved) in enumerate(before.moves, 1):
        if game.move(chip, direction) != moved:
            raise row.error(f"chips that start there give another reply to move {number}")
    return chips


def _verdict(row: Row, before: Transcript) -> str:
    said = " ".join(row.words[1:]).title()
    if said not in VERDICTS:
        raise row.error(f"{quoted(said)} is not a verdict: use one of {', '.join(VERDICTS)}")
    if said == rules.ACCEPTED and (not before.answer or before.chips not in (None, before.answer)):
        raise row.error("only an answer that names the chips' cells can be Accepted")
    return said


def two_cells(chips: object) -> Placement:
    first, second = parts_of(chips, "the chips", "a cell", "another cell")
    return cell_of(first, "chip 1"), cell_of(second, "chip 2")


def chip_and_direction(chip: object, direction: object) -> tuple[int, str]:
    if chip not in (1, 2) or not isinstance(direction, str) or direction not in rules.MOVES:
        given = f"{described(chip)} {described(direction)}"
        raise InputError(f"A move is chip 1 or 2 and U, D, R or L, not {given}.")
    return any_whole_number(chip, "the chip"), direction


def check_verdict(verdict: object) -> None:
    if verdict not in VERDICTS:
        raise InputError(f"{described(verdict)} is not a verdict.")


def checked_transcript(game: object) -> Transcript:
    """A Transcript, which a script may have put together itself, or the name of its file."""
    if isinstance(game, str | os.PathLike):
        return read_named(game, read_transcript)
    if not isinstance(game, Transcript):
        raise InputError(f"expected a Transcript, such as game.transcript, not {described(game)}.")
    if game.verdict is not None:
        check_verdict(game.verdict)
    return Transcript(
        board_size(game.n),
        tuple(each_checked(game.moves, "move", _given_move)),
        None if game.answer is None else two_cells(game.answer),
        None if game.chips is None else two_cells(game.chips),
        game.verdict,
    )


def _given_move(move: object) -> ChipsMove:
    chip, direction, moved = parts_of(move, "a move", "chip", "direction", "moved")
    return ChipsMove(*chip_and_direction(chip, direction), bool(moved))
