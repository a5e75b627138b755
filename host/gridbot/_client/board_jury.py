"""The jury on a board, behind the same three calls as the PC's."""

from gridbot._client.connection import Connection
from gridbot._client.errors import LinkError
from gridbot._errors import BoardError
from gridbot._games.chips.knowledge import Placement
from gridbot._text import hints
from gridbot_core.protocol import verbs
from gridbot_core.protocol.chips_messages import ChipMoved, HideChips
from gridbot_core.rules import chips as rules


class BoardJury:
    def __init__(self, link: Connection, n: int, chips: Placement | None) -> None:
        self.replaced = False  # a later game has hidden other chips on the board
        self._in_doubt = False  # the board may have made a move whose reply never came
        self._link = link
        cells = [number for cell in chips or () for number in cell]
        reply = self._ask(f"{verbs.CHIPS_HIDE} {HideChips(n, cells).encode()}")
        if reply != [str(n)]:
            raise _invalid(reply)

    def move(self, chip: int, direction: str) -> bool | None:
        reply = self._ask(f"{verbs.CHIPS_PLAY} {rules.move_line(chip, direction)}")
        try:
            return ChipMoved.decode(reply).moved
        except ValueError:
            raise _invalid(reply) from None

    def answer(self, chips: Placement) -> str:
        reply = self._ask(f"{verbs.CHIPS_PLAY} {rules.answer_line(chips)}")
        verdict = " ".join(reply)
        if verdict not in (rules.ACCEPTED, rules.WRONG_ANSWER):
            raise _invalid(reply)
        return verdict

    def reveal(self) -> Placement:
        reply = self._ask(verbs.CHIPS_SHOW)
        if chips := rules.parse_answer(reply):
            return chips
        raise _invalid(reply)

    def _ask(self, request: str) -> list[str]:
        if self.replaced:
            raise BoardError(
                f"{self._link.port}: this game of chips has ended, since another was started on"
                " the board. A board can host only one game at a time."
            )
        if self._in_doubt:
            raise BoardError(
                f"{self._link.port}: this game of chips cannot go on, since the reply to one of"
                " its moves was lost, and the chip may have moved. Start a new game."
            )
        try:
            return self._link.request(request)
        except (LinkError, KeyboardInterrupt):
            self._in_doubt = True
            raise


def _invalid(reply: list[str]) -> BoardError:
    text = " ".join(reply)
    return BoardError(f"the board's jury gave the invalid reply {text!r}. {hints.FLASH}")
