"""The Z axis of an LSM6DSO or an MPU-6050, and the former's accelerometer, as I2C shows them."""

from math import cos, degrees, exp, sin, sqrt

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

    def _counts(self, per_count: float, sample_hz: float, bandwidth_hz: float) -> int:
        """The latest sample, which is as old as the chip's own clock makes it."""
        flaws, seconds = self._flaws, (self._chip.now_us - self._made_us) / 1e6
        age = seconds % (1 / sample_hz) + 0.16 / bandwidth_hz
        rate = self._sign * flaws.gyro_scale * degrees(self._body.turn_rate(age))
        rate += flaws.gyro_bias + flaws.gyro_drift * seconds
        rate += flaws.gyro_noise * sqrt(bandwidth_hz) * self._chance.normal()
        return max(-32768, min(32767, round(rate / per_count))) & 0xFFFF


class Lsm6dso(Gyro):
    address = 0x6B
    _after_reset = {0x0F: 0x6C, 0x10: 0, 0x11: 0, 0x12: 0x04, 0x17: 0}  # noqa: RUF012 - only copied
    _speed = _accel = (0.0, 0.0, 0.0)  # of the chip: east, north and up. The latter is filtered.

    def feel(self, seconds: float) -> None:
        control, body = self._registers[0x10], self._body
        divider = _LSM_DIVIDERS[self._registers[0x17] >> 5] if control & 2 else 2
        share = 1 - exp(-seconds * 6.28 * 6.5 * (1 << (control >> 4)) / divider)
        ahead, right = self._flaws.chip_at
        east, north = sin(body.heading), cos(body.heading)
        vx, vy, vz, rate = body.velocity
        vx += rate * (ahead * north - right * east)
        vy -= rate * (ahead * east + right * north)
        (x, y, z), (ax, ay, az) = self._speed, self._accel
        self._speed = vx, vy, vz
        self._accel = (
            ax + share * ((vx - x) / seconds - ax),
            ay + share * ((vy - y) / seconds - ay),
            az + share * ((vz - z) / seconds - az),
        )

    def _sample_accel(self) -> None:
        flaws, body, (east, north, up) = self._flaws, self._body, self._accel
        east, north = east + _GRAVITY * flaws.slope[0], north + _GRAVITY * flaws.slope[1]
        angle, upward = body.heading + flaws.chip_turned, -self._sign
        x, y = east * sin(angle) + north * cos(angle), north * sin(angle) - east * cos(angle)
        per_count = _GRAVITY / 1000 * _LSM_MG_A_COUNT[self._registers[0x10] >> 2 & 3]
        shakes = flaws.vibration and (body.motors[0].speed or body.motors[1].speed)
        for axis, accel in enumerate((x, upward * y, upward * (up + _GRAVITY))):
            accel += flaws.accel_bias[axis]
            if shakes:
                accel += flaws.vibration * self._chance.normal()
            counts = max(-32768, min(32767, round(accel / per_count))) & 0xFFFF
            self._registers[0x28 + 2 * axis] = counts & 255
            self._registers[0x29 + 2 * axis] = counts >> 8

    def _sample(self) -> None:
        if self._registers[0x10] >> 4:
            self._sample_accel()
        control = self._registers[0x11]
        if control >> 4:
            sample_hz = 6.5 * (1 << (control >> 4))
            counts = self._counts(0.00875 * (1 << (control >> 2 & 3)), sample_hz, sample_hz / 2)
            self._registers[0x26], self._registers[0x27] = counts & 255, counts >> 8


class Mpu6050(Gyro):
    address = 0x68
    _after_reset = {0x75: 0x68, 0x6B: 0x40, 0x19: 0, 0x1A: 0, 0x1B: 0}  # noqa: RUF012

    def _sample(self) -> None:
        registers = self._registers
        if not registers[0x6B] & 0x40:
            per_count = 1 / (131, 65.5, 32.8, 16.4)[registers[0x1B] >> 3 & 3]
            bandwidth_hz = _MPU_BANDWIDTHS[registers[0x1A] & 7]
            counts = self._counts(per_count, 1000 / (1 + registers[0x19]), bandwidth_hz)
            registers[0x47], registers[0x48] = counts >> 8, counts & 255


def attach(profile: "dict[str, Any]", chip: "Chip", body: "Body", flaws: "Flaws") -> Gyro:
    table = profile["gyro"]
    return (Lsm6dso if table["kind"] == "lsm6dso" else Mpu6050)(table, chip, body, flaws)
