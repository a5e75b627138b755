"""machine.ADC and machine.I2C, as far as the firmware uses them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .chip import Chip

_EIO, _ETIMEDOUT = 5, 116
_ESP32_TICK_US = 10_000  # of its operating system
_ESP32_PLAIN_RANGE = 0.3  # of 3.3 V, with no attenuation


class Adc:
    """Making one takes the pin from its digital use."""

    def __init__(self, chip: "Chip", pin: "Any", full_range: bool) -> None:
        self._chip, self._line = chip, pin.line
        self._range = 1 if full_range else _ESP32_PLAIN_RANGE
        pin.line.mode = "in"

    def read_u16(self) -> int:
        if self._chip.on_touch:
            self._chip.on_touch()
        line = self._line
        share = line.voltage() if line.voltage and not line.cut else 0
        twelve_bits = round(min(share / self._range, 1) * 4095)
        return twelve_bits << 4 | twelve_bits >> 8


class AdcClass:
    """Stands for machine.ADC."""

    ATTN_11DB = 3

    def __init__(self, chip: "Chip") -> None:
        self._chip = chip

    def __call__(self, pin: "Any", atten: int | None = None) -> Adc:
        if atten is not None and not self._chip.esp32:
            raise TypeError("function doesn't take keyword arguments")
        return Adc(self._chip, pin, atten == self.ATTN_11DB or not self._chip.esp32)


class I2c:
    def __init__(
        self, chip: "Chip", bus: int, sda: int, scl: int, hz: int, timeout_us: int
    ) -> None:
        if not chip.esp32 and (sda % 4, scl % 4) != (2 * bus, 2 * bus + 1):
            raise ValueError("bad SDA or SCL pin")
        self._chip, self._sda, self._scl = chip, sda, scl
        self._byte_us = 9_000_000 // hz
        self._timeout_us = timeout_us

    def writeto_mem(self, address: int, register: int, data: bytes) -> None:
        self._device(address, 2 + len(data)).write(register, data)

    def readfrom_mem_into(self, address: int, register: int, buffer: bytearray) -> None:
        buffer[:] = bytes(self._device(address, 3 + len(buffer)).read(register, len(buffer)))

    def _device(self, address: int, bytes_on_the_bus: int) -> "Any":
        chip = self._chip
        if chip.on_touch:
            chip.on_touch()
        start_us = chip.now_us
        chip.now_us += bytes_on_the_bus * self._byte_us
        # An ESP32 counts whole ticks, of which the first may be all but over.
        ticks = chip.now_us // _ESP32_TICK_US - start_us // _ESP32_TICK_US
        if chip.esp32 and ticks >= self._timeout_us // _ESP32_TICK_US:
            raise OSError(_ETIMEDOUT)
        device = chip.i2c.get((self._sda, self._scl, address))
        if device is None or device.unplugged:
            raise OSError(_EIO)
        return device
