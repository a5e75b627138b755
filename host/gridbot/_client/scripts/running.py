"""Running or storing a script on the board."""

from contextlib import suppress

from gridbot._client.connection import Connection
from gridbot._client.messages import REFUSALS
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import Output, show_on_terminal
from gridbot._client.results import ScriptResult
from gridbot._client.runner import Runner
from gridbot._client.scripts import on_board
from gridbot._client.scripts.source import Source
from gridbot._errors import BoardError
from gridbot._games.runs import Watch
from gridbot._transports.base import is_wifi
from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST


class Scripts:
    """`Board` explains each call."""

    def __init__(self, link: Connection, runner: Runner, preflight: Preflight) -> None:
        self._link = link
        self._runner = runner
        self._preflight = preflight

    def run_on_board(
        self, source: Source, output: Output | None, watch: Watch | None
    ) -> ScriptResult:
        self._require_usb()
        with self._runner.use() as token:
            self._runner.forget_position()
            self._preflight.require_start(self._runner.info)
            self._send(source, storing=False)
            script = on_board.RunningScript(
                self._link, self._runner.info, output or show_on_terminal, watch or (lambda _: None)
            )
            self._runner.begin_task()
            self._runner.task_is_unknown = True
            result = script.finish(token)
            if self._runner.world:
                with suppress(BoardError):  # The board may have restarted to end the script.
                    on_board.fetch_task(self._link, self._runner.task)
                    self._runner.task_is_unknown = False
            return result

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
        on_board.send(self._link, source, head, self._preflight.force, self._runner.new_task())

    def _require_usb(self) -> None:
        if is_wifi(self._link.port):
            raise BoardError(f"{self._link.port}: {REFUSALS[refusals.USB_ONLY]}")
