"""host solve chips, host play chips."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import click

import gridbot
from gridbot._cli.chips_robots import ROBOT_OPTIONS, robot_game
from gridbot._cli.ctrl_z import on_ctrl_z
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import PORT_HELP, bundled, numbers
from gridbot._cli.output import deliver, json_option, result, say, wants_json
from gridbot._cli.paths import OUTPUT
from gridbot._cli.picture import picture_option, save_picture
from gridbot._cli.running import RunSettings
from gridbot._games.chips import person
from gridbot._games.chips.entry import play_as_entry
from gridbot._games.chips.game import ChipsGame, chosen_placement, explain
from gridbot._games.chips.knowledge import Placement
from gridbot._games.chips.transcript import Transcript
from gridbot._text.typed import typed_line
from gridbot_core.rules.chips import ACCEPTED, MAX_SIZE, MIN_SIZE, move_limit, placement

DEFAULT_SIZE = 8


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

    def __post_init__(self) -> None:
        if self.robots and self.port is not None:
            raise click.UsageError("Use either --port or --robots, not both.")
        if not self.robots and (self.cell is not None or self.lines or self.at_start):
            raise click.UsageError("--cell, --lines and --at-start are for a game with --robots.")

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
            RunSettings(port, None, self.cell, self.at_start, force=False, lines=self.lines)
            for port in self.robots
        )
        with robot_game(first, second, n, hidden) as game:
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
_game_and_robot_options = bundled(GameSettings, *_GAME_OPTIONS, *ROBOT_OPTIONS)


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

    from gridbot._render.live.watch import watch_chips

    with settings.open_game() as game, _keys(game, settings), watch_chips(game.n) as view:
        played = gridbot.solve_chips(game, watch=lambda so_far: view.update(so_far.moves))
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
    from gridbot._render.live.watch import show_chips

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
