"""Chips for a person with only a serial terminal. Nothing here can reach a motor."""

from gridbot_core.rules import chips
from gridbot_firmware.requests.chips import random_game

_START = "chips"
_SLIP = (
    chips.PRESENTATION_ERROR
    + ", which loses a real contest. Try again: type 0 ID U|D|R|L or 1 X1 Y1 X2 Y2."
)


class TypedChips:
    """Takes every line of input that is not a frame.

    Such lines also come from modem probes, boot logs and a line that echoes, so outside a
    game only "chips N" gets a reply, and inside one nothing that it says itself.
    """

    def __init__(self) -> None:
        self._game: chips.Game | None = None

    def reset(self) -> None:
        self._game = None

    def wants_echo(self, pending: str) -> bool:
        """Is this unfinished line a person's? Terminals such as screen and PuTTY do not echo."""
        typed = pending.lower()
        return (
            self._game is not None
            or (_START + " ").startswith(typed)
            or _asked_size(typed.split()) is not None
        )

    def line(self, text: str) -> str:
        """The line to print in reply, with its CR LF, or "" for none."""
        reply = self._reply(text.split())
        return reply + "\r\n" if reply else ""

    def _reply(self, words: list[str]) -> str:
        n = _asked_size(words)
        if n is not None:
            return self._begin(n)
        game = self._game
        if game is None or not words or _is_own_output(game, words):
            return ""
        if move := chips.parse_move(words):
            moved = game.move(*move)
            if moved is None:
                return self._end(game, f"more than {game.limit} moves")
            return str(int(moved))
        if answer := chips.parse_answer(words):
            game.answer(answer)
            return self._end(game, f"{chips.moves_text(game.moves)} of {game.limit}")
        return _SLIP

    def _begin(self, n: int) -> str:
        self._game = None
        try:
            self._game = random_game(n)
        except ValueError as error:
            return f"No game: {error}."
        return str(n)

    def _end(self, game: chips.Game, moves: str) -> str:
        self._game = None
        (x1, y1), (x2, y2) = game.reveal()
        return f"{game.verdict}: {moves}; the chips started at {x1} {y1} and {x2} {y2}."


def _asked_size(words: list[str]) -> int | None:
    if len(words) == 2 and words[0].lower() == _START and chips.is_number(words[1]):
        return int(words[1])
    return None


def _is_own_output(game: chips.Game, words: list[str]) -> bool:
    said = " ".join(words)
    return said in ("0", "1", str(game.n)) or said.startswith(
        (chips.PRESENTATION_ERROR, chips.ACCEPTED, chips.WRONG_ANSWER, "No game")
    )
