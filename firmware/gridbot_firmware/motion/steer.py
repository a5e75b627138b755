"""Turning a robot a little more or less than its leg says, so that it keeps to its line.

The units are those of units.py.
"""

from gridbot_core.protocol import faults
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.units import ONE, scaled, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.estimate import Estimate
    from gridbot_firmware.motion.kinematics import Leg
    from gridbot_firmware.motion.lines import Lines
    from gridbot_firmware.motion.motors import Motors

_RESPONSE = 24_000  # the travel in which it comes round to the heading that it wants
_LEAST_AHEAD = 60_000
_MOST_HEADING = 20_000
_MOST_LAG = 10_000  # wheels that are further behind with a turn are asked for no more of it
_MOST_MM_S = 55  # by which steering may change a wheel's speed
_WHEELS_IN_TROUBLE = 9000  # a lag
_MOST_DISAGREEMENT = 23_000  # of gyro and wheels: 20 degrees
_MOST_OFF_COURSE = 52_000  # with no encoders: 45 degrees
# The percentage of the wheels' travel that slip and wrong sizes can explain.
_EXPLAINED_IN_A_TURN = 25
_EXPLAINED_ON_A_STRAIGHT = 8


class Steering:
    """Making one takes the robot to stand at its start."""

    def __init__(self, estimate: "Estimate", motors: "Motors") -> None:
        self._estimate, self._motors, self._gyro = estimate, motors, estimate.gyro
        motors.moved[0] = motors.moved[1] = 0
        if self._gyro:
            self._gyro.take_angle()
            self._gyro.still_ms = 0
        left, right, turn = estimate.kinematics.scales
        # A wheel's travel for one radian, and what scales that to the angle.
        self._half_track = round(250 * estimate.kinematics.track_mm * turn * (left + right))
        self._per_half_track = ONE * ONE // self._half_track
        # With no line to follow, it heads for a place half a cell ahead.
        self._per_ahead = ONE * ONE // max(500 * estimate.cell_mm, _LEAST_AHEAD)
        self._to_turn = 0  # the angle that has been asked for and not made
        self._asked = 0  # of the spin under way
        self._unexplained = 0  # each wheel's travel in a turn that the gyro did not feel

    def take_turn(self, leg: "Leg | None") -> None:
        """Call this after each `Estimate.move`. It raises DriveError for a gyro that disagrees."""
        estimate, motors = self._estimate, self._motors
        self._to_turn -= estimate.turned
        if not self._gyro:
            return
        if not self._gyro.working:
            raise DriveError(faults.GYRO_FAILED)
        if not motors.units_per_mm:
            if abs(self._to_turn) > _MOST_OFF_COURSE:
                raise DriveError(faults.GYRO_DISAGREES)
        elif not self._in_trouble():
            travel = abs(estimate.advanced) + abs(scaled(estimate.wheels_turned, self._half_track))
            travel *= _EXPLAINED_IN_A_TURN if leg and leg.turn else _EXPLAINED_ON_A_STRAIGHT
            self._unexplained += scaled(estimate.wheels_turned - estimate.turned, self._half_track)
            self._unexplained -= within(self._unexplained, travel // 100)
            if scaled(abs(self._unexplained), self._per_half_track) > _MOST_DISAGREEMENT:
                raise DriveError(faults.GYRO_DISAGREES)

    def begin_spin(self, heading: int) -> int:
        """The angle of a spin that is to end with this heading."""
        self._asked = 0
        return heading - self._estimate.heading - self._to_turn

    def steer(self, leg: "Leg", place: int, forward: bool, lines: "Lines | None", ms: int) -> None:
        """Give the wheels whatever turn is still to be made, and they do not know of."""
        motors = self._motors
        motors.turn_speed = 0
        if leg.turn:
            self._to_turn -= self._asked
            self._asked = scaled(place, leg.turn)
            self._to_turn += self._asked + (lines.turn_off_tape(ms) if lines else 0)
        elif forward and lines:
            self._pursue(scaled(lines.target - self._estimate.aside, lines.per_ahead), ms)
        elif forward:
            self._pursue(scaled(-self._estimate.aside, self._per_ahead), ms)
        um = scaled(self._to_turn, self._half_track) - motors.turn_lag
        if not motors.units_per_mm:
            motors.turn(um)
        elif not self._in_trouble():
            # Steppers answer late.
            motors.turn(within(um if motors.spare_speed else (um + 2) // 4, _WHEELS_IN_TROUBLE))

    def _pursue(self, heading: int, ms: int) -> None:
        """Come round toward this heading, as fast as the wheels can follow."""
        travel, motors = max(0, self._estimate.advanced), self._motors
        miss = within(heading, _MOST_HEADING) - self._estimate.heading - self._to_turn
        most = scaled(min(travel * 9 // 10, _MOST_MM_S * ms), self._per_half_track)
        angle = within((miss * travel + _RESPONSE // 2) // _RESPONSE, most)
        if motors.turn_lag * (1 if angle > 0 else -1) < _MOST_LAG:
            self._to_turn += angle
            motors.turn_speed = scaled(angle, self._half_track) * 1000 // ms

    def _in_trouble(self) -> bool:
        """If wheels that lag so far do not catch up, their own fault says more than the gyro."""
        return abs(self._motors.lag) + abs(self._motors.turn_lag) >= _WHEELS_IN_TROUBLE
