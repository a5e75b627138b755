"""The messages of a game of chips whose jury is the board.

`chips-play` carries a line of the statement, a move or an answer, and `chips-show` replies with
an answer's line. gridbot_core.rules.chips reads and writes those.
"""

from gridbot_core.protocol.codec import NUMBER, Message, each, field, message

_WORDS = ("0", "1", "over")
_MOVED = (False, True, None)
_MOVE = (lambda moved: _WORDS[_MOVED.index(moved)], lambda word: _MOVED[_WORDS.index(word)])


@message
class HideChips(Message):
    """With no cells, the board chooses."""

    n: int = field(NUMBER)
    cells: list[int] = field(each(NUMBER), rest=True)  # X1 Y1 X2 Y2


@message
class ChipMoved(Message):
    """1 or 0, or `over` for a move past the limit."""

    moved: bool | None = field(_MOVE)
