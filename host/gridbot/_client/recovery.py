"""Bringing the firmware back when the board sits at MicroPython's prompt."""

import math

from gridbot._text import hints
from gridbot._text.quoting import quoted

_PATIENCE_MS = 700

# The first serves the interrupted firmware again, with all that it knew. The second starts it
# afresh. A soft reboot would do that too, but would also start somebody else's main.py.
_PHRASES = (
    b"\r\ngridbot()\r\n",
    b"\r\n'gridbot' in open('main.py').read() and exec(open('main.py').read())\r\n",
)
_CTRL_B = b"\x02"  # leaves the raw REPL, which echoes nothing. The firmware takes it for junk.
_CTRL_C = b"\x03"
_SOFT_RESET = b"\r\n\x04"
# Another program has filled a PIO block, as XRPLib does. Its timers may be driving the motors too.
_NO_PIO = "ENOMEM"


class Recovery:
    """Watches what the board says outside frames during one request."""

    def __init__(self, now: int, *, greeting: bool) -> None:
        self._next_try = now
        self._tries = 0
        # Again and again, since a script that ends in the raw REPL may have read the first.
        self._next_ctrl_b = now + _PATIENCE_MS if greeting else math.inf
        self._complaint = ""
        self._circuitpython = False
        self._main_is_anothers = False
        self._was_reset = False

    @property
    def hopeless(self) -> bool:
        return self._tries > 3 * len(_PHRASES)

    def keys(self, chatter: list[bytes], now: int) -> bytes:
        """What to type now. It uses up `chatter`."""
        lines, chatter[:] = chatter[:], []
        for line in lines:
            self._circuitpython |= b"CircuitPython" in line
            self._main_is_anothers |= line == b"False"  # the answer to the second phrase
            if b"Error: " in line and not line.startswith((b"NameError", b"SyntaxError")):
                self._complaint = line.decode(errors="replace")
        if now < self._next_try:
            return b""
        if any(line.startswith((b">>>", b"... ")) for line in lines):
            self._next_try = now + _PATIENCE_MS
            self._tries += 1
            if _NO_PIO in self._complaint and not self._was_reset:
                self._complaint, self._was_reset = "", True
                return _SOFT_RESET
            # Noise can leave a bracket open, and the REPL waiting for the rest.
            escape = _CTRL_C if any(line.startswith(b"... ") for line in lines) else b""
            return escape + _PHRASES[(self._tries - 1) % len(_PHRASES)]
        if now > self._next_ctrl_b and not self._tries:
            self._next_ctrl_b = now + 2 * _PATIENCE_MS
            return _CTRL_B + b"\r\n"
        return b""

    def diagnosis(self) -> str | None:
        """Why the firmware does not answer, if the board has given a hint."""
        if self._circuitpython:
            return f"the board runs CircuitPython. {hints.GET_MICROPYTHON}"
        if not self._tries:
            return None
        if _NO_PIO in self._complaint:
            return (
                "gridbot cannot start, because another program holds the board's PIO, even after a"
                " restart. Look for it in the board's boot.py."
            )
        said = ""
        if self._main_is_anothers:
            said = " Its main.py is not gridbot's: saving one from Thonny or XRPCode replaces it."
        elif self._complaint and "ENOENT" not in self._complaint:
            said = f" It says {quoted(self._complaint, 120)}."
        return (
            f"the board is at MicroPython's prompt, and no gridbot firmware starts on it.{said}"
            f" {hints.FLASH}"
        )
