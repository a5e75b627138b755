"""The ways in which a real robot, and its floor, differ from the profile."""

# From the makers' sheets: the largest bias in degrees a second, the largest error of scale, the
# noise in degrees a second per root hertz, and the bias's drift for each degree Celsius. The
# MPU-6050's sheet allows 20 degrees a second of drift over its range of 125 degrees.
_GYRO_SHEETS = {"lsm6dso": (1, 0.01, 0.0038, 0.01), "mpu6050": (20, 0.03, 0.005, 0.16)}
_WARMING_PER_S = 1 / 300  # degrees Celsius


class Chance:
    """Random numbers that are the same on both interpreters."""

    def __init__(self, seed: int) -> None:
        self._state = (seed * 2654435761 + 1) % 2147483646 + 1

    def random(self) -> float:
        """From 0 to 1."""
        self._state = self._state * 48271 % 2147483647
        return self._state / 2147483647

    def within(self, most: float) -> float:
        return most * (2 * self.random() - 1)

    def normal(self) -> float:
        """Close to a normal distribution, with a deviation of 1."""
        return 2 * (self.random() + self.random() + self.random()) - 3


def chance_for(seed: int, purpose: int) -> Chance:
    """A stream that has no simple relation to that of another seed or purpose."""
    mixed = (seed * 7919 + purpose) & 0xFFFFFFFF
    for _ in range(3):
        mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D + purpose & 0xFFFFFFFF
    return Chance(mixed)


class Flaws:
    """With no arguments, the robot is exactly what its profile says.

    Pairs are left and right, or X and Y. `battery` may be changed while the robot runs.
    """

    def __init__(
        self,
        *,
        strengths: tuple[float, float] = (1, 1),  # each DC motor's speed, against motor_rpm
        dead_band: float | None = None,  # in place of min_duty
        lag_ms: float | None = None,
        battery: float = 1,  # the share of its full voltage
        sizes: tuple[float, float] = (1, 1),  # of the wheels or pulleys
        track: float = 1,
        slip: float = 0,  # the mean share of a wheel's travel that is lost, unevenly
        seed: int = 1,
    ) -> None:
        self.strengths = strengths
        self.dead_band = dead_band
        self.lag_ms = lag_ms
        self.battery = battery
        self.sizes = sizes
        self.track = track
        self.slip = slip
        self.seed = seed
        self.random = Chance(seed).random
        self.skid_duty = 0.0  # that a wheel needs on top, to turn while the body cannot follow

        # The gyro, in degrees and seconds.
        self.gyro_scale = 1.0
        self.gyro_bias = 0.0
        self.tilt_bias = (0.0, 0.0)  # the same about X and Y, which only an LSM6DSO is asked for
        self.gyro_drift = 0.0  # of the bias, each second
        self.gyro_noise = 0.003  # per root hertz; no gyro is without it

        # The accelerometer in the gyro's chip, in mm and seconds.
        self.chip_at = (20.0, 0.0)  # ahead of the axle, and to the right
        self.chip_turned = 0.0  # in radians
        self.chip_leans = (0.0, 0.0)  # its X and its Y point up by so many radians
        self.accel_bias = (0.0, 0.0, 0.0)
        self.vibration = 0.0  # the deviation of each sample while a wheel turns
        self.slope = (0.0, 0.0)  # of the floor, up to the east and to the north, in radians
        self.ridges = 0.0  # each of those changes by so much at an edge, every half metre

        # The sonar.
        self.sonar_slant = 90.0  # the degrees from square at which a wall still sends an echo back
        self.stray_echoes = 0.0  # the share of pings in which a wall at more of a slant does too
        self.false_echoes = 0.0  # the share that hear something nearer that is not there
        self.lost_echoes = 0.0
        self.sonar_scale = 1.0  # which goes with the air's temperature
        self.sonar_noise_mm = 0.0

        # The floor sensors. Their signal goes from 0 with full reflection to 1 with none.
        self.sensors_ahead = 0.4  # as a share of the profile's cell
        self.sensor_spacing_mm = 16.0
        self.spot_mm = 5.0  # the width of the patch that one sensor sees
        self.sensor_noise = 0.0
        self.sensor_mismatch = 0.0  # the most by which one's gain, or its trimmer, is off
        self.uneven_light = 0.0  # the most by which the reflection varies from place to place
        self.tape_mm = 0.0  # the most by which the tape is out of true


def seeded_flaws(seed: int, slip: float, gyro_kind: str = "lsm6dso") -> Flaws:
    """One robot of a classroom's set. docs/floors.md lists these ranges."""
    chance = chance_for(seed, 0)
    unequal = chance.within(0.05)
    flaws = Flaws(
        strengths=(1 + unequal, 1 - unequal),
        dead_band=0.2,
        lag_ms=100,
        sizes=(1 + chance.within(0.01), 1 + chance.within(0.01)),
        track=1 + chance.within(0.03),
        slip=slip,
        seed=seed,
    )
    bias, scale, flaws.gyro_noise, drift = _GYRO_SHEETS[gyro_kind]
    flaws.gyro_bias = chance.within(bias)
    flaws.gyro_scale = 1 + chance.within(scale)
    flaws.gyro_drift = drift * _WARMING_PER_S * (1 if chance.random() < 0.5 else -1)
    flaws.sensors_ahead = 0.375 + chance.within(0.125)
    flaws.sensor_spacing_mm = 18.5 + chance.within(6.5)
    flaws.spot_mm = 6 + chance.within(2)
    flaws.sensor_noise = 0.02
    flaws.sensor_mismatch = 0.1
    flaws.uneven_light = 0.15
    flaws.tape_mm = 3
    flaws.chip_at = chance.within(30), chance.within(30)
    flaws.chip_turned = chance.within(3.14)
    flaws.accel_bias = chance.within(200), chance.within(200), chance.within(200)
    flaws.vibration = 100
    flaws.slope = chance.within(0.006), chance.within(0.006)
    flaws.sonar_slant = 20 + chance.within(10)
    flaws.stray_echoes, flaws.false_echoes, flaws.lost_echoes = 0.1, 0.02, 0.02
    flaws.sonar_scale = 1 + chance.within(0.02)
    flaws.sonar_noise_mm = 1.5
    flaws.ridges = 0.035
    flaws.chip_leans = chance.within(0.02), chance.within(0.02)
    flaws.tilt_bias = chance.within(bias), chance.within(bias)
    return flaws
