"""A sapper's rescue: running the first robot and, if it goes silent, sending a second."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from gridbot._client.board import Board, are_one_robot, internals
from gridbot._client.errors import NoAnswerError
from gridbot._errors import BoardError, InputError, RunError
from gridbot._games.arguments import require_callback, require_kind
from gridbot._games.route import Cell
from gridbot._games.runs import Progress, RunResult, Watch
from gridbot._games.sapper.formats import mine_cells, sapper_commands
from gridbot._games.sapper.model import SapperCommand, check_reading
from gridbot._games.sapper.plan import SapperPlan, plan_sapper
from gridbot._text import hints
from gridbot._transports.base import is_wifi
from gridbot_core.protocol import states
from gridbot_core.script.stops import position_unknown


@dataclass(frozen=True)
class Rescue:
    """`plan` is None unless the first robot was lost, and `second` unless another was sent."""

    first: RunResult
    plan: SapperPlan | None = None
    second: RunResult | None = None


def rescue(
    board: Board,
    program: Iterable[SapperCommand],
    *,
    mines: Iterable[Cell] = (),
    trail: str = "edges",
    resume: bool = False,
    send: bool = True,
    rescuer: Board | Callable[[], Board] | None = None,
    watch: Watch | None = None,
    planned: Callable[[RunResult, SapperPlan], None] | None = None,
    watch_rescue: Watch | None = None,
) -> Rescue:
    """Run a sapper on `board`. If a mine silences it, plan the way there and `send` a second.

    The second robot is `rescuer`, or what that function opens when the time comes. Without one it
    is the same robot, carried back. `planned` gets the first run and the plan before the second
    sets out. A silence that was only the link's raises RunError. `board.stop()` ends all of it.
    """
    require_kind(board, Board, "the board")
    token = board.stop_token()
    commands, mines = sapper_commands(program), mine_cells(mines)
    # What would fail later must fail before the first robot is lost.
    check_reading(trail)
    require_callback(watch, "watch")
    require_callback(planned, "planned")
    require_callback(watch_rescue, "watch_rescue")
    if not isinstance(rescuer, Board):
        require_callback(rescuer, "a rescuer that is not a Board")
    rescuer_token = rescuer.stop_token() if isinstance(rescuer, Board) else token

    def stopped() -> bool:
        return token.stopped or rescuer_token.stopped

    def until_stopped(robot: Board, show: Watch | None) -> Watch:
        def watch_robot(progress: Progress) -> None:
            if show:
                show(progress)
            if stopped() and progress.state not in states.OUTCOMES:
                robot.stop()

        return watch_robot

    first = board.run_sapper(
        commands, mines=mines, watch=until_stopped(board, watch), resume=resume
    )
    require_lost(board, first)
    if first.outcome != states.SILENT:
        return Rescue(first)
    plan = plan_sapper(commands[: first.commands_done], trail=trail)
    if planned:
        planned(first, plan)
    if not send or stopped():
        return Rescue(first, plan)

    with rescuer() if callable(rescuer) else nullcontext(rescuer or board) as robot:
        if are_one_robot(robot, board):
            robot.carry_back()
        second = robot.run_sapper(plan, mines=mines, watch=until_stopped(robot, watch_rescue))
        require_lost(robot, second)
    return Rescue(first, plan, second)


def require_lost(board: Board, run: RunResult) -> None:
    """Raise RunError if the run ended in a silence that was the link's.

    A dead line is as silent as a mine. If the board answers a greeting, it knows which it was.
    If it does not, only a person can tell.
    """
    if run.outcome != states.SILENT:
        return
    try:
        state = board.status().state
    except NoAnswerError:
        if may_be_lost_unheard(board):
            _ask_if_mined(board, run)
            return
        state = "not answering"
    except BoardError as error:
        raise _no_mine(run, str(error)) from None
    if state == states.SILENT:
        return
    cause = "its board has restarted" if state == states.IDLE else "the link failed"
    link = "range" if is_wifi(board.port) else "cable"
    raise _no_mine(
        run,
        f"{board.port}: no rescue was sent, because {cause}: the robot is {state}. Check the"
        f" {link} and the power. {hints.RESUME}",
    )


def may_be_lost_unheard(board: Board) -> bool:
    """May its board be out of reach after a mine? One that stays on its cable would answer."""
    return not board.info.simulated or is_wifi(board.port)


def _ask_if_mined(board: Board, run: RunResult) -> None:
    question = "The robot may only have lost its power or its link. Has it met a mine?"
    with suppress(InputError):  # nobody is there to answer
        if internals(board).preflight.ask(question):
            return
    raise _no_mine(
        run,
        f"{board.port}: no rescue was sent, because the robot does not answer, and nobody"
        f" confirmed that it met a mine. Check its power and its link. {hints.RESUME}",
    )


def _no_mine(run: RunResult, message: str) -> RunError:
    reason = f"stopped answering. {position_unknown(run.position)}"
    result = replace(run, outcome=states.STOPPED, reason=reason)
    return RunError(f"{message}\n{result}", result)
