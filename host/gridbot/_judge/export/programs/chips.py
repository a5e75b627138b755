"""The validator, the interactor, the checker and the solutions of chips."""

import os
import sys

from gridbot._games.verdicts import RejectedError
from gridbot._judge.problems.chips import bad_line, no_answer, text_after_answer
from gridbot._text.reader import MAX_LINE
from gridbot_core.rules import chips as rules
from gridbot_core.rules.chips_solver import solve


def clean(test: bytes) -> str:
    game = _game(test)
    return f"{game.n} {rules.placement_text(game.reveal())}\n"


def interact(test: bytes) -> str:
    game = _game(test)
    _tell(game.n)
    while True:
        line = sys.stdin.buffer.readline(MAX_LINE + 1).decode("utf-8-sig", "replace")
        if not line:
            raise no_answer(game.moves)
        move = rules.parse_move(line.split()) if len(line) <= MAX_LINE else None
        if move is None:
            break
        moved = game.move(*move)
        if moved is None:
            raise RejectedError(rules.WRONG_ANSWER, f"more than {game.limit} moves")
        _tell(moved)

    answer = _right_answer(game, line)
    os.close(sys.stdout.fileno())  # a player may read until its input ends
    for extra in iter(lambda: sys.stdin.buffer.readline(MAX_LINE), b""):
        if extra.strip():
            raise text_after_answer(extra.decode("utf-8", "replace"))
    return answer


def check(test: bytes, output: bytes, _answer: bytes) -> str:
    """testlib judges run a checker on what the interactor wrote, which is the player's answer."""
    return f"it answers {_right_answer(_game(test), output.decode('utf-8', 'replace'))}"


def answer_to(test: bytes) -> str:
    return rules.answer_line(_game(test).reveal()) + "\n"


def right() -> None:
    print(rules.answer_line(solve(int(input()), _ask)), flush=True)


def forgets_the_other_chip() -> None:
    """Takes every blocked move for the edge of the board."""
    input()
    numbers = []
    for chip, direction in (1, "L"), (1, "D"), (2, "L"), (2, "D"):
        numbers.append(1)
        while _ask(chip, direction):
            numbers[-1] += 1
    print(1, *numbers, flush=True)


def never_answers() -> None:
    input()
    while True:
        _ask(1, "U")


def _ask(chip: int, direction: str) -> bool:
    print(rules.move_line(chip, direction), flush=True)
    return input().strip() == "1"


def _game(test: bytes) -> rules.Game:
    words = test.decode("ascii").split()
    if len(words) != 5 or not all(map(rules.is_number, words)):
        raise ValueError("expected 'N X1 Y1 X2 Y2'")
    n, *numbers = map(int, words)
    return rules.Game(n, rules.placement(numbers))


def _right_answer(game: rules.Game, line: str) -> str:
    claim = rules.parse_answer(line.split()) if len(line) <= MAX_LINE else None
    if claim is None:
        raise bad_line(game.moves + 1, line)
    if game.answer(claim) != rules.ACCEPTED:
        truth = rules.placement_text(game.reveal())
        reason = f"the chips started at {truth}, not at {rules.placement_text(claim)}"
        raise RejectedError(rules.WRONG_ANSWER, reason)
    return rules.answer_line(claim)


def _tell(number: int) -> None:
    try:  # noqa: SIM105 - importing contextlib would slow down every game
        os.write(sys.stdout.fileno(), b"%d\n" % number)
    except OSError:
        pass  # the player has stopped listening, and is judged on what it has written
