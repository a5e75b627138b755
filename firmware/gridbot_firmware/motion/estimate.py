"""Where a wheeled robot is, and how sure that is. Nothing else on the board keeps a pose.

The wheels and the gyro move the pose in each update, in the whole numbers of units.py. Its
uncertainty is a Kalman filter's covariance, in floats of mm, radians and seconds, which is brought
up to date only now and then. Whatever the robot sees is a correction of both.
"""

from math import sqrt

from gridbot_core.rules.grid import DIRECTIONS, STEP
from gridbot_firmware.units import ONE, QUARTER_TURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.motion.kinematics import Kinematics

# What it can be wrong about: the pose, and then what makes the pose drift.
ALONG = 0
ASIDE = 1
HEADING = 2
_TRAVEL_SCALE = 3
_TURN_SCALE = 4
_VEER = 5  # a gyro's bias each second, or the turn that unequal wheels make in each mm
WALL = 6  # how far ahead of a cell's middle the robot would touch its wall

# Standard deviations, of a robot that is not calibrated and of one that is. Each is of the scale of
# its travel, the scale of its turns, and the difference between its wheels.
_BY_WHEELS = ((0.012, 0.025, 0.009), (0.004, 0.005, 0.001))
_BY_TIME = ((0.15, 0.15, 0.06), (0.03, 0.05, 0.015))
_CALIBRATED_GYRO = 0.0015
_GYRO_BIAS = 1e-4
_SET_DOWN = (3, 0.012)  # its place, and its heading
_SET_DOWN_ON_LINES = (7, 0.06)

# Variances that are added.
_SLIP = 0.002  # of a wheel's travel, for each mm of it
_TAPE_WANDER = 0.02  # of the line's place, for each mm of it
_SPIN_CREEP = 0.3  # of the place, for each radian
_GYRO_TURN_NOISE = 4e-6  # for each radian
_GYRO_NOISE = 5e-8  # each second
_BIAS_DRIFT = 1e-10  # each second

_SPREAD_ON_LINES = 30_000  # the travel after which the uncertainty is brought up to date
_SURE_SIGMAS = 2.5  # that must fit in half a cell


class Estimate:
    """The pose is measured from the middle of `cell`: `along` the way that the robot is `facing`,
    `aside` to the right of that, and with its `heading` clockwise from it.

    On lines there is a correction so often that only the pose is estimated.
    """

    def __init__(
        self, kinematics: "Kinematics", cell_mm: int, timed: bool, gyro: "Gyro | None", lines: bool
    ) -> None:
        self.cell = (0, 0)
        self.facing = 0  # quarter turns from north, all told
        self.along = self.aside = self.heading = 0
        self.sin, self.cos = 0, ONE  # of the heading
        self.wall_mm = 0.0
        self.corrections = self.spreads = 0  # so far
        # Standard deviations, as of the last `spread` or correction.
        self.along_error = self.aside_error = self.heading_error = 0
        # In the last `move`.
        self.advanced = self.turned = self.wheels_turned = 0
        self.slid = 0  # how far something else may have moved the robot, since the last `spread`
        self.jolted = False  # a hand may have, at some time in this run
        self.timed = timed

        self.kinematics, self.cell_mm, self.gyro, self.on_lines = kinematics, cell_mm, gyro, lines
        self._unspread = self._unspread_turn = self._unspread_ms = 0
        self._turn_rest = self._travel_rest = 0
        self._drift = [0.0] * WALL  # what has been learnt, by the numbers above
        self._set_scales()

        self._track_mm = kinematics.track_mm
        travel, turn, unequal = (_BY_TIME if timed else _BY_WHEELS)[kinematics.scales != (1, 1, 1)]
        veer = unequal / self._track_mm
        if gyro:
            turn, veer = _CALIBRATED_GYRO if gyro.learnt else gyro.scale_error, _GYRO_BIAS
        self._unlearnt = (travel * travel, turn * turn, veer * veer)
        mm, angle = _SET_DOWN_ON_LINES if lines else _SET_DOWN
        errors = [mm, mm, angle] + ([] if lines else [travel, turn, veer, 0])
        self._rows = [[0.0] * len(errors) for _ in errors]
        for index, error in enumerate(errors):
            self._rows[index][index] = error * error
        self._note_errors()

    def sure(self) -> bool:
        """Is the robot on its cell, beyond reasonable doubt?"""
        return _SURE_SIGMAS * max(self.along_error, self.aside_error) < 500 * self.cell_mm

    def error_mm(self) -> int:
        """How far from the estimate the robot is likely to be: the root of the mean square."""
        return round(sqrt(self.along_error**2 + self.aside_error**2) / 1000)

    def east(self) -> int:
        """From the start."""
        east, north = STEP[DIRECTIONS[self.facing % 4]]
        return 1000 * self.cell_mm * self.cell[0] + east * self.along + north * self.aside

    def north(self) -> int:
        east, north = STEP[DIRECTIONS[self.facing % 4]]
        return 1000 * self.cell_mm * self.cell[1] + north * self.along - east * self.aside

    def bearing(self) -> int:
        """The heading from north, with every turn so far."""
        return self.facing * QUARTER_TURN + self.heading

    def move(self, wheels: list[int], ms: int) -> None:
        """Take the wheels' travel out of that list. The robot has been moving for `ms`."""
        left, right = wheels[0] * self._left_scale, wheels[1] * self._right_scale
        wheels[0] = wheels[1] = 0
        self._travel_rest += left // 2 + right // 2
        self._turn_rest += left - right
        self.advanced, self.wheels_turned = self._travel_rest >> 16, self._turn_rest // self._track
        self._travel_rest &= ONE - 1
        self._turn_rest %= self._track
        self.turned = self.gyro.take_angle() if self.gyro else self.wheels_turned
        self.heading += self.turned
        self._unspread += self.advanced
        self._unspread_turn += self.turned
        self._unspread_ms += ms
        self._find_course(self.heading - self.turned // 2)
        self.along += self.advanced * self.cos + ONE // 2 >> 16
        self.aside += self.advanced * self.sin + ONE // 2 >> 16

    def face(self, quarters: int) -> None:
        """Measure from the way that is so many quarter turns clockwise. Call `spread` first."""
        self.facing += quarters
        self.heading -= quarters * QUARTER_TURN
        rows = self._rows
        for _ in range(quarters % 4):
            self.along, self.aside = self.aside, -self.along
            self.along_error, self.aside_error = self.aside_error, self.along_error
            rows[ALONG], rows[ASIDE] = rows[ASIDE], [-value for value in rows[ALONG]]
            for row in rows:
                row[ALONG], row[ASIDE] = row[ASIDE], -row[ALONG]

    def enter_next_cell(self) -> None:
        east, north = STEP[DIRECTIONS[self.facing % 4]]
        self.cell = self.cell[0] + east, self.cell[1] + north
        self.along -= 1000 * self.cell_mm

    def spread_due(self) -> bool:
        return self._unspread > (_SPREAD_ON_LINES if self.on_lines else 900 * self.cell_mm)

    def spread(self) -> None:
        """Let the uncertainty grow by the motion since the last call."""
        mm, angle, seconds = (
            self._unspread / 1000,
            self._unspread_turn / ONE,
            self._unspread_ms / 1000,
        )
        self._unspread = self._unspread_turn = self._unspread_ms = 0
        self.spreads += 1
        rows, gyro = self._rows, self.gyro
        veered = seconds if gyro else mm
        if gyro:
            noise = _GYRO_TURN_NOISE * abs(angle) + _GYRO_NOISE * seconds
        else:
            noise = 2 * _SLIP * (abs(mm) / self._track_mm + abs(angle) / 2) / self._track_mm
        creep, self.slid = _SPIN_CREEP * abs(angle) + (self.slid / 1000) ** 2, 0
        rows[ALONG][ALONG] += _SLIP * abs(mm) + creep
        rows[ASIDE][ASIDE] += creep
        if self.on_lines:
            # Errors of scale add up, and are taken to do so over about a cell.
            travel, turn, veer = self._unlearnt
            rows[ALONG][ALONG] += travel * abs(mm) * self.cell_mm
            rows[ASIDE][ASIDE] += _TAPE_WANDER * abs(mm)
            noise += turn * angle * angle + veer * abs(veered) * (30 if gyro else self.cell_mm)
        else:
            self._carry(HEADING, _VEER, veered)
            if abs(angle) > 0.1:
                self._carry(HEADING, _TURN_SCALE, angle)
            if abs(mm) > 1:
                self._carry(ALONG, _TRAVEL_SCALE, mm)
            if gyro:
                rows[_VEER][_VEER] += _BIAS_DRIFT * seconds
                self._trust_bias(gyro)
        rows[HEADING][HEADING] += noise
        if abs(mm) > 1:
            self._carry(ASIDE, HEADING, mm)
        self._note_errors()

    def doubt(self, index: int, error: float) -> None:
        """Something has happened that may have changed it by about so much."""
        self._rows[index][index] += error * error
        self._note_errors()

    def expect_wall(self, mm: float, error: float) -> None:
        """Forget what has been learnt of WALL, and start from this."""
        self.wall_mm = mm
        for index, row in enumerate(self._rows):
            row[WALL] = self._rows[WALL][index] = 0.0
        self._rows[WALL][WALL] = error * error

    def variance(self, first: int, second: int, factor: float) -> float:
        """Of the first plus `factor` times the second, which is how a sighting is given."""
        rows = self._rows
        return rows[first][first] + factor * (
            2 * rows[first][second] + factor * rows[second][second]
        )

    def heading_share(self, ahead_mm: int, noise: float) -> int:
        """What to scale a sideways error that is seen so far ahead by, to give that of heading."""
        both = self._rows[HEADING][ASIDE] + ahead_mm * self._rows[HEADING][HEADING]
        return round(both / (self.variance(ASIDE, HEADING, ahead_mm) + noise) * ONE * ONE / 1000)

    def correct(self, first: int, second: int, factor: float, error: float, noise: float) -> None:
        """A sighting, whose own variance is `noise`, shows that sum to be `error` more."""
        rows, count = self._rows, len(self._rows)
        shared = [row[first] + factor * row[second] for row in rows]
        total = shared[first] + factor * shared[second] + noise
        for index in range(count):
            gain, row = shared[index] / total, rows[index]
            for other in range(index, count):
                row[other] = rows[other][index] = row[other] - gain * shared[other]
        self.corrections += 1
        self._note_errors()
        if error:
            error /= total
            self.along += round(1000 * shared[ALONG] * error)
            self.aside += round(1000 * shared[ASIDE] * error)
            self.heading += round(ONE * shared[HEADING] * error)
            self.wall_mm += shared[WALL] * error
            for index in range(_TRAVEL_SCALE, WALL):
                self._drift[index] += shared[index] * error
            if self.gyro:
                self.gyro.trim(self._drift[_TURN_SCALE], shared[_VEER] * error)
            self._set_scales()

    def wheel_mm(self, um: int) -> float:
        """The calibrated travel that takes the robot so far."""
        return um / 1000 / (1 + self._drift[_TRAVEL_SCALE])

    def _carry(self, to: int, source: int, factor: float) -> None:
        """An error in `source` has added `factor` times itself to `to`."""
        rows = self._rows
        row, other = rows[to], rows[source]
        for index in range(len(rows)):
            row[index] += factor * other[index]
        row[to] += factor * row[source]
        for index in range(len(rows)):
            rows[index][to] = row[index]

    def _trust_bias(self, gyro: "Gyro") -> None:
        """A gyro that has stood still has learnt some of its bias by itself."""
        if gyro.still_ms:
            rows, noise = self._rows, 1000 * _GYRO_NOISE / gyro.still_ms
            gyro.still_ms, kept = 0, noise / (noise + rows[_VEER][_VEER])
            for index, row in enumerate(rows):
                row[_VEER] = rows[_VEER][index] = row[_VEER] * kept

    def _note_errors(self) -> None:
        rows = self._rows
        self.along_error = int(1000 * sqrt(abs(rows[ALONG][ALONG])))
        self.aside_error = int(1000 * sqrt(abs(rows[ASIDE][ASIDE])))
        self.heading_error = int(ONE * sqrt(abs(rows[HEADING][HEADING])))

    def _set_scales(self) -> None:
        left, right, turn = self.kinematics.scales
        track_mm, travel = self.kinematics.track_mm * turn, 1 + self._drift[_TRAVEL_SCALE]
        unequal, spin = 0.0, 1.0
        if not self.gyro:
            unequal, spin = self._drift[_VEER] * track_mm / 2, 1 + self._drift[_TURN_SCALE]
        self._left_scale = round(ONE * travel * (1 + unequal) / left)
        self._right_scale = round(ONE * travel * (1 - unequal) / right)
        self._track = round(1000 * track_mm * travel / spin)

    def _find_course(self, angle: int) -> None:
        """The sine and cosine, by their series about the nearest quarter turn."""
        quarters = (angle + QUARTER_TURN // 2) // QUARTER_TURN
        angle -= quarters * QUARTER_TURN
        square = (angle >> 2) * (angle >> 2) >> 12
        sin, cos = angle - ((angle >> 2) * square >> 14) // 6, ONE - square // 2
        for _ in range(quarters % 4):
            sin, cos = cos, -sin
        self.sin, self.cos = sin, cos
