"""An HC-SR04. Interrupts time the echo, and a later pass reads it.

An ESP32 only queues its interrupts, so their times are wrong. There the loop waits for the echo,
but only from as far as matters.
"""

from gridbot_firmware.drivers.sensor import Sensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_PING_MS = 60
_US_PER_10_MM = 58
_NO_EDGE = -1
_FURTHEST_US = 24_000  # 4 m. A longer pulse means that nothing echoed.
_LONGEST_WAIT_US = 4640  # 800 mm
_NOTHING = 1 << 29  # further than any place
# An echo can be false or go missing, so of the last few, some must agree.
_KEPT = 4
_AGREEING = 3
_SAME = 15_000
_PATIENCE = 8  # pings


class Sonar(Sensor):
    """Lengths are in micrometres, and places are readings of the robot's odometer."""

    def __init__(self, wiring: "dict[str, Any]", hardware: "Hardware") -> None:
        self._time = hardware.time
        self._trigger = hardware.output(wiring["trigger"])
        self._edges = [_NO_EDGE, _NO_EDGE]  # the ticks of the echo's fall and of its rise
        self._next_ping = 0
        self._places = [0] * _KEPT
        self._pinged_at = self._steady_from = 0
        self.forget()
        # Pulled up, so that with no sonar plugged in there are no edges.
        self._echo = hardware.input(wiring["echo"])
        self._time_pulse_us = hardware.machine.time_pulse_us if hardware.esp32 else None
        if not self._time_pulse_us:
            hardware.on_edges(self._echo, self._edge)

    def has_echo(self) -> bool:
        return self.thing != _NOTHING

    def prepare(self) -> None:
        self.forget()

    def forget(self) -> None:
        """The robot faces another way."""
        self.thing = _NOTHING  # the place at which it would touch what is ahead
        self.heard = False  # that has been settled
        self.agreed = False  # the latest echoes bear it out
        self.silent = False  # many pings have had no echo at all, as from too near
        self.range = _NOTHING  # of the latest echo
        self.steady_range, self.steady_for = _NOTHING, 0  # the travel since that range changed
        self._count = self._missed = 0
        self._waiting = False

    def forget_if_old(self, now: int) -> None:
        if now > self._next_ping + _PING_MS:
            self.forget()

    def listen(self, place: int, earshot: int, now: int) -> None:
        """Call this every 20 ms. An echo from `earshot` or further counts as none."""
        fall, rise = self._edges
        echoed = fall != _NO_EDGE and rise != _NO_EDGE
        if self._waiting and (echoed or now >= self._next_ping):
            self._waiting = False
            us = self._time.ticks_diff(fall, rise) if echoed else 0
            self.range = us * 10_000 // _US_PER_10_MM if 0 < us < _FURTHEST_US else _NOTHING
            self._weigh(self._pinged_at + self.range if self.range < earshot else _NOTHING)
        if now >= self._next_ping:
            self._next_ping, self._pinged_at, self._waiting = now + _PING_MS, place, True
            self._ping()

    def _ping(self) -> None:
        self._edges[0] = self._edges[1] = _NO_EDGE
        self._trigger.value(1)
        self._time.sleep_us(10)
        self._trigger.value(0)
        if self._time_pulse_us:
            echo_us = self._time_pulse_us(self._echo, 1, _LONGEST_WAIT_US)
            if echo_us > 0:
                self._edges[0], self._edges[1] = echo_us, 0

    def _weigh(self, place: int) -> None:
        places = self._places
        places[self._count % _KEPT] = place
        self._count += 1
        self._missed += self.range == _NOTHING
        self.silent = 3 * self._missed > self._count
        agreeing = off = 0
        for index in range(min(self._count, _KEPT)):
            if abs(places[index] - place) < _SAME:
                agreeing += 1
                off += places[index] - place
        if agreeing >= _AGREEING:
            self.thing, self.heard, self.agreed = place + off // agreeing, True, True
        elif self._count >= _KEPT and not min(places) - _SAME < self.thing < max(places) + _SAME:
            # It has come nearer, or gone further, by all accounts.
            self.thing, self.agreed = max(min(places), min(max(places), self.thing)), False
        self.heard = self.heard or self._count >= _PATIENCE
        if abs(self.range - self.steady_range) > _SAME // 2:
            self.steady_range, self._steady_from = self.range, self._pinged_at
        self.steady_for = self._pinged_at - self._steady_from

    def _edge(self, pin: "Any") -> None:
        self._edges[pin.value()] = self._time.ticks_us()


def make(settings: "dict[str, Any]", hardware: "Hardware") -> Sensor:
    return Sonar(settings, hardware)
