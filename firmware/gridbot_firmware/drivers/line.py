"""A row of sensors that look at the floor: analogue, timed, or modules with a digital output."""

from gridbot_core.limits import MAX_FLOOR_READING
from gridbot_core.protocol import faults
from gridbot_core.protocol.fields import encode_numbers
from gridbot_core.protocol.sensor_messages import LineCalibration, thresholds
from gridbot_firmware.drivers.learning import LearningSensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_CHARGE_US = 32
# A timed sensor's time grows as one over the light. Its reading is the percentage time / (time +
# _OFFSET_US), which goes nearly with the light, as the other kinds' readings do.
_OFFSET_US = 200
_LONGEST_US = 1024
_MINE_EVERY_MS = 10
# What is taken for the floor and for a mine until they have been learnt.
_USUAL_LIGHT = 40
_USUAL_DARK = 90


class FloorSensors(LearningSensor):
    """Readings go from 0 to MAX_FLOOR_READING. Sensors are numbered from the left."""

    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        self._hardware = hardware
        self.kind: str = settings["kind"]
        numbers = settings["pins"]
        self.identity = self.kind + " " + encode_numbers(numbers)
        self.count = len(numbers)
        if self.kind == "analog":
            self._inputs = [hardware.adc(number) for number in numbers]
        else:
            self._inputs = [hardware.input(number, self.kind == "digital") for number in numbers]
        # As in Pololu's library, the emitter's pin is an input whenever it is not lit.
        self._emitter = None
        if "emitter" in settings:
            self._emitter = hardware.input(settings["emitter"], False)

        self.learn([])
        self.on_lines = False  # the floor has a grid of tape, so dark is no mine
        self.finds_mines: bool = settings["mine"]
        self._mine_checked = hardware.time.ticks_ms()
        self._mine_seen = False

    def learn(self, words: list[str]) -> None:
        calibration = LineCalibration.decode(words) if words else None
        levels = [(_USUAL_LIGHT, _USUAL_DARK)] * self.count
        if calibration:
            levels = [(sensor.light, sensor.dark) for sensor in calibration.sensors]
            if len(levels) != self.count:
                raise ValueError
        self._thresholds = [thresholds(light, dark) + (dark > light,) for light, dark in levels]
        self.calibration, self.learnt = calibration, words

    def trouble(self) -> str:
        guessing = self.finds_mines and not self.learnt
        return faults.MINES_UNCALIBRATED if guessing else ""

    def prepare(self) -> None:
        self._mine_seen = False

    def on_mine(self) -> bool:
        if self.on_lines or not self.finds_mines:
            return False
        time = self._hardware.time
        ticks = time.ticks_ms()
        if not 0 <= time.ticks_diff(ticks, self._mine_checked) < _MINE_EVERY_MS:
            self._mine_checked = ticks
            # The middle one or two. An interrupt can stretch one timed reading, so it takes two.
            left, right = (self.count - 1) // 2, self.count // 2
            self._mine_seen = (self.is_dark(left, False) and self.is_dark(left, False)) or (
                right != left and self.is_dark(right, False) and self.is_dark(right, False)
            )
        return self._mine_seen

    def is_dark(self, index: int, was_dark: bool) -> bool:
        """The threshold leans a little toward the last answer, so that noise does not flip it."""
        to_dark, to_light, dark_is_high = self._thresholds[index]
        threshold = to_light if was_dark else to_dark
        return (self.read(index, threshold + 1) > threshold) == dark_is_high

    def read(self, index: int, enough: int) -> int:
        """A timed sensor is not waited for once its reading has reached `enough`."""
        source, emitter = self._inputs[index], self._emitter
        if emitter is not None:
            emitter.init(emitter.OUT, value=1)
        reading: int
        if self.kind == "analog":
            reading = source.read_u16() * (MAX_FLOOR_READING + 1) >> 16
        elif self.kind == "digital":
            reading = source.value() * MAX_FLOOR_READING
        else:
            # Reflected light drains a capacitor, and the reading is the time that this takes.
            hardware = self._hardware
            source.init(source.OUT, value=1)
            hardware.time.sleep_us(_CHARGE_US)
            source.init(source.IN, None)
            limit_us = min(_LONGEST_US, _OFFSET_US * enough // (100 - enough) + 1)
            us = hardware.high_time_us(source, limit_us)
            reading = 100 * us // (us + _OFFSET_US)
        if emitter is not None:
            emitter.init(emitter.IN, None)
        return reading


def make(settings: "dict[str, Any]", hardware: "Hardware") -> FloorSensors:
    return FloorSensors(settings, hardware)
