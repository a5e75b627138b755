"""The voltage of the motors' battery, through a divider."""

from gridbot_core.protocol import faults

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_SAMPLES = 8
_OFF_SHARE = 0.5  # of `flat_v`. Cells that are switched on and hold any charge give more.
_MOST_USB_V = 5.5
_USB_FRAME = 0x50110048  # an rp2's SOF_RD: the number of the frame that a PC begins every 1 ms


class Battery:
    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        self._settings, self._hardware = settings, hardware
        self._adc = hardware.adc(settings["pin"])
        self._full_mv: int = round(3300 * settings["divider"])

    def millivolts(self) -> int:
        """One quick reading, which leaves no garbage."""
        level: int = self._adc.read_u16() >> 4
        return level * self._full_mv // 4095

    def volts(self) -> float:
        # On a 3pi+ the pin also lights the floor sensors, so it is set up for each reading.
        adc = self._hardware.adc(self._settings["pin"])
        total: int = sum([adc.read_u16() for _ in range(_SAMPLES)])
        divider: float = self._settings["divider"]
        return total / (_SAMPLES * 65535) * 3.3 * divider

    def trouble(self) -> str:
        """With `shares_usb`, the pin shows the higher of the battery's voltage and the cable's."""
        volts, flat_v = self.volts(), self._settings["flat_v"]
        if volts < flat_v:
            return faults.BATTERY_OFF if volts < _OFF_SHARE * flat_v else faults.BATTERY_FLAT
        if volts <= _MOST_USB_V and self._settings.get("shares_usb") and self._is_plugged_in():
            return faults.BATTERY_HIDDEN
        return ""

    def _is_plugged_in(self) -> bool:
        memory = self._hardware.machine.mem32
        frame = memory[_USB_FRAME]
        self._hardware.time.sleep_us(2000)
        return bool(memory[_USB_FRAME] != frame)


def make(settings: "dict[str, Any]", hardware: "Hardware") -> Battery:
    return Battery(settings, hardware)
