"""The turn about the vertical axis, from an LSM6DSO or an MPU-6050 on I2C.

The LSM6DSO's accelerometer is read too, and how fast it tilts.
"""

from math import radians

from gridbot_core.protocol import faults
from gridbot_core.protocol.sensor_messages import GyroCalibration
from gridbot_firmware.drivers.learning import LearningSensor
from gridbot_firmware.units import ONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_EVERY_MS = 10  # between samples at rest
_LONGEST_GAP_US = 100_000  # after a longer gap, the robot was standing
_MOST_ERRORS = 3  # on the bus, in a row
_CHECK_EVERY = 50  # samples
_TILTING = 6  # gravity in mm/s2, times an LSM6DSO's count in radians a second
# A module that is sold as an MPU-6050 may hold any relative with the same registers and ranges:
# the MPU-6500, 9250, 9255, 6515 or 6880, or the ICM-20689, 20600, 20602, 20608, 20608D or 20609.
_MPU_IDS = b"\x68\x70\x71\x73\x74\x78\x98\x11\x12\xaf\xae\xa6"

# The bias is learnt from blocks of samples in which the robot stood still.
_BLOCK = 25
_STILL_DEG_S = 2  # the most between a block's lowest and highest sample
_SAME_DEG_S = 0.3  # the most between a block's mean and the bias
_MOST_BLOCKS = 40  # in the average, so that it follows a warming chip
_FIRST_BLOCKS = 2  # that must agree, to give a bias
_CHANGED_BLOCKS = 8  # that must agree, to replace it

# A robot has been set down once its acceleration upward stays within 5 mg for a while.
_STEADY_COUNTS = 40
_STEADY_SAMPLES = 10


class Gyro(LearningSensor):
    """Both chips are set to a range of 1000 degrees a second. A sample allocates nothing."""

    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        # The settings are pairs of a register and its value. A reset undoes the last pair.
        if settings["kind"] == "lsm6dso":
            address, self._id_register, self._ids = 0x6B, 0x0F, b"\x6c"
            self.scale_error = 0.006  # a standard deviation, until it is calibrated
            self._per_count = 0.035
            # A sample is the three rates, and then the three accelerations.
            self._first_register, self._sample, self._high_at = 0x22, bytearray(12), 5
            # Whole samples, 208 a second. The accelerometer's span 4 g, and are filtered at 4.6 Hz.
            self._settings = b"\x12\x44\x17\x60\x10\x5a\x11\x58"
        else:
            address, self._id_register, self._ids = 0x68, 0x75, _MPU_IDS
            self.scale_error = 0.018
            self._per_count = 1 / 32.8
            self._first_register, self._sample, self._high_at = 0x47, bytearray(2), 0
            self._settings = b"\x6b\x01\x19\x00\x1a\x03\x1b\x10"  # awake, filtered at 42 Hz
        self.identity = settings["kind"]
        self._address: int = settings.get("address", address)
        self._bus = hardware.i2c(settings["sda"], settings["scl"])
        self._time = hardware.time
        self.has_accelerometer = self.identity == "lsm6dso" and not settings.get("ignore_jolts")
        self._felt = [0] * 5
        self._word = bytearray(2)
        # With the chip upward Z is anticlockwise, and headings here are clockwise.
        self._sign = 1 if settings["reverse"] else -1
        self._bias = self._other_bias = 0.0
        self.learn([])

        self.still_ms = 0  # for which it has learnt its bias. Whoever reads this may reset it.
        self._last = 0  # the latest sample
        self._last_us = self._time.ticks_us()
        self._until_check = _CHECK_EVERY
        # The turn that `take_angle` has yet to hand on. Its latest part is still an area: the sum
        # of each two samples, times the microseconds between them.
        self._angle = self._area = 0
        self._blocks = self._other_blocks = 0
        self._up = self._steady = 0  # an acceleration, and the samples for which it has lasted
        self._noisy = False
        self._errors = self._lowest = self._highest = 0
        self._connect()

    def is_ready(self) -> bool:
        return self.working and self._blocks > 0

    def learn(self, words: list[str]) -> None:
        self.scale = GyroCalibration.decode(words).scale if words else 1.0
        self.learnt = words
        self.trim(0, 0)

    def trim(self, scale: float, bias: float) -> None:
        """Turns are that share larger than was learnt, and `bias` radians a second more."""
        per_count = self._sign * self.scale * (1 + scale) * radians(self._per_count)
        self._area_per_angle = round(2e6 / ONE / per_count)
        self._set_bias(self._bias - bias / per_count)

    def prepare(self) -> None:
        """This waits a little for the first bias, and for a robot that is being set down."""
        self._connect()
        for _ in range((_FIRST_BLOCKS + 1) * _BLOCK):
            if (self._blocks and self._steady > _STEADY_SAMPLES) or not self.working:
                break
            self._time.sleep_ms(_EVERY_MS)
            self.stand()
        self._angle = self._area = 0
        self.trim(0, 0)

    def trouble(self) -> str:
        if not self.working:
            return faults.GYRO_MISSING
        return "" if self._blocks else faults.GYRO_UNSETTLED

    def take_angle(self) -> int:
        """The turn since the last call, or since `prepare`, as units.py has angles."""
        if self._moved:
            self._keep_area()
        angle, self._angle = self._angle, 0
        return angle

    def rate(self) -> int:
        """The angle that it turns in 10 ms, by the latest sample."""
        return (2 * self._last - self._twice_bias) * 10_000 // self._area_per_angle

    def sample(self) -> None:
        """Call this every 10 ms while the robot moves."""
        self._moved = True
        data, high = self._sample, self._high_at
        try:
            self._bus.readfrom_mem_into(self._address, self._first_register, data)
            rate = ((data[high] ^ 0x80) << 8 | data[high ^ 1]) - 0x8000
            self._until_check -= 1
            if not self._until_check:
                self._check()
        except OSError:
            self._errors += 1
            if self._errors >= _MOST_ERRORS:
                self.working = False
            return
        self._errors = 0
        if rate != self._last:
            self._changed = True
        now_us = self._time.ticks_us()
        gap_us = self._time.ticks_diff(now_us, self._last_us)
        if 0 < gap_us < _LONGEST_GAP_US:
            self._area += (rate + self._last - self._twice_bias) * gap_us
            self._area -= self._twice_bias_rest * gap_us >> 10
        self._last, self._last_us = rate, now_us

    def felt(self) -> list[int]:
        """By the latest sample, as the chip would have them if it faced upward: the accelerations
        along X, Y and Z in mm/s2, and what tilting adds to the first two in a second.
        """
        felt, upward, data = self._felt, -self._sign, self._sample
        if data[10] or data[11]:
            felt[0] = _word(data, 6) * 153 >> 7  # 0.122 mg each
            felt[1] = _word(data, 8) * 153 * upward >> 7
            felt[2] = _word(data, 10) * 153 >> 7
            felt[3] = _word(data, 2) * -_TILTING * upward
            felt[4] = _word(data, 0) * _TILTING
        else:
            self._until_check = 1  # It feels no gravity at all, as after a reset.
        return felt

    def stand(self) -> None:
        """Call this while the motors are off, to learn the bias."""
        since_us = self._time.ticks_diff(self._time.ticks_us(), self._last_us)
        if not self.working or 0 <= since_us < 900 * _EVERY_MS:
            return
        if self._moved:
            self._keep_area()
            self._begin_block(False)  # it may still coast
        self.sample()
        up = _word(self._sample, 10) if self.has_accelerometer else 0
        if abs(up - self._up) > _STEADY_COUNTS:
            self._up, self._steady = up, 0
        self._steady += 1
        self._moved, rate = False, self._last
        self._count += 1
        self._total += rate
        self._lowest, self._highest = min(self._lowest, rate), max(self._highest, rate)
        if self._count < _BLOCK:
            return
        spread = self._highest - self._lowest
        steady = self._settled and self.working and spread * self._per_count < _STILL_DEG_S
        if steady and self._learn_bias(self._total / _BLOCK):
            self._noisy, self._area = spread > 2, 0
            self._set_bias(self._bias)
            self.still_ms += _BLOCK * _EVERY_MS
        else:
            self._keep_area()
        self._begin_block(True)

    def _keep_area(self) -> None:
        self._angle += self._area // self._area_per_angle
        self._area %= self._area_per_angle

    def _set_bias(self, counts: float) -> None:
        self._bias = counts
        self._twice_bias, self._twice_bias_rest = divmod(round(2048 * counts), 1024)

    def _connect(self) -> None:
        self.working = False
        self._errors = 0
        self._changed = self._moved = True
        try:
            if self._register(self._id_register) not in list(self._ids):
                return
            if not self._is_set_up():
                settings = self._settings
                for at in range(0, len(settings), 2):
                    self._bus.writeto_mem(self._address, settings[at], settings[at + 1 : at + 2])
                self._blocks = self._other_blocks = 0  # which also gives it time to wake
            self.working = True
        except OSError:
            pass  # Nothing answers at its address.

    def _register(self, number: int) -> int:
        self._bus.readfrom_mem_into(self._address, number, self._word)
        return self._word[0]

    def _is_set_up(self) -> bool:
        return self._register(self._settings[-2]) == self._settings[-1]

    def _check(self) -> None:
        """A dip in its supply resets the chip. And one that has noise never repeats itself."""
        self._until_check = _CHECK_EVERY
        if not self._is_set_up() or (self._noisy and not self._changed):
            self.working = False
        self._changed = False

    def _begin_block(self, settled: bool) -> None:
        self._settled = settled
        self._count = self._total = 0
        self._lowest, self._highest = 0x8000, -0x8000

    def _learn_bias(self, mean: float) -> bool:
        """Says whether the robot stood still in the block that had this mean."""
        same = _SAME_DEG_S / self._per_count
        if self._blocks and abs(mean - self._bias) < same:
            self._blocks, self._other_blocks = min(self._blocks + 1, _MOST_BLOCKS), 0
            self._bias += (mean - self._bias) / self._blocks
            return True
        # Either the robot is being turned slowly, or the bias is another than was thought.
        if abs(mean - self._other_bias) >= same:
            self._other_blocks = 0
        self._other_blocks += 1
        self._other_bias += (mean - self._other_bias) / self._other_blocks
        if self._other_blocks < (_CHANGED_BLOCKS if self._blocks else _FIRST_BLOCKS):
            return False
        self._bias, self._blocks, self._other_blocks = self._other_bias, self._other_blocks, 0
        return True


def _word(data: bytearray, at: int) -> int:
    return ((data[at + 1] ^ 0x80) << 8 | data[at]) - 0x8000


def make(settings: "dict[str, Any]", hardware: "Hardware") -> Gyro:
    return Gyro(settings, hardware)
