"""Milliseconds that never wrap, so that no other code has to care that ticks do."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Clock:
    """`time` is MicroPython's module, or anything with its ticks_ms and ticks_diff."""

    def __init__(self, time: "Any") -> None:
        self._ticks_ms, self._ticks_diff = time.ticks_ms, time.ticks_diff
        self._ticks = time.ticks_ms()
        self._elapsed: int = 0

    def now(self) -> int:
        ticks = self._ticks_ms()
        if ticks != self._ticks:  # A pass asks several times in a millisecond.
            self._elapsed += self._ticks_diff(ticks, self._ticks)
            self._ticks = ticks
        return self._elapsed
