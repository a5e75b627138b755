"""Where a script runs, and what comes before it does."""

from collections.abc import Callable
from contextlib import suppress

from gridbot._client.connection import Connection
from gridbot._client.driving import ScriptRobot
from gridbot._client.errors import LinkError
from gridbot._client.messages import REFUSALS
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import Output, show_on_terminal
from gridbot._client.results import RunInterrupt, ScriptResult, result_of, script_result
from gridbot._client.runner import Runner
from gridbot._client.scripts import on_board, on_pc
from gridbot._client.scripts.source import Source
from gridbot._errors import BoardError, RunError
from gridbot._games.runs import Watch
from gridbot._transports.base import is_wifi
from gridbot_core.protocol import refusals, states, verbs
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST


class Scripts:
    """`Board` explains each call."""

    def __init__(self, link: Connection, runner: Runner, preflight: Preflight) -> None:
        self._link = link
        self._runner = runner
        self._preflight = preflight

    def run(
        self,
        source: Source,
        make_board: Callable[[ScriptRobot], object],
        output: Output | None,
        watch: Watch | None,
    ) -> ScriptResult:
        """`make_board` gives the board as a script on the PC is to see it."""
        self._require_usb()
        if self._link.supports(SCRIPTS_ON_HOST):
            watch = watch and on_pc.with_present_stdout(watch)
            robot = ScriptRobot(self._link, self._runner, self._preflight, watch)
            return self._run_on_pc(source, lambda: make_board(robot), output)
        with self._runner.use() as token:
            self._runner.forget_position()
            self._preflight.require_start(self._runner.info)
            self._send(source, storing=False)
            script = on_board.RunningScript(
                self._link, self._runner.info, output or show_on_terminal, watch or (lambda _: None)
            )
            return script.finish(token)

    def store(self, source: Source) -> None:
        self._require_usb()
        if self._link.supports(SCRIPTS_ON_HOST):
            raise BoardError(
                f"{self._link.port}: a board that is simulated on the PC cannot store a script."
                " Run the script on it instead, or store it on a real board."
            )
        with self._runner.use():
            self._runner.end_plain_driving()
            self._send(source, storing=True)
            self._link.request(f"{verbs.SCRIPT} {verbs.STORE}")

    def _send(self, source: Source, *, storing: bool) -> None:
        head = on_board.head_of(source, self._runner.beat_us, self._preflight.cell_mm)
        head = self._runner.for_this_floor(head, storing=storing)
        on_board.send(self._link, source, head, self._preflight.force)

    def _require_usb(self) -> None:
        if is_wifi(self._link.port):
            raise BoardError(f"{self._link.port}: {REFUSALS[refusals.USB_ONLY]}")

    def _run_on_pc(
        self, source: Source, make_board: Callable[[], object], output: Output | None
    ) -> ScriptResult:
        preflight, runner = self._preflight, self._runner
        earlier = preflight.cell_mm, preflight.force, preflight.lines, preflight.tell
        earlier_beat_us = runner.beat_us

        def connect(beat_us: int, wanted: Preflight) -> object:
            if not runner.has_run:
                runner.beat_us = beat_us or runner.beat_us
                preflight.cell_mm = wanted.cell_mm or preflight.cell_mm
                preflight.lines |= wanted.lines
            preflight.force |= wanted.force
            return make_board()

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
