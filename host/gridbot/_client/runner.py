"""The one thing that a connection has its robot do at a time, and where that left the robot."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from gridbot._client.connection import Connection
from gridbot._client.messages import RESTARTED_BY_WATCHDOG
from gridbot._client.preflight import Preflight
from gridbot._client.results import BoardInfo, result_of, run_error
from gridbot._client.run import Run, watchdog_has_fired
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, InputError
from gridbot._games.arguments import require_callback
from gridbot._games.job import FreeJob, Job
from gridbot._games.route import Cell
from gridbot._games.runs import Progress, RunResult, Watch
from gridbot._games.world.model import World
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.driving_messages import CLOSED, LOOK
from gridbot_core.protocol.messages import SENSORS, NewRun, RunCreated, RunInfo, Status
from gridbot_core.protocol.sensor_report import SensorReport
from gridbot_core.rules.grid import moved
from gridbot_core.script.task import Tally, Task

# The board checks the whole file when its button is pressed, and that must stay quick.
MAX_STORED_COMMANDS = 20_000


class Runner:
    """It serves any game's job. `Board` explains each call."""

    def __init__(
        self, link: Connection, info: BoardInfo, beat_us: int, preflight: Preflight
    ) -> None:
        self.info = info
        self._link = link
        self.beat_us = beat_us
        self._preflight = preflight
        self._run: Run | None = None
        self._position_lost = False
        self.heading: str | None = "N"  # None if only the board knows
        self._in_use = threading.Lock()
        self._closing = False
        self.chosen_light: bool | None = None
        self.enter(getattr(link.transport, "world", None))

    def enter(self, world: World | None) -> None:
        """Take the goals and the paint from this world."""
        self.world = world
        self.begin_task()

    def begin_task(self) -> None:
        self.task_is_unknown = False  # a script on the board has not told what it did
        self.task = self.new_task()

    def new_task(self) -> Task:
        return Task(self.world.goals, self.world.painted) if self.world else Task()

    @contextmanager
    def use(self, *, keep_hold: bool = False) -> Iterator[StopToken]:
        """Take the robot for one call. A stop from now on is for that call, and an earlier not."""
        token = self._link.session.stop_token
        if not self._in_use.acquire(blocking=False):
            raise BoardError(
                f"{self._link.port}: the robot is busy with a call from another thread, or with"
                " the call that `watch` belongs to. Wait for that call to return, or call stop()."
            )
        try:
            if self._closing:
                raise BoardError(f"{self._link.port}: {CLOSED}")
            if not keep_hold:
                self._link.session.holding = False
            yield token
        finally:
            self._in_use.release()

    def control(self, verb: str) -> None:
        (self._run or self._link).control(verb)

    def run_job(self, job: Job, token: StopToken, watch: Watch | None, resume: bool) -> RunResult:
        require_callback(watch, "watch")
        run = self._rejoin(job, token) if resume else self._load(job, token)
        self.heading = None
        return run.finish(watch or _unwatched)

    def _load(self, job: Job, token: StopToken) -> Run:
        link, preflight = self._link, self._preflight
        preflight.check(job, self.info)
        self.end_plain_driving()
        preflight.require_start(self.info)
        request = self.for_this_floor(job.request(self.beat_us, preflight.cell_mm))
        created = link.ask(f"{verbs.NEW} {request.encode()}", RunCreated.decode)
        link.send_words(verbs.ADD, job.things)
        status = Status(created.run, states.READY, on_cell=True)
        self._run = Run(link, self.info, job, token, status, self._beat(created.beat_us))
        self.task.tally, self.task_is_unknown = Tally(self.task.goals), False
        self.heading = "N"
        return self._run

    def _rejoin(self, job: Job, token: StopToken) -> Run:
        """Take over the run of this job that the board holds."""
        link, info = self._link, self.info
        status = link.wait_for_rest()
        if status.state == states.IDLE:
            self._refuse_resume("it has restarted or never ran it")
        if status.stop_reason() == states.BY_CALIBRATION:
            self._refuse_resume("the robot has been moved by a calibration since then")
        held = link.ask(verbs.RUN, RunInfo.decode)
        if held.label != job.label:
            self._refuse_resume("its last run had another program or field")
        if status.state == states.READY:
            self._refuse_resume("that run never started")
        if status.state == states.STOPPED:
            ended = result_of(status, simulated=info.simulated, estimated=info.estimated)
            self._refuse_resume(f"the robot {ended.reason}")
        self._run = Run(link, info, job, token, status, self._beat(held.beat_us), held.taken)
        return self._run

    def _refuse_resume(self, why: str) -> NoReturn:
        raise BoardError(
            f"{self._link.port}: the board cannot resume this run: {why}. Put the robot at the"
            " start, and run the program from the beginning."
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
        link = self._link
        with self.use():
            self._preflight.check(job, self.info, storing=True)
            self.end_plain_driving()
            # The floor was checked for this cell, whatever a later profile's may be.
            request = job.request(self.beat_us, self._preflight.cell_mm or self.info.cell_mm)
            request = self.for_this_floor(request, storing=True)
            link.request(f"{verbs.STORE} {verbs.NEW} {request.encode()}")
            link.send_words(f"{verbs.STORE} {verbs.ADD}", job.things)
            link.send_words(f"{verbs.STORE} {verbs.QUEUE}", job.commands)
            link.request(f"{verbs.STORE} {verbs.END}")

    def for_this_floor(self, request: NewRun, *, storing: bool = False) -> NewRun:
        """Wait for rest, check the sensors and the battery, and complete a run's or script's head.

        This comes after the question, since the battery may be switched on while that is open.
        """
        self._link.wait_for_rest()
        forced = False
        if self._link.supports(SENSORS):
            report = self._link.ask(verbs.SENSORS, SensorReport.decode)
            self._preflight.check_sensors(report, storing=storing)
            forced = storing and self._preflight.force and report.battery_mv is not None
        return request.replace(lines=self._preflight.lines, forced=forced)

    def go(self, direction: str, cells: int, watch: Watch | None) -> bool:
        require_callback(watch, "watch")
        job = FreeJob(direction, cells)
        with self._plain_driving(job) as run:
            self._preflight.check_travel([moved(run.status.cell, direction, cells)], self.info)
            return self._move(run, job.commands[0], job.route.length, direction, watch)

    def act_on_the_spot(self, command: str, watch: Watch | None) -> bool:
        """Turn or look, in plain driving. False if the way is blocked."""
        with self._plain_driving(FreeJob("N", 0)) as run:
            return self._move(run, command, 0, self.heading if command == LOOK else command, watch)

    def _move(
        self, run: Run, command: str, cells: int, heading: str | None, watch: Watch | None
    ) -> bool:
        self.heading = None  # A stop may come before the turn or after it.
        free = run.move(command, cells, watch or _unwatched)
        self.heading = heading
        self.task.tally.add(run.status.cell, heading or "N", cells > 0 and not free)
        return free

    def next_start(self) -> tuple[Cell, str]:
        """The cell and the heading from which plain driving would go on, or begin."""
        run = self._open_run()
        return (run.status.cell, self.heading or "N") if run else ((0, 0), "N")

    @property
    def in_use(self) -> bool:
        return self._in_use.locked()

    def require_not_stopped(self) -> None:
        """Raise RunError if plain driving has been ended since its last command."""
        if run := self._open_run():
            run.note(self._link.status())
            if run.over:
                raise run_error(run.result())

    @property
    def has_run(self) -> bool:
        return self._run is not None

    def position(self) -> Cell | None:
        if self._run is None:
            return None if self._position_lost else (0, 0)
        status = self._run.status
        return status.cell if status.on_cell and not self._run.abandoned else None

    def last_result(self) -> RunResult | None:
        return self._run.result() if self._run and not self._open_run() else None

    def check_watchdog(self) -> None:
        """Say so if it has fired. The restart took a USB port away from the last host."""
        if not self.info.simulated and watchdog_has_fired(self._link):
            self._position_lost = True
            self._preflight.tell(f"Note: {RESTARTED_BY_WATCHDOG} The robot's position is unknown.")

    def forget_position(self) -> None:
        """Something other than a run is about to move the robot."""
        self.end_plain_driving()
        self._run, self._position_lost = None, True

    def begin_afresh(self) -> None:
        """Ask whether the robot stands at its start, and then be as a new connection is."""
        self.end_plain_driving()
        self._preflight.require_start(self.info)
        self._run, self._position_lost, self.heading = None, False, "N"
        self.begin_task()

    def last_status(self) -> Status:
        return self._run.status if self._run else Status(0, states.IDLE, on_cell=True)

    def close(self) -> None:
        self._closing = True
        self._link.session.note_stop()  # for a rescue, which may be about to send another robot
        if self.in_use or self._open_run():
            with suppress(BoardError):  # Out of touch, the robot holds by itself.
                self.control(verbs.STOP)

    @contextmanager
    def _plain_driving(self, job: FreeJob) -> Iterator[Run]:
        """Go on with plain driving, or begin it with `job`."""
        run = self._open_run()
        goes_on = run is not None and isinstance(run.job, FreeJob)
        with self.use(keep_hold=goes_on) as token:
            yield run if run and goes_on else self._load(job, token)

    def _open_run(self) -> Run | None:
        run = self._run
        return run if run and not (run.over or run.abandoned) else None

    def end_plain_driving(self) -> None:
        if run := self._open_run():
            run.note(self._link.ask(verbs.STOP, Status.decode))


def _unwatched(progress: Progress) -> None:
    pass
