"""The board as the jury of a game of chips that the host plays."""

from random import getrandbits

from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.chips_messages import ChipMoved, HideChips
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.rules import chips

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor


def random_game(n: int) -> chips.Game:
    return chips.Game(n, chips.seeded_placement(n, getrandbits(32)))


class Jury:
    def __init__(self) -> None:
        self._game: chips.Game | None = None
        self.verbs: Verbs = {
            verbs.CHIPS_HIDE: self._hide,
            verbs.CHIPS_PLAY: self._play,
            verbs.CHIPS_SHOW: self._show,
        }

    def _hide(self, words: list[str]) -> str:
        request = HideChips.decode(words)
        n, cells = request.n, request.cells
        self._game = chips.Game(n, chips.placement(cells)) if cells else random_game(n)
        return str(n)

    def _play(self, words: list[str]) -> str:
        if self._game is None or self._game.verdict:
            raise Refusal(refusals.NO_GAME)
        if move := chips.parse_move(words):
            return ChipMoved(self._game.move(*move)).encode()
        if answer := chips.parse_answer(words):
            return self._game.answer(answer)
        raise ValueError("neither a move nor an answer")

    def _show(self, words: list[str]) -> str:
        if self._game is None:
            raise Refusal(refusals.NO_GAME)
        return chips.answer_line(self._game.reveal())


def make(supervisor: "Supervisor", folder: str) -> "Verbs":
    return Jury().verbs
