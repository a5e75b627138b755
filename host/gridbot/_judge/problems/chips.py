"""The cases of chips, in which a player talks with the jury a line at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, pairwise
from typing import cast

from gridbot._client.board import Board
from gridbot._games.arguments import require_kind
from gridbot._games.chips.game import ChipsGame, explain
from gridbot._games.chips.generate import generate_chips
from gridbot._games.chips.knowledge import Placement
from gridbot._games.chips.transcript import Transcript, parse_transcript
from gridbot._games.verdicts import PRESENTATION_ERROR, RejectedError
from gridbot._judge.case_files import built_in_rows, case_files
from gridbot._judge.program import Program, readable
from gridbot._judge.suite import Case, Outcome, Problem, Suite
from gridbot._render.pictures.chips import draw_chips
from gridbot._render.pictures.picture import Picture
from gridbot._text.files import FilePath
from gridbot._text.quoting import quoted
from gridbot._text.reader import MAX_LINE, Row, Text
from gridbot_core.rules import chips as rules

_SHAPE = "N X1 Y1 X2 Y2"


@dataclass(frozen=True)
class ChipsCase(Case):
    n: int
    chips: Placement | None  # None leaves it to the jury
    board: Board | None = field(default=None, compare=False)  # None is the PC's jury

    def __str__(self) -> str:
        return f"{self.n} {rules.placement_text(self.chips)}\n" if self.chips else f"{self.n}\n"

    def judge(self, program: Program) -> Outcome:
        game = ChipsGame(self.n, chips=self.chips, board=self.board)
        dialogue: list[str] = []
        verdict, reason = rules.ACCEPTED, ""
        try:
            _referee(game, program, dialogue)
        except RejectedError as rejected:
            verdict, reason = rejected.verdict, str(rejected)
            game.end(verdict)
        return Outcome(verdict, reason, "\n".join(dialogue).encode(), record=game.transcript)

    def draw(self, output: bytes, record: object) -> Picture:
        return draw_chips(cast(Transcript, record))

    def read_record(self, text: str) -> Transcript:
        return parse_transcript(Text(self.name, text))

    def smaller(self) -> Iterator["ChipsCase"]:
        """The same game without a column and a row that no chip stands on."""
        if self.chips is None or self.n == rules.MIN_SIZE:
            return
        columns, rows = zip(*self.chips, strict=True)
        for count in sorted({self.n // 2, self.n // 4, 1} - {0}, reverse=True):
            for x1, x2 in _without_lines(columns, self.n, count):
                for y1, y2 in _without_lines(rows, self.n, count):
                    if self.n - count >= rules.MIN_SIZE:
                        yield replace(self, n=self.n - count, chips=((x1, y1), (x2, y2)))


def chips_suite(cases: FilePath | None = None, *, board: Board | None = None) -> Suite:
    """The built-in games, or those in the folder or file `cases`. `board` is their jury."""
    if board is not None:
        require_kind(board, Board, "board")
    if cases is None:
        rows = built_in_rows("chips")
        found = [_case(row.words[0], row._replace(words=row.words[1:])) for row in rows]
    else:
        found = [case for path in case_files(cases) for case in _read_cases(Text.read(path))]
    return with_jury(Suite("chips", found, _random_case, cases), board)


def one_game(n: int, chips: Placement | None) -> Suite:
    return Suite("chips", [ChipsCase("given", n, chips)], _random_case)


def with_jury(suite: Suite, board: Board | None) -> Suite:
    def with_board(case: Case) -> Case:
        return replace(cast(ChipsCase, case), board=board)

    cases = [with_board(case) for case in suite.cases]
    return replace(suite, cases=cases, random_case=lambda seed: with_board(suite.random_case(seed)))


def _referee(game: ChipsGame, program: Program, dialogue: list[str]) -> None:
    """Raise RejectedError unless the program wins. Both sides' lines are added to `dialogue`."""

    def tell(number: int) -> None:
        dialogue.append(f"jury:    {number:d}")
        program.send(f"{number:d}")

    tell(game.n)
    while not game.transcript.verdict:
        line = program.read_line()
        done = len(game.transcript.moves)
        if line is None:
            raise no_answer(done)
        dialogue.append(f"program: {line.rstrip()}")
        if move := rules.parse_move(line.split()):
            tell(game.move(*move))
        elif answer := rules.parse_answer(line.split()):
            game.answer(*answer)
        else:
            raise bad_line(done + 1, line)

    if game.transcript.verdict != rules.ACCEPTED:
        raise RejectedError(rules.WRONG_ANSWER, explain(game.transcript))
    program.finish()
    if extra := readable(program.output.strip()[:MAX_LINE]).strip():
        dialogue.append(f"program: {extra}")
        raise text_after_answer(extra)


# The ways in which a program can break the protocol, here and in an exported interactor.
def no_answer(moves: int) -> RejectedError:
    reason = f"its output ended after {rules.moves_text(moves)}, with no answer"
    return RejectedError(PRESENTATION_ERROR, reason)


def bad_line(number: int, line: str) -> RejectedError:
    reason = f"line {number} is {quoted(line.strip())}, not '0 id c' or '1 x1 y1 x2 y2'"
    return RejectedError(PRESENTATION_ERROR, reason)


def text_after_answer(text: str) -> RejectedError:
    return RejectedError(PRESENTATION_ERROR, f"{quoted(text.strip())} follows its answer")


def _random_case(seed: int) -> ChipsCase:
    return ChipsCase(f"random-{seed}", *generate_chips(seed))


def _without_lines(lines: tuple[int, ...], n: int, count: int) -> Iterator[list[int]]:
    """Where the chips' columns or rows are once `count` empty ones are cut from one gap."""
    for before, after in pairwise(sorted({0, *lines, n + 1})):
        if after - before > count:
            yield [line - count if line >= after else line for line in lines]


def _read_cases(text: Text) -> list[ChipsCase]:
    """Each game is "N X1 Y1 X2 Y2", on one line or over several."""
    cases = []
    game = None
    for row in dropwhile(_is_title, text.rows()):
        game = row if game is None else game._replace(words=game.words + row.words)
        if len(game.words) >= 5:
            cases.append(_case(f"{text.name}, line {game.line}", game))
            game = None
    if game:
        game.expect(_SHAPE)
    if not cases:
        raise Row(text.name, 1, []).error(f"expected a game, as {_SHAPE!r}, but found none")
    return cases


def _is_title(row: Row) -> bool:
    """No count would show that a game is missing, so one with a mistyped number is not skipped."""
    row.refuse_setting()
    looks_like_a_game = len(row.words) == 5 and sum(map(rules.is_number, row.words)) == 4
    return row.is_title() and not looks_like_a_game


def _case(name: str, row: Row) -> ChipsCase:
    row.expect(_SHAPE)
    n, *numbers = (row.number(index) for index in range(5))
    chips = rules.placement(numbers)
    with row.reporting_errors():
        rules.check_placement(n, chips)
    return ChipsCase(name, n, chips)


PROBLEM = Problem(
    "chips",
    words="chips?|fishk[ai]|фишки|фишка",
    mark=r"""["'][ 012]*(U|[UDLR]{4})(\\n)?["']""",  # only chips move up
    suite=chips_suite,
)
