"""Bumpers: plain switches, or the Pololu 3pi+'s timed infrared sensors."""

from gridbot_firmware.drivers.sensor import Sensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_CHARGE_US = 32
_LONGEST_US = 1024
_SAMPLES = 4  # of each sensor, untouched. More would hold up the loop.


class Bumpers(Sensor):
    tells_sides = False  # there are two: the left one, and the right

    def touched(self) -> bool:
        """Has the robot run into something? Ask every 10 ms while it goes forward."""
        raise NotImplementedError

    def still_touched(self) -> bool:
        return self.touched()

    def side(self) -> int:
        """Just after a touch: -1 if only the left of two is touched, 1 if the right, or else 0."""
        raise NotImplementedError

    def pressed(self) -> list[bool]:
        """Each of them, for a robot that stands."""
        raise NotImplementedError


class SwitchBumpers(Bumpers):
    """Switches to ground."""

    def __init__(self, numbers: list[int], hardware: "Hardware") -> None:
        self._pins = [hardware.input(number) for number in numbers]
        self.tells_sides = len(numbers) == 2

    def touched(self) -> bool:
        closed = False
        for pin in self._pins:
            closed = closed or not pin.value()
        return closed

    def side(self) -> int:
        pins = self._pins
        return int(pins[0].value() - pins[1].value()) if self.tells_sides else 0

    def pressed(self) -> list[bool]:
        return [not pin.value() for pin in self._pins]


class InfraredBumpers(Bumpers):
    """Each is a capacitor that reflected light drains: more slowly when its flap is pressed."""

    def __init__(self, numbers: list[int], emitter: int, hardware: "Hardware") -> None:
        self._numbers, self._hardware = numbers, hardware
        self._emitter = hardware.output(emitter)
        self._thresholds: list[int] = []
        self._turn = 0
        self.tells_sides = len(numbers) == 2

    def prepare(self) -> None:
        totals = [sum(self._read(number) for _ in range(_SAMPLES)) for number in self._numbers]
        self._thresholds = [total * 16 // (10 * _SAMPLES) for total in totals]

    def touched(self) -> bool:
        """The sensors take turns, which leaves time for the floor sensors between them."""
        self._turn = (self._turn + 1) % len(self._numbers)
        # An interrupt in the middle can stretch one reading.
        return bool(self._thresholds) and self.still_touched() and self.still_touched()

    def still_touched(self) -> bool:
        return self._read(self._numbers[self._turn]) > self._thresholds[self._turn]

    def side(self) -> int:
        if not self.tells_sides:
            return 0
        other = 1 - self._turn
        return 0 if self._read(self._numbers[other]) > self._thresholds[other] else 1 - 2 * other

    def pressed(self) -> list[bool]:
        if not self._thresholds:
            self.prepare()
        return [self._read(pin) > most for pin, most in zip(self._numbers, self._thresholds)]

    def _read(self, number: int) -> int:
        hardware = self._hardware
        self._emitter.value(1)
        hardware.output(number, 1)
        hardware.time.sleep_us(_CHARGE_US)
        drained_us = hardware.high_time_us(hardware.input(number, False), _LONGEST_US)
        self._emitter.value(0)
        return drained_us


def make(settings: "dict[str, Any]", hardware: "Hardware") -> Bumpers:
    if "emitter" in settings:
        return InfraredBumpers(settings["pins"], settings["emitter"], hardware)
    return SwitchBumpers(settings["pins"], hardware)
