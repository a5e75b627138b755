"""An encoder that is counted by an ESP32's pulse counters, which MicroPython has from 1.26."""

from gridbot_firmware.drivers.encoder import Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware


class PulseCounterEncoder(Encoder):
    """It takes three of the chip's eight units: for the position, and for each channel's edges."""

    def __init__(self, a: "Any", b: "Any", hardware: "Hardware") -> None:
        machine, unit = hardware.machine, hardware.next_counter
        hardware.next_counter += 3
        both = machine.Counter.RISING | machine.Counter.FALLING
        self._position = machine.Encoder(unit, a, b, phases=4)
        self._a_edges = machine.Counter(unit + 1, a, edge=both)
        self._b_edges = machine.Counter(unit + 2, b, edge=both)
        super().__init__()

    def read_counters(self) -> None:
        self.raw_position = self._position.value()
        self.raw_edges = self._a_edges.value() + self._b_edges.value()
