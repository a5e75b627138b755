"""Telling a skid by the motors' duty, for a robot that has encoders and no accelerometer.

Wheels that turn against the floor take more duty for their speed than they usually do. On a
slippery floor they do not, and then this tells nothing. The units are those of units.py.
"""

from math import pi

from gridbot_core.protocol import faults
from gridbot_firmware.drivers.hbridge import FULL_DUTY
from gridbot_firmware.motion.drive import DriveError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.motion.motors import Motors
    from gridbot_firmware.motion.ramp import Ramp

_MOST_EXTRA = 11_000  # of duty, which is a sixth of all there is
_LATELY_MS = 200
_USUALLY_MS = 4000
_LEARNING_MS = 1000
_LEAST_SPEED = 30_000


class Effort:
    def __init__(self, settings: "dict[str, Any]", motors: "Motors") -> None:
        self._motors, self._lag_ms = motors, settings["lag_ms"]
        self._full_mm_s: int = round(pi * settings["wheel_mm"] * settings["motor_rpm"] / 60)
        # The duty of the wheel that needs less, beyond its speed's share.
        self._lately = self._usually = self._learnt_ms = 0

    def follow(self, ramp: "Ramp", ms: int) -> None:
        """Call this while the robot goes forward. One wheel that drags has a fault of its own."""
        if ramp.speed < _LEAST_SPEED:
            self._lately = self._usually
            return
        mm_s = (ramp.speed + self._lag_ms * ramp.accel) // 1000
        extra = min(self._motors.duties) - mm_s * FULL_DUTY // self._full_mm_s
        self._learnt_ms = min(self._learnt_ms + ms, _USUALLY_MS)
        self._usually += (extra - self._usually) * ms // self._learnt_ms
        self._lately += (extra - self._lately) * ms // (_LATELY_MS + ms)
        if self._learnt_ms > _LEARNING_MS and self._lately - self._usually > _MOST_EXTRA:
            raise DriveError(faults.SKID)
