"""An LSM6DSO, and the Z axis of an MPU-6050's gyro, as I2C shows them."""

from math import cos, degrees, exp, pi, sin, sqrt

from .flaws import chance_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .bodies import Body
    from .chip import Chip
    from .flaws import Flaws

_GRAVITY = 9807  # mm/s2
_LSM_DIVIDERS = (4, 10, 20, 45, 100, 200, 400, 800)  # from its rate to its second filter's band
_LSM_MG_A_COUNT = (0.061, 0.488, 0.122, 0.244)
_RIDGE_MM, _RIDGE_EDGE_MM = 530, 20  # from one edge to the next, and across one
_MPU_BANDWIDTHS = (256, 188, 98, 42, 20, 10, 5, 256)


class Gyro:
    """It answers at `address`, and measures nothing until its registers have been set."""

    address = 0
    _after_reset: "dict[int, int]"

    def __init__(self, table: "dict[str, Any]", chip: "Chip", body: "Body", flaws: "Flaws") -> None:
        self._chip, self._body, self._flaws = chip, body, flaws
        self._chance = chance_for(flaws.seed, 1)
        self._made_us = chip.now_us
        self._sign = 1 if table["reverse"] else -1  # with the chip upward, Z is anticlockwise
        self.unplugged = False
        self.frozen = False  # it repeats its last sample
        self.power_on()
        chip.i2c[table["sda"], table["scl"], table.get("address", self.address)] = self

    def power_on(self) -> None:
        """Also what a dip in its supply does."""
        self._registers = dict(self._after_reset)

    def write(self, register: int, data: bytes) -> None:
        for offset, value in enumerate(data):
            self._registers[register + offset] = value

    def read(self, register: int, count: int) -> list[int]:
        if not self.frozen:
            self._sample()
        return [self._registers.get(register + offset, 0) for offset in range(count)]

    def feel(self, seconds: float) -> None:
        """The body has moved for so long."""

    def _sample(self) -> None:
        raise NotImplementedError

    def _rate(self, degrees_a_second: float, bias: float, bandwidth_hz: float) -> float:
        """What it makes of a true rate."""
        flaws, seconds = self._flaws, (self._chip.now_us - self._made_us) / 1e6
        rate = flaws.gyro_scale * degrees_a_second + bias + flaws.gyro_drift * seconds
        return rate + flaws.gyro_noise * sqrt(bandwidth_hz) * self._chance.normal()

    def _turning(self, sample_hz: float, bandwidth_hz: float) -> float:
        """Clockwise, at the latest sample, which is as old as the chip's own clock makes it."""
        age = (self._chip.now_us - self._made_us) / 1e6 % (1 / sample_hz) + 0.16 / bandwidth_hz
        return degrees(self._body.turn_rate(age))

    def _store(self, low: int, high: int, counts: float) -> None:
        word = max(-32768, min(32767, round(counts))) & 0xFFFF
        self._registers[low], self._registers[high] = word & 255, word >> 8


class Lsm6dso(Gyro):
    address = 0x6B
    _after_reset = {0x0F: 0x6C, 0x10: 0, 0x11: 0, 0x12: 0x04, 0x17: 0}  # noqa: RUF012 - only copied
    _speed = _accel = (0.0, 0.0, 0.0)  # of the chip: east, north and up. The latter is filtered.
    _tilting = (0.0, 0.0)  # how fast the floor's slope changes under it

    def feel(self, seconds: float) -> None:
        control, body = self._registers[0x10], self._body
        divider = _LSM_DIVIDERS[self._registers[0x17] >> 5] if control & 2 else 2
        share = 1 - exp(-seconds * 6.28 * 6.5 * (1 << (control >> 4)) / divider)
        vx, vy, vz, rate = body.velocity
        tilt_x = self._ridge(body.x) - self._ridge(body.x - vx * seconds)
        tilt_y = self._ridge(body.y) - self._ridge(body.y - vy * seconds)
        self._tilting = tilt_x / seconds, tilt_y / seconds
        ahead, right = self._flaws.chip_at
        east, north = sin(body.heading), cos(body.heading)
        vx += rate * (ahead * north - right * east)
        vy -= rate * (ahead * east + right * north)
        (x, y, z), (ax, ay, az) = self._speed, self._accel
        ax, ay = ax - _GRAVITY * tilt_x, ay - _GRAVITY * tilt_y  # The filter delays those too.
        self._speed = vx, vy, vz
        self._accel = (
            ax + share * ((vx - x) / seconds - ax),
            ay + share * ((vy - y) / seconds - ay),
            az + share * ((vz - z) / seconds - az),
        )

    def _ridge(self, mm: float) -> float:
        """What the ridges add to the floor's slope, so far east or north."""
        from_edge = sin(pi * mm / _RIDGE_MM + self._flaws.seed) * _RIDGE_MM / pi
        return self._flaws.ridges * max(-0.5, min(0.5, from_edge / _RIDGE_EDGE_MM))

    def _on_chip(self, east: float, north: float) -> tuple[float, float]:
        """Along the X and the Y of a chip that faces upward."""
        angle = self._body.heading + self._flaws.chip_turned
        return east * sin(angle) + north * cos(angle), north * sin(angle) - east * cos(angle)

    def _sample_accel(self) -> None:
        flaws, body, (east, north, up) = self._flaws, self._body, self._accel
        east += _GRAVITY * (flaws.slope[0] + self._ridge(body.x))
        north += _GRAVITY * (flaws.slope[1] + self._ridge(body.y))
        (x, y), upward = self._on_chip(east, north), -self._sign
        x, y = x + _GRAVITY * flaws.chip_leans[0], y + _GRAVITY * flaws.chip_leans[1]
        per_count = _GRAVITY / 1000 * _LSM_MG_A_COUNT[self._registers[0x10] >> 2 & 3]
        shakes = flaws.vibration and (body.motors[0].speed or body.motors[1].speed)
        for axis, accel in enumerate((x, upward * y, upward * (up + _GRAVITY))):
            accel += flaws.accel_bias[axis]
            if shakes:
                accel += flaws.vibration * self._chance.normal()
            self._store(0x28 + 2 * axis, 0x29 + 2 * axis, accel / per_count)

    def _sample_rates(self) -> None:
        flaws, control, upward = self._flaws, self._registers[0x11], -self._sign
        sample_hz, per_count = 6.5 * (1 << (control >> 4)), 0.00875 * (1 << (control >> 2 & 3))
        x_rises, y_rises = self._on_chip(*self._tilting)
        z = -self._turning(sample_hz, sample_hz / 2)
        x = degrees(y_rises) + z * flaws.chip_leans[0]
        y = -degrees(x_rises) + z * flaws.chip_leans[1]
        biases = flaws.tilt_bias + (flaws.gyro_bias,)  # noqa: RUF005 - MicroPython has no (*a, b)
        for axis, rate in enumerate((x, upward * y, upward * z)):
            counts = self._rate(rate, biases[axis], sample_hz / 2) / per_count
            self._store(0x22 + 2 * axis, 0x23 + 2 * axis, counts)

    def _sample(self) -> None:
        if self._registers[0x10] >> 4:
            self._sample_accel()
        if self._registers[0x11] >> 4:
            self._sample_rates()


class Mpu6050(Gyro):
    address = 0x68
    _after_reset = {0x75: 0x68, 0x6B: 0x40, 0x19: 0, 0x1A: 0, 0x1B: 0}  # noqa: RUF012

    def _sample(self) -> None:
        registers = self._registers
        if not registers[0x6B] & 0x40:
            per_count = 1 / (131, 65.5, 32.8, 16.4)[registers[0x1B] >> 3 & 3]
            bandwidth_hz = _MPU_BANDWIDTHS[registers[0x1A] & 7]
            z = self._sign * self._turning(1000 / (1 + registers[0x19]), bandwidth_hz)
            self._store(0x48, 0x47, self._rate(z, self._flaws.gyro_bias, bandwidth_hz) / per_count)


def attach(profile: "dict[str, Any]", chip: "Chip", body: "Body", flaws: "Flaws") -> Gyro:
    table = profile["gyro"]
    return (Lsm6dso if table["kind"] == "lsm6dso" else Mpu6050)(table, chip, body, flaws)
