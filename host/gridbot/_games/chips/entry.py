"""The solver as a contest entry: the statement's protocol on standard input and output."""

from collections.abc import Callable

from gridbot._errors import InputError
from gridbot._games.chips.transcript import ChipsMove, Transcript
from gridbot._text.quoting import quoted
from gridbot._text.reader import Row
from gridbot._text.typed import NAME, typed_rows
from gridbot_core.rules.chips import answer_line, check_size, move_line
from gridbot_core.rules.chips_solver import DishonestJuryError, solve


def play_as_entry(send: Callable[[str], None]) -> Transcript:
    """`send` writes a line to the jury, and flushes it."""
    rows = typed_rows()
    moves: list[ChipsMove] = []

    def receive(what: str) -> Row:
        row = next(rows, None)
        if row is None:
            raise InputError(f"{NAME} ended where the jury should give {what}.")
        if len(row.words) != 1:
            raise row.error(f"expected {what}, but found {quoted(' '.join(row.words))}")
        return row

    def ask(chip: int, direction: str) -> bool:
        send(move_line(chip, direction) + "\n")
        row = receive(f"its reply to move {len(moves) + 1}")
        if row.words[0] not in ("0", "1"):
            raise row.error(f"the reply to a move is 1 or 0, not {quoted(row.words[0])}")
        moves.append(ChipsMove(chip, direction, row.words[0] == "1"))
        return moves[-1].moved

    first = receive("the board's size")
    n = first.number(0)
    with first.reporting_errors():
        check_size(n)
    try:
        answer = solve(n, ask)
    except DishonestJuryError as error:
        raise InputError(f"The jury is not honest: {error}.") from None
    send(answer_line(answer) + "\n")
    return Transcript(n, tuple(moves), answer)
