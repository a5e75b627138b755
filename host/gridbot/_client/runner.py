"""The one thing that a connection has its robot do at a time, and where that left the robot."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from gridbot._client.connection import Connection
from gridbot._client.errors import RefusedError
from gridbot._client.messages import RESTARTED_BY_WATCHDOG
from gridbot._client.preflight import Preflight
from gridbot._client.results import BoardInfo, is_over, result_of, run_error
from gridbot._client.run import Run, watchdog_has_fired
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, InputError
from gridbot._games.arguments import require_callback
from gridbot._games.job import FreeJob, Job
from gridbot._games.route import Cell
from gridbot._games.runs import Progress, RunResult, Watch
from gridbot._games.world.for_board import wall_requests
from gridbot._games.world.model import World
from gridbot._games.world.track import START, Track, TrackStep
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.driving_messages import CLOSED, LOOK
from gridbot_core.protocol.fields import encode_command
from gridbot_core.protocol.messages import SENSORS, NewRun, RunCreated, RunInfo, Status
from gridbot_core.protocol.sensor_report import SensorReport
from gridbot_core.rules.grid import moved
from gridbot_core.script.task import Tally, Task

# The board checks the whole file when its button is pressed, and that must stay quick.
MAX_STORED_COMMANDS = 20_000

# A board remembers a stop only during a run. So before a script it is given this, never to start.
_STAND_BY = FreeJob("N", 0)


class Runner:
    """It serves any game's job. `Board` explains each call."""

    def __init__(self, link: Connection, beat_us: int, preflight: Preflight) -> None:
        self.link = link
        self.beat_us = beat_us
        self.preflight = preflight
        self.info = self._ask_for_info()
        self._run: Run | None = None
        self._position_lost = False
        self.heading: str | None = "N"  # None if only the board knows
        self._in_use = threading.Lock()
        self._closing = False
        self._sends_walls = False
        self.free_job: Callable[[str, int], FreeJob] = FreeJob  # what plain driving begins with
        self.track = Track()  # of plain driving, by the robot's own word
        self.chosen_light: bool | None = None
        self.world: World | None = getattr(link.transport, "world", None)
        self.task = self.new_task()
        self.task_is_unknown = False  # a script on the board has not told what it did
        # The last host could not say this, since the restart took its USB port away.
        if not self.info.simulated and watchdog_has_fired(link):
            self._position_lost = True
            preflight.tell(f"Note: {RESTARTED_BY_WATCHDOG} The robot's position is unknown.")

    def _ask_for_info(self) -> BoardInfo:
        about = self.link.request(verbs.ABOUT)
        greeting = self.link.session.greeting
        return BoardInfo.parse(greeting.version, greeting.boot_id, about)

    @property
    def cell_mm(self) -> int:
        """The size that was asked for, or else the profile's."""
        return self.preflight.cell_mm or self.info.cell_mm

    @contextmanager
    def use(self, *, keep_hold: bool = False) -> Iterator[StopToken]:
        """Take the robot for one call. A stop from now on is for that call, and an earlier not."""
        token = self.link.session.stop_token
        if not self._in_use.acquire(blocking=False):
            raise BoardError(
                f"{self.link.port}: the robot is busy with a call from another thread, or with"
                " the call that `watch` belongs to. Wait for that call to return, or call stop()."
            )
        try:
            if self._closing:
                raise BoardError(f"{self.link.port}: {CLOSED}")
            if not keep_hold:
                self.link.session.holding = False
            yield token
        finally:
            self._in_use.release()

    @property
    def in_use(self) -> bool:
        return self._in_use.locked()

    def control(self, verb: str) -> None:
        (self._run or self.link).control(verb)

    def close(self) -> None:
        self._closing = True
        self.link.session.note_stop()  # for a rescue, which may be about to send another robot
        if self.in_use or self._open_run():
            with suppress(BoardError):  # Out of touch, the robot holds by itself.
                self.control(verbs.STOP)

    # A game's program.

    def run_job(self, job: Job, token: StopToken, watch: Watch | None, resume: bool) -> RunResult:
        require_callback(watch, "watch")
        run = self._rejoin(job, token) if resume else self._load(job, token)
        self.heading = None
        return run.finish(watch or (lambda _: None))

    def _load(self, job: Job, token: StopToken) -> Run:
        link, preflight = self.link, self.preflight
        preflight.check(job, self.info)
        if not self._standing_by:
            self.end_plain_driving()
        preflight.require_start(self.info)
        request = self.for_this_floor(job.request(self.beat_us, preflight.cell_mm))
        self.require_not_stopped()
        try:
            created = link.ask(f"{verbs.NEW} {request.encode()}", RunCreated.decode)
        except RefusedError:
            if self._standing_by:
                self._stand_by(token)  # The refusal may have ended that run.
            raise
        if created.blind and (created.in_a_world or self.world):
            preflight.warn_of_blindness()
        link.send_words(verbs.ADD, job.things)
        status = Status(created.run, states.READY, on_cell=True)
        self._run = Run(link, self.info, job, token, status, self._beat(created.beat_us))
        self.track.begin(START)
        self.task.tally, self.task_is_unknown = Tally(self.task.goals), False
        self.heading = "N"
        return self._run

    def for_this_floor(self, request: NewRun, *, storing: bool = False) -> NewRun:
        """Wait for rest, check the sensors and the battery, and complete a run's or script's head.

        This comes after the question, since the battery may be switched on while that is open.
        """
        self.link.wait_for_rest()
        if self._sends_walls and self.world:
            if storing:
                raise InputError(
                    "an unwired board cannot store a world's walls, so nothing was stored."
                )
            for words in wall_requests(self.world):
                self.link.request(f"{verbs.WORLD} {words}")
        forced = False
        if self.link.supports(SENSORS):
            report = self.link.ask(verbs.SENSORS, SensorReport.decode)
            self.preflight.check_sensors(report, storing=storing)
            forced = storing and self.preflight.force and report.battery_mv is not None
        return request.replace(lines=self.preflight.lines, forced=forced)

    def _rejoin(self, job: Job, token: StopToken) -> Run:
        """Take over the run of this job that the board holds."""
        link = self.link
        status = link.wait_for_rest()
        if status.state == states.IDLE:
            why = "it has restarted or never ran it"
        elif status.stop_reason() == states.BY_CALIBRATION:
            why = "the robot has been moved by a calibration since then"
        elif (held := link.ask(verbs.RUN, RunInfo.decode)).label != job.label:
            why = "its last run had another program or field"
        elif status.state == states.READY:
            why = "that run never started"
        elif status.state == states.STOPPED:
            why = f"the robot {result_of(status, self.info).reason}"
        else:
            beat_us = self._beat(held.beat_us)
            self._run = Run(link, self.info, job, token, status, beat_us, held.taken)
            return self._run
        raise BoardError(
            f"{link.port}: the board cannot resume this run: {why}. Put the robot at the start,"
            " and run the program from the beginning."
        )

    def _beat(self, boards_us: int) -> int:
        """A simulated robot keeps the pace that was asked for, whatever its own beat is."""
        return self.beat_us if self.info.simulated else boards_us

    def store(self, job: Job) -> None:
        if (count := len(job.commands)) > MAX_STORED_COMMANDS:
            raise InputError(
                f"{count} commands are past the limit of {MAX_STORED_COMMANDS} for a stored"
                " program. Run it with the board connected instead."
            )
        link = self.link
        with self.use():
            self.preflight.check(job, self.info, storing=True)
            self.end_plain_driving()
            # The floor was checked for this cell, whatever a later profile's may be.
            request = job.request(self.beat_us, self.cell_mm)
            request = self.for_this_floor(request, storing=True)
            link.request(f"{verbs.STORE} {verbs.NEW} {request.encode()}")
            link.send_words(f"{verbs.STORE} {verbs.ADD}", job.things)
            link.send_words(f"{verbs.STORE} {verbs.QUEUE}", job.commands)
            link.request(f"{verbs.STORE} {verbs.END}")

    # Plain driving, which is one endless run.

    def drive(self, command: str, cells: int, watch: Watch | None = None) -> bool:
        """Go on with plain driving, or begin it. False if the way is blocked.

        `command` is a direction, which with no cells is a turn on the spot, or LOOK.
        """
        require_callback(watch, "watch")
        run = self._run if self.is_driving_plainly else None
        with self.use(keep_hold=self._open_run() is not None) as token:
            run = run or self._load(self.free_job(command if cells else "N", cells), token)
            if cells:
                self.preflight.check_travel([moved(run.status.cell, command, cells)], self.info)
                return self._move(run, encode_command(command, [cells]), cells, command, watch)
            heading = self.heading or "N" if command == LOOK else command
            free = self._move(run, command, 0, heading, watch)
            return free and run.job.has_cell(moved(run.status.cell, heading))

    def _move(self, run: Run, command: str, cells: int, heading: str, watch: Watch | None) -> bool:
        def follow(progress: Progress) -> None:
            self.track.reach(progress.position, heading)
            if watch:
                watch(progress)

        self.heading = None  # A stop may come before the turn or after it.
        try:
            free = run.move(command, cells, follow)
        finally:
            self.track.reach(run.status.cell, heading)
            is_wrecked = run.status.state in (states.HIT, states.LOST)
            if is_wrecked or (cells and run.status.was_blocked()):
                self.track.add(TrackStep(run.status.cell, heading, blocked=True))
        if heading != self.track.last.heading:
            self.track.add(TrackStep(run.status.cell, heading))
        self.heading = heading
        self.task.tally.add(run.status.cell, heading, cells > 0 and not free)
        return free

    @property
    def is_driving_plainly(self) -> bool:
        run = self._open_run()
        return run is not None and isinstance(run.job, FreeJob) and not self._standing_by

    def next_start(self) -> tuple[Cell, str]:
        """The cell and the heading from which plain driving would go on, or begin."""
        run = self._open_run()
        return (run.status.cell, self.heading or "N") if run else ((0, 0), "N")

    def require_not_stopped(self) -> None:
        """Raise RunError if plain driving has been ended since its last command."""
        if run := self._open_run():
            run.note(self.link.status())
            if run.over:
                raise run_error(run.result())

    def ask_if_over(self) -> None:
        """Any thread may, since it notes nothing else."""
        run = self._open_run()
        if run and is_over(status := self.link.status()):
            run.note(status)

    def end_plain_driving(self) -> None:
        if run := self._open_run():
            run.note(self.link.ask(verbs.STOP, Status.decode))

    def begin_afresh(self, token: StopToken) -> None:
        """Ask whether the robot stands at its start, and then be as a new connection is."""
        self.end_plain_driving()
        self.preflight.require_start(self.info)
        self.link.wait_for_rest()
        self._stand_by(token)
        self._position_lost, self.heading = False, "N"
        self.track.begin(START)
        self.begin_task()

    def _stand_by(self, token: StopToken) -> None:
        request = _STAND_BY.request(0, 0)
        created = self.link.ask(f"{verbs.NEW} {request.encode()}", RunCreated.decode)
        status = Status(created.run, states.READY, on_cell=True)
        self._run = Run(self.link, self.info, _STAND_BY, token, status, 0)

    @property
    def _standing_by(self) -> bool:
        """Until that run is replaced, even if it has been stopped."""
        return self._run is not None and self._run.job is _STAND_BY

    # Where the last run has left the robot.

    @property
    def has_run(self) -> bool:
        return self._run is not None and not self._standing_by

    def _open_run(self) -> Run | None:
        run = self._run
        return run if run and not (run.over or run.abandoned) else None

    def position(self) -> Cell | None:
        if self._run is None:
            return None if self._position_lost else (0, 0)
        status = self._run.status
        return status.cell if status.knows_its_cell() and not self._run.abandoned else None

    def last_status(self) -> Status:
        return self._run.status if self._run else Status(0, states.IDLE, on_cell=True)

    def last_result(self) -> RunResult | None:
        return self._run.result() if self._run and not self._open_run() else None

    def forget_position(self) -> None:
        """Something other than a run is about to move the robot."""
        self.end_plain_driving()
        self._run, self._position_lost = None, True

    def carry_back(self) -> None:
        with self.use():
            self.forget_position()
            with self.link.released():
                self.preflight.tell("Carry the robot back to the start.")
                self.preflight.ask_if_at_start()
            self.info = self._ask_for_info()
            self.preflight.at_start = True

    # Its world, and its task there.

    def bring(self, world: World) -> None:
        """For a board that is not simulated in this process. An unwired one is sent the walls."""
        self.world = world
        self.begin_task()
        self._sends_walls = not self.info.cell_mm
        if not self._sends_walls:
            self.preflight.tell(
                "Note: only the goals and the paint of the world apply. This robot meets the walls"
                " and mines that are around it, and not those of the map."
            )

    def begin_task(self) -> None:
        self.task, self.task_is_unknown = self.new_task(), False

    def new_task(self) -> Task:
        return Task(self.world.goals, self.world.painted) if self.world else Task()
