"""The [drive] table of each kind. A kind is the name of a module in the firmware's drives/."""

import math
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from gridbot._profiles.microcontrollers import Chip
from gridbot._profiles.table import BadKeyError, Role, Table, Wire
from gridbot_core.limits import PIO_PINS

# Where PIO or a pulse counter does the work.
MAX_STEPS_PER_S = 10_000
MAX_EDGES_PER_S = 20_000
# Where each step or edge is handled in Python.
MAX_TIMER_STEPS_PER_S = 1500
MAX_INTERRUPT_EDGES_PER_S = 2500
# A closed loop needs power in hand for a weaker motor and a tired battery.
USABLE_SPEED = 0.7

Length = Annotated[float, Field(ge=5, le=2000)]
StepRate = Annotated[int, Field(ge=50, le=MAX_STEPS_PER_S)]


class Drive(Table):
    """On its own, the simulated robot of an unwired board."""

    faces_forward: ClassVar[bool] = False

    kind: str

    def resolution_mm(self) -> float:
        """The travel of one step or one encoder count."""
        return 0.0

    def check_rates(self, chip: Chip) -> None:
        """Refuse more steps or encoder edges than this chip can handle on these pins."""


class MotorDrive(Drive):
    speed_mm_s: Annotated[float, Field(ge=1, le=2000)]
    accel_mm_s2: Annotated[float, Field(ge=1, le=10_000)]
    min_beat_ms: Annotated[int, Field(ge=0, le=600_000)] = 0

    def _require_speed(self, limit: float, reason: str) -> None:
        if self.speed_mm_s > limit:
            cause = f"{self.speed_mm_s:g} mm/s is out of reach: {reason}"
            raise BadKeyError("drive.speed_mm_s", f"{cause}. Use {math.floor(limit)} or less")


class StepperDrive(MotorDrive):
    max_steps_per_s: StepRate

    def check(self) -> None:
        rate = self.speed_mm_s / self.resolution_mm()
        self._require_speed(
            self.max_steps_per_s * self.resolution_mm(),
            f"it takes {rate:.0f} steps a second, and max_steps_per_s is {self.max_steps_per_s}",
        )

    def check_rates(self, chip: Chip) -> None:
        obstacle = self._obstacle_to_pio() if chip.is_rp2 else f"the {chip.title} has no PIO"
        if obstacle and self.max_steps_per_s > MAX_TIMER_STEPS_PER_S:
            cause = f"{obstacle}, so a timer makes the steps. Use {MAX_TIMER_STEPS_PER_S} or less"
            raise BadKeyError("drive.max_steps_per_s", cause)

    def _obstacle_to_pio(self) -> str:
        return _out_of_pios_reach([wire.pin for wire in self.wires() if wire.key != "drive.enable"])


class Axis(Table):
    step: int
    dir: int
    steps_per_mm: Annotated[float, Field(ge=0.1, le=1000)]
    reverse: bool = False


class Gantry(StepperDrive):
    enable: int | None = None
    x: Axis
    y: Axis

    def resolution_mm(self) -> float:
        return 1 / max(self.x.steps_per_mm, self.y.steps_per_mm)

    def wires(self) -> Iterator[Wire]:
        if self.enable is not None:
            yield Wire("drive.enable", self.enable, "output", "ENABLE of both drivers", safe=1)
        for name, axis in (("x", self.x), ("y", self.y)):
            driver = f"the {name.upper()} driver"
            yield Wire(f"drive.{name}.step", axis.step, "output", f"STEP of {driver}", safe=0)
            yield Wire(f"drive.{name}.dir", axis.dir, "output", f"DIR of {driver}", safe=0)


class Coils(Table):
    pins: Annotated[list[int], Field(min_length=4, max_length=4)]
    reverse: bool = False


class Uln2003(StepperDrive):
    faces_forward = True

    wheel_mm: Length
    track_mm: Length
    steps_per_turn: Annotated[float, Field(ge=8, le=100_000)]
    left: Coils
    right: Coils

    def resolution_mm(self) -> float:
        return math.pi * self.wheel_mm / self.steps_per_turn

    def wires(self) -> Iterator[Wire]:
        for side, coils in (("left", self.left), ("right", self.right)):
            for number, pin in enumerate(coils.pins, 1):
                goes_to = f"IN{number} of the {side} ULN2003"
                yield Wire(f"drive.{side}.pins", pin, "output", goes_to, safe=0)

    def _obstacle_to_pio(self) -> str:
        for pins in (self.left.pins, self.right.pins):
            if pins != list(range(pins[0], pins[0] + 4)):
                return "PIO needs each motor on four rising pins in a row"
        return super()._obstacle_to_pio()


class Motor(Table):
    pwm: int | None = None
    dir: int | None = None
    in1: int | None = None
    in2: int | None = None
    reverse: bool = False
    encoder: Annotated[list[int], Field(min_length=2, max_length=2)] | None = None
    encoder_reverse: bool = False

    def inputs(self) -> dict[str, int]:
        pins = {"pwm": self.pwm, "dir": self.dir, "in1": self.in1, "in2": self.in2}
        return {name: pin for name, pin in pins.items() if pin is not None}


class Dc(MotorDrive):
    faces_forward = True

    wheel_mm: Length
    track_mm: Length
    motor_rpm: Annotated[float, Field(ge=1, le=10_000)]
    counts_per_turn: Annotated[float, Field(ge=20, le=100_000)] | None = None
    min_duty: Annotated[float, Field(ge=0, le=0.7)] = 0.1
    lag_ms: Annotated[int, Field(ge=10, le=300)] = 70
    pwm_hz: Annotated[int, Field(ge=50, le=100_000)] = 1000
    standby: int | None = None
    left: Motor
    right: Motor

    def resolution_mm(self) -> float:
        if self.left.encoder and self.counts_per_turn:
            return math.pi * self.wheel_mm / self.counts_per_turn
        return 0.0

    def wires(self) -> Iterator[Wire]:
        if self.standby is not None:
            yield Wire("drive.standby", self.standby, "output", "STBY or nSLEEP", safe=0)
        for side, motor in (("left", self.left), ("right", self.right)):
            for name, pin in motor.inputs().items():
                role: Role = "pwm" if name == "pwm" or motor.pwm is None else "output"
                goes_to = f"{name.upper()} for the {side} motor"
                yield Wire(f"drive.{side}.{name}", pin, role, goes_to, safe=0)
            for channel, pin in zip("AB", motor.encoder or (), strict=False):
                yield Wire(
                    f"drive.{side}.encoder", pin, "input", f"{channel} of the {side} encoder"
                )

    def check(self) -> None:
        for side, motor in (("left", self.left), ("right", self.right)):
            if set(motor.inputs()) not in ({"pwm", "dir"}, {"in1", "in2"}, {"pwm", "in1", "in2"}):
                cause = "a motor takes pwm and dir, or in1 and in2, or pwm, in1 and in2"
                raise BadKeyError(
                    f"drive.{side}", f"{cause}. To remove an inherited pin, set it to false"
                )
            if not motor.encoder and (self.left.encoder or self.right.encoder):
                raise BadKeyError(
                    f"drive.{side}.encoder", "give both wheels an encoder, or neither"
                )
        top = math.pi * self.wheel_mm * self.motor_rpm / 60
        self._require_speed(
            USABLE_SPEED * top,
            f"motor_rpm gives {top:.0f} mm/s at full power, of which {USABLE_SPEED:.0%} is usable",
        )
        if self.accel_mm_s2 > (limit := top / 2 / (self.lag_ms / 1000)):
            cause = (
                "motors with this motor_rpm and lag_ms cannot accelerate so quickly. Use"
                f" {math.floor(limit)} or less"
            )
            raise BadKeyError("drive.accel_mm_s2", cause)
        if self.left.encoder and self.counts_per_turn is None:
            raise BadKeyError("drive.counts_per_turn", "it is missing, and encoders need it")

    def check_rates(self, chip: Chip) -> None:
        if not (self.left.encoder and self.right.encoder):
            return
        obstacle = _out_of_pios_reach(self.left.encoder + self.right.encoder) if chip.is_rp2 else ""
        most = MAX_INTERRUPT_EDGES_PER_S if obstacle else MAX_EDGES_PER_S
        cause = f"the board counts at most {most} edges a second from each encoder"
        self._require_speed(
            most * self.resolution_mm(), f"{obstacle}, so {cause}" if obstacle else cause
        )


def _out_of_pios_reach(pins: list[int]) -> str:
    return f"PIO cannot reach pin {max(pins)}" if max(pins) >= PIO_PINS else ""


DRIVES: dict[str, type[Drive]] = {
    "virtual": Drive,
    "gantry": Gantry,
    "uln2003": Uln2003,
    "dc": Dc,
}
