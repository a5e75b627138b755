"""Where a script runs, and what comes before it does."""

from collections.abc import Callable
from contextlib import suppress

from gridbot._client.connection import Connection
from gridbot._client.driving import ScriptRobot
from gridbot._client.errors import LinkError
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import Output
from gridbot._client.results import RunInterrupt, ScriptResult, result_of, script_result
from gridbot._client.runner import Runner
from gridbot._client.scripts import on_pc
from gridbot._client.scripts.source import Source
from gridbot._errors import RunError
from gridbot._games.runs import Watch
from gridbot_core.protocol import states


class PcRun:
    def __init__(self, link: Connection, runner: Runner, preflight: Preflight) -> None:
        self._link = link
        self._runner = runner
        self._preflight = preflight

    def run_on_pc(
        self,
        source: Source,
        make_board: Callable[[ScriptRobot], object],
        output: Output | None,
        watch: Watch | None,
    ) -> ScriptResult:
        watch = watch and on_pc.with_present_stdout(watch)
        robot = ScriptRobot(self._link, self._runner, self._preflight, watch)
        preflight, runner = self._preflight, self._runner
        earlier = preflight.cell_mm, preflight.force, preflight.lines, preflight.tell
        earlier_beat_us = runner.beat_us

        def connect(beat_us: int, wanted: Preflight) -> object:
            if not runner.has_run:
                runner.beat_us = beat_us or runner.beat_us
                preflight.cell_mm = wanted.cell_mm or preflight.cell_mm
                preflight.lines |= wanted.lines
            preflight.force |= wanted.force
            return make_board(robot)

        with runner.use() as token:
            runner.begin_afresh()
        try:
            preflight.tell = on_pc.with_present_stdout(preflight.tell)
            with preflight.confirmed():
                error = on_pc.execute(source, connect, output)
        finally:
            preflight.cell_mm, preflight.force, preflight.lines, preflight.tell = earlier
            runner.beat_us = earlier_beat_us
        interrupted = isinstance(error, KeyboardInterrupt)
        result = self._result_on_pc(error, interrupted or token.stopped)
        if interrupted:
            raise RunInterrupt(result)
        return result

    def _result_on_pc(self, error: BaseException | None, told_to_stop: bool) -> ScriptResult:
        with suppress(LinkError):
            self._runner.end_plain_driving()
        last = self._runner.last_status()
        status = last.replace(state=states.FAILED, detail=())
        if told_to_stop:
            status = last.replace(state=states.STOPPED, detail=[states.BY_HOST])
        elif last.stop_reason() == states.BY_BUTTON:
            status = last
        elif error is None:
            status = status.replace(state=states.FINISHED)
        elif isinstance(error, RunError) and last.stop_reason() != states.BY_HOST:
            status = last.replace(state=states.STOPPED, detail=last.detail or [states.BY_BUTTON])
        traceback = on_pc.users_traceback(error) if error else ""
        info = self._runner.info
        result = result_of(status, simulated=info.simulated, estimated=info.estimated)
        return script_result(result, traceback)
