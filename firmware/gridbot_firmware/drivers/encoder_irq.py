"""An encoder that is counted by an interrupt at each edge, where no hardware can count it."""

from gridbot_firmware.drivers.encoder import COUNTER_MASK, Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

# By the old levels and then the new, as bits A B A B.
_CHANGE = (0, -1, 1, 0, 1, 0, 0, -1, -1, 0, 0, 1, 0, 1, -1, 0)


class InterruptEncoder(Encoder):
    def __init__(self, a: "Any", b: "Any", hardware: "Hardware") -> None:
        self._a, self._b = a, b
        self._position = self._edges = 0
        self._levels = a.value() << 1 | b.value()
        super().__init__()
        hardware.on_edges(a, self._edge)
        hardware.on_edges(b, self._edge)

    def read_counters(self) -> None:
        self.raw_position, self.raw_edges = self._position, self._edges

    def _edge(self, pin: object) -> None:
        levels = self._a.value() << 1 | self._b.value()
        self._position = (self._position + _CHANGE[self._levels << 2 | levels]) & COUNTER_MASK
        self._edges = (self._edges + 1) & COUNTER_MASK
        self._levels = levels
