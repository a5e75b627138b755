"""Where a wheeled robot is, and how sure that is. Nothing else on the board keeps a pose.

The wheels and the gyro move the pose in each update. Its uncertainty is a Kalman filter's
covariance, which is brought up to date only now and then. Whatever the robot sees is a correction
of both. The units are those of units.py, except that the covariance has its lengths in GRAINs.
"""

from gridbot_core.rules.grid import DIRECTIONS, STEP
from gridbot_firmware.units import ONE, QUARTER_TURN, ratio, root, scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.motion.kinematics import Kinematics

GRAIN = 32  # micrometres, so that the variance of an error of up to a metre takes no heap

# What it can be wrong about: the pose, and then what makes the pose drift.
ALONG = 0
ASIDE = 1
HEADING = 2
_TRAVEL_SCALE = 3
_TURN_SCALE = 4
_VEER = 5  # a gyro's bias each second, or the turn that unequal wheels make in each mm
WALL = 6  # how far ahead of a cell's middle the robot would touch its wall
_FINE = 256  # _VEER is in so many parts of an angle's unit

# Standard deviations, of a robot that is not calibrated and of one that is. Each is of the scale of
# its travel, the scale of its turns, and the difference between its wheels.
_BY_WHEELS = ((0.012, 0.025, 0.009), (0.004, 0.005, 0.001))
_BY_TIME = ((0.15, 0.15, 0.06), (0.03, 0.05, 0.015))
_CALIBRATED_GYRO = 0.0015
_GYRO_BIAS = 1e-4
_SET_DOWN = (3000, 790)  # its place, and its heading: 0.7 degrees
_SET_DOWN_ON_LINES = (7000, 3930)

# Variances that are added, in mm and radians.
_SLIP = 0.002  # of a wheel's travel, for each mm of it
_TAPE_WANDER = 0.02  # of the line's place, for each mm of it
_GYRO_TURN_NOISE = 4e-6  # for each radian
_GYRO_NOISE = 5e-8  # each second
_BIAS_LASTS_S = 30  # on lines
# Likewise, in the covariance's own units.
_SPIN_CREEP = 293  # of the place, for each radian: 0.3 mm2
_BIAS_DRIFT = 28  # each ms: 1e-10 in a second
_BIAS_NOISE = 14_000_000  # of the bias that a second at rest shows: _GYRO_NOISE

_SPREAD_ON_LINES = 30_000  # the travel after which the uncertainty is brought up to date
_SURE_SIGMAS = 5  # that must fit in a cell: 2.5 to each side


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
        self.wall = 0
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
        self._drift = [0] * WALL  # what has been learnt, by the numbers above
        self._set_scales()

        travel, turn, unequal = (_BY_TIME if timed else _BY_WHEELS)[kinematics.scales != (1, 1, 1)]
        veer = unequal / kinematics.track_mm
        if gyro:
            turn, veer = _CALIBRATED_GYRO if gyro.learnt else gyro.scale_error, _GYRO_BIAS
        self._set_noise(travel, veer)
        self._turn_error = round(ONE * turn)
        um, angle = _SET_DOWN_ON_LINES if lines else _SET_DOWN
        errors = [um // GRAIN, um // GRAIN, angle]
        if not lines:
            errors += [round(ONE * travel), self._turn_error, round(_FINE * ONE * veer), 0]
        self._rows = [[0] * len(errors) for _ in errors]
        for index, error in enumerate(errors):
            self._rows[index][index] = error * error
        self._shared = [0] * len(errors)  # the covariance of each with the last sighting
        self._note_errors()

    def sure(self) -> bool:
        """Is the robot on its cell, beyond reasonable doubt?"""
        return _SURE_SIGMAS * max(self.along_error, self.aside_error) < 1000 * self.cell_mm

    def error_mm(self) -> int:
        """How far from the estimate the robot is likely to be: the root of the mean square."""
        return (GRAIN * root(self._rows[ALONG][ALONG] + self._rows[ASIDE][ASIDE]) + 500) // 1000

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
            rows[ALONG], rows[ASIDE] = rows[ASIDE], rows[ALONG]
            for row in rows:
                row[ALONG], row[ASIDE] = row[ASIDE], -row[ALONG]
            for index in range(len(rows)):
                rows[ASIDE][index] *= -1

    def enter_next_cell(self) -> None:
        east, north = STEP[DIRECTIONS[self.facing % 4]]
        self.cell = self.cell[0] + east, self.cell[1] + north
        self.along -= 1000 * self.cell_mm

    def spread_due(self) -> bool:
        return self._unspread > (_SPREAD_ON_LINES if self.on_lines else 900 * self.cell_mm)

    def spread(self) -> None:
        """Let the uncertainty grow by the motion since the last call."""
        rows, um, angle = self._rows, abs(self._unspread), abs(self._unspread_turn)
        creep = scaled(angle, _SPIN_CREEP) + (self.slid // GRAIN) ** 2
        rows[ALONG][ALONG] += creep + scaled(um, self._along_noise)
        rows[ASIDE][ASIDE] += creep + scaled(um, self._aside_noise)
        if self.on_lines:
            rows[HEADING][HEADING] += scaled(angle, self._turn_error) ** 2
        else:
            self._carry_drift()
        rows[HEADING][HEADING] += scaled(angle, self._turn_noise)
        rows[HEADING][HEADING] += scaled(self._unspread_ms if self.gyro else um, self._veer_noise)
        self._carry(ASIDE, HEADING, self._unspread // GRAIN)
        self._unspread = self._unspread_turn = self._unspread_ms = self.slid = 0
        self.spreads += 1
        self._note_errors()

    def doubt(self, index: int, um: int) -> None:
        """Something has happened that may have changed it by about so much."""
        self._rows[index][index] += (um // GRAIN) ** 2
        self._note_errors()

    def expect_wall(self, um: int, error: int) -> None:
        """Forget what has been learnt of WALL, and start from this."""
        self.wall = um
        for index, row in enumerate(self._rows):
            row[WALL] = self._rows[WALL][index] = 0
        self.doubt(WALL, error)

    def deviation(self, first: int, second: int, factor: int) -> int:
        """Of the first plus the second scaled by `factor`, which is how a sighting is given.

        A length in GRAINs is the factor that takes the heading to a place so far ahead.
        """
        return GRAIN * root(self._variance(first, second, factor, 0))

    def heading_share(self, factor: int, noise: int) -> int:
        """What to scale a sideways error that is seen so far ahead by, to give that of heading."""
        total = self._variance(ASIDE, HEADING, factor, noise)
        return ratio(self._shared[HEADING], total) // GRAIN

    def correct(self, first: int, second: int, factor: int, error: int, noise: int) -> None:
        """A sighting, whose own deviation is `noise`, shows that sum to be `error` more."""
        total = self._variance(first, second, factor, noise)
        if error:
            self._shift(error // GRAIN, total)
        self._narrow(total)
        self.corrections += 1
        self._note_errors()

    def wheel_um(self, um: int) -> int:
        """The calibrated travel that takes the robot so far."""
        return scaled(um, ratio(ONE, ONE + self._drift[_TRAVEL_SCALE]))

    def _variance(self, first: int, second: int, factor: int, noise: int) -> int:
        shared, rows = self._shared, self._rows
        for index in range(len(rows)):
            shared[index] = rows[first][index] + scaled(rows[second][index], factor)
        return shared[first] + scaled(shared[second], factor) + (noise // GRAIN) ** 2

    def _shift(self, error: int, total: int) -> None:
        shifts = [scaled(error, ratio(shared, total)) for shared in self._shared]
        self.along += GRAIN * shifts[ALONG]
        self.aside += GRAIN * shifts[ASIDE]
        self.heading += shifts[HEADING]
        if self.on_lines:
            return
        self.wall += GRAIN * shifts[WALL]
        for index in range(_TRAVEL_SCALE, WALL):
            self._drift[index] += shifts[index]
        if self.gyro:
            self.gyro.trim(self._drift[_TURN_SCALE] / ONE, shifts[_VEER] / _FINE / ONE)
        self._set_scales()

    def _narrow(self, total: int) -> None:
        shared, rows = self._shared, self._rows
        for index in range(len(rows)):
            gain = ratio(shared[index], total)
            for other in range(index + 1):
                rows[index][other] -= scaled(shared[other], gain)
                rows[other][index] = rows[index][other]

    def _carry_drift(self) -> None:
        rows, gyro, ms = self._rows, self.gyro, self._unspread_ms
        self._carry(HEADING, _VEER, (ms if gyro else self._unspread) * (ONE // _FINE) // 1000)
        self._carry(HEADING, _TURN_SCALE, self._unspread_turn)
        self._carry(ALONG, _TRAVEL_SCALE, self._unspread // GRAIN)
        if gyro:
            rows[_VEER][_VEER] += _BIAS_DRIFT * ms
        if gyro and gyro.still_ms:  # It has learnt some of its bias by itself.
            noise = _BIAS_NOISE // gyro.still_ms * 1000 + 1
            gyro.still_ms, kept = 0, ratio(noise, noise + rows[_VEER][_VEER])
            for index in range(len(rows)):
                rows[index][_VEER] = rows[_VEER][index] = scaled(rows[_VEER][index], kept)

    def _carry(self, to: int, source: int, factor: int) -> None:
        """An error in `source` has added itself, scaled by `factor`, to `to`, an earlier one."""
        rows = self._rows
        row = rows[to]
        for index in range(len(rows)):
            row[index] += scaled(rows[source][index], factor)
            rows[index][to] = row[index]
        row[to] += scaled(row[source], factor)

    def _note_errors(self) -> None:
        rows = self._rows
        self.along_error = GRAIN * root(rows[ALONG][ALONG])
        self.aside_error = GRAIN * root(rows[ASIDE][ASIDE])
        self.heading_error = root(rows[HEADING][HEADING])

    def _set_noise(self, travel: float, veer: float) -> None:
        """What `spread` scales the motion by. `travel` and `veer` are standard deviations."""
        along, aside, turn, veering = _SLIP, 0.0, _GYRO_TURN_NOISE, _GYRO_NOISE
        if not self.gyro:
            turn = _SLIP / self.kinematics.track_mm
            veering = 2 * turn / self.kinematics.track_mm
        if self.on_lines:
            # Errors of scale add up, and are taken to do so over about a cell.
            along, aside = along + travel * travel * self.cell_mm, _TAPE_WANDER
            veering += veer * veer * (_BIAS_LASTS_S if self.gyro else self.cell_mm)
        self._along_noise = round(along * 1000 * ONE / GRAIN**2)
        self._aside_noise = round(aside * 1000 * ONE / GRAIN**2)
        self._turn_noise = round(turn * ONE * ONE)
        self._veer_noise = round(veering * ONE * ONE * ONE / 1000)

    def _set_scales(self) -> None:
        left, right, turn = self.kinematics.scales
        track_mm, travel = self.kinematics.track_mm * turn, ONE + self._drift[_TRAVEL_SCALE]
        unequal, spin = 0.0, ONE
        if not self.gyro:
            unequal = self._drift[_VEER] / _FINE / ONE * track_mm / 2
            spin += self._drift[_TURN_SCALE]
        self._left_scale = round(travel * (1 + unequal) / left)
        self._right_scale = round(travel * (1 - unequal) / right)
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
