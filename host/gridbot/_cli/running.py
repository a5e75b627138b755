"""What every command that moves the robot shares: its options, its view and its ending."""

import functools
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar

import click

import gridbot
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import PORT_HELP, bundled, port_option, positive_number, world_option
from gridbot._cli.output import result, say
from gridbot._cli.recording import record_option, saved
from gridbot._cli.signals import signals_stop_the_robot
from gridbot._render.live.watch import View, watching
from gridbot_core.protocol import states

if TYPE_CHECKING:
    from gridbot._games.runs import Watch

WATCHABLE_SPEED = 10

OpenView = Callable[[], AbstractContextManager["Watch | None"]]


@dataclass(frozen=True)
class RunSettings:
    port: str | None
    speed: float | None
    cell: int | None
    at_start: bool
    force: bool
    store: bool = False
    resume: bool = False
    lines: bool = False
    world: str | None = None
    record: str | None = None

    any_robot_has_a_world: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.store and self.resume:
            raise click.UsageError("--store and --resume cannot be used together.")
        if self.record and self.port is None:
            raise click.UsageError("--record needs a board: add --send PORT.")
        if self.record and self.store:
            raise click.UsageError(
                "--store and --record cannot be used together, since a stored program runs without"
                " the PC. After a fault, `host log --record` saves its last seconds."
            )
        if self.port is None and (self.store or self.resume):
            raise click.UsageError("--store and --resume need a board: add --send PORT.")
        if self.world is not None and self.port != "sim" and not self.any_robot_has_a_world:
            raise click.UsageError(
                "--world is only for a simulated robot, so add --port sim. To simulate the robot"
                " of a profile in a world, use `host sim --board NAME --world FILE`."
            )

    @functools.cached_property
    def map(self) -> "gridbot.World | None":
        return None if self.world is None else gridbot.read_world(self.world)


class ScriptSettings(RunSettings):
    any_robot_has_a_world = True  # A physical one has its goals and its paint.


def _speed(text: str) -> float:
    return math.inf if text.lower() == "max" else positive_number(text)


_send_option = click.option(
    "--send", "--port", "port", metavar="PORT", help=f"Also run it on this board. {PORT_HELP}"
)
cell_option = click.option(
    "--cell",
    type=int,
    metavar="MM",
    help="The size of a cell. The default comes from the robot's profile.",
)
at_start_option = click.option(
    "--at-start", is_flag=True, help="Do not ask whether the robot stands at the start."
)
lines_option = click.option(
    "--lines", is_flag=True, help="Follow a grid of dark tape on the floor."
)
record_run_option = record_option(
    "Record the robot's path, motors and sensors, for `host show run`."
)
_MOVING = (
    click.option(
        "--speed",
        type=_speed,
        metavar="N|max",
        help=f"A simulated robot's speed, in cells a second. The default is {WATCHABLE_SPEED} on a"
        " terminal, and max otherwise.",
    ),
    lines_option,
    cell_option,
    at_start_option,
    click.option("--force", is_flag=True, help="Move even if the checks before a run fail."),
    world_option,
    record_run_option,
    link_options,
)
_STORE = click.option(
    "--store",
    is_flag=True,
    help="Save the program on the board, to be started with the board's button.",
)
_PROGRAM = (
    _STORE,
    click.option(
        "--resume",
        is_flag=True,
        help="Continue a run that was interrupted when the connection was lost.",
    ),
)


send_options = bundled(RunSettings, _send_option, *_MOVING, *_PROGRAM)
run_options = bundled(RunSettings, port_option, *_MOVING, *_PROGRAM)
script_options = bundled(ScriptSettings, port_option, *_MOVING, _STORE)
move_options = bundled(RunSettings, port_option, *_MOVING)
mouse_options = bundled(ScriptSettings, port_option, *_MOVING)


def connect_for_run(settings: RunSettings) -> "gridbot.Board":
    from gridbot._client.prompts import ask_on_terminal
    from gridbot._text.typed import typed_line

    speed = settings.speed or (WATCHABLE_SPEED if sys.stderr.isatty() else math.inf)
    board = connect(
        settings.port or "",
        speed=speed,
        cell=settings.cell,
        at_start=settings.at_start,
        force=settings.force,
        lines=settings.lines,
        world=settings.map,
        ask=lambda question: ask_on_terminal(question, typed_line),
    )
    if settings.record:
        _record(board, settings.record)
    if settings.speed and not board.info.simulated:
        say("Note: --speed is for simulated robots. This robot drives at the speed in its profile.")
    return board


def _record(board: "gridbot.Board", path: str) -> None:
    """The file is written as the command ends, so that a failure to write hides no outcome."""
    from gridbot._client.board import internals
    from gridbot._client.recording import Recorder

    recording = Recorder(internals(board).link, None).recording

    def save() -> None:
        if recording.samples:
            recording.save(path)
        say(saved(path, recording))

    click.get_current_context().call_on_close(save)


@contextmanager
def open_board(settings: RunSettings) -> Iterator["gridbot.Board"]:
    """Connect, and see to it that a run cut short still says where the robot is."""
    from gridbot._client.results import RunInterrupt

    with signals_stop_the_robot():
        try:
            with connect_for_run(settings) as board:
                yield board
        except gridbot.RunError as error:
            result(**asdict(error.result))
            raise
        except RunInterrupt as interrupt:
            report(interrupt.result)
            raise


class Attendant(AbstractContextManager["Attendant"]):
    """A run's `watch`. The keys and the view begin with its first call, after any question.

    `close` ends them, until it is called again.
    """

    def __init__(self, board: "gridbot.Board", open_view: OpenView) -> None:
        self._board, self._open_view = board, open_view
        self._opened: ExitStack | None = None
        self._show: Watch | None = None

    def __call__(self, progress: "gridbot.Progress") -> None:
        if self._opened is None:
            from gridbot._cli.keys import control_keys

            self._opened = ExitStack()
            self._opened.enter_context(control_keys(self._board))
            self._show = self._opened.enter_context(self._open_view())
        if self._show:
            self._show(progress)
        if progress.state == states.SILENT:
            from gridbot._client.rescue import may_be_lost_unheard

            if may_be_lost_unheard(self._board):
                self.close()  # A question may follow, whose answer the keys would swallow.

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        opened, self._opened, self._show = self._opened, None, None
        if opened:
            opened.close()


def attended(board: "gridbot.Board", view: View["gridbot.Progress"]) -> Attendant:
    """For a program, whose view needs only the progress."""
    return Attendant(board, lambda: watching(view))


@contextmanager
def world_view(board: "gridbot.Board") -> Iterator["Watch | None"]:
    """The view of a robot with no route to show: its world and its track, if it has a world."""
    if board.world is None:
        yield None
        return
    from gridbot._render.live.world import WorldView

    with watching(WorldView(board.world, painted=lambda: board.painted)) as show:
        try:
            yield lambda _: show(board.track)
        finally:
            show(board.track)


def report(run: "gridbot.RunResult") -> None:
    if traceback := getattr(run, "traceback", ""):
        say(traceback.rstrip())
    say(str(run))
    result(**asdict(run))


def report_stored(board: "gridbot.Board", settings: RunSettings) -> None:
    if settings.port == "sim":
        say(
            "Stored, but this simulated board forgets it when the command ends. `host sim` starts"
            " one that keeps running."
        )
    elif board.info.has_button:
        say("Stored. Put the robot at the start, facing north, and press the board's button.")
    else:
        say(
            "Stored, but the board's profile has no button to start it with. Add one, and flash"
            " the board again."
        )
    result(stored=True, simulated=board.info.simulated)


@contextmanager
def concluding(run: "gridbot.RunResult | None") -> Iterator[None]:
    """End the command. The outcome comes first, since the block may fail to write a file.

    `run` is None when nothing was run.
    """
    if run:
        report(run)
    yield
    if run and run.outcome != states.ARRIVED:
        raise click.exceptions.Exit(1)


def conclude(run: "gridbot.RunResult | None") -> None:
    with concluding(run):
        pass
