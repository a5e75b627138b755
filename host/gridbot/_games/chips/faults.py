"""The ways in which a program can break the protocol, for the judge and exported interactors."""

from gridbot._games.verdicts import PRESENTATION_ERROR, RejectedError
from gridbot._text.quoting import quoted
from gridbot_core.rules.chips import moves_text


def no_answer(moves: int) -> RejectedError:
    reason = f"its output ended after {moves_text(moves)}, with no answer"
    return RejectedError(PRESENTATION_ERROR, reason)


def bad_line(number: int, line: str) -> RejectedError:
    reason = f"line {number} is {quoted(line.strip())}, not '0 id c' or '1 x1 y1 x2 y2'"
    return RejectedError(PRESENTATION_ERROR, reason)


def text_after_answer(text: str) -> RejectedError:
    return RejectedError(PRESENTATION_ERROR, f"{quoted(text.strip())} follows its answer")
