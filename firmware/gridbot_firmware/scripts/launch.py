"""Starting a script that the firmware holds the files of."""

import builtins
import gc
import io
import os
import sys

from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol import states
from gridbot_firmware.activities.script_output import NO_MEMORY
from gridbot_firmware.loading import load
from gridbot_firmware.scripts import api
from gridbot_firmware.scripts.guard import PASS_CALLS, Guard, has_stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from gridbot_firmware.activities.script import Script
    from gridbot_firmware.loop import Loop

_LOG_EVERY_MS = 5000
_MOST_PINS = 48
_SPARE_BYTES = 1024  # set aside, so that a script that fills the heap can still be reported


class Launch:
    """What surrounds a script's code. The caller runs that, which leaves the script more stack:

        with Launch(loop, script) as launch:
            launch.begin(users_path)()

    What the script raises is kept for its host. Only a Ctrl-C goes on, and leads to the REPL.
    """

    def __init__(self, loop: "Loop", script: "Script") -> None:
        # If the power fails on the way, the log must not show an earlier run.
        script.write_log()
        self._names: dict[str, Any] = {}  # the script's globals
        for name in ("exit", "quit"):  # which only the PC has by itself
            setattr(builtins, name, sys.exit)
        load("games.free")  # The first move may leave too little stack for that.
        self._path, self._modules = sys.path[:], dict(sys.modules)
        self._spare: object = None
        self._console = _Console()
        self._guard = Guard(loop, script)  # last, since only `__exit__` ends its timer

    def __enter__(self) -> "Self":
        return self

    def begin(self, users_path: list[str]) -> "Callable[[], object]":
        """Returns the function that runs the script."""
        guard, text = self._guard, self._guard.script.text
        self._spare = bytearray(_SPARE_BYTES)
        api.set_guard(guard)
        with guard.undisturbed:
            self._console.open(guard)
            sys.path[:] = [text.folder] + users_path
            files = [name.rsplit(".", 1)[0] for name in os.listdir(text.folder)]
            if messages.SUPPORT in files:
                setattr(builtins, messages.SUPPORT, __import__(messages.SUPPORT))
            if messages.MAIN_MODULE in files:
                self._names = __import__(messages.MAIN_MODULE).__dict__
        self._names.update(__name__="__main__", __file__=text.name)
        run: Callable[[], object] = self._names.pop(messages.MAIN_MODULE, self._run_plain_file)
        return run

    def _run_plain_file(self) -> None:
        execfile = getattr(builtins, "execfile")  # noqa: B009 - CPython has none
        execfile(self._guard.script.text.folder + "/" + messages.MAIN_FILE, self._names)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        while True:
            try:
                self._spare = None
                self._names.clear()
                self._conclude(error)
                break
            except KeyboardInterrupt:
                # Thonny sends several, and all this must be done.
                self._guard.loop.stop(states.BY_INTERRUPT)
        if self._guard.script.stop_reason == states.BY_INTERRUPT:
            raise KeyboardInterrupt
        return True

    def _conclude(self, error: BaseException | None) -> None:
        guard, script = self._guard, self._guard.script
        guard.close()
        guard.robot.stop()
        self._console.close()
        setattr(builtins, messages.SUPPORT, None)
        if isinstance(error, KeyboardInterrupt):
            guard.loop.stop(states.BY_INTERRUPT)
        if isinstance(error, SystemExit) and not (error.args and error.args[0]):
            error = None
        if error is not None:
            script.output.traceback = NO_MEMORY  # unless there is room to say more
        try:
            # A failed import stays in this table unseen, with all that it holds.
            sys.modules.clear()
            gc.collect()
            sys.modules.update(self._modules)
            sys.path[:] = self._path
            if script.text.uses_hardware and sys.platform == "rp2":
                _end_pwm(guard.robot.hardware.machine.Pin)
            if error is not None:
                tracebacks = load("scripts.tracebacks")
                script.output.traceback = tracebacks.users_traceback(error, script.text)
            storage = load("storage.script_files")
            storage.remove_folder(guard.loop.folder + storage.SENT)
        except (OSError, MemoryError):
            pass  # The next script removes the folder, or says what is wrong.
        script.finish(error is not None)
        api.set_guard(None)


def _end_pwm(pin: "Any") -> None:
    """An rp2's soft reset leaves such a pin at the level that it has at that moment."""
    for number in range(_MOST_PINS):
        try:
            if "PWM" in repr(pin(number)):
                pin(number, pin.IN, pin.PULL_DOWN)
        except ValueError:
            break


class _Console(io.IOBase):
    """Stands in for `print`, `input` and `sys`'s streams, since USB carries the link."""

    def __init__(self) -> None:
        self._logged_at = -_LOG_EVERY_MS
        self._builtins = builtins.print, builtins.input

    def open(self, guard: Guard) -> None:
        self._guard = guard
        _set_builtins(self._print, self._input)
        self._sys = _Sys(self, guard.script.text.name)
        stand_ins: Any = {"gridbot": api, "sys": self._sys}
        sys.modules.update(stand_ins)

    def close(self) -> None:
        _set_builtins(*self._builtins)

    def write(self, text: "Any") -> int:
        guard, script = self._guard, self._guard.script
        data = text.encode() if isinstance(text, str) else bytes(text)
        guard.keep_up()
        for start in range(0, len(data), messages.OUTPUT_BYTES):
            if script.attached and script.output.is_backed_up:
                guard.wait_for(lambda: not script.output.is_backed_up)
            with guard.undisturbed:
                script.output.add(data[start : start + messages.OUTPUT_BYTES])
        now = guard.robot.clock.now()
        if (
            data.endswith(b"\n")
            and now - self._logged_at >= _LOG_EVERY_MS
            and has_stack(PASS_CALLS)
        ):
            self._logged_at = now
            with guard.undisturbed:
                script.write_log()
        return len(text)

    def flush(self) -> None:
        """Nothing is held back."""

    def readline(self) -> str:
        guard, output, line = self._guard, self._guard.script.output, b""
        if not guard.script.attached:
            raise EOFError(messages.NO_INPUT)
        while not line.endswith(b"\n"):
            try:
                output.typed = None
                guard.wait_for(lambda: output.typed is not None)
            finally:
                piece, output.typed = output.typed, b""
            if piece is None:
                raise KeyboardInterrupt  # The script has been stopped.
            if not piece:
                break
            line += piece
        return line.decode()

    def __iter__(self) -> "Iterator[str]":
        while line := self.readline():
            yield line

    def read(self) -> str:
        return "".join(self)

    def _input(self, prompt: object = "") -> str:
        self.write(str(prompt))
        line = self.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        return line.rstrip("\n")

    def _print(
        self,
        *values: object,
        sep: str | None = None,
        end: str | None = None,
        file: "Any" = None,
        flush: bool = False,
    ) -> None:
        text = (" " if sep is None else sep).join([str(value) for value in values])
        (self._sys.stdout if file is None else file).write(text + ("\n" if end is None else end))


class _Sys:
    """The module `sys`, whose own streams cannot be replaced."""

    def __init__(self, console: _Console, name: str) -> None:
        self.stdin = self.stdout = self.stderr = console
        self.argv = [name]

    def __getattr__(self, name: str) -> "Any":
        return getattr(sys, name)


def _set_builtins(print_function: "Any", input_function: "Any") -> None:
    builtins.print, builtins.input = print_function, input_function
