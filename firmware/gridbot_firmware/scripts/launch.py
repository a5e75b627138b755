"""Starting a script: one that the firmware holds the text of, or one that runs at the REPL."""

import builtins
import gc
import io
import sys

from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.messages import NewRun
from gridbot_firmware.activities.script import Script
from gridbot_firmware.scripts import api
from gridbot_firmware.scripts.guard import Guard, ReplGuard
from gridbot_firmware.scripts.tracebacks import users_traceback
from gridbot_firmware.storage.files import remove
from gridbot_firmware.storage.script import RUNNING_FILE, ScriptText

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.loop import Loop

_LOG_EVERY_MS = 5000
_SPARE_BYTES = 4096  # set aside, so that a script that fills the heap can still be reported


def begin_at_the_repl(loop: "Loop") -> None:
    """Give the robot to the script that is running now."""
    api.set_guard(None)
    supervisor = loop.supervisor
    loop.stop(states.BY_HOST)
    text = ScriptText(NewRun(verbs.SCRIPT, 0, 0, 0, "repl"))
    script = Script(supervisor.robot, supervisor.activity.number + 1, text)
    supervisor.begin(script)
    api.set_guard(ReplGuard(loop, script))


def run(loop: "Loop", script: Script) -> None:
    """Run it to its end. After a Ctrl-C this raises KeyboardInterrupt, which leads to the REPL."""
    # If the power fails on the way, the log must not show an earlier run.
    script.write_log()
    names: dict[str, Any] = {"__name__": "__main__", "__file__": script.text.name}
    names["exit"] = names["quit"] = sys.exit  # which the PC has, and MicroPython has not
    spare = [bytearray(_SPARE_BYTES // 8) for _ in range(8)]
    guard = Guard(loop, script)
    console = _Console(guard)
    error = None
    try:
        api.set_guard(guard)
        console.open()
        path = guard.undisturbed(script.text.write_out, loop.folder)
        getattr(builtins, "execfile")(path, names)  # noqa: B009 - CPython has none
    except BaseException as raised:  # noqa: BLE001 - it is the script's, and is reported
        error = raised
    while True:
        try:
            spare.clear()
            names.clear()
            _conclude(guard, console, error)
            break
        except KeyboardInterrupt:
            loop.stop(states.BY_INTERRUPT)  # Thonny sends several, and all this must be done.
    if script.stop_reason == states.BY_INTERRUPT:
        raise KeyboardInterrupt


def _conclude(guard: Guard, console: "_Console", error: BaseException | None) -> None:
    guard.close()
    guard.robot.stop()
    console.close()
    gc.collect()
    if isinstance(error, KeyboardInterrupt):
        guard.loop.stop(states.BY_INTERRUPT)
    if isinstance(error, SystemExit) and not (error.args and error.args[0]):
        error = None
    path = guard.loop.folder + "/" + RUNNING_FILE
    remove(path)
    if error is not None:
        guard.script.output.traceback = users_traceback(error, path, guard.script.text.name)
    guard.script.finish(error is not None)
    api.set_guard(None)


class _Console(io.IOBase):
    """Stands in for `print`, `input` and `sys.stdout`, since the USB port carries the link."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._logged_at = -_LOG_EVERY_MS
        self._builtins = builtins.print, builtins.input

    def open(self) -> None:
        _set_builtins(self._print, _no_input)
        stand_ins: Any = {"gridbot": api, "sys": _Sys(self, self._guard.script.text.name)}
        sys.modules.update(stand_ins)

    def close(self) -> None:
        _set_builtins(*self._builtins)
        sys.modules.pop("gridbot", None)
        sys.modules.pop("sys", None)

    def write(self, text: "Any") -> int:
        guard, script = self._guard, self._guard.script
        data = text.encode() if isinstance(text, str) else bytes(text)
        guard.keep_up()
        for start in range(0, len(data), messages.OUTPUT_BYTES):
            if script.attached and script.output.is_backed_up:
                guard.wait_for(lambda: not script.output.is_backed_up)
            guard.undisturbed(script.output.add, data[start : start + messages.OUTPUT_BYTES])
        now = guard.robot.clock.now()
        if data.endswith(b"\n") and now - self._logged_at >= _LOG_EVERY_MS:
            self._logged_at = now
            guard.undisturbed(script.write_log)
        return len(text)

    def flush(self) -> None:
        """Nothing is held back."""

    def _print(
        self,
        *values: object,
        sep: str | None = None,
        end: str | None = None,
        file: "Any" = None,
        flush: bool = False,
    ) -> None:
        text = (" " if sep is None else sep).join([str(value) for value in values])
        (self if file is None else file).write(text + ("\n" if end is None else end))


class _Sys:
    """The module `sys`, whose own streams cannot be replaced."""

    def __init__(self, console: _Console, name: str) -> None:
        self.stdout = self.stderr = console
        self.argv = [name]

    def __getattr__(self, name: str) -> "Any":
        return getattr(sys, name)


def _set_builtins(print_function: "Any", input_function: "Any") -> None:
    builtins.print, builtins.input = print_function, input_function


def _no_input(prompt: str = "") -> str:
    raise EOFError(messages.NO_INPUT)
