"""A fake `machine` and `time` with physics, on which the firmware's drives run unmodified.

Pulses, coil patterns and PWM become motion; motion becomes encoder edges, bumps and echoes.
It knows nothing of the firmware. It also runs on MicroPython, as the top-level package `rig`,
so its imports are relative and it uses only what the firmware may.
"""

from . import gyro, line
from .bodies import Body, GantryBody, WheeledBody
from .chip import Chip
from .flaws import Flaws, seeded_flaws
from .machine import Machine, Time
from .motors import CoilMotor, DcMotor, Motor, StepDirMotor
from .sensors import Sensors
from .supply import Supply
from .world import World

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Flaws", "Rig", "seeded_flaws"]

# Motion is integrated exactly, so only running into something needs short slices of time.
_SLICE_US, _SHORT_SLICE_US = 20_000, 5000


class Rig:
    """One robot, wired as a profile's JSON says. Time passes only in `advance` and in sleeps.

    Given another rig's `world`, the two robots share it.
    """

    def __init__(
        self, profile: "dict[str, Any]", flaws: Flaws | None = None, world: World | None = None
    ) -> None:
        self.flaws = flaws or Flaws()
        self.chip = Chip(profile["chip"] == "esp32")
        self.supply = Supply(profile.get("battery"), self.chip, self.flaws)
        self.machine = Machine(self.chip)
        if self.supply.shares_usb:
            self.machine.mem32 = self.supply
        self.time = Time(self.chip, self.advance)
        self.world = world or World(self.flaws)
        self.body = _build(profile["drive"], self.chip, self.flaws, self.world, self.supply)
        if "body" in profile:
            self.body.radius_mm = profile["body"]["turning_circle_mm"] / 2
        self.motors = self.body.motors
        self._sensors = Sensors(profile, self.chip, self.body, self.flaws)
        parts = (profile, self.chip, self.body, self.flaws)
        self.gyro = gyro.attach(*parts) if "gyro" in profile else None
        self.floor_sensors = line.attach(*parts) if "line" in profile else []
        self._servo = profile.get("servo")
        self._moved_us = self.chip.now_us
        self._release_us = 0
        if isinstance(profile.get("button"), int):
            self.chip.line(profile["button"]).reader = lambda: 1 - self.bootsel()

    @property
    def pose(self) -> tuple[float, float, float]:
        """The truth: mm east and north of the start, and radians clockwise from north."""
        return self.body.x, self.body.y, self.body.heading

    @property
    def servo_angle(self) -> float | None:
        """The degrees that the servo is held at, or None while it gets no pulses."""
        servo = self._servo
        line = self.chip.line(servo["pin"]) if servo else None
        if not (servo and line and line.mode == "pwm" and line.duty):
            return None
        pulse_us = line.duty * 1e6 / line.hz
        return float(180 * (pulse_us - servo["min_us"]) / (servo["max_us"] - servo["min_us"]))

    def advance(self, ms: float) -> None:
        chip = self.chip
        end = chip.now_us + round(ms * 1000)
        slice_us = _SHORT_SLICE_US if self.world.crowded else _SLICE_US
        while chip.now_us < end:
            chip.run_until(min(chip.now_us + slice_us, end))
            # This takes in the time for which the firmware has slept since, too.
            seconds = (chip.now_us - self._moved_us) / 1e6
            self.body.move(seconds)
            if self.gyro:
                self.gyro.feel(seconds)
            self._moved_us = chip.now_us

    def put_at_start(self) -> None:
        """Pick the robot up and set it down at the start, facing north."""
        self.body.put_at_start()

    def press_button(self, ms: float = 100) -> None:
        self._release_us = self.chip.now_us + round(ms * 1000)

    def bootsel(self) -> int:
        """For Robot, in place of rp2.bootsel_button."""
        return int(self.chip.now_us < self._release_us)


def _build(drive: "dict[str, Any]", chip: Chip, flaws: Flaws, world: World, supply: Supply) -> Body:
    if drive["kind"] == "virtual":
        return Body([], world)
    motors: list[Motor]
    if drive["kind"] == "gantry":
        motors = [StepDirMotor(chip, drive, axis) for axis in "xy"]
        return GantryBody(motors, world, flaws)
    if drive["kind"] == "uln2003":
        motors = [CoilMotor(chip, drive, side) for side in ("left", "right")]
    elif drive["kind"] == "dc":
        motors = [DcMotor(chip, drive, side, flaws, supply) for side in ("left", "right")]
    else:
        raise ValueError("the rig has no model of this drive")
    return WheeledBody(motors, world, flaws, drive["track_mm"])
