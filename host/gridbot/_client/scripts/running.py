"""Running or storing a script on the board."""

from contextlib import suppress

from gridbot._client.bytecode import CompileError
from gridbot._client.messages import REFUSALS
from gridbot._client.prompts import Output, show_on_terminal
from gridbot._client.results import ScriptResult
from gridbot._client.runner import Runner
from gridbot._client.scripts import on_board
from gridbot._client.scripts.differences import Problem, problems
from gridbot._client.scripts.packing import FileSet, Packing
from gridbot._client.scripts.questions import Questions
from gridbot._client.scripts.source import Source
from gridbot._client.session import StopToken
from gridbot._errors import BoardError, InputError
from gridbot._games.runs import Watch
from gridbot._text import hints
from gridbot._transports.base import is_wifi
from gridbot_core.protocol import refusals, states, verbs
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST
from gridbot_core.protocol.script_messages import MAIN_FILE
from gridbot_core.script.task import Task

_MOST_PROBLEMS = 10


class Scripts:
    """`Board` explains each call."""

    def __init__(self, runner: Runner) -> None:
        self._link = runner.link
        self._runner = runner
        self._preflight = runner.preflight

    def run_on_board(
        self, source: Source, output: Output | None, watch: Watch | None
    ) -> ScriptResult:
        self._require_usb()
        packing = Packing(source)
        with self._runner.use() as token:
            self._runner.forget_position()
            files = self._checked(packing, storing=False)
            self._preflight.require_start(self._runner.info)
            self._send(files, storing=False)
            script = on_board.RunningScript(
                self._link, self._runner.info, output or show_on_terminal, watch or (lambda _: None)
            )
            self._runner.begin_task()
            self._runner.task_is_unknown = True
            try:
                result = script.finish(token)
                if self._runner.world:
                    with suppress(BoardError):  # The board may have restarted to end the script.
                        on_board.fetch_task(self._link, self._runner.task)
                        self._runner.task_is_unknown = False
            finally:
                script.await_any_restart(uses_hardware=files.uses_hardware)
            return result

    def store(self, source: Source) -> None:
        self._require_usb()
        if self._link.supports(SCRIPTS_ON_HOST):
            raise BoardError(
                f"{self._link.port}: a board that is simulated on the PC cannot store a script."
                " Run the script on it instead, or store it on a real board."
            )
        packing = Packing(source)
        with self._runner.use():
            self._runner.end_plain_driving()
            self._send(self._checked(packing, storing=True), storing=True)
            self._link.request(f"{verbs.SCRIPT} {verbs.STORE}")

    def _checked(self, packing: Packing, *, storing: bool) -> FileSet:
        """Refuse what can be known to go wrong. `force` leaves only what cannot run at all."""
        found = list(packing.compile())
        self._link.wait_for_rest()
        version, first_free_machine = self._link.ask(
            f"{verbs.SCRIPT} {verbs.ABOUT}", lambda words: (int(words[0]), int(words[1]))
        )
        if not self._preflight.force:
            lacking = Questions(packing.project, first_free_machine).ask(self._printed_by)
            different = list(problems(packing.project, packing.deep_calls.stuck, storing=storing))
            explained = {problem[:2] for problem in different}
            found = [each for each in found if each[:2] not in explained] + different + lacking
        for file in [] if found else packing.uncompiled(version):
            found += self._compile_on_board(file, packing.texts[file])
        if found:
            listed = "\n".join(map(str, sorted(set(found))[:_MOST_PROBLEMS]))
            outcome = "Nothing was stored." if storing else "Nothing ran."
            raise InputError(f"{listed}\n{outcome} {hints.ON_THE_PC}")
        return packing.file_set(version)

    def _compile_on_board(self, file: str, text: str) -> list[Problem]:
        traceback = self._try(
            {MAIN_FILE: f"raise SystemExit\n{text}".encode()}, lambda _: None
        ).traceback
        if not traceback:
            return []
        error = CompileError(traceback.strip())
        return [
            Problem(file, max(error.line - 1, 1), f"the board cannot compile this: {error.cause}")
        ]

    def _printed_by(self, files: dict[str, bytes]) -> str:
        printed: list[str] = []
        result = self._try(files, printed.append)
        if result.outcome != states.FINISHED:
            cause = result.traceback.strip().rpartition("\n")[2] or result.reason
            raise BoardError(f"{self._link.port}: the board did not check the script: {cause}")
        return "".join(printed)

    def _try(self, contents: dict[str, bytes], output: Output) -> ScriptResult:
        """Run a script of gridbot's own, which does not drive."""
        files = FileSet("check.py", contents)
        on_board.send(self._link, files, files.head(0, 0), False, Task())
        script = on_board.RunningScript(self._link, self._runner.info, output, lambda _: None)
        try:
            return script.finish(StopToken())
        finally:
            script.await_any_restart(uses_hardware=False)

    def _send(self, files: FileSet, *, storing: bool) -> None:
        head = files.head(self._runner.beat_us, self._preflight.cell_mm)
        head = self._runner.for_this_floor(head, storing=storing)
        on_board.send(self._link, files, head, self._preflight.force, self._runner.new_task())

    def _require_usb(self) -> None:
        if is_wifi(self._link.port):
            raise BoardError(f"{self._link.port}: {REFUSALS[refusals.USB_ONLY]}")
