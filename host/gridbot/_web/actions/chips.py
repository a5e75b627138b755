"""The Chips page. Its work is the `game` as a transcript, and the `seed` that hid the chips.

An empty game is a new one of that `size`. The `jury` is the "page" or the "board", and the `player`
is the "solver" or else the user.
"""

import random
from functools import lru_cache

from gridbot._errors import InputError
from gridbot._games.chips.game import ChipsGame, explain, situation, solve_chips
from gridbot._games.chips.hints import Hints
from gridbot._games.chips.knowledge import Knowledge, Placement
from gridbot._games.chips.transcript import (
    Transcript,
    board_size,
    parse_transcript,
    read_transcript,
)
from gridbot._games.route import Cell
from gridbot._render.pictures.chips import draw_chips
from gridbot._render.pictures.picture import Picture
from gridbot._text.reader import Text
from gridbot._text.wording import place_text, sentence
from gridbot._web.actions.request import Handle, Reply, Request, Work, opened, view_of
from gridbot_core.rules import chips as rules
from gridbot_core.rules.chips_solver import explains

_ANSWER_BOXES = ("first", "second")
_DIRECTIONS = {"U": "up", "D": "down", "L": "left", "R": "right"}


def view(request: Request) -> Reply:
    work, transcript = request.work, transcript_of(request)
    cells = [_cell(work[name]) for name in _ANSWER_BOXES]
    rings = [Handle(cell, panel) for panel, cell in enumerate(cells) if cell]
    shown = view_of(
        _picture(request),
        [] if _is_over(transcript) else rings,
        summary=_summary(transcript, hint=bool(work["hints"])),
        valid=transcript.verdict == rules.ACCEPTED if transcript.verdict else None,
        conceals=work["player"] == "solver",
    )
    return Reply(view=shown, changes={"next_size": str(transcript.n)}, then="end")


def new(request: Request) -> Reply:
    return document(request, "Game", Transcript(next_size(request)), seed=str(_random_seed()))


def move(request: Request) -> Reply:
    seed = _seed(request)
    return Reply(changes=moved(_resumed(request, seed), request) | {"seed": str(seed)})


def answer(request: Request) -> Reply:
    seed = _seed(request)
    return Reply(changes=answered(_resumed(request, seed), request) | {"seed": str(seed)})


def solve(request: Request) -> Reply:
    """Let the solver find the same chips, from the beginning."""
    if request.work["jury"] == "board" and not transcript_of(request).chips:
        raise InputError("only the board knows these chips. Finish the game first.")
    seed = _seed(request)
    game = ChipsGame(transcript_of(request).n, seed=seed)
    return solve_in(game, request, seed=str(seed))


def point(request: Request) -> Reply:
    """A click on a chip's board names the cell where it started."""
    x, y = request.start
    return Reply(changes={_ANSWER_BOXES[request.panel]: f"{x} {y}"})


def open_file(request: Request) -> Reply:
    transcript = read_transcript(request.file)
    reply = document(request, request.file, transcript, seed=str(_seed_that_fits(transcript)))
    if not (transcript.chips or _is_over(transcript)):
        reply["notice"] = "The file does not name the chips. They are where all its replies fit."
    return reply


def save_file(request: Request) -> Reply:
    if request.value == "replay":
        return Reply(download=("chips.html", _picture(request).html()))
    return Reply(download=("chips-game.txt", str(transcript_of(request))))


# The next six serve a game against a board too.


def transcript_of(request: Request) -> Transcript:
    if request.work["game"]:
        return _parsed(request.work["game"])
    return Transcript(board_size(request.number("size", "the board's size")))


def next_size(request: Request) -> int:
    return board_size(request.number("next_size", "the board's size"))


def document(request: Request, name: str, game: Transcript, **values: str) -> Reply:
    values |= {choice: request.work[choice] for choice in ("hints", "deductions")}
    return opened(name, game=str(game), size=str(game.n), **values)


def moved(game: ChipsGame, request: Request) -> dict[str, str]:
    chip, direction = request.value.split()
    game.move(int(chip), direction)
    return _played(game.transcript)


def answered(game: ChipsGame, request: Request) -> dict[str, str]:
    return _played(game.answer(*_claim(request.work, game.n)))


def solve_in(game: ChipsGame, request: Request, **values: str) -> Reply:
    solved = solve_chips(game)
    values.setdefault("seed", str(_seed_that_fits(solved)))
    reply = document(request, "The solver's game", solved, player="solver", **values)
    return reply | Reply(then="play")


def _played(transcript: Transcript) -> dict[str, str]:
    """Once a board has shown its chips, the seed names them too, for a link and the solver."""
    seed = str(_seed_that_fits(transcript)) if transcript.chips else ""
    return {"game": str(transcript), "seed": seed}


def _random_seed() -> int:
    return random.randrange(1_000_000)


def _seed(request: Request) -> int:
    """The work's seed if it fits the game. A link to a board's unfinished game has none."""
    transcript = transcript_of(request)
    seed = request.number("seed", "the seed") if request.work["seed"] else _random_seed()
    chips = rules.seeded_placement(transcript.n, seed)
    fits = transcript.chips in (None, chips) and explains(transcript.n, chips, transcript.moves)
    return seed if fits else _seed_that_fits(transcript)


def _seed_that_fits(transcript: Transcript) -> int:
    """The inverse of `seeded_placement`, for the game's chips or any that fit its replies."""
    n = transcript.n
    first, second = ((y - 1) * n + x - 1 for x, y in transcript.chips or _fitting(transcript))
    seed = (second - first - 1) % (n * n) * n * n + first
    for _ in range(3):
        seed ^= seed >> 15 ^ seed >> 30
        seed = (seed - 1) * pow(0x9E3779B1, -1, 2**32) % 2**32
    return seed


def _fitting(transcript: Transcript) -> Placement:
    n, moves = transcript.n, transcript.moves
    firsts, seconds = Knowledge(n, moves).cells()
    first = random.choice(sorted(firsts))
    placements = ((first, second) for second in random.sample(sorted(seconds), len(seconds)))
    return next(chips for chips in placements if explains(n, chips, moves))


@lru_cache(maxsize=2)
def _parsed(text: str) -> Transcript:
    return parse_transcript(Text("Game", text))


def _is_over(transcript: Transcript) -> bool:
    return bool(transcript.verdict or transcript.answer or transcript.chips)


def _picture(request: Request) -> Picture:
    work = request.work
    title = "Chips, against the board" if work["jury"] == "board" else "Chips"
    return draw_chips(transcript_of(request), title=title, deductions=bool(work["deductions"]))


def _resumed(request: Request, seed: int) -> ChipsGame:
    """The page's jury, brought to where the game stands."""
    transcript = transcript_of(request)
    if _is_over(transcript):
        raise InputError("this game is over. Press New game.")
    game = ChipsGame(transcript.n, seed=seed)
    for chip, direction, _ in transcript.moves:
        game.move(chip, direction)
    return game


def _cell(text: str) -> Cell | None:
    words = text.replace(",", " ").split()
    if len(words) == 2 and all(map(rules.is_number, words)):
        return int(words[0]), int(words[1])
    return None


def _claim(work: Work, n: int) -> Placement:
    first, second = (_cell(work[name]) for name in _ANSWER_BOXES)
    if not (first and second):
        raise InputError("click the cell where each chip started, or type it as in 3 4.")
    try:
        rules.check_placement(n, (first, second))
    except ValueError as error:
        raise InputError(f"that answer is not possible: {error}.") from None
    return first, second


def _summary(transcript: Transcript, hint: bool) -> str:
    if transcript.verdict:
        return f"{transcript.verdict}. {sentence(explain(transcript))}"
    if _is_over(transcript):
        return sentence(explain(transcript))
    return f"{situation(transcript)} {_hint(transcript)}" if hint else situation(transcript)


def _hint(transcript: Transcript) -> str:
    hints = Hints(transcript.n)
    for chip_move in transcript.moves:
        hints.see(*chip_move)
    if chips := hints.answer():
        return f"Hint: answer {place_text(chips[0])} and {place_text(chips[1])}."
    chip, direction = hints.next_move()
    return f"Hint: move chip {chip} {_DIRECTIONS[direction]}."
