"""Keeps the firmware in charge while a script's code has the processor.

The robot moves only inside the script's calls, which run the firmware's loop. Between them no
motor has power, and a timer makes the loop's passes. So the button and the host are heard whatever
the script does. A script that goes on after a stop is interrupted, and if it swallows that too,
the board restarts.

All of that runs on the script's stack. A pass is never begun without room for all of it.
"""

import io
import os

from gridbot_core.protocol import states
from gridbot_core.protocol.script_messages import TOO_DEEP
from gridbot_firmware.receiver import ONLOOKERS_STOP, STOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.activities.script import Script
    from gridbot_firmware.loop import Loop
    from gridbot_firmware.transports import Data

# The stack that a pass needs, with an interrupt on top, counted in calls of the smallest function.
PASS_CALLS = 11

_PASSES_A_SECOND = 50
_PASS_MS = 10  # the least between two passes
_INTERRUPT_MS = 300  # after a stop, and again after each interrupt
RESTART_MS = 1500  # after a stop
_MOST_FAILED_PASSES = 200  # in a row, for want of heap, or of stack after a stop

_NO_STACK = (
    f"{TOO_DEEP}: a board has no stack left to drive from so many calls deep, so the robot has not"
    " moved. Use a loop in place of the recursion."
)
_STILL_HERE = f"{TOO_DEEP}\r\n".encode()
_CTRL_C = 3
RAW_REPL = b"\x01"  # which mpremote and Thonny send after their Ctrl-C


class _Hold:
    """For a `with` around work that a pass of the loop must not cut into."""

    def __init__(self) -> None:
        self.count = 0

    def __enter__(self) -> None:
        self.count += 1

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.count -= 1


class Guard:
    """For a script that the firmware has started, and whose USB port is the firmware's."""

    _has_the_port = True

    def __init__(self, loop: "Loop", script: "Script") -> None:
        self.loop = loop
        self.script = script
        self.robot = loop.supervisor.robot
        self.connections = 0  # that the script has open
        self.undisturbed = _Hold()
        self._waiting = False  # one of the script's calls is running the loop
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
        self.undisturbed.count += 1
        if self._timer:
            self._timer.deinit()
        setattr(self.loop.usb, "read", self._read_usb)  # noqa: B010

    def wait_for(self, done: "Callable[[], bool]") -> None:
        """Run the loop until `done` or a stop."""
        with self:
            while not self.script.stop_reason:
                self.loop.tick()
                if done():
                    break
                self.loop.sleep()

    def __enter__(self) -> None:
        """The caller will run the loop. No motor has power afterwards.

        If the script is too deep in its calls for that, this raises RuntimeError and does nothing.
        """
        if not has_stack(PASS_CALLS - 1):
            raise RuntimeError(_NO_STACK)
        if self.loop.heap:
            self.loop.heap.count_unknown()
        self.undisturbed.count += 1
        self._waiting = True

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is not None:
                interrupted = isinstance(error, KeyboardInterrupt)
                self.loop.stop(states.BY_INTERRUPT if interrupted else states.BY_CRASH)
            elif not self.script.stop_reason:
                self.loop.supervisor.let_go()
                # Only a pass that was made may put off the next. After a stop none is made.
                self._next_pass = self.robot.clock.now() + _PASS_MS
        except KeyboardInterrupt:
            self.loop.stop(states.BY_INTERRUPT)
            raise
        finally:
            self._waiting = False
            self.undisturbed.count -= 1

    def require_stack(self) -> None:
        """The same check, for work that comes before the loop is run."""
        if not has_stack(PASS_CALLS - 1):
            raise RuntimeError(_NO_STACK)

    def keep_up(self) -> None:
        """Every call of the script's begins with this. It may raise KeyboardInterrupt."""
        if not self.undisturbed.count and has_stack(PASS_CALLS + 1) and self._make_pass():
            raise KeyboardInterrupt

    def _on_timer(self, timer: object) -> None:
        # MicroPython drops whatever a callback raises, a Ctrl-C included, but it prints it.
        if self.undisturbed.count:
            return
        try:
            _descend(PASS_CALLS + 1)
            if self._make_pass():
                _interrupt_the_script()
            self._failed_passes = 0
        except KeyboardInterrupt:
            self.loop.stop(states.BY_INTERRUPT)
            _interrupt_the_script()
        except MemoryError:
            self._failed_passes += 1  # The script may have left some by the next pass.
        except RuntimeError:
            if self._has_the_port:
                self._do_without_stack(self._read_usb())
        if self._failed_passes > _MOST_FAILED_PASSES:
            self.robot.hardware.machine.reset()

    def _do_without_stack(self, data: "Data") -> None:
        """The script may stay so deep for as long as it likes, until it is stopped.

        The host is told why it gets no answer. With less stack still, MicroPython says the same.
        """
        script = self.script
        if STOP in data or ONLOOKERS_STOP in data:
            script.stop_reason = script.stop_reason or states.BY_HOST
        elif data.endswith(RAW_REPL):
            script.stop_reason = script.stop_reason or states.BY_INTERRUPT
        script.stop_reason = script.stop_reason or self.robot.hardware.cut
        if script.stop_reason:
            self._failed_passes += 1
            _interrupt_the_script()
        elif data:
            self.loop.usb.write(_STILL_HERE)
            self.loop.usb.flush(True)

    def _make_pass(self) -> bool:
        """Is it time to interrupt the script?"""
        now = self.robot.clock.now()
        if now < self._next_pass:
            return False
        was_stopped = bool(self.script.stop_reason)
        self.undisturbed.count += 1
        try:
            if self._wants_passes():
                self.loop.tick()
            return self._watch(now, was_stopped)
        except KeyboardInterrupt:
            self.loop.stop(states.BY_INTERRUPT)
            raise
        finally:
            self.undisturbed.count -= 1
            # On a crowded heap a pass is slow, and the script must still get its share of time.
            end = self.robot.clock.now()
            self._next_pass = end + max(_PASS_MS, 2 * (end - now))

    def _wants_passes(self) -> bool:
        return True

    def _watch(self, now: int, was_stopped: bool) -> bool:
        if not self.script.stop_reason:
            return False
        if self._stopped_at is None:
            self._stopped_at = self._interrupted_at = now
        if now - self._stopped_at >= RESTART_MS:
            self._restart()
        if now - self._interrupted_at < _INTERRUPT_MS:
            return False
        self._interrupted_at = now
        return True

    def _listen(self) -> "Data":
        data = self._read_usb()
        if data.endswith(RAW_REPL):
            self.loop.stop(states.BY_INTERRUPT)
        return data

    def _restart(self) -> None:
        try:
            self.robot.stop()
            self.script.finish(False)
        finally:
            self.robot.hardware.machine.reset()


def has_stack(calls: int) -> bool:
    """Can the caller go so many calls deeper? Ports differ, so this tries it out."""
    try:
        _descend(calls - 1)
    except RuntimeError:
        return False
    return True


def _descend(calls: int) -> None:
    if calls > 1:
        _descend(calls - 1)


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
