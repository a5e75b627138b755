"""A two-wheeled robot on unipolar steppers such as the 28BYJ-48, in half steps."""

from math import pi

from gridbot_firmware.motion.steppers import make_steppers
from gridbot_firmware.motion.steppers.base import Stepper
from gridbot_firmware.motion.wheeled_drive import WheeledDrive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware
    from gridbot_firmware.drivers.step_pio import StepQueue


class Coils(Stepper):
    """Even half steps power one coil, and odd ones that coil and the next."""

    def __init__(self, wheel: "dict[str, Any]", steps_per_mm: float, hardware: "Hardware") -> None:
        numbers = wheel["pins"]
        in_a_row = numbers == list(range(numbers[0], numbers[0] + 4))
        super().__init__(steps_per_mm, wheel["reverse"], numbers if in_a_row else [])
        self._pins = [hardware.output(number) for number in numbers]

    def power(self, queue: "StepQueue | None") -> None:
        half_step = self.position * self.forward % 8
        if queue:
            queue.start_coils(self._pins[0], half_step)
        else:
            self._pins[half_step // 2].value(1)
            self._pins[(half_step + 1) // 2 % 4].value(1)

    def step(self, way: int) -> None:
        after = self.position * self.forward % 8
        before = after - way
        if after % 2:
            self._pins[(after + way) % 8 // 2].value(1)  # the coil ahead joins in
        else:
            self._pins[(before - way) % 8 // 2].value(0)  # the coil behind lets go


def make(settings: "dict[str, Any]", hardware: "Hardware") -> WheeledDrive:
    per_mm = settings["steps_per_turn"] / (pi * settings["wheel_mm"])
    pair: list[Stepper] = [Coils(settings[side], per_mm, hardware) for side in ("left", "right")]
    # At rest the gears hold the wheels, and powered coils would only get hot.
    motors = make_steppers(hardware, pair, settings["max_steps_per_s"], hold=False)
    return WheeledDrive(settings, motors)
