"""The parts of MicroPython's `machine` and `time` that the firmware uses, traps included."""

from .adc_i2c import AdcClass, I2c
from .chip import TICKS_PERIOD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .chip import Alarm, Chip

_IN, _OUT = 0, 1
_PULSE_COUNTERS = 8


class Pin:
    IN, OUT = _IN, _OUT

    def __init__(self, chip: "Chip", name: int | str, mode: int, value: int | None) -> None:
        if chip.esp32 and isinstance(name, str):
            raise ValueError("invalid pin")
        self._chip = chip
        self.name, self.line = name, chip.line(name)
        self._set_up(mode, value)

    def init(self, mode: int, pull: int | None = None, *, value: int | None = None) -> None:
        if self._chip.on_touch:
            self._chip.on_touch()
        self._set_up(mode, value)

    def _set_up(self, mode: int, value: int | None) -> None:
        line = self.line
        line.mode = "out" if mode == _OUT else "in"
        if value is not None:
            line.level = 1 if value else 0
        if line.listener:
            line.listener()

    def value(self, level: int | None = None) -> int | None:
        if self._chip.on_touch:
            self._chip.on_touch()
        line = self.line
        if level is None:
            return line.reader() if line.reader else line.level
        level = 1 if level else 0
        if line.mode == "out" and level != line.level:
            line.level = level
            if line.listener:
                line.listener()
        return None

    def irq(self, handler: "Callable[[object], None]", trigger: int, hard: bool = False) -> None:
        if self._chip.on_touch:
            self._chip.on_touch()
        if hard and self._chip.esp32:
            raise TypeError("extra keyword arguments given")
        self.line.handler, self.line.hard, self.line.pin = handler, hard, self


class Pwm:
    def __init__(self, chip: "Chip", pin: Pin, duty_u16: int) -> None:
        self._chip, self._line = chip, pin.line
        self._line.mode, self._line.duty = "pwm", duty_u16 / 65535
        self._running = True
        self._was_high = False

    def duty_u16(self, duty: int) -> None:
        if self._chip.on_touch:
            self._chip.on_touch()
        if not 0 <= duty <= 65535:
            raise ValueError("duty_u16 must be from 0 to 65535")
        if self._running:
            self._was_high = bool(self._line.duty)
            self._line.duty = duty / 65535

    def deinit(self) -> None:
        if self._chip.on_touch:
            self._chip.on_touch()
        # The output freezes, and a new duty waits for the period's end. Take the worst case.
        self._running = False
        self._line.duty = 1 if self._was_high or self._line.duty else 0
        if self._chip.esp32:
            self._line.mode = "in"  # Up to MicroPython 1.25 it floats, whatever it had been made.


class PulseCounter:
    """An ESP32's machine.Counter of both edges, or its machine.Encoder of all four phases."""

    RISING, FALLING = 1, 2

    def __init__(
        self, unit: int, a: Pin, b: Pin | None = None, *, edge: int = RISING, phases: int = 1
    ) -> None:
        if not 0 <= unit < _PULSE_COUNTERS:
            raise ValueError("invalid id")
        if not (phases == 4 if b else edge == self.RISING | self.FALLING):
            raise ValueError("the rig counts only every edge")
        self._count = 0
        if b:
            a.line.counters.append(lambda: self._step(a.line.level != b.line.level))
            b.line.counters.append(lambda: self._step(a.line.level == b.line.level))
        else:
            a.line.counters.append(lambda: self._step(True))

    def value(self) -> int:
        return self._count

    def _step(self, up: bool) -> None:
        self._count += 1 if up else -1


class Timer:
    def __init__(self, chip: "Chip", number: int) -> None:
        if number not in chip.timers:
            raise ValueError("Timer doesn't exist")
        self._chip = chip
        self._alarm: Alarm | None = None

    def init(self, *, freq: int, callback: "Callable[[object], None]") -> None:
        self.deinit()
        period_us = 1_000_000 // freq
        self._alarm = self._chip.after(period_us, lambda: callback(self), period_us)

    def deinit(self) -> None:
        if self._chip.on_touch:
            self._chip.on_touch()
        if self._alarm:
            self._chip.alarms.remove(self._alarm)
        self._alarm = None


class _PinClass:
    """Stands for machine.Pin: it has the constants, and calling it makes a pin."""

    IN, OUT, PULL_UP, IRQ_FALLING, IRQ_RISING = _IN, _OUT, 1, 4, 8

    def __init__(self, chip: "Chip") -> None:
        self._chip = chip

    def __call__(
        self, name: int | str, mode: int, pull: int | None = None, *, value: int | None = None
    ) -> Pin:
        if self._chip.on_touch:
            self._chip.on_touch()
        return Pin(self._chip, name, mode, value)


class Machine:
    mem32: "Any"

    def __init__(self, chip: "Chip") -> None:
        self._chip = chip
        self.Pin = _PinClass(chip)
        self.ADC = AdcClass(chip)
        if chip.esp32:
            self.Counter = self.Encoder = PulseCounter

    def I2C(self, bus: int, *, sda: Pin, scl: Pin, freq: int, timeout: int) -> I2c:  # noqa: N802
        return I2c(self._chip, bus, int(sda.name), int(scl.name), freq, timeout)

    def PWM(self, pin: Pin, *, freq: int, duty_u16: int) -> Pwm:  # noqa: N802
        if self._chip.on_touch:
            self._chip.on_touch()
        pin.line.hz = freq
        return Pwm(self._chip, pin, duty_u16)

    def Timer(self, number: int) -> Timer:  # noqa: N802
        return Timer(self._chip, number)

    def time_pulse_us(self, pin: Pin, level: int, timeout_us: int) -> int:
        if self._chip.on_touch:
            self._chip.on_touch()
        drain = pin.line.drain_us
        if drain is None:
            if not self._chip.wait_for(pin.line, level, timeout_us):
                return -2
            start_us = self._chip.now_us
            ended = self._chip.wait_for(pin.line, 1 - level, timeout_us)
            return self._chip.now_us - start_us if ended else -1
        if pin.line.mode != "in" or not pin.line.level:
            self._chip.now_us += timeout_us
            return -2
        length = timeout_us if self._chip.leaky else drain()
        pin.line.level = 0
        self._chip.now_us += min(length, timeout_us)
        return length if length < timeout_us else -1


class Time:
    def __init__(self, chip: "Chip", advance: "Callable[[float], Any]") -> None:
        self._chip = chip
        self.sleep_ms = advance

    def sleep_us(self, us: int) -> None:
        self._chip.now_us += us

    def ticks_us(self) -> int:
        return self._chip.now_us % TICKS_PERIOD

    def ticks_ms(self) -> int:
        return self._chip.now_us // 1000 % TICKS_PERIOD

    def ticks_diff(self, later: int, earlier: int) -> int:
        return (later - earlier + TICKS_PERIOD // 2) % TICKS_PERIOD - TICKS_PERIOD // 2
