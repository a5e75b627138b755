"""The state of a chip: its lines, its timers and its clock."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICKS_PERIOD = 1 << 30
_QUEUE_LENGTH = 8  # of the callbacks that MicroPython has scheduled

# On MicroPython, a hard interrupt that allocates fails here as it does on a board.
_micropython: "Any" = None
if sys.implementation.name == "micropython":
    _micropython = __import__("micropython")


class Line:
    """One GPIO. `mode` is "in", "out" or "pwm"."""

    def __init__(self) -> None:
        self.mode = "in"
        self.level = 0  # what the chip drives, or else what the outside does
        self.duty = 0.0
        self.hz = 0
        self.reader: Callable[[], int] | None = None  # a sensor that is asked for its level
        self.listener: Callable[[], None] | None = None  # a device that the line drives
        self.drain_us: Callable[[], int] | None = None  # for a timed sensor
        self.voltage: Callable[[], float] | None = None  # for the ADC, as a share of 3.3 V
        self.handler: Callable[[object], None] | None = None
        self.hard = False
        self.counters: list[Callable[[], None]] = []  # in hardware, so they see every edge
        self.pin: object = None  # what the handler is given
        self.cut = False  # the wire to it is broken

    def mean(self) -> float:
        """The share of the time for which the chip holds it high."""
        return self.duty if self.mode == "pwm" else self.level if self.mode == "out" else 0


class Alarm:
    def __init__(self, due_us: int, period_us: int, action: "Callable[[], None]") -> None:
        self.due_us, self.period_us, self.action = due_us, period_us, action


class Chip:
    def __init__(self, esp32: bool) -> None:
        self.esp32 = esp32
        self.leaky = False  # an RP2350 of stepping A2, whose inputs hold a weak load at 2.2 V
        self.timers = range(4) if esp32 else range(-1, 0)  # their ids. An ESP32-C3 has only two.
        self.now_us = (TICKS_PERIOD - 3000) * 1000  # so that every run crosses the wrap of ticks
        self.alarms: list[Alarm] = []
        self.violations: list[str] = []  # of a data sheet
        self.lost: list[BaseException] = []  # raised in callbacks, where MicroPython drops them
        self.on_touch: Callable[[], None] | None = None  # called before each use of the hardware
        self.i2c: dict[tuple[int, int, int], Any] = {}  # devices, by SDA, SCL and address
        self._lines: dict[int | str, Line] = {}
        self._queued: list[Line] = []  # whose interrupts wait until Python's code next runs

    def line(self, name: int | str) -> Line:
        if name not in self._lines:
            self._lines[name] = Line()
        return self._lines[name]

    def violate(self, rule: str) -> None:
        if rule not in self.violations:
            self.violations.append(rule)

    def after(self, delay_us: int, action: "Callable[[], None]", period_us: int = 0) -> Alarm:
        alarm = Alarm(self.now_us + delay_us, period_us, action)
        self.alarms.append(alarm)
        return alarm

    def run_until(self, end_us: int) -> None:
        alarms = self.alarms
        while alarms:
            alarm = alarms[0] if len(alarms) == 1 else min(alarms, key=lambda it: it.due_us)
            if alarm.due_us > end_us:
                break
            self.now_us = max(self.now_us, alarm.due_us)
            if alarm.period_us:
                alarm.due_us += alarm.period_us
            else:
                alarms.remove(alarm)
            try:
                alarm.action()
            except Exception as error:  # noqa: BLE001
                self.lost.append(error)
        self.now_us = max(self.now_us, end_us)
        while self._queued:
            self._interrupt(self._queued.pop(0))

    def wait_for(self, line: Line, level: int, timeout_us: int) -> bool:
        """Let time pass until a line has this level, and say whether it came to."""
        end_us = self.now_us + timeout_us
        while line.level != level and self.now_us < end_us:
            self.run_until(min([end_us] + [alarm.due_us for alarm in self.alarms]))
        return line.level == level

    def signal(self, line: Line, level: int) -> None:
        """The outside changes an input."""
        if line.cut or level == line.level:
            return
        line.level = level
        for count in line.counters:
            count()
        if not self.esp32:
            self._interrupt(line)
        elif line.handler and len(self._queued) < _QUEUE_LENGTH:
            self._queued.append(line)

    def _interrupt(self, line: Line) -> None:
        if line.handler:
            locking = _micropython and line.hard
            try:
                try:
                    if locking:
                        _micropython.heap_lock()
                    line.handler(line.pin)
                finally:
                    if locking:
                        _micropython.heap_unlock()
            except Exception as error:  # noqa: BLE001
                self.lost.append(error)
                if line.hard:
                    line.handler = None
