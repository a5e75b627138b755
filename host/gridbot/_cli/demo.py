"""host demo: all three problems on one board, with no file to bring."""

import math
import time

import click

import gridbot
from gridbot._cli.examples import examples_folder
from gridbot._cli.output import result, say
from gridbot._cli.rescue import ShownRescue
from gridbot._cli.running import RunSettings, attended, conclude, move_options, open_board, report
from gridbot._cli.signals import on_ctrl_z
from gridbot._games.chips.game import explain
from gridbot._render.live import on_terminal
from gridbot._render.live.boat import BoatView
from gridbot._render.live.chips import ChipsView
from gridbot._render.live.watch import watching

_MINE = (12, 6)  # on the last command of sapper-mine.txt
_READING = 3.0  # seconds to read what comes next
_CHIPS_MOVE = 0.2  # seconds


@click.command(
    epilog="Example: host demo --port /dev/ttyACM0",
    context_settings={"default_map": {"port": "sim"}},
)
@move_options
def demo(settings: RunSettings) -> None:
    """See all three problems solved, on any board."""
    paced = on_terminal() and settings.speed != math.inf
    with open_board(settings) as board:
        _boat(board, paced)
        _sapper(board, paced)
        _chips(board, paced)
    say("\nNext: `host examples DIR` writes out these files and more, to change and to run.")


def _boat(board: "gridbot.Board", paced: bool) -> None:
    _introduce("1 of 3: the boat", "It must sail from 0 0 to 39 39 and touch no radar's beam.")
    plan = gridbot.plan_boat(gridbot.read_field(examples_folder() / "boat-wait.dat"))
    assert plan.commands
    say(f"It cannot stand still, so it waits by turning back.\n{plan.reason}")
    result(str(plan))
    _pause(_READING, paced)
    with attended(board, BoatView(plan.field, plan.commands, board.world)) as watch:
        run = board.run_boat(plan.commands, plan.field, watch=watch)
    conclude(run)


def _sapper(board: "gridbot.Board", paced: bool) -> None:
    _introduce("2 of 3: the sapper", "A robot reports after each command, until it meets a mine.")
    program = gridbot.read_sapper_program(examples_folder() / "sapper-mine.txt")
    _pause(_READING, paced and board.info.simulated)
    board.carry_back()

    def explain_route(plan: "gridbot.SapperPlan") -> None:
        say(f"A second robot takes the shortest way there on the safe trail: {plan.length} cells.")
        _pause(_READING, paced and board.info.simulated)

    ended = ShownRescue(board, program, [_MINE], planned=explain_route).run()
    if not ended.plan:
        report(ended.first)
    if not ended.second:
        raise click.exceptions.Exit(1)
    conclude(ended.second)


def _chips(board: "gridbot.Board", paced: bool) -> None:
    _introduce("3 of 3: the chips", "The board hides two chips, and says only if a push moved one.")
    _pause(_READING, paced)
    game = gridbot.ChipsGame(12, chips=((9, 7), (4, 10)), board=board)
    with on_ctrl_z(), watching(ChipsView(game.n)) as show:

        def watch(so_far: "gridbot.Transcript") -> None:
            show(so_far.moves)
            _pause(_CHIPS_MOVE, paced)

        played = gridbot.solve_chips(game, watch=watch)
    result(f"{played.verdict}: {explain(played)}.\n")
    if played.answer != played.chips:
        raise click.exceptions.Exit(1)


def _introduce(heading: str, task: str) -> None:
    say(f"\n== {heading} ==\n{task}")


def _pause(seconds: float, paced: bool) -> None:
    if paced:
        time.sleep(seconds)
