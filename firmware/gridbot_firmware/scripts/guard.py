"""Keeps the firmware in charge while a script's code has the processor.

The robot moves only inside the script's calls, which run the firmware's loop. Between them no
motor has power, and a timer makes the loop's passes. So the button and the host are heard whatever
the script does. A script that goes on after a stop is interrupted, and if it swallows that too,
the board restarts.
"""

import io
import os

from gridbot_core.protocol import frame, states

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from gridbot_firmware.activities.script import Script
    from gridbot_firmware.loop import Loop
    from gridbot_firmware.transports import Data

    Result = TypeVar("Result")

_PASSES_A_SECOND = 50
_PASS_MS = 10  # the least between two passes
_INTERRUPT_MS = 300  # after a stop, and again after each interrupt
_RESTART_MS = 1500  # after a stop
_MOST_FAILED_PASSES = 200  # in a row, during which the board is deaf
_UNREAD_MS = 500
_ATTEMPTS_TO_RESTART = 3  # by a host to get in, while code at the REPL does not let it

_NO_HEAP_OR_STACK = (MemoryError, RuntimeError)  # made now, while there is heap
_CTRL_C = 3
_RAW_REPL = b"\x01"  # which mpremote and Thonny send after their Ctrl-C


class Guard:
    """For a script that the firmware has started, and whose USB port is the firmware's."""

    def __init__(self, loop: "Loop", script: "Script") -> None:
        self.loop = loop
        self.script = script
        self.robot = loop.supervisor.robot
        self.connections = 0  # that the script has open
        self._busy = False  # the loop is being run
        self._next_pass = 0
        self._stopped_at: int | None = None
        self._interrupted_at = 0
        self._failed_passes = 0
        self._timer = self.robot.hardware.spare_timer()
        self._read_usb = loop.usb.read
        setattr(loop.usb, "read", self._listen)  # noqa: B010 - mypy lets no method be replaced
        if self._timer:
            self._timer.init(freq=_PASSES_A_SECOND, callback=self._on_timer)

    def close(self) -> None:
        self._busy = True
        if self._timer:
            self._timer.deinit()
        setattr(self.loop.usb, "read", self._read_usb)  # noqa: B010

    def wait_for(
        self, done: "Callable[[], bool]", begin: "Callable[[], Any] | None" = None
    ) -> None:
        """Run the loop, after `begin`, until `done` or a stop. No motor has power afterwards."""
        loop, script = self.loop, self.script
        was_busy, self._busy = self._busy, True
        try:
            if begin:
                begin()
            if loop.heap:
                loop.heap.count_unknown()
            while not script.stop_reason:
                loop.tick()
                # Only a pass that was made may put off the next. After a stop none is made here.
                self._next_pass = self.robot.clock.now() + _PASS_MS
                if done():
                    break
                loop.sleep()
            loop.supervisor.let_go()
        except BaseException as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            loop.stop(states.BY_INTERRUPT if interrupted else states.BY_CRASH)
            raise
        finally:
            self._busy = was_busy

    def undisturbed(self, work: "Callable[..., Result]", *arguments: object) -> "Result":
        """Do something that a pass of the loop must not cut into."""
        was_busy, self._busy = self._busy, True
        try:
            return work(*arguments)
        finally:
            self._busy = was_busy

    def keep_up(self) -> None:
        """Every call of the script's begins with this. It may raise KeyboardInterrupt."""
        if not self._busy and self._make_pass(self.robot.clock.now()):
            raise KeyboardInterrupt

    def _on_timer(self, timer: object) -> None:
        # MicroPython drops whatever a callback raises, a Ctrl-C included.
        try:
            if not self._busy and self._make_pass(self.robot.clock.now()):
                _interrupt_the_script()
            self._failed_passes = 0
        except KeyboardInterrupt:
            self.loop.stop(states.BY_INTERRUPT)
            _interrupt_the_script()
        except _NO_HEAP_OR_STACK:
            self._failed_passes += 1  # The script may have left some by the next pass.
            if self._failed_passes > _MOST_FAILED_PASSES:
                self.robot.hardware.machine.reset()

    def _make_pass(self, now: int) -> bool:
        """Is it time to interrupt the script?"""
        if now < self._next_pass:
            return False
        self._busy = True
        try:
            return self._watch(now)
        except KeyboardInterrupt:
            self.loop.stop(states.BY_INTERRUPT)
            raise
        finally:
            # On a crowded heap a pass is slow, and the script must still get its share of time.
            end = self.robot.clock.now()
            self._next_pass, self._busy = end + max(_PASS_MS, 2 * (end - now)), False

    def _watch(self, now: int) -> bool:
        self.loop.tick()
        if not self.script.stop_reason:
            return False
        if self._stopped_at is None:
            self._stopped_at = self._interrupted_at = now
        if now - self._stopped_at >= _RESTART_MS:
            self._restart()
        if now - self._interrupted_at < _INTERRUPT_MS:
            return False
        self._interrupted_at = now
        return True

    def _listen(self) -> "Data":
        data = self._read_usb()
        if data.endswith(_RAW_REPL):
            self.loop.stop(states.BY_INTERRUPT)
        return data

    def _restart(self) -> None:
        try:
            self.robot.stop()
            self.script.finish(False)
        finally:
            self.robot.hardware.machine.reset()


class ReplGuard(Guard):
    """For a script that mpremote or Thonny runs, or that a person types.

    Nothing tells when such a script has ended, and the USB port is the REPL's. So between the
    script's calls it reads only what has lain unread. If that is from a host, mpremote or Thonny,
    code is running that does not let them in, and it is ended.
    """

    def __init__(self, loop: "Loop", script: "Script") -> None:
        self._may_read = True
        self._unread_since: int | None = None
        self._attempts = self._attempted_at = 0
        super().__init__(loop, script)

    def _watch(self, now: int) -> bool:
        if not self.loop.usb.has_input():
            self._unread_since = None
        elif self._unread_since is None:
            self._unread_since = now
        elif now - self._unread_since >= _UNREAD_MS:
            self._unread_since = now
            return self._hear_unread(now)
        if self.connections and not self.script.stop_reason:
            self._may_read = False
            try:
                self.loop.tick()
            finally:
                self._may_read = True
            return bool(self.script.stop_reason)
        return False

    def _hear_unread(self, now: int) -> bool:
        data = b""
        while self.loop.usb.has_input() and len(data) < 1024:
            data += self._read_usb()
        if not self._stop_for(data):
            return False
        self._attempts = self._attempts + 1 if now - self._attempted_at < _RESTART_MS else 1
        self._attempted_at = now
        if _RAW_REPL in data or self._attempts >= _ATTEMPTS_TO_RESTART:
            self._restart()
        return True

    def _listen(self) -> bytes:
        if self._may_read:
            self._stop_for(self._read_usb())
        return b""

    def _stop_for(self, data: "Data") -> bool:
        if _RAW_REPL in data:
            self.loop.stop(states.BY_INTERRUPT)
        elif b"#" + frame.TO_BOARD in data:
            self.loop.stop(states.BY_HOST)
        else:
            return False
        return True


class _CtrlC(io.IOBase):
    """A terminal on which Ctrl-C is typed."""

    def readinto(self, buffer: bytearray) -> int:
        buffer[0] = _CTRL_C
        return 1


def _interrupt_the_script() -> None:
    """Raise KeyboardInterrupt in the code that the timer has cut into, as a WebREPL would."""
    if hasattr(os, "dupterm_notify"):
        __import__("micropython").schedule(_type_ctrl_c, os)


def _type_ctrl_c(os: "Any") -> None:
    # It must not branch, which is where the interrupt would be raised in here, and dropped.
    earlier = os.dupterm(_CtrlC())
    os.dupterm_notify(None)
    os.dupterm(earlier)
