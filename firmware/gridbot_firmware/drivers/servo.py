"""A hobby servo. Its pin is left alone until it is first turned."""

from gridbot_core.limits import MAX_SERVO_ANGLE, SERVO_HZ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_MS_A_DEGREE = 4  # 0.24 s for 60 degrees, which a small servo manages under load
_PERIOD_US = 1_000_000 // SERVO_HZ


class Servo:
    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        self._settings, self._hardware = settings, hardware
        self._pwm: Any = None
        self._angle = 0

    def turn(self, angle: int) -> int:
        """Returns the milliseconds that it needs to get there."""
        least, most = self._settings["min_us"], self._settings["max_us"]
        degrees = abs(angle - self._angle)
        if self._pwm is None:
            self._pwm = self._hardware.pwm(self._settings["pin"], SERVO_HZ)
            degrees = max(angle, MAX_SERVO_ANGLE - angle)  # It may stand anywhere.
        pulse_us = least + (most - least) * angle // MAX_SERVO_ANGLE
        self._pwm.duty_u16(pulse_us * 65535 // _PERIOD_US)
        self._angle = angle
        return degrees * _MS_A_DEGREE

    def release(self) -> None:
        """Without its signal it stops, and holds nothing."""
        if self._pwm is not None:
            self._pwm.deinit()
            self._pwm = None
            self._hardware.output(self._settings["pin"])  # PWM may have frozen high.
