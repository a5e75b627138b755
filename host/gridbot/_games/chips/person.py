"""A person plays: lines in, replies out."""

import re
from collections.abc import Callable

from gridbot._games.chips.game import ChipsGame, situation
from gridbot._games.chips.hints import Hints
from gridbot._games.chips.transcript import Transcript
from gridbot._text.quoting import quoted
from gridbot_core.rules import chips as rules

HELP = """\
  1 u             try to move chip 1 up (y + 1); d is down, r is right (x + 1) and l is left
  2 u             the same for chip 2. The contest's form, "0 2 U", works too.
  1 X1 Y1 X2 Y2   answer: type 1, then the cells where chip 1 and chip 2 started
  hint            suggest a good next move
  quit            give up"""

_MOVE = re.compile(r"(?:0 )?([12]) ?(u|d|r|l|up|down|right|left)")


def play(
    game: ChipsGame,
    listen: Callable[[], str | None],
    reply: Callable[[str], None],
    advise: Callable[[str], None],
    show: Callable[[Transcript], None] | None,
) -> Transcript:
    """`listen` gives a line, or None at the end. `reply` gets what the statement's jury would
    print, `advise` all other words, and `show` the game after each move. Without `show` the
    deductions are the person's to make, so there are no hints either.
    """
    hints = Hints(game.n)
    commands = "\n".join(line for line in HELP.split("\n") if show or "hint" not in line)
    advise(f"Two chips are hidden on the cells 1 1 to {game.n} {game.n}. Find where they started.")
    advise(commands)
    reply(str(game.n))
    advise(situation(game.transcript))
    while not game.over:
        line = listen()
        said = "quit" if line is None else " ".join(line.lower().replace(",", " ").split())
        if said in ("quit", "q", "exit"):
            game.end(rules.PRESENTATION_ERROR)
        elif said in ("hint", "h", "?"):
            advise(f"Hint: {hints.hint()}" if show else "There are no hints in this game.")
        elif said == "help":
            advise(commands)
        elif move := _MOVE.fullmatch(said):
            moved = game.move(int(move[1]), move[2][0].upper())
            if not game.over:
                hints.see(*game.transcript.moves[-1])
                reply(f"{moved:d}")
                if show:
                    show(game.transcript)
                advise(situation(game.transcript))
        elif answer := rules.parse_answer(said.split()):
            try:
                rules.check_placement(game.n, answer)
            except ValueError as error:
                advise(f"That answer is not possible: {error}. Try again.")
            else:
                game.answer(*answer)
        elif said:
            advise(f"{quoted(said)} is not a move or an answer, so it did not count. Try 'help'.")
    return game.transcript
