"""The Chips page. Its work is the `game` as a transcript, and the `seed` that hid the chips.

`jury` says who knows where they are: the "page", the "board", or "nobody" for a game from a file.
"""

import random
from functools import lru_cache

from gridbot._errors import InputError
from gridbot._games.chips.arguments import board_size
from gridbot._games.chips.game import ChipsGame, explain, situation, solve_chips
from gridbot._games.chips.hints import Hints
from gridbot._games.chips.knowledge import Placement
from gridbot._games.chips.transcript import Transcript, parse_transcript, read_transcript
from gridbot._games.route import Cell
from gridbot._render.pictures.chips import draw_chips
from gridbot._render.pictures.picture import Picture
from gridbot._text.reader import Text
from gridbot._text.wording import place_text, sentence
from gridbot._web.actions.request import Handle, Reply, Request, Work, view_of
from gridbot_core.rules import chips as rules

_ANSWER_BOXES = ("first", "second")
_DIRECTIONS = {"U": "up", "D": "down", "L": "left", "R": "right"}


def view(request: Request) -> Reply:
    if not request.work["game"]:  # on the first visit, or from a link
        changes = _new_game(request, request.work["seed"] or _random_seed())
        work = {**request.work, **changes}
        return view(Request(page=request.page, work=work)) | Reply(changes=changes)
    transcript = _transcript(request.work["game"])
    cells = [_cell(request.work[name]) for name in _ANSWER_BOXES]
    rings = [Handle(cell, panel) for panel, cell in enumerate(cells) if cell]
    summary = _summary(transcript, hint=bool(request.work["hints"]))
    shown = view_of(_picture(request.work), [] if transcript.verdict else rings, summary)
    return Reply(view=shown, then="end")


def new(request: Request) -> Reply:
    return Reply(changes=_new_game(request, _random_seed()))


def move(request: Request) -> Reply:
    return move_in(_resumed(request), request)


def answer(request: Request) -> Reply:
    return answer_in(_resumed(request), request)


def solve(request: Request) -> Reply:
    """Let the solver find the same chips, from the beginning."""
    seed = request.number("seed", "the seed")
    return solve_in(ChipsGame(size_of(request), seed=seed), "page")


def point(request: Request) -> Reply:
    """A click on a chip's board names the cell where it started."""
    x, y = request.start
    return Reply(changes={_ANSWER_BOXES[request.panel]: f"{x} {y}"})


def open_file(request: Request) -> Reply:
    transcript = read_transcript(request.file)
    return Reply(changes=fresh(transcript, "nobody") | {"size": str(transcript.n)})


def save_file(request: Request) -> Reply:
    if request.value == "replay":
        return Reply(download=("chips.html", _picture(request.work).html()))
    return Reply(download=("chips-game.txt", request.work["game"]))


# The next five serve a game against a board too.


def size_of(request: Request) -> int:
    return board_size(request.number("size", "the board's size"))


def fresh(game: Transcript, jury: str) -> dict[str, str]:
    """The changes that put a new game on the page."""
    return {"game": str(game), "jury": jury, "first": "", "second": ""}


def move_in(game: ChipsGame, request: Request) -> Reply:
    chip, direction = request.value.split()
    game.move(int(chip), direction)
    return Reply(changes={"game": str(game.transcript)})


def answer_in(game: ChipsGame, request: Request) -> Reply:
    return Reply(changes={"game": str(game.answer(*_claim(request.work, game.n)))})


def solve_in(game: ChipsGame, jury: str) -> Reply:
    return Reply(changes=fresh(solve_chips(game), jury), then="play")


def _new_game(request: Request, seed: str) -> dict[str, str]:
    return fresh(Transcript(size_of(request)), "page") | {"seed": seed}


def _random_seed() -> str:
    return str(random.randrange(1_000_000))


@lru_cache(maxsize=2)
def _transcript(text: str) -> Transcript:
    return parse_transcript(Text("Game", text))


def _picture(work: Work) -> Picture:
    transcript = _transcript(work["game"])
    title = "Chips, against the board" if work["jury"] == "board" else "Chips"
    return draw_chips(transcript, title=title, deductions=bool(work["deductions"]))


def _resumed(request: Request) -> ChipsGame:
    """The page's jury, brought to where the game stands."""
    transcript = _transcript(request.work["game"])
    if transcript.verdict:
        raise InputError("this game is over. Press New game.")
    if request.work["jury"] != "page":
        raise InputError("this game came from a file, so it cannot be played on. Press New game.")
    game = ChipsGame(transcript.n, seed=request.number("seed", "the seed"))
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
    return f"{situation(transcript)} {_hint(transcript)}" if hint else situation(transcript)


def _hint(transcript: Transcript) -> str:
    hints = Hints(transcript.n)
    for chip_move in transcript.moves:
        hints.see(*chip_move)
    if chips := hints.answer():
        return f"Hint: answer {place_text(chips[0])} and {place_text(chips[1])}."
    chip, direction = hints.next_move()
    return f"Hint: move chip {chip} {_DIRECTIONS[direction]}."
