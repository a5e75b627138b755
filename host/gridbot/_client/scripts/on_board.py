"""Sending a script to a board, and following it while it runs there."""

import codecs
import sys
from contextlib import suppress
from functools import partial

from gridbot._client.connection import POLL_MS, Connection
from gridbot._client.errors import LinkError, RefusedError, decode_reply
from gridbot._client.messages import OUT_OF_TOUCH
from gridbot._client.prompts import Output
from gridbot._client.results import (
    BoardInfo,
    RunInterrupt,
    ScriptResult,
    is_over,
    progress_of,
    result_of,
    script_result,
)
from gridbot._client.scripts.packing import FileSet
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, RunError
from gridbot._games.runs import Watch
from gridbot_core.protocol import refusals, states, verbs
from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol.messages import NewRun, Status
from gridbot_core.script import sending
from gridbot_core.script.task import Task

_TYPED_BYTES = 60  # in one request


def send(link: Connection, files: FileSet, head: NewRun, force: bool, task: Task) -> None:
    """Put the script on the board, to be started or stored."""
    link.request(f"{verbs.SCRIPT} {verbs.NEW} {head.encode()}")
    for request in (*files.requests(force), *sending.task_requests(task)):
        link.request(f"{verbs.SCRIPT} {request}")


def fetch_task(link: Connection, task: Task) -> None:
    """Learn what the script that has just ended drove and painted."""
    link.ask(f"{verbs.SCRIPT} {verbs.TALLY}", partial(sending.decode_tally, task.tally))
    while cells := link.ask(f"{verbs.SCRIPT} {verbs.PAINT}", sending.decode_cells):
        task.painted.update(cells)


class RunningScript:
    """The host's side of the script that has just been sent."""

    def __init__(self, link: Connection, info: BoardInfo, output: Output, watch: Watch) -> None:
        self._link = link
        self._info = info
        self._output = output
        self._watch = watch
        self._status = Status(0, states.RUNNING, on_cell=True)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._traceback = b""
        self._typed = b""  # what the board has yet to get of a line
        self._stopping = False

    def finish(self, token: StopToken) -> ScriptResult:
        """Start it, and see it through. However this ends, the script does not go on."""
        try:
            if self._link.request(f"{verbs.SCRIPT} {verbs.START}", token=token):
                # A stop came first, and was sent in its place.
                self._status = Status(0, states.STOPPED, on_cell=True, detail=[states.BY_HOST])
                return self._result()
            self._follow(self._output, self._watch)
        except LinkError as error:
            self._link.lapse()
            result = self._result()
            if self._is_stopping():
                return result  # It would not end, so the board has restarted to end it.
            raise RunError(f"{error}\n{result}", result) from None
        except KeyboardInterrupt:
            self._stop(self._output)
            raise RunInterrupt(self._result()) from None
        except BaseException:
            self._stop(lambda text: None)
            raise
        return self._result()

    def await_any_restart(self, *, uses_hardware: bool) -> None:
        """A board also restarts after a script that has left its heap in pieces."""
        if not (uses_hardware or is_over(self._status)):
            return
        with suppress(BoardError):  # It may have restarted already.
            if self._link.request(f"{verbs.SCRIPT} {verbs.RESTART}") == ["0"]:
                return
        self._link.lapse()
        with suppress(BoardError):  # The next request will meet it too, and report it.
            self._link.status()

    def _follow(self, output: Output, watch: Watch) -> None:
        while True:
            try:
                reply = self._link.request(f"{verbs.SCRIPT} {verbs.NEXT}")
            except RefusedError as refusal:
                if refusal.reason in (refusals.MEMORY, refusals.INTERRUPTED):
                    continue  # For the moment, the script has left the firmware no heap or stack.
                raise
            (kind, data), status = decode_reply(_output_and_status, reply)
            self._status = status
            if kind == messages.TRACEBACK:
                self._traceback += data
            elif kind == messages.ASKS:
                self._answer()
            elif text := self._decoder.decode(data):
                output(text)
            watch(progress_of(status))
            if not data:
                if is_over(status):
                    return
                self._link.wait(POLL_MS)

    def _answer(self) -> None:
        """Give the script the next piece of standard input, or none at its end."""
        if not (self._typed or self._stopping) and sys.stdin:
            self._typed = sys.stdin.readline().replace("\r\n", "\n").encode(errors="replace")
        piece, self._typed = self._typed[:_TYPED_BYTES], self._typed[_TYPED_BYTES:]
        self._link.request(f"{verbs.SCRIPT} {verbs.TYPED} {messages.encode_bytes(piece)}".strip())

    def _stop(self, output: Output) -> None:
        self._stopping = True
        with suppress(BoardError, KeyboardInterrupt):
            self._link.control(verbs.STOP)
            self._follow(output, lambda progress: None)

    def _is_stopping(self) -> bool:
        """Have the motors been stopped, while the script's code has yet to end?"""
        return self._status.state == states.HOLDING and bool(self._status.detail)

    def _result(self) -> ScriptResult:
        status = self._status
        if self._is_stopping():
            status = status.replace(state=states.STOPPED)
        elif not is_over(status):
            status = status.replace(state=states.STOPPED, on_cell=False, detail=[OUT_OF_TOUCH])
        traceback = self._traceback.decode(errors="replace")
        return script_result(result_of(status, self._info), traceback)


def _output_and_status(words: list[str]) -> tuple[tuple[str, bytes], Status]:
    return messages.decode_output(words[0]), Status.decode(words[1:])
