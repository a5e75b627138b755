"""The one thing that a connection has its robot do at a time, and where that left the robot."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gridbot._client import stored
from gridbot._client.connection import Connection
from gridbot._client.preflight import Preflight
from gridbot._client.results import BoardInfo, run_error
from gridbot._client.run import Run, wait_for_rest
from gridbot._client.session import StopToken
from gridbot._client.watchdog import RESTARTED_BY_WATCHDOG, watchdog_has_fired
from gridbot._errors import BoardError
from gridbot._games.arguments import require_callback
from gridbot._games.job import FreeJob, Job
from gridbot._games.route import Cell
from gridbot._games.runs import Progress, RunResult, Watch
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.driving_messages import CLOSED, LOOK
from gridbot_core.protocol.messages import LINES, SENSORS, NewRun, Status
from gridbot_core.protocol.sensor_report import SensorReport
from gridbot_core.rules.grid import moved, within_travel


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
        if resume:
            self._require_features(job)
            run = Run(self._link, self.info, job, self.beat_us, token)
            run.rejoin()
            self._run = run
        else:
            run = self._load(job, token)
        self.heading = None
        return run.finish(watch or _unwatched)

    def store(self, job: Job) -> None:
        stored.require_storable(job)
        self._require_features(job)
        with self.use():
            self._preflight.check(job, self.info, storing=True)
            self.end_plain_driving()
            wait_for_rest(self._link)
            # The floor was checked for this cell, whatever a later profile's may be.
            request = job.request(self.beat_us, self._preflight.cell_mm or self.info.cell_mm)
            stored.store(self._link, job, self.for_this_floor(request, storing=True))

    def for_this_floor(self, request: NewRun, *, storing: bool = False) -> NewRun:
        """Check the sensors and the battery, and complete the head of a run or a script.

        This comes after the question, since the battery may be switched on while that is open.
        """
        request.lines = self._preflight.lines
        if request.lines:
            self._link.require(LINES)
        if self._link.supports(SENSORS):
            wait_for_rest(self._link)
            report = self._link.ask(verbs.SENSORS, SensorReport.decode)
            self._preflight.check_sensors(report, storing=storing)
            request.forced = storing and self._preflight.force and report.battery_mv is not None
        return request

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
        return free

    def may_go(self, direction: str) -> bool:
        """Does the travel allow one more cell that way?"""
        ahead = moved(self.position() or (0, 0), direction)
        cell_mm = self._preflight.cell_mm or self.info.cell_mm
        return self._preflight.force or within_travel(ahead, cell_mm, self.info.travel_mm or ())

    def require_not_stopped(self) -> None:
        """Raise RunError if plain driving has been ended since its last command."""
        if run := self._open_run():
            run.note(self._link.ask(verbs.POLL, Status.decode))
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

    def last_status(self) -> Status:
        return self._run.status if self._run else Status(0, states.IDLE, on_cell=True)

    def close(self) -> None:
        self._closing = True
        self._link.session.note_stop()  # for a rescue, which may be about to send another robot
        if self._in_use.locked() or self._open_run():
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

    def _load(self, job: Job, token: StopToken) -> Run:
        self._require_features(job)
        self._preflight.check(job, self.info)
        self.end_plain_driving()
        self._preflight.require_start(self.info)
        run = Run(self._link, self.info, job, self.beat_us, token)
        run.load(self.for_this_floor(job.request(self.beat_us, self._preflight.cell_mm)))
        self._run, self.heading = run, "N"
        return run

    def _require_features(self, job: Job) -> None:
        for feature in job.features():
            self._link.require(feature)

    def end_plain_driving(self) -> None:
        if run := self._open_run():
            run.note(self._link.ask(verbs.STOP, Status.decode))


def _unwatched(progress: Progress) -> None:
    pass
