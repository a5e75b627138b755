"""A board's raw REPL: getting in, whatever runs there, and then calling code."""

import ast
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from gridbot._flash.errors import (
    CodeFailedError,
    FlashError,
    LinkLostError,
    NoReplError,
    PrintingError,
)
from gridbot._flash.line import Line, Patience
from gridbot._text.quoting import quoted

# Runs code at the prompt. It returns what the code prints, and its traceback if it raises.
Execute = Callable[[Line, bytes], tuple[bytes, bytes]]

# Opening the port may have reset the board, and an RP2 hears nothing until its boot.py has ended.
INTERRUPTS = 8
INTERRUPT_SECONDS = 2.0
BOOT_SECONDS = 2.0  # a boot.py that takes longer is interrupted
EXCHANGE_SECONDS = 15.0

CTRL_C = b"\x03"
_RAW_MODE, _NORMAL_MODE, _CTRL_D = b"\r\x01", b"\r\x02", b"\x04"
_RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n"

# A user's file, such as time.py, must not take the place of MicroPython's own module.
# Then every output goes low, as at power-on: Ctrl-C stops no motor, and a soft reset spares
# plain outputs and half of an RP2's PWM slices. On an input, value(0) changes nothing.
# PWM and PIO are the functions 4 and 6 to 8, which before 1.27 have no names on pins from 32 on.
# A radio's pins are spared: its driver outlives a soft reset, and would not power it again.
_TAKE_CONTROL = b"""\
import sys
sys.path[:] = ['.frozen']
for n, m in list(sys.modules.items()):
 if hasattr(m, '__file__') and n != '__main__': del sys.modules[n]
import machine, os
m = os.uname().machine if hasattr(os, 'uname') else ''
if 'RP2' in m or 'ESP32' in m:
 radio = ()
 if hasattr(getattr(machine.Pin, 'board', 0), 'WL_GPIO0'):
  radio = (24, 36, 37, 38) if 'RedBoard' in m else (23, 24, 25, 29)
  if 'SparkFun XRP Controller with' in m: radio = (26, 27, 28, 29)
 for n in range(49):
  if n in radio: continue
  try:
   p = machine.Pin(n)
   alt = str(p).partition('alt=')[2][:3]
   if alt in ('PWM', 'PIO', '4)', '6)', '7)', '8)'): machine.Pin(n, p.OUT, value=0)
   else: p.value(0)
  except Exception: pass
"""

# A watchdog cannot be turned off, but making another sets a new timeout. An RP2040's
# longest is 8388 ms. The hard reset that ends a flash disarms it.
_FEED_WATCHDOG = "import machine\nif hasattr(machine, 'WDT'): machine.WDT(timeout=8000).feed()\n"

_MORE_ROOM = b"\x01"


class Repl:
    """Stops whatever runs on the board. Leaving the `with` starts its main.py again.

    Not so after a Ctrl-C, unless `main_is_gridbots` has been set: another may drive the motors.
    `boot_is_slow` and `boot_error` say how the board's own boot.py behaved on the way in.
    """

    def __init__(
        self, line: Line, execute: Execute, patience: Patience, *, watchdog: bool = False
    ) -> None:
        self.boot_is_slow = False
        self.boot_error = ""
        self.main_is_gridbots = False
        self._line = line
        self._execute = execute
        self._patience = patience
        self._before_each_call = _FEED_WATCHDOG if watchdog else ""
        self._restarted = False

    def __enter__(self) -> Self:
        try:
            self._interrupt()
            self._take_control()
            self._soft_reset()
            self._take_control()  # a timer or boot.py may have started a motor again
        except BaseException:
            self._line.close()
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        told_to_end = kind is not None and not issubclass(kind, Exception)
        if not self._restarted:
            with suppress(LinkLostError):
                self._line.write(CTRL_C + _NORMAL_MODE)
                if self.main_is_gridbots or not told_to_end:
                    self._line.write(_CTRL_D)
        self._line.close()

    def run(self, code: str) -> str:
        """What `code` prints."""
        started = time.monotonic()
        self._line.deadline = started + min(EXCHANGE_SECONDS, self._patience.left + 2)
        try:
            printed, traceback = self._execute(self._line, (self._before_each_call + code).encode())
        except LinkLostError as error:
            self._patience.spend(time.monotonic() - started)
            raise self.garbled(str(error)) from None
        if not traceback:
            return printed.decode(errors="replace")
        if b"Traceback" not in traceback and b"Error" not in traceback:
            raise self.garbled("its answer was garbled")
        raise CodeFailedError(traceback.decode(errors="replace").strip().splitlines()[-1])

    def value(self, expression: str) -> Any:
        printed = self.run(f"print(repr({expression}))")
        try:
            return ast.literal_eval(printed.strip())
        except (SyntaxError, ValueError):
            raise self.garbled("its answer was garbled") from None

    def restart(self) -> None:
        """A hard reset, which takes a Pico's port away for a moment."""
        self._restarted = True
        with suppress(LinkLostError):
            # The pause lets the acknowledgement out first.
            self._line.write(b"import machine, time\ntime.sleep_ms(50)\nmachine.reset()" + _CTRL_D)
            self._line.expect(b"OK", 1)
        self._line.close()
        time.sleep(0.15)

    def garbled(self, what: str) -> LinkLostError:
        """The error for an answer that made no sense. It is not always the link's fault."""
        with suppress(LinkLostError), self._patience.waiting():
            self._line.listen(0.1)
            # A restart prints once. What prints in two seconds running will go on.
            if self._line.listen(1).strip() and (text := self._line.listen(1).strip()):
                return PrintingError(sample(text))
        return LinkLostError(what)

    def _interrupt(self) -> None:
        with self._patience.waiting(INTERRUPTS * INTERRUPT_SECONDS) as deadline:
            while True:
                self._line.write(b"\r" + CTRL_C)
                self._line.write(_RAW_MODE)
                if self._line.expect(_RAW_BANNER, INTERRUPT_SECONDS):
                    return
                if time.monotonic() > deadline:
                    raise NoReplError(self._line.heard)
                # A program that swallows one KeyboardInterrupt rarely survives one in its handler.
                for _ in range(20):
                    self._line.write(CTRL_C)
                    time.sleep(0.002)

    def _take_control(self) -> None:
        """Sent in plain raw mode, which works even while a timer of the user's is printing."""
        code = self._before_each_call.encode() + _TAKE_CONTROL
        for start in range(0, len(code), 128):  # an ESP32 has room for 259 bytes
            self._line.write(code[start : start + 128])
            time.sleep(0.01)
        self._line.write(_CTRL_D)
        for reply in (b"OK", _CTRL_D, _CTRL_D):
            self._await(reply, "it stopped answering")

    def _soft_reset(self) -> None:
        """End the timers and threads of whatever ran, and free the heap."""
        # CircuitPython has a raw REPL too, but need not come back to it. Its banner tells.
        self._line.write(_NORMAL_MODE)
        self._await(b">>> ", "it stopped answering")
        if "CircuitPython" in self._line.heard:
            raise NoReplError(self._line.heard)
        self._line.write(_RAW_MODE)
        self._await(_RAW_BANNER, "it stopped answering")
        self._line.write(_CTRL_D)
        self._await(b"soft reboot", "it did not restart")
        with self._patience.waiting() as deadline:
            while not self._line.expect(_RAW_BANNER, BOOT_SECONDS):
                if time.monotonic() > deadline:
                    raise FlashError(
                        "the board's boot.py does not end, and ignores Ctrl-C. Erase the board's"
                        " flash, as the manual's page on flashing says."
                    )
                self.boot_is_slow = True
                self._line.write(CTRL_C)
        booted = self._line.heard.rpartition("soft reboot")[2]
        failure = re.search(r'File "boot\.py".*\n(?: .*\n)*(.*)', booted)
        if failure and "KeyboardInterrupt" not in failure[1]:
            self.boot_error = failure[1].strip()

    def _await(self, reply: bytes, otherwise: str) -> None:
        with self._patience.waiting():
            if not self._line.expect(reply, min(EXCHANGE_SECONDS, self._patience.left + 1)):
                raise LinkLostError(otherwise)


def sample(text: bytes) -> str:
    """One line of what a port has sent, fit to be shown."""
    lines = text.decode(errors="replace").strip().splitlines()
    return quoted(lines[len(lines) // 2].strip())


def raw_paste(line: Line, code: bytes) -> tuple[bytes, bytes]:
    """An `Execute` for a browser, which has no mpremote. See MicroPython's reference/repl.rst."""
    line.read_until(b">")
    line.write(b"\x05A\x01")
    if line.read(2) != b"R\x01":
        raise LinkLostError("the board did not take the code")
    window = int.from_bytes(line.read(2), "little")
    if not window:
        raise LinkLostError("the board has no room for code")
    for start in range(0, len(code), window):
        if start and line.read(1) != _MORE_ROOM:
            raise LinkLostError("the board did not take all of the code")
        line.write(code[start : start + window])
    line.write(_CTRL_D)
    line.read_until(_CTRL_D)
    printed = line.read_until(_CTRL_D)
    traceback = line.read_until(_CTRL_D)
    return printed.removesuffix(_CTRL_D), traceback.removesuffix(_CTRL_D)
