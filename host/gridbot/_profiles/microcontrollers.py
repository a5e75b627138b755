"""Which pins each chip has, and what they can do."""

from collections.abc import Iterable
from typing import NamedTuple

from gridbot._profiles.table import BadKeyError, Wire

_SHARED_CHANNEL = (
    "pin {pin} shares its PWM channel with pin {other_pin} ({other_key}), so both would carry"
    " one signal. Move one of them"
)


class ClashError(BadKeyError):
    """Two keys that cannot both stand. Either may be the one to blame."""

    def __init__(self, wire: Wire, other: Wire, cause: str) -> None:
        super().__init__(
            wire.key, cause.format(pin=wire.pin, other_pin=other.pin, other_key=other.key)
        )
        self._turned = other, wire, cause

    def turned_round(self) -> "ClashError":
        return ClashError(*self._turned)


class Chip(NamedTuple):
    title: str
    processors: tuple[str, ...]  # as sys.implementation._machine ends: "... with RP2040"
    pins: tuple[range, ...]
    analog: range
    input_only: range = range(0)  # these have no pull-ups either

    @property
    def is_rp2(self) -> bool:
        return self.processors[0].startswith("RP2")

    def check_wires(self, wires: Iterable[Wire]) -> None:
        used: dict[int, Wire] = {}
        channels: dict[int, Wire] = {}
        for wire in wires:
            self._check_pin(wire)
            if wire.pin in used and (used[wire.pin].role, wire.role) != ("emitter", "battery"):
                raise ClashError(wire, used[wire.pin], "pin {pin} is also used by {other_key}")
            used[wire.pin] = wire
            if wire.role == "pwm" and self.is_rp2:
                other = channels.setdefault(_pwm_channel(wire.pin), wire)
                if other is not wire:
                    raise ClashError(wire, other, _SHARED_CHANNEL)

    def share_frequency(self, pin: int, other: int) -> bool:
        """An rp2's PWM channels come in pairs, with one frequency for both."""
        return self.is_rp2 and _pwm_channel(pin) // 2 == _pwm_channel(other) // 2

    def check_uart(self, number: int, tx: int, rx: int) -> None:
        numbers = (0, 1) if self.is_rp2 else (1, 2)  # an ESP32's UART 0 is its console
        if number not in numbers:
            cause = f"the free UARTs of the {self.title} are {numbers[0]} and {numbers[1]}"
            raise BadKeyError("uart.id", cause)
        if self.is_rp2:
            stride = 4 if "RP2040" in self.processors else 2
            for offset, (key, pin) in enumerate((("tx", tx), ("rx", rx))):
                able = [
                    other
                    for span in self.pins
                    for other in span
                    if other % stride == offset and (other + 4) // 8 % 2 == number
                ]
                if pin not in able:
                    choices = ", ".join(map(str, able))
                    cause = f"UART {number} has no {key.upper()} on pin {pin}. Use one of {choices}"
                    raise BadKeyError(f"uart.{key}", cause)

    def check_i2c(self, table: str, sda: int, scl: int) -> None:
        if not self.is_rp2:
            return
        if sda % 2:
            raise BadKeyError(f"{table}.sda", f"the {self.title} has SDA only on even pins")
        if scl % 4 != sda % 4 + 1:
            cause = (
                f"pin {scl} is not an SCL pin of the I2C bus that pin {sda} is on. Use {sda + 1}"
            )
            raise BadKeyError(f"{table}.scl", cause)

    def _check_pin(self, wire: Wire) -> None:
        if not any(wire.pin in span for span in self.pins):
            spans = ", ".join(f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in self.pins)
            cause = f"the {self.title} has no free pin {wire.pin}. Its GPIO numbers are {spans}"
            raise BadKeyError(wire.key, cause)
        if wire.role in ("analog", "battery"):
            if wire.pin not in self.analog:
                able = f"{self.analog[0]} to {self.analog[-1]}"
                raise BadKeyError(wire.key, f"the {self.title} measures voltage on pins {able}")
        elif wire.pin in self.input_only and wire.role != "input":
            cause = f"pin {wire.pin} of the {self.title} is only an input, with no pull-up"
            raise BadKeyError(wire.key, f"{cause}. Use another")


def _pwm_channel(pin: int) -> int:
    return pin % 16 if pin < 32 else 16 + pin % 8


CHIPS = {
    "pico": Chip("Pico", ("RP2040", "RP2350"), (range(23), range(26, 29)), range(26, 29)),
    "rp2040": Chip("RP2040", ("RP2040",), (range(30),), range(26, 30)),
    "rp2350a": Chip("RP2350A", ("RP2350",), (range(30),), range(26, 30)),
    "rp2350b": Chip("RP2350B", ("RP2350",), (range(48),), range(40, 48)),
    "esp32": Chip(
        "ESP32",
        ("ESP32",),
        (
            *(range(1), range(2, 3), range(4, 6), range(12, 16), range(18, 20)),
            *(range(21, 24), range(25, 28), range(32, 40)),
        ),
        analog=range(32, 40),  # its other converter stops while Wi-Fi runs
        input_only=range(34, 40),
    ),
}
