"""The commands of chips: solve, play, show and generate."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import click

import gridbot
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import (
    PORT_HELP,
    bundled,
    chosen_seed,
    numbers,
    output_option,
    seed_option,
)
from gridbot._cli.output import deliver, json_option, result, say, wants_json
from gridbot._cli.paths import FILE, OUTPUT
from gridbot._cli.picture import (
    drawing_option,
    picture_option,
    save_picture,
    title_of,
    title_option,
    worksheet_option,
    worksheet_picture_option,
)
from gridbot._cli.recording import second_robots
from gridbot._cli.running import (
    RunSettings,
    at_start_option,
    cell_option,
    connect_for_run,
    lines_option,
    record_run_option,
)
from gridbot._cli.signals import on_ctrl_z, signals_stop_the_robot
from gridbot._errors import InputError
from gridbot._games.chips import person
from gridbot._games.chips.entry import play_as_entry
from gridbot._games.chips.game import ChipsGame, chosen_placement, explain
from gridbot._games.chips.knowledge import Placement
from gridbot._games.chips.transcript import Transcript
from gridbot._render.live.watch import watching
from gridbot._text.typed import typed_line
from gridbot._text.wording import place_text
from gridbot_core.rules.chips import (
    ACCEPTED,
    MAX_SIZE,
    MIN_SIZE,
    move_limit,
    placement,
    placement_text,
)

DEFAULT_SIZE = 8
MAX_GAMES = 10_000


def _two_ports(text: str) -> tuple[str, str]:
    first, _, second = (port.strip() for port in text.partition(","))
    if not (first and second) or "," in second:
        raise ValueError(f"{text!r} is not two ports with a comma between them, such as sim,sim.")
    return first, second


_ROBOT_OPTIONS = (
    click.option(
        "--robots",
        type=_two_ports,
        metavar="PORT1,PORT2",
        help="Play with two robots in a walled arena as the chips. sim,sim needs no hardware.",
    ),
    cell_option,
    lines_option,
    at_start_option,
    record_run_option,
)


@contextmanager
def _robot_game(
    first: RunSettings, second: RunSettings, n: int, chips: Placement | None
) -> Iterator["gridbot.RobotChipsGame"]:
    _require_two_boards(first.port or "", second.port or "")
    with signals_stop_the_robot(), connect_for_run(first) as one, connect_for_run(second) as other:
        yield gridbot.RobotChipsGame(n, one, other, chips=chips)


def _require_two_boards(first: str, second: str) -> None:
    if "sim" not in (first, second):
        from gridbot._transports.search import same_board

        if same_board(first, second):
            raise click.UsageError("--robots names one board twice. `host ports` lists them all.")


@dataclass(frozen=True)
class GameSettings:
    """The flags that set up a game and keep its record."""

    n: int | None
    chips: tuple[int, ...] | None
    seed: int | None
    port: str | None
    transcript: str | None
    picture: str | None
    robots: tuple[str, str] | None = None
    cell: int | None = None
    lines: bool = False
    at_start: bool = False
    record: str | None = None

    def __post_init__(self) -> None:
        if self.robots and self.port is not None:
            raise click.UsageError("Use either --port or --robots, not both.")
        if not self.robots and (self.cell is not None or self.lines or self.at_start):
            raise click.UsageError("--cell, --lines and --at-start are for a game with --robots.")
        if self.record and not self.robots:
            raise click.UsageError("--record is for a game with --robots. Use --transcript.")

    @property
    def sets_up_a_game(self) -> bool:
        return (self.n, self.chips, self.seed, self.robots) != (None, None, None, None)

    def game(self) -> tuple[int, Placement | None]:
        """The size and the chips. Ask before opening the port, as a bad game raises."""
        n = self.n or DEFAULT_SIZE
        return n, chosen_placement(n, placement(self.chips) if self.chips else None, self.seed)

    @contextmanager
    def jury_board(self) -> Iterator["gridbot.Board | None"]:
        if self.port is None:
            yield None
        else:
            with connect(self.port) as board:
                yield board

    @contextmanager
    def open_game(self, deductions: bool = True) -> Iterator[ChipsGame]:
        """If robots cannot finish it, the moves that they made are still kept."""
        n, hidden = self.game()
        if not self.robots:
            with self.jury_board() as board:
                yield ChipsGame(n, chips=hidden, board=board)
            return
        if hidden and self.seed is not None and "sim" not in self.robots:
            (x1, y1), (x2, y2) = hidden
            say(f"Put robot 1 on the cell {x1} {y1}, and robot 2 on {x2} {y2}.")
        first, second = (
            RunSettings(
                port, None, self.cell, self.at_start, force=False, lines=self.lines, record=record
            )
            for port, record in zip(
                self.robots, (self.record, second_robots(self.record)), strict=True
            )
        )
        with _robot_game(first, second, n, hidden) as game:
            try:
                yield game
            except (gridbot.BoardError, KeyboardInterrupt):
                self.keep(game.transcript, deductions)
                raise

    def keep(self, played: Transcript, deductions: bool = True) -> None:
        """Give the game's facts to --json, and write the files that were asked for."""
        moves, limit = len(played.moves), move_limit(played.n)
        result(n=played.n, moves=moves, limit=limit, answer=played.answer, chips=played.chips)
        if self.transcript and (text := deliver(str(played), self.transcript)):
            result(text, transcript=text)
        if self.picture:
            save_picture(self.picture, gridbot.draw_chips(played, deductions=deductions))


_CELLS = "X1,Y1,X2,Y2"
_GAME_OPTIONS = (
    click.option(
        "-n",
        type=click.IntRange(MIN_SIZE, MAX_SIZE),
        metavar="N",
        help=f"The board has N x N cells. The default is {DEFAULT_SIZE}.",
    ),
    click.option(
        "--chips", type=numbers(_CELLS), metavar=_CELLS, help="Hide the chips on these two cells."
    ),
    click.option(
        "--seed",
        type=int,
        metavar="S",
        help="Hide the chips by this seed, so that the game can be repeated.",
    ),
    click.option("--port", metavar="PORT", help=f"Let this board be the jury. {PORT_HELP}"),
    link_options,
    click.option(
        "--transcript",
        type=OUTPUT,
        metavar="FILE",
        help='Write the game to FILE; "-" is stdout.',
    ),
    picture_option,
)
game_options = bundled(GameSettings, *_GAME_OPTIONS)
_game_and_robot_options = bundled(GameSettings, *_GAME_OPTIONS, *_ROBOT_OPTIONS)


@click.command(epilog="Example: host solve chips --port sim -n 50 --seed 1")
@_game_and_robot_options
@json_option
def solve(settings: GameSettings) -> None:
    """Find the chips in at most 3n - 1 moves.

    With no options it acts as a contest entry, and talks to a jury on stdin and stdout. With -n,
    --chips or --seed it plays a game on the PC, with --port against a board, and with --robots
    on a real floor.
    """
    if not settings.sets_up_a_game and settings.port is None:
        if wants_json() or settings.transcript == "-":
            raise click.UsageError(
                "Without -n or --port, the solver talks to a jury on stdout, so it cannot print"
                " anything else there. Add one of them."
            )
        if sys.stdin.isatty():
            say(
                "You are the jury: type the board's size, and then 1 (moved) or 0 (blocked) after"
                " each move. To only watch a game, press Ctrl-C and add -n 5."
            )
        settings.keep(play_as_entry(result))
        return

    from gridbot._render.live.chips import ChipsView

    with settings.open_game() as game, _keys(game, settings), watching(ChipsView(game.n)) as show:
        played = gridbot.solve_chips(game, watch=lambda so_far: show(so_far.moves))
    _conclude(played, settings)


@click.command(epilog="Example: host play chips -n 5")
@_game_and_robot_options
@click.option(
    "--hide-deductions",
    is_flag=True,
    help="Show only the replies, without the possible cells or hints.",
)
@json_option
def play(settings: GameSettings, hide_deductions: bool) -> None:
    """Find the chips yourself.

    Type each move as the problem's statement writes it, or in a short form such as "1 u". Type
    "hint" for a suggestion. The jury is on the PC, unless you give --port or --robots.
    """
    from gridbot._render.live.chips import show_chips

    def show(so_far: Transcript) -> None:
        show_chips(so_far.n, so_far.moves)

    with settings.open_game(not hide_deductions) as game:
        played = person.play(
            game,
            listen=_prompted_line,
            reply=lambda line: result(f"{line}\n"),
            advise=say,
            show=None if hide_deductions else show,
        )
    _conclude(played, settings, not hide_deductions)


@click.command(epilog="Example: host show chips chips-game.txt -o chips.html")
@click.argument("transcript", type=FILE)
@drawing_option
@title_option
@worksheet_option
def show(transcript: str, output: str, title: str | None, worksheet: bool) -> None:
    """Draw a game: where each chip may have started, move by move."""
    game = gridbot.read_transcript(transcript)
    draw = gridbot.chips_worksheet if worksheet else gridbot.draw_chips
    save_picture(output, draw(game, title=title or title_of("Chips", transcript)))


@click.command(epilog="Example: host generate chips --seed 7 --games 20 -o games.txt")
@seed_option
@click.option(
    "-n",
    type=click.IntRange(MIN_SIZE, MAX_SIZE),
    metavar="N",
    help="The board's size. Without it, the seed chooses one for each game.",
)
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    default=1,
    show_default=True,
    metavar="K",
    help="The number of games.",
)
@output_option
@worksheet_picture_option
def generate(
    seed: int | None, n: int | None, games: int, output: str | None, picture: str | None
) -> None:
    """Make games for `judge chips --cases`. Each is a line "N X1 Y1 X2 Y2"."""
    if picture and games > 1:
        raise InputError("a worksheet shows one game. Give --picture or --games.")
    seed = chosen_seed(seed)
    first = seed * MAX_GAMES  # so that no two seeds share a run of games
    made = [gridbot.generate_chips(first + number, n=n) for number in range(games)]
    result(deliver("".join(f"{size} {placement_text(cells)}\n" for size, cells in made), output))
    if picture:
        size, cells = made[0]
        first_start, second_start = map(place_text, cells)
        say(f"The worksheet's answer: chip 1 started on {first_start}, chip 2 on {second_start}.")
        game = gridbot.solve_chips(gridbot.ChipsGame(size, chips=cells))
        save_picture(picture, gridbot.chips_worksheet(game, title=f"Chips, exercise {seed}"))


def _keys(game: ChipsGame, settings: GameSettings) -> AbstractContextManager[None]:
    if not settings.robots:
        return on_ctrl_z()
    from gridbot._cli.keys import control_keys

    assert isinstance(game, gridbot.RobotChipsGame)
    return control_keys(game)


def _conclude(played: Transcript, settings: GameSettings, deductions: bool = True) -> None:
    reason = explain(played, settings.game()[1])
    heading = played.verdict or "Please confirm"
    result(f"{heading}: {reason}.\n", verdict=played.verdict, reason=reason)
    settings.keep(played, deductions)
    if played.verdict not in (ACCEPTED, None):
        raise click.exceptions.Exit(1)


def _prompted_line() -> str | None:
    if sys.stdin.isatty():
        click.echo("> ", nl=False, err=True)
    return typed_line()
