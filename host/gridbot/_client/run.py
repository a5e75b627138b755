"""The host's side of one run: it feeds the board's queue and follows the robot."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gridbot._client.connection import POLL_MS, Connection, pack
from gridbot._client.errors import (
    LinkError,
    RefusedError,
    RestartError,
    SilenceError,
    decode_reply,
)
from gridbot._client.messages import RESTARTED_BY_WATCHDOG
from gridbot._client.results import (
    BoardInfo,
    RunInterrupt,
    is_fault,
    is_over,
    progress_of,
    result_of,
    run_error,
    silent_status,
)
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, RunError
from gridbot._games.job import FreeJob, Job
from gridbot._games.runs import Progress, RunResult, Watch
from gridbot._text import hints
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.messages import Status
from gridbot_core.script.stops import position_unknown

_LAST_CELL_POLL_MS = 5  # of a move, since a script is waiting to send its next


class Run:
    """A run that the board has loaded, with `sent` of its commands.

    `beat_us` is the robot's time for a cell. Once `token` is stopped, nothing here sets it going.
    """

    def __init__(
        self,
        link: Connection,
        info: BoardInfo,
        job: Job,
        token: StopToken,
        status: Status,
        beat_us: int,
        sent: int = 0,
    ) -> None:
        self.job = job
        self.token = token
        self.status = silent_status(status, job.route) if status.state == states.SILENT else status
        self.abandoned = False  # the link failed, so the board holds the run for a later host
        self._link = link
        self._info = info
        self._beat_us = beat_us
        self._boot_id = link.session.greeting.boot_id
        self._sent = sent
        self._under_way = False
        self._noted_at = 0  # when the latest reply came

    @property
    def progress(self) -> Progress:
        return progress_of(self.status)

    @property
    def over(self) -> bool:
        return is_over(self.status)

    def result(self) -> RunResult:
        """How it ended, or the little that is known if the board has not said."""
        if not self.over:
            return self._unconfirmed("did not confirm the stop")
        return result_of(self.status, self._info, self.job.goal)

    def finish(self, watch: Watch) -> RunResult:
        """Set the robot going, and see the run through."""
        with self._guarded():
            watch(self.progress._replace(state=states.RUNNING))
            if not self.over:
                self._exchange(verbs.POLL)
                self._feed_or_poll()  # so that the second step need not wait
                # A long request would hold up the control loop of a robot that is moving.
                while not (self._info.simulated or self.over) and self._can_feed():
                    self._feed_or_poll()
                self._under_way = True
                self._set_going()
            while not self.over:
                watch(self.progress)
                self._feed_or_poll()
        watch(self.progress)
        if is_fault(self.status):
            raise run_error(self.result())
        return self.result()

    def move(self, word: str, cells: int, watch: Watch) -> bool:
        """Drive one more command of an endless run. False if the way was blocked."""
        with self._guarded():
            if self.status.state != states.RUNNING:
                self._set_going()
            watch(self.progress)
            last_step = self.status.steps + cells
            self._exchange(f"{verbs.QUEUE} {word}")
            self._sent += 1
            if self.status.state == states.HELD:  # as it is after a new greeting
                self._set_going()
            while self._is_moving():
                watch(self.progress)
                if self.over:  # `watch` has stopped it
                    break
                ms = self._poll(last_step)
                if self._is_moving():
                    is_last = last_step - self.status.steps <= 1
                    self._link.wait(min(ms, _LAST_CELL_POLL_MS) if is_last else ms)
        if self.over:
            raise run_error(self.result())
        return not self.status.was_blocked()

    def control(self, verb: str) -> None:
        """Hold, resume or stop, from any thread."""
        reply = self._link.control(verb, may_be_silent=self._under_way and self.job.reports)
        if reply and verb == verbs.STOP:
            self.note(decode_reply(Status.decode, reply))

    def note(self, status: Status) -> None:
        # A stop from another thread may be noted before an older reply is.
        if status.run == self.status.run and not self.over:
            is_silent = status.state == states.SILENT
            self.status = silent_status(self.status, self.job.route) if is_silent else status

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """However the block ends, the robot does not drive on, and the caller learns its place."""
        try:
            yield
        except SilenceError:
            if not self.over:
                self.status = silent_status(self.status, self.job.route)
        except LinkError as error:
            if not self.over:  # else another thread has stopped it, and closed the port
                self._abandon()
                raise self._lost_touch(error) from None
        except BaseException as error:
            self._stop_at_all_costs()
            if isinstance(error, KeyboardInterrupt):
                raise RunInterrupt(self.result()) from None
            if not (isinstance(error, RefusedError) and is_fault(self.status)):
                raise  # A fault that cut a request short is reported as the run's end.

    def _is_moving(self) -> bool:
        return not self.over and self.status.done < self._sent

    def _set_going(self) -> None:
        self._exchange(verbs.RESUME)  # The session sends a hold instead, if one was asked for.
        if self.status.state == states.READY:
            self._exchange(verbs.START)

    def _abandon(self) -> None:
        self.abandoned = True
        # In this session any request would be a heartbeat, and set the robot going again.
        self._link.lapse()

    def _feed_or_poll(self) -> None:
        if self.over:  # `watch` has stopped it
            return
        request, count = pack(verbs.QUEUE, self.job.commands, self._sent, self.status.room)
        if count:
            self._exchange(request)
            self._sent += count
            return
        route = self.job.route
        ms = self._poll(route.begins[self._sent] if self._sent < len(route.legs) else route.length)
        if not (self.over or self._can_feed()):
            self._link.wait(ms)

    def _can_feed(self) -> bool:
        return self.status.room > 0 and self._sent < len(self.job.commands)

    def _poll(self, last_step: int) -> int:
        """Returns the time until the next poll. The board's queue runs out at `last_step`.

        Each poll takes time from a board at full speed, so there it comes only then.
        """
        before, before_ms = self.progress, self._noted_at
        self._exchange(verbs.POLL)
        if self._beat_us or self.progress == before:
            return POLL_MS
        made, left = self.status.steps - before.steps, last_step - self.status.steps
        return min(POLL_MS, (self._noted_at - before_ms) * left // made) if made else 0

    def _exchange(self, request: str) -> None:
        reply = self._link.request(request, report_due=self._report_due(), token=self.token)
        status, self._noted_at = decode_reply(Status.decode, reply), self._link.now()
        if self._link.session.greeting.boot_id != self._boot_id:
            raise RestartError(self._link.port)
        if status.run != self.status.run:
            raise BoardError(
                f"{self._link.port}: the board's button stopped this run and began another."
            )
        self.note(status)

    def _report_due(self) -> int | None:
        """When a robot that reports must have done so. No other may fall silent."""
        done = self.status.done
        if not (self._under_way and self.job.reports and done < len(self.job.commands)):
            return None
        route = self.job.route
        cells = route.begins[done] + route.legs[done].cells - self.status.steps
        return self._link.now() + cells * self._beat_us // 1000

    def _stop_at_all_costs(self) -> None:
        try:
            self.control(verbs.STOP)
        except (BoardError, KeyboardInterrupt):
            self._abandon()

    def _lost_touch(self, error: LinkError) -> RunError:
        result = self._unconfirmed("has stopped answering")
        cause = str(error)
        if isinstance(error, RestartError):
            advice = "This run cannot be resumed."
            if not self._info.simulated and watchdog_has_fired(self._link):
                cause = f"{self._link.port}: {RESTARTED_BY_WATCHDOG}"
        elif isinstance(self.job, FreeJob):
            advice = "It halts on a cell by itself."
        else:
            advice = f"It pauses on a cell by itself. {hints.RESUME}"
        return RunError(f"{cause}\n{result} {advice}", result)

    def _unconfirmed(self, what: str) -> RunResult:
        status, info = self.status, self._info
        return RunResult(
            states.STOPPED,
            info.simulated,
            status.cell,
            status.steps,
            status.done,
            f"{what}. {position_unknown(status.cell)}",
            position_known=False,
            estimated=info.estimated,
        )


def watchdog_has_fired(link: Connection) -> bool:
    """The board says so until its next run. One that does not answer has not said so."""
    with suppress(BoardError):
        status = link.status()
        return status.state == states.IDLE and states.AFTER_WATCHDOG in status.detail
    return False
