"""Telling, by an accelerometer, that the robot's body does not do what its wheels do.

It compares changes of speed over the last half second or so, since over longer times a slope of the
floor would pass for one. The gyro tells how that slope changes as the robot tilts and turns. What
the chip reads when level is learnt from each spin, and how it is mounted from each change of speed.
The units are those of units.py.
"""

from math import cos, sin

from gridbot_core.protocol import faults
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.units import ONE, scaled, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.motion.estimate import Estimate
    from gridbot_firmware.motion.kinematics import Leg
    from gridbot_firmware.motion.ramp import Ramp

_MOST_SPEED = 65_000  # that the wheels do not explain
_ODD_SPEED = 40_000  # likewise, but this is only a reason for doubt
_STOP_PERCENT = 45  # of its speed, that a body which is stopped dead feels at least
_MEMORY_MS = 500
_EXCUSED_MS = 300  # in which an excuse fades
_FILTER_MS = 35  # the chip's own
_LATELY_MS = 100
_BIAS_MS = 16_000  # over which the gyro's rate of tilting averages out to its bias
_MOST_DRIFT = 20  # in mm/s2 each second. More than that is true tilting.
_LEAST_CHANGE = 60_000  # of the wheels' speed, for anything to be learnt from it
_LEAST_FELT = 0.45  # the share of that which the body must follow
_RIM = 80_000  # a spin's speed is taken so far from the axle's middle, and the chip is nearer
_HALF_GRAVITY = 4900
_MOST_LESSONS = 8  # in the average
_MOST_WEIGHT = 16  # likewise, of the spins. A quarter turn weighs 2.
_LEVEL_ERROR = 120  # in mm/s2, after spins that weigh 1. It acts for about 256 ms.
_FIRST_LESSONS_ERROR = 60_000  # a speed, in a spin


class _Axis:
    """The speed that is not explained. It fades, and a steady acceleration is taken for a slope."""

    def __init__(self) -> None:
        self.level = 0  # what the chip reads when it is, in mm/s2
        self.felt = 0  # the whole change of speed, since `_changing` was set

    def start(self, accel: int, tilting: int) -> None:
        self.slope = 1000 * (accel - self.level)  # gravity's share of the reading, in um/s2
        self.speed = self.lately = 0  # The latter is the acceleration that is not explained.
        self._bias, self._tilting = 256 * tilting, 0

    def tilt(self, tilting: int, ms: int) -> None:
        tilting = 256 * tilting - self._bias
        self._bias += within(tilting, 256 * _MOST_DRIFT) * ms // _BIAS_MS
        self._tilting += (tilting - self._tilting) * ms // (_FILTER_MS + ms // 2)
        self.slope += self._tilting * ms // 256

    def add(self, accel: int, explained: int, ms: int, keeps_slope: bool) -> int:
        """Returns the speed in mm/s."""
        change = (accel - self.level - self.slope // 1000) * ms - explained
        self.felt += change
        self.lately += (1000 * change - self.lately * ms) // (_LATELY_MS + ms)
        self.speed += change - 2 * self.speed * ms // _MEMORY_MS
        if not keeps_slope:
            self.slope += self.speed * ms // (_MEMORY_MS * _MEMORY_MS // 1000)
        return self.speed // 1000

    def relevel(self, too_high: float, share: float) -> None:
        self.level -= round(too_high / 1000)
        self.slope += round(too_high + share * self.lately)
        self.speed -= round(share * self.speed)


class _Motion:
    """Going forward, or spinning: a speed of the wheels, and what the chip feels of it."""

    def __init__(self) -> None:
        self.lessons = 0
        self.speed = 0
        self.x = self.y = 0  # what the chip should have felt, in the last update
        self.gain = 0j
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

    def is_stopped_by(self, x: int, y: int) -> bool:
        """May a jolt of that speed have stopped the body? Then any distance may be lost."""
        against = -((x >> 8) * self._real + (y >> 8) * self._imag)
        return _LEAST_CHANGE < self.speed < against * 100 // _STOP_PERCENT

    def learn(self, gain: complex) -> None:
        self.lessons = min(self.lessons + 1, _MOST_LESSONS)
        self.gain += (gain - self.gain) / self.lessons
        self._real, self._imag = round(256 * self.gain.real), round(256 * self.gain.imag)


class Inertia:
    def __init__(self, gyro: "Gyro", units_per_mm: float, top: int) -> None:
        self._gyro = gyro
        # The wheels' speed can be wrong by a count in the filter's time. With nothing counted, it
        # can be all wrong.
        error = round(1e6 / _FILTER_MS / units_per_mm) - 10_000 if units_per_mm else top
        self._speed_error = max(0, error)
        self._forward, self._spin = _Motion(), _Motion()
        self._x, self._y, self._z = _Axis(), _Axis(), _Axis()
        self._weight = 0.1  # of the spins so far. From 1 on, the level is known.
        self._level_error = 3 * _LEVEL_ERROR
        self.start(False)

    def start(self, has_gyro: bool) -> None:
        """The robot stands at its start. An accelerometer that feels no gravity is not used."""
        if has_gyro:
            self._gyro.sample()
        x, y, z, x_tilting, y_tilting = self._gyro.felt()
        self.working = has_gyro and abs(z) > _HALF_GRAVITY
        if self._weight < 1:
            self._x.level, self._y.level = x // 3, y // 3  # The rest is likelier to be a slope.
        self._x.start(x, x_tilting)
        self._y.start(y, y_tilting)
        self._z.start(z, 0)
        self._forward.speed = self._spin.speed = 0
        self._changing: _Motion | None = None  # whose speed is
        self._accel = 0  # by the ramp
        self._excused = 0  # a speed
        self._spun = 0  # the angle of the spin under way

    def excuse(self, speed: int) -> None:
        """The robot has run into something at this speed, and knows it."""
        self._excused += speed

    def follow(self, estimate: "Estimate", leg: "Leg | None", ramp: "Ramp", ms: int) -> None:
        """Call this once after each `Estimate.move`."""
        spins = bool(leg and leg.turn)
        if spins:
            self._spun += estimate.turned
        elif self._spun:
            self._learn_level()
        if (ramp.accel if leg else 0) != self._accel:
            if self._changing:
                self._learn(self._changing, estimate.on_lines)
            self._accel, self._changing = ramp.accel if leg else 0, None
            if self._accel:
                self._changing = self._spin if spins else self._forward
                self._changing.along = self._changing.across = self._x.felt = self._y.felt = 0
        self._forward.follow(estimate.advanced * 1000 // ms, estimate.turned, ms)
        self._spin.follow(scaled(estimate.turned, _RIM) * 1000 // ms, estimate.turned, ms)
        self._excuse_the_unlearnt(spins, estimate.on_lines, ms)
        square = self._unexplained(estimate.turned, ms, spins)
        allowed = (self._excused + self._speed_error) // 1000
        if square > (allowed + _MOST_SPEED // 1000) ** 2:
            raise DriveError(faults.SKID)
        if square > (allowed + _ODD_SPEED // 1000) ** 2:
            if not estimate.on_lines and self._forward.is_stopped_by(self._x.speed, self._y.speed):
                raise DriveError(faults.SKID)
            estimate.jolted = True
            estimate.slid += 2 * (allowed + _MOST_SPEED // 1000) * ms

    def _excuse_the_unlearnt(self, spins: bool, on_lines: bool, ms: int) -> None:
        """That is only for what the robot means to do."""
        excused = 0
        if not self._forward.lessons:
            excused = abs(self._forward.speed)
        elif on_lines and self._forward.lessons < _MOST_LESSONS // 2:
            excused = abs(self._forward.speed) // 2  # Swerves spoil the first lessons.
        if (spins or on_lines) and (self._weight < 1 or not self._spin.lessons):
            speed = abs(self._spin.speed)
            excused += min(speed, _FIRST_LESSONS_ERROR) if self._spin.gain else speed
        if self._spun:
            excused += scaled(256 * self._level_error, min(abs(self._spun), 2 * ONE))
        self._excused = max(excused, self._excused - self._excused * ms // _EXCUSED_MS)

    def _unexplained(self, angle: int, ms: int, keeps_slope: bool) -> int:
        """The square of the speed along the floor, in mm/s, that the wheels do not explain."""
        felt, x, y = self._gyro.felt(), self._x, self._y
        if abs(self._z.add(felt[2], 0, ms, False)) > _MOST_SPEED // 1000:
            raise DriveError(faults.LIFTED)
        x.tilt(felt[3], ms)
        y.tilt(felt[4], ms)
        x.slope -= (y.slope >> 8) * angle >> 8
        y.slope += (x.slope >> 8) * angle >> 8
        if self._changing and not self._changing.lessons:
            keeps_slope = True
        along_x = x.add(felt[0], self._forward.x + self._spin.x, ms, keeps_slope)
        return along_x**2 + y.add(felt[1], self._forward.y + self._spin.y, ms, keeps_slope) ** 2

    def _learn_level(self) -> None:
        """A spin is over. It has turned any error of the level too, as if that were a slope."""
        angle, self._spun = self._spun / ONE, 0
        chord = complex(cos(angle) - 1, sin(angle))
        if self._weight < 1:
            self._spin.lessons = 0  # In those, a slope has passed for a place of the chip.
        self._weight = min(self._weight + abs(chord) ** 2, _MOST_WEIGHT)
        self._level_error = round(_LEVEL_ERROR / self._weight**0.5)
        share = abs(chord) ** 2 / self._weight
        too_high = complex(self._x.lately, self._y.lately) / chord * share
        self._x.relevel(too_high.real, share)
        self._y.relevel(too_high.imag, share)

    def _learn(self, motion: _Motion, on_lines: bool) -> None:
        """A change of speed is over. A body that has not followed its wheels is being held."""
        wheels = complex(motion.along, motion.across)
        felt = complex(self._x.felt, self._y.felt) + motion.gain * wheels
        # An excuse is for a speed that fades, and this one does not.
        excused = 3 * self._excused if on_lines or motion is self._spin else 0
        if abs(felt) > 1.2 * abs(wheels) + _MOST_SPEED + self._speed_error + excused:
            raise DriveError(faults.SKID)
        if abs(wheels) < _LEAST_CHANGE + self._speed_error:
            return
        gain = felt / wheels
        if motion is self._forward:
            if abs(gain) < _LEAST_FELT:
                if on_lines:
                    return  # A swerve can hide it, and a held robot finds no crossing anyway.
                raise DriveError(faults.SKID)
            gain /= abs(gain)
        if not motion.gain:
            self._x.speed = self._y.speed = 0
        motion.learn(gain)
