"""A board, as a script sees it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from copy import copy
from functools import partial
from typing import Self

from gridbot._client.board_jury import BoardJury
from gridbot._client.connection import Connection
from gridbot._client.driving import LinkRobot
from gridbot._client.log import Log, read_log
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import Output
from gridbot._client.readings import Readings, read_sensors
from gridbot._client.recording import read_last_fault, recording_of
from gridbot._client.results import BoardInfo, ScriptResult, progress_of
from gridbot._client.runner import Runner
from gridbot._client.scripts.lacking import require_parts
from gridbot._client.scripts.on_pc import execute
from gridbot._client.scripts.pc_run import PcRun
from gridbot._client.scripts.running import Scripts
from gridbot._client.scripts.source import Source
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, InputError
from gridbot._games.arguments import require_callback
from gridbot._games.boat.formats import as_field
from gridbot._games.boat.job import BoatJob
from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.chips.knowledge import Placement
from gridbot._games.recording import Recording
from gridbot._games.route import Cell
from gridbot._games.runs import Progress, RunResult, Watch
from gridbot._games.sapper.job import SapperJob
from gridbot._games.sapper.model import SapperCommand
from gridbot._games.world.model import World
from gridbot._games.world.track import TrackStep
from gridbot._games.world.verdict import WorldVerdict, verdict_of
from gridbot._text.files import FilePath
from gridbot._transports.base import is_wifi
from gridbot_core.protocol import verbs
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST
from gridbot_core.script import board as script
from gridbot_core.script.arguments import compass

# What `supports` may be asked about, besides the features that a board's greeting lists.
_ON_EVERY_BOARD = (
    *("boat", "sapper", "free", "chips", "driving", "field-size", "lines", "store"),
    *("calibration", "supervised-calibration"),
)


class Board(script.Board):
    """Made by `connect`. Leaving its `with` block stops the motors.

    Runs and moves block until they are done, and only one may be under way. `hold`, `resume` and
    `stop` may be called at any moment: from another thread, a signal handler or `watch`.
    """

    _robot: LinkRobot

    def __init__(self, link: Connection, beat_us: int, preflight: Preflight) -> None:
        self._link = link
        self._runner = Runner(link, beat_us, preflight)
        self._jury: BoardJury | None = None
        super().__init__(LinkRobot(self._runner))

    @property
    def info(self) -> BoardInfo:
        return self._runner.info

    @property
    def port(self) -> str:
        return self._link.port

    @property
    def last_result(self) -> RunResult | None:
        """How this connection's last run ended, even if that was by an exception in `watch`."""
        return self._runner.last_result()

    @property
    def world(self) -> World | None:
        """The world that `connect` gave this robot, if any."""
        return self._runner.world

    @property
    def track(self) -> tuple[TrackStep, ...]:
        """Where the robot has been in its world since its run began. Empty without a world."""
        truth: tuple[TrackStep, ...] = getattr(self._link.transport, "track", ())
        return truth or (self._runner.track.steps() if self.world else ())

    @property
    def painted(self) -> frozenset[Cell]:
        """The cells that are painted, by the world or since the connection or a script began."""
        return frozenset(self._runner.task.painted)

    @property
    def verdict(self) -> WorldVerdict | None:
        """Has the robot done what its world asks? None without a world.

        A robot that is simulated here is judged by where it truly went, and any other by its word.
        """
        runner = self._runner
        truth = getattr(self._link.transport, "tally", None) if runner.has_run else None
        if self.world is None or runner.task_is_unknown:
            return None
        return verdict_of(self.world, truth or runner.task.tally, self.painted)

    def run_boat(
        self,
        program: Iterable[BoatCommand],
        field: Field | None = None,
        *,
        watch: Watch | None = None,
        resume: bool = False,
    ) -> RunResult:
        """Run a boat program under the field's radars, and return how it ended.

        `watch` gets the progress after each reply. `resume` goes on with the same run, where an
        earlier connection left it. A fault raises RunError.
        """
        with self._runner.use() as token:
            return self._runner.run_job(BoatJob(program, field), token, watch, resume)

    def run_sapper(
        self,
        program: Iterable[SapperCommand],
        *,
        mines: Iterable[Cell] = (),
        watch: Watch | None = None,
        resume: bool = False,
    ) -> RunResult:
        """Run a sapper program. `watch` sees each report before the next command starts."""
        with self._runner.use() as token:
            return self._runner.run_job(SapperJob(program, mines), token, watch, resume)

    def store_boat(self, program: Iterable[BoatCommand], field: Field | None = None) -> None:
        """Save a boat program on the board, for its button to start."""
        self._runner.store(BoatJob(program, field))

    def store_sapper(self, program: Iterable[SapperCommand], *, mines: Iterable[Cell] = ()) -> None:
        """Save a sapper program on the board, for its button to start."""
        self._runner.store(SapperJob(program, mines))

    def run_script(
        self,
        text: str,
        name: str = "script.py",
        *,
        output: Output | None = None,
        watch: Watch | None = None,
        on_board: bool = False,
        field: Field | None = None,
        folder: FilePath | None = None,
    ) -> ScriptResult:
        """Run a Python script whose `gridbot.connect()` is this board, and return how it ended.

        It runs in this process or, with `on_board`, on the board itself. `output` gets what it
        prints, which otherwise goes to stdout. `name` is for tracebacks. With a `field` the robot
        is a boat among its radars. Its own modules and data files are in `folder`.
        """
        source = Source.check(text, name, folder)
        require_callback(output, "output")
        require_callback(watch, "watch")
        on_board = on_board and (is_wifi(self.port) or not self.supports(SCRIPTS_ON_HOST))
        self._require_parts(source, on_board=on_board, has_goal=field is not None)
        if on_board:
            if field is not None:
                raise InputError("a script can have a field only if it runs on the PC.")
            return Scripts(self._runner).run_on_board(source, output, watch)
        run = PcRun(self._runner, None if field is None else as_field(field))
        return run.run(partial(execute, source, output=output), self._with_robot, watch)

    def store_script(
        self, text: str, name: str = "script.py", *, folder: FilePath | None = None
    ) -> None:
        """Save a script on the board, for its button to start, in place of any stored program."""
        source = Source.check(text, name, folder)
        self._require_parts(source, on_board=True)
        Scripts(self._runner).store(source)

    def log(self) -> Log:
        """What happened when the stored program last ran."""
        self._link.wait_for_rest()
        return read_log(self._link, self.info, [BoatJob, SapperJob])

    def record(self, path: FilePath | None = None) -> AbstractContextManager[Recording]:
        """Record the runs of a `with` block. However it ends, they are then saved to `path`."""
        return recording_of(self._link, path)

    def last_fault(self) -> Recording | None:
        """The last seconds before the robot's last fault, in any run. None if it has had none."""
        self._link.wait_for_rest()
        return read_last_fault(self._link)

    def readings(self) -> Readings:
        """What the sensors say now. It is refused while the robot moves."""
        return read_sensors(self._link)

    def go(self, direction: str, cells: int = 1, *, watch: Watch | None = None) -> bool:
        """Drive toward N, E, S or W. False if something blocked the way.

        The first move, and the first after a stop or another run, takes the robot to be at
        0 0, facing north. A stop raises RunError.
        """
        direction = compass(direction)
        return self._robot.do(direction, self._checked_length(direction, cells), watch)

    def hold(self) -> None:
        """Halt on the next cell. The radars' clock halts too."""
        self._runner.control(verbs.HOLD)

    def resume(self) -> None:
        """Go on after a hold."""
        self._runner.control(verbs.RESUME)

    def stop_token(self) -> StopToken:
        """An object whose `stopped` becomes True at the next `stop`."""
        return self._link.session.stop_token

    def status(self) -> Progress:
        """Ask the board what it is doing, or how its last run ended."""
        return progress_of(self._link.status())

    def carry_back(self) -> None:
        """Have a physical robot put back at its start. Meanwhile it may be unplugged."""
        if not self.info.simulated:
            self._runner.carry_back()

    # The next four are for a program that uses the wire protocol itself.

    def request(self, text: str) -> list[str]:
        """Send one request of the wire protocol, and return the words after "ok"."""
        return self._link.request(text)

    def require(self, feature: str) -> None:
        """Raise a BoardError that names `feature`, unless the board supports it."""
        if not self.supports(feature):
            raise BoardError(f"{self.port}: this board does not support {feature!r}.")

    def supports(self, feature: str) -> bool:
        """Does the board have this feature of the protocol?"""
        return feature in _ON_EVERY_BOARD or self._link.supports(feature)

    def stop_frame(self) -> bytes:
        """Bytes that stop the robot when they are written to its port, at any moment."""
        return self._link.session.out_of_turn(verbs.STOP)

    def _chips_jury(self, n: int, chips: Placement | None) -> BoardJury:
        """Start a game of chips. The board has one at a time, so this ends the last."""
        if self._jury:
            self._jury.replaced = True
        self._jury = BoardJury(self._link, n, chips)
        return self._jury

    def _require_parts(self, source: Source, *, on_board: bool, has_goal: bool = False) -> None:
        if not self._runner.preflight.force:
            has_goal |= bool(self.world and self.world.goals)
            offered = dir(self) if on_board else ()
            require_parts(source, self._robot.has, has_goal=has_goal, offered=offered)

    def _with_robot(self, robot: LinkRobot) -> Self:
        """The same connection, whose calls go through that robot."""
        board = copy(self)
        board._robot, board._closed = robot, False
        return board


def internals(board: Board) -> Runner:
    """What a Board is made of, for the rescue, the calibration and the chips that build on it."""
    return board._runner


def are_one_robot(first: Board, second: Board) -> bool:
    """One robot can be open twice, if that is over Wi-Fi at least once."""
    over_wifi = is_wifi(first.port) or is_wifi(second.port)
    return first is second or (over_wifi and first.info.boot_id == second.info.boot_id)
