"""A script's run on the PC: what comes before it, how a stop reaches it, and how it ended."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from gridbot._client.driving import ScriptRobot
from gridbot._client.errors import LinkError
from gridbot._client.preflight import Preflight
from gridbot._client.results import RunInterrupt, ScriptResult, is_over, result_of, script_result
from gridbot._client.runner import Runner
from gridbot._client.scripts import on_pc
from gridbot._errors import BoardError, RunError
from gridbot._games.boat.job import SailJob
from gridbot._games.boat.model import Field
from gridbot._games.job import FreeJob
from gridbot._games.runs import RunResult, Watch
from gridbot_core.protocol import states
from gridbot_core.rules.boat import final_outcome
from gridbot_core.script.arguments import check_port

_LOOK_S = 0.1
_INTERRUPT_S = 0.3  # after a stop, and again after each interrupt, as on a board


class PcRun:
    def __init__(self, runner: Runner, field: Field | None) -> None:
        self._runner = runner
        self._field = field
        self._token = runner.link.session.stop_token
        self._has_interrupted = False

    def run(
        self,
        script: Callable[[on_pc.Connect], BaseException | None],
        make_board: Callable[[ScriptRobot], object],
        watch: Watch | None,
    ) -> ScriptResult:
        """`script` runs it, as `on_pc.execute` does."""
        preflight, runner = self._runner.preflight, self._runner
        watch = watch and on_pc.with_present_stdout(watch)
        robot = ScriptRobot(runner, watch)

        def connect(port: str, world: object, beat_us: int, wanted: Preflight) -> object:
            if port == "sim" and world is not None and runner.info.simulated:
                return None  # It makes a simulated robot of its own.
            check_port(port, world, runner.info.simulated)
            if not runner.has_run:
                runner.beat_us = beat_us or runner.beat_us
                preflight.cell_mm = wanted.cell_mm or preflight.cell_mm
                preflight.lines |= wanted.lines
            preflight.force |= wanted.force
            return make_board(robot)

        with runner.use() as token:
            runner.begin_afresh(token)
        if self._field and not runner.world:
            runner.task.add_goals([self._field.goal])
        try:
            with self._own_settings(), preflight.confirmed(), self._interrupted_after_a_stop():
                robot.show()
                error = script(connect)
        except KeyboardInterrupt as late:
            error = late.with_traceback(None)
        by_ctrl_c = isinstance(error, KeyboardInterrupt) and not self._has_interrupted
        traceback = on_pc.users_traceback(error) if error else ""
        result = script_result(self._conclude(error, by_ctrl_c), traceback)
        if by_ctrl_c:
            raise RunInterrupt(result)
        return result

    @contextmanager
    def _own_settings(self) -> Iterator[None]:
        """What the script chooses holds only until it ends."""
        preflight, runner = self._runner.preflight, self._runner
        earlier = preflight.cell_mm, preflight.force, preflight.lines, preflight.tell
        earlier_beat_us = runner.beat_us
        preflight.tell = on_pc.with_present_stdout(preflight.tell)
        runner.free_job = partial(SailJob, self._field) if self._field else FreeJob
        try:
            yield
        finally:
            preflight.cell_mm, preflight.force, preflight.lines, preflight.tell = earlier
            runner.beat_us, runner.free_job = earlier_beat_us, FreeJob

    @contextmanager
    def _interrupted_after_a_stop(self) -> Iterator[None]:
        """A script that makes no more calls, or catches their errors, must end too."""
        ended = threading.Event()
        watcher = threading.Thread(target=self._watch_for_a_stop, args=[ended], daemon=True)
        if threading.current_thread() is threading.main_thread():  # No other takes a signal.
            with suppress(RuntimeError):  # A browser has no threads.
                watcher.start()
        try:
            yield
        finally:
            ended.set()
            if watcher.ident:
                watcher.join()

    def _watch_for_a_stop(self, ended: threading.Event) -> None:
        runner = self._runner
        while runner.in_use or not self.was_stopped():
            if ended.wait(_LOOK_S):
                return
            if not (runner.in_use or getattr(runner.link.transport, "lockstep", False)):
                with suppress(BoardError):  # The script's next call meets it too.
                    runner.ask_if_over()
        while not ended.wait(_INTERRUPT_S):
            self._has_interrupted = True
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def was_stopped(self) -> bool:
        reason = self._runner.last_status().stop_reason()
        return self._token.stopped or reason in (states.BY_BUTTON, states.BY_HOST)

    def _conclude(self, error: BaseException | None, by_ctrl_c: bool) -> RunResult:
        runner, field = self._runner, self._field
        with suppress(LinkError):
            runner.ask_if_over()
        was_stopped, ended = by_ctrl_c or self.was_stopped(), runner.last_result()
        with suppress(LinkError):
            runner.end_plain_driving()
        status = runner.last_status()
        if ended and (field or isinstance(error, RunError) or not is_over(status)):
            return ended  # by a stop, a fault, a wreck or the loss of the link
        if was_stopped:
            status = status.replace(
                state=states.STOPPED, detail=[status.stop_reason() or states.BY_HOST]
            )
        elif error:
            status = status.replace(state=states.FAILED, detail=())
        else:
            state = final_outcome(status.cell, field.size) if field else states.FINISHED
            status = status.replace(state=state, detail=())
        return result_of(status, runner.info, field.goal if field else None)
