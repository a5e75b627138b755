"""What is the same for a pair of stepper motors, whatever makes their steps."""

from gridbot_firmware.motion.motors import Motors
from gridbot_firmware.units import ONE, scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.hardware import Hardware
    from gridbot_firmware.drivers.step_pio import StepQueue

# The motors are given only the steps that the ramp reaches in this time. So they run smoothly
# between passes of the loop, and stop by themselves if the loop does.
LOOKAHEAD_MS = 40
STEP = 1000  # the parts that a step is reckoned in


class Stepper:
    """One motor. `pio_pins` are its pins, if PIO can drive them."""

    def __init__(self, steps_per_mm: float, reverse: bool, pio_pins: list[int]) -> None:
        self.per_mm = steps_per_mm
        self.forward = -1 if reverse else 1
        self.pio_pins = pio_pins
        self.position = 0  # steps that were made or queued
        # Where it should stand as the leg starts: whole steps, and the parts that carry the
        # rounding from cell to cell.
        self.mark = self.parts = 0
        self.rate = 0  # what a place on the leg is scaled by, to give parts

    def power(self, queue: "StepQueue | None") -> None:
        """Power up, and start the `queue` if that is to make the steps."""
        raise NotImplementedError

    def step(self, way: int) -> None:
        """Make the step that `position` has just counted: `way` is in the motor's own sense."""
        raise NotImplementedError


class Steppers(Motors):
    """Motors that `hold` stay powered between cells, until Robot.stop."""

    settle_ms = 100
    spare_speed = False

    def __init__(self, hardware: "Hardware", pair: list[Stepper], hold: bool) -> None:
        super().__init__()
        self.units_per_mm = max([stepper.per_mm for stepper in pair])
        self._per_um = round(self.units_per_mm * ONE)
        self._hardware = hardware
        self._pair = pair
        self._hold = hold

    def rebase(self) -> None:
        super().rebase()
        for stepper in self._pair:
            stepper.mark, stepper.parts = stepper.position, 0

    def begin_leg(self, shares: tuple[float, float]) -> None:
        super().begin_leg(shares)
        for stepper, share in zip(self._pair, shares):
            stepper.rate = round(share * stepper.per_mm * ONE)

    def end_leg(self, place: int) -> None:
        super().end_leg(place)
        for stepper in self._pair:
            steps, stepper.parts = divmod(stepper.parts + scaled(place, stepper.rate), STEP)
            stepper.mark += steps

    def sense(self, place: int, ms: int) -> None:
        """They keep to the leg, and make a turn that steering asks for as their queues run on."""
        self._advance(place)
        turn = self.turn_lag * ms // (LOOKAHEAD_MS + ms)
        self._take(self.lags[0] - self.turn_lag + turn, self.lags[1] + self.turn_lag - turn, ms)

    def turn(self, um: int) -> None:
        super().turn(um)
        parts = scaled(um, self._per_um)
        self._pair[0].parts += parts
        self._pair[1].parts -= parts

    def rest(self) -> None:
        self.stop()
        if not self._hold:
            self._hardware.make_safe()
