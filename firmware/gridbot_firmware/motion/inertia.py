"""Telling, by an accelerometer, that the robot's body does not do what its wheels do.

It compares changes of speed over the last half second or so, since over longer times a slope of the
floor would pass for one. How the chip is mounted is learnt whenever the robot changes its speed.
The units are those of units.py.
"""

from gridbot_core.protocol import faults
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.units import scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.motion.estimate import Estimate
    from gridbot_firmware.motion.kinematics import Leg
    from gridbot_firmware.motion.ramp import Ramp

_MOST_SPEED = 65_000  # that the wheels do not explain
_ODD_SPEED = 40_000  # likewise, but this is only a reason for doubt
_MEMORY_MS = 500
_EXCUSED_MS = 300  # in which an excuse fades
_FILTER_MS = 35  # the chip's own
_LEAST_CHANGE = 60_000  # of the wheels' speed, for anything to be learnt from it
_LEAST_FELT = 0.45  # the share of that which the body must follow
_RIM = 80_000  # a spin's speed is taken so far from the axle's middle, and the chip is nearer
_HALF_GRAVITY = 4900
_MOST_LESSONS = 8  # in the average


class _Axis:
    """The speed that is not explained. It fades, and a steady acceleration is taken for a slope."""

    def __init__(self, accel: int) -> None:
        self.speed, self._slope = 0, 1000 * accel
        self.felt = 0  # the whole change of speed, since `_changing` was set

    def add(self, accel: int, explained: int | None, ms: int) -> int:
        """Returns the speed in mm/s. With None for what is `explained`, all of it is."""
        change = accel * ms - self._slope // 1000 * ms
        self.felt += change
        if explained is None:
            return 0
        self.speed += change - explained - 2 * self.speed * ms // _MEMORY_MS
        self._slope += self.speed * ms // (_MEMORY_MS * _MEMORY_MS // 1000)
        return self.speed // 1000


class _Motion:
    """Going forward, or spinning: a speed of the wheels, and what the chip feels of it."""

    def __init__(self) -> None:
        self.lessons = 0
        self.speed = 0
        self.x = self.y = 0  # what the chip should have felt, in the last update
        self._gain = 0j
        self._real = self._imag = 0  # the same, in 256ths
        self.along = self.across = 0  # the whole change of speed, since `_changing` was set

    def follow(self, speed: int, angle: int, ms: int) -> None:
        along = (speed - self.speed) * ms // (_FILTER_MS + ms // 2)
        self.speed += along
        across = -((self.speed >> 4) * angle >> 12)
        self.along += along
        self.across += across
        self.x = along * self._real - across * self._imag >> 8
        self.y = along * self._imag + across * self._real >> 8

    def learn(self, gain: complex) -> None:
        self.lessons = min(self.lessons + 1, _MOST_LESSONS)
        self._gain += (gain - self._gain) / self.lessons
        self._real, self._imag = round(256 * self._gain.real), round(256 * self._gain.imag)


class Inertia:
    def __init__(self, gyro: "Gyro", units_per_mm: float, top: int) -> None:
        self._gyro = gyro
        # The wheels' speed can be wrong by a count in the filter's time. With nothing counted, it
        # can be all wrong.
        error = round(1e6 / _FILTER_MS / units_per_mm) - 10_000 if units_per_mm else top
        self._speed_error = max(0, error)
        self._forward, self._spin = _Motion(), _Motion()
        self.start(False)

    def start(self, has_gyro: bool) -> None:
        """The robot stands at its start. An accelerometer that feels no gravity is not used."""
        x, y, z = self._gyro.accel()
        self.working = has_gyro and abs(z) > _HALF_GRAVITY
        self._x, self._y, self._z = _Axis(x), _Axis(y), _Axis(z)
        self._forward.speed = self._spin.speed = 0
        self._changing: _Motion | None = None  # whose speed is
        self._accel = 0  # by the ramp
        self._excused = 0  # a speed

    def excuse(self, speed: int) -> None:
        """The robot has run into something at this speed, and knows it."""
        self._excused += speed

    def follow(self, estimate: "Estimate", leg: "Leg | None", ramp: "Ramp", ms: int) -> None:
        """Call this once after each `Estimate.move`."""
        if (ramp.accel if leg else 0) != self._accel:
            if self._changing:
                self._learn(self._changing, estimate.on_lines)
            self._accel, self._changing = ramp.accel if leg else 0, None
            if leg and self._accel:
                self._changing = self._spin if leg.turn else self._forward
                self._changing.along = self._changing.across = self._x.felt = self._y.felt = 0
        self._forward.follow(estimate.advanced * 1000 // ms, estimate.turned, ms)
        self._spin.follow(scaled(estimate.turned, _RIM) * 1000 // ms, estimate.turned, ms)
        accel = self._gyro.accel()
        if abs(self._z.add(accel[2], 0, ms)) > _MOST_SPEED // 1000:
            raise DriveError(faults.LIFTED)
        # What has yet to be learnt is excused, if the robot means to do it.
        self._excused -= self._excused * ms // _EXCUSED_MS
        if not self._forward.lessons:
            self._excused = max(self._excused, abs(self._forward.speed))
        if not self._spin.lessons and (estimate.on_lines or (leg and leg.turn)):
            self._excused = max(self._excused, abs(self._spin.speed))
        if self._is_odd(accel, ms):
            estimate.jolted = True
            estimate.slid += 2 * _MOST_SPEED * ms // 1000

    def _is_odd(self, accel: list[int], ms: int) -> bool:
        """Is there some speed along the floor that the wheels do not explain? Much is a fault."""
        forward, spin = self._forward, self._spin
        other = forward if self._changing is spin else spin
        self._x.felt -= other.x
        self._y.felt -= other.y
        if self._changing and not self._changing.lessons:
            self._x.add(accel[0], None, ms)  # Nothing says yet which way the chip should feel it.
            self._y.add(accel[1], None, ms)
            return False
        square = self._x.add(accel[0], forward.x + spin.x, ms) ** 2
        square += self._y.add(accel[1], forward.y + spin.y, ms) ** 2
        if square > ((_MOST_SPEED + self._excused + self._speed_error) // 1000) ** 2:
            raise DriveError(faults.SKID)
        return square > ((_ODD_SPEED + self._excused + self._speed_error) // 1000) ** 2

    def _learn(self, motion: _Motion, on_lines: bool) -> None:
        """A change of speed is over. A body that has not followed its wheels is being held."""
        felt, wheels = complex(self._x.felt, self._y.felt), complex(motion.along, motion.across)
        if abs(felt) > 1.2 * abs(wheels) + _MOST_SPEED + self._speed_error:
            raise DriveError(faults.SKID)
        if abs(wheels) > _LEAST_CHANGE + self._speed_error:
            gain = felt / wheels
            if motion is self._forward:
                if abs(gain) < _LEAST_FELT:
                    if on_lines:
                        return  # A swerve can hide it, and a held robot finds no crossing anyway.
                    raise DriveError(faults.SKID)
                gain /= abs(gain)
            motion.learn(gain)
