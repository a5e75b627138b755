"""Following a grid of tape: where the robot is beside its line, and how it should steer.

The wheels and the gyro carry an estimate of the robot's place forward, and the floor sensors
correct it. It is measured from the last crossing: `along` the line, and `aside` to the right of
it. Angles are in radians, clockwise from the line.
"""

from math import cos, pi, sin

from gridbot_core.protocol import faults
from gridbot_core.protocol.lanes import lanes, smallest_cell_mm
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.motion.steering.crossings import Crossings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.sensor_messages import LineCalibration
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.motion.kinematics import Leg

# After a turn it aims at the tape's edge, but only so far. With sensors close to its axle, a robot
# overshoots from a steep angle.
_MOST_AIM = 0.35
_MOST_AIM_PER_MM = 0.005  # for each millimetre that the sensor is ahead
_MOST_CELLS_A_SECOND = 1.2
_LOOK_AHEAD_S = 0.25  # the least time from the sensors' passing a place to the axle's
_MOST_HEADING = 0.3
_STEERING_MM = 24  # the travel in which the sensor is brought to where it should be
_MOST_LAG_MM = 10  # wheels that are further behind with a turn are asked for no more of it
_MOST_STEERING_MM_S = 55
_MOST_WHEEL_SHARE = 0.9  # by which steering may change a wheel's speed
# The sensor is steered a little across the edge, and further the longer the edge takes to come.
_LEAST_REACH_MM = 0.8
_MOST_REACH = 0.15  # of the sensor's distance ahead
_REACH_GROWTH = 0.14
_UNSURE_MM = 40  # after a turn it reaches as if it had sought the edge for so long
# The travel, in cells, over which an error in heading is put right.
_HEADING_CELLS = 0.7
_HEADING_CELLS_WITH_GYRO = 1.0
# How far the search for the edge may take the sensor from its course, as a share of a cell. Any
# further, and a crossing could pass for the line.
_MOST_STRAYED = 0.35
_MOST_STRAYED_NO_GYRO = 0.45  # until it finds the edge, since its turns are less true
# A gyro knows the line's direction. Corrections to it may add up to only so much, over a few cells.
_MOST_CORRECTED = 0.28
_CORRECTED_CELLS = 4
# How far it may turn with both sensors dark: over what should be bare floor, and in all. With no
# gyro, nothing else tells that the wheels turned in the air.
_MOST_DARK_TURN = (0.5, pi)
_MOST_DARK_TURN_NO_GYRO = (0.25, 0.65)
_CLEAR_MM = 6  # from any tape, for a sensor to be sure of bare floor
_DARK_CHECKS = 3  # at rest, in a row
_CHECK_EVERY = 5  # passes of the loop, at rest
_MOST_DARK_CELLS = 0.6  # at full speed, which is about half a second


class LineFollower:
    def __init__(
        self,
        floor: "FloorSensors",
        learnt: "LineCalibration",
        cell_mm: int,
        half_track_mm: float,
        has_gyro: bool,
    ) -> None:
        self._lanes = lanes(learnt)
        if not self._lanes:
            raise Refusal(faults.LINE_UNCALIBRATED)
        if cell_mm < smallest_cell_mm(learnt, self._lanes):
            raise Refusal(faults.LINE_CELL)
        self._floor, self._sensors = floor, learnt.sensors
        self._cell_mm, self._tape_mm = cell_mm, learnt.tape_mm
        self._half_track_mm, self._has_gyro = half_track_mm, has_gyro
        heading_cells = _HEADING_CELLS_WITH_GYRO if has_gyro else _HEADING_CELLS
        self._heading_mm = heading_cells * cell_mm
        self._most_lag = _MOST_LAG_MM / half_track_mm
        self._crossings = Crossings(cell_mm, learnt.tape_mm)
        widest_mm = max([abs(lane.offset_mm) for lane in self._lanes])
        self.longest_move_mm = cell_mm + widest_mm + self._crossings.window_mm
        self.top_mm_s = min(_MOST_CELLS_A_SECOND * cell_mm, self._lanes[0].ahead_mm / _LOOK_AHEAD_S)
        self.most_extra_turn = _MOST_AIM
        self.place = 0.0  # on the leg, to which the estimate has been carried
        self.extra_mm = 0.0  # by which the move under way should be made longer

        self._lane = self._lanes[0]
        self._started = False
        self._along = self._aside = 0.0
        self._heading = 0.0  # that has been asked for
        self._lag = 0.0  # of the true heading behind that
        self._to_turn = 0.0  # what is left of a turn on the spot
        self._edge_dark = self._outer_dark = False
        self._dark_turn = 0.0  # for which both have been dark
        self._dark_bare_turn = 0.0  # the part of that where no tape should be
        self._dark_from: float | None = None  # where on the move they both turned dark
        self._dark_cells = 0.0
        # A lone pair of sensors that is close together may be set down with both on the line. So
        # its darkness tells of a lift only once it has found the edge.
        self._dark_tells = len(learnt.sensors) > 2 or self._lanes[0].gap_mm > learnt.tape_mm + 3
        self._unseen_mm = 0.0  # the travel since the sensor was last on the tape
        self._other = 0  # the last of the other sensors to be read
        self._dark_checks = -1  # at rest; -1 until the outer sensor has seen bare floor there
        self._passes = 0
        self._corrected = 0.0  # the sum of the recent corrections to the heading
        self._seek_edge()

    def face(self, quarters: int) -> float:
        """Take the line that is so many quarter turns clockwise. Returns the angle to turn by.

        The turn ends with the sensor aimed at the tape's edge.
        """
        if self._started and not quarters:
            return 0.0
        self._started = True
        for _ in range(quarters % 4):
            self._along, self._aside = self._aside, -self._along
        self._lane = lane = min(self._lanes, key=lambda lane: abs(lane.offset_mm - self._aside))
        most = min(_MOST_AIM, _MOST_AIM_PER_MM * lane.ahead_mm)
        aim = max(-most, min(most, (lane.offset_mm - self._aside) / lane.ahead_mm))
        angle, self._heading = quarters * pi / 2 + aim - self._heading, aim
        self._dark_turn = self._dark_bare_turn = self._lag = 0.0
        self._dark_checks = -1
        self._to_turn = angle
        self._seek_edge()
        return angle if abs(angle) > 0.001 else 0.0

    def watch_turn(self, angle: float) -> None:
        """Look at the floor after a turn by `angle` more."""
        self._to_turn += angle if self._to_turn < 0 else -angle
        self._look()
        if not (self._edge_dark and self._outer_dark):
            self._dark_turn = self._dark_bare_turn = 0.0
            return
        self._dark_turn += angle
        heading, ahead_mm = self._heading - self._to_turn, self._lane.ahead_mm
        along, aside = self._along + ahead_mm * cos(heading), self._aside + ahead_mm * sin(heading)
        if min(abs(along), abs(aside)) > self._tape_mm / 2 + _CLEAR_MM:
            self._dark_bare_turn += angle
        most_bare, most = _MOST_DARK_TURN if self._has_gyro else _MOST_DARK_TURN_NO_GYRO
        if self._dark_bare_turn > most_bare or self._dark_turn > most:
            raise DriveError(faults.LIFTED)

    def begin_move(self) -> float:
        """How far it is to the next crossing."""
        self._crossings.expect()
        self._dark_from = None
        self._dark_checks = -1
        return self._cell_mm - self._along

    def advance(self, leg: "Leg", place: float) -> float:
        """Carry the estimate on to `place` on the leg, and return how far that is."""
        mm, self.place = place - self.place, place
        if not leg.turn:
            mm *= leg.forward_mm / leg.length
            heading = self._heading - self._lag
            aside = mm * heading
            self._aside += aside
            self._along += mm - aside * heading / 2
        return mm

    def steer(self, mm: float, ms: int, behind_mm: float, lag_mm: float, onward: bool) -> float:
        """Look at the floor after `mm` more of the move. Returns the angle to turn by."""
        lane, crossings = self._lane, self._crossings
        self._lag = lag_mm / self._half_track_mm
        heading = self._heading - self._lag
        was_dark, outer_was_dark = self._edge_dark, self._outer_dark
        self._look()
        outer_at = self._along - behind_mm + lane.outer_ahead_mm
        outer_at -= heading * (lane.outer_right_mm + lane.outer_ahead_mm * heading / 2)
        if self._outer_dark or outer_was_dark:
            correction = crossings.see(outer_at, mm, self._outer_dark, outer_was_dark)
            if correction:
                self._along += correction
                self.extra_mm = -correction
            self._check_darkness(outer_at + correction, mm)

        reach = 0.0
        if crossings.hide_line(outer_at, self._found, onward):
            self._comparable = False
        else:
            self._correct(heading, was_dark, mm)
            reach = min(
                _MOST_REACH * lane.ahead_mm, _LEAST_REACH_MM + _REACH_GROWTH * self._sought_mm
            )
            reach *= lane.side if self._edge_dark or self._outer_dark else -lane.side
        self._check_course(mm)
        miss_mm = lane.offset_mm + reach - self._aside - lane.ahead_mm * self._heading
        return self._turn_by(miss_mm * mm / (lane.ahead_mm * _STEERING_MM), mm, ms)

    def time_darkness(self, cells: float) -> None:
        """Call after each look, with the time since the last as cells of travel at full speed.

        This notices a lift that begins in a turn and ends in the move, and is short in both.
        """
        if not (
            self._edge_dark and self._outer_dark and (self._dark_tells or self._dark_bare_turn)
        ):
            self._dark_cells = 0.0
            return
        self._dark_cells += cells
        if self._dark_cells > _MOST_DARK_CELLS:
            self._dark_cells = 0.0
            for sensor in range(len(self._sensors)):
                if not self._floor.is_dark(sensor, True):
                    return
            raise DriveError(faults.LIFTED)

    def arrive(self) -> None:
        """The move has ended. Raises DriveError unless the floor bears out that it is on a cell."""
        if self._edge_dark and self._outer_dark:
            raise DriveError(faults.LIFTED)
        if self._unseen_mm > self._cell_mm:
            raise DriveError(faults.LINE_LOST)
        if not self._crossings.seen:
            raise DriveError(faults.NO_CROSSING)
        self._along -= self._cell_mm
        self._dark_tells = True

    def is_lifted(self) -> bool:
        """Ask on each pass at rest. A sensor that is lifted off the floor gets no light back."""
        self._passes = (self._passes + 1) % _CHECK_EVERY
        if self._passes or not self._started:
            return False
        self._look()
        if not (self._edge_dark and self._outer_dark):
            past_tape = self._along + self._lane.outer_ahead_mm > self._tape_mm / 2 + _CLEAR_MM
            if past_tape and not self._outer_dark:
                self._dark_checks = 0
        elif self._dark_checks >= 0:
            self._dark_checks += 1
        return self._dark_checks >= _DARK_CHECKS

    def _seek_edge(self) -> None:
        self._found = False  # the sensor has crossed the edge of this line
        self._comparable = False  # the last reading was of this line too
        self._sought_mm: float = _UNSURE_MM  # the travel since it last crossed
        self._strayed_mm = 0.0  # how far the corrections since then have taken it off its course
        self._veered = 0.0  # the sum of those to the heading

    def _look(self) -> None:
        self._edge_dark = self._floor.is_dark(self._lane.edge, self._edge_dark)
        self._outer_dark = self._floor.is_dark(self._lane.outer, self._outer_dark)

    def _check_course(self, mm: float) -> None:
        """Stop a search for the edge before it takes the robot to another line."""
        cell_mm = self._cell_mm
        self._strayed_mm += self._veered * mm
        most = _MOST_STRAYED if self._found or self._has_gyro else _MOST_STRAYED_NO_GYRO
        self._corrected -= self._corrected * mm / (_CORRECTED_CELLS * cell_mm)
        if abs(self._strayed_mm) > most * cell_mm or (
            self._has_gyro and abs(self._corrected) > _MOST_CORRECTED
        ):
            raise DriveError(faults.LINE_LOST)

    def _check_darkness(self, place: float, mm: float) -> None:
        if not (self._edge_dark and self._outer_dark):
            self._dark_from = None
            return
        if self._dark_from is None:
            self._dark_from = place
        # Until it has found the edge, the robot may be right over the line.
        most = 1.5 * self._tape_mm + mm if self._found else self._tape_mm + 0.4 * self._cell_mm
        if place - self._dark_from > most:
            raise DriveError(faults.LIFTED)

    def _correct(self, heading: float, was_dark: bool, mm: float) -> None:
        """Move the estimate to the nearest place from which the sensors would see what they do."""
        lane, tape = self._lane, self._tape_mm
        # How far the sensor is thought to be outside the edge that it follows.
        outside = lane.side * (self._aside + lane.ahead_mm * heading - lane.offset_mm)
        found = self._found
        self._sought_mm += mm
        self._unseen_mm = 0.0 if self._edge_dark and not self._outer_dark else self._unseen_mm + mm
        comparable, self._comparable = self._comparable, not self._outer_dark
        if self._outer_dark:
            if self._found and self._sought_mm < tape:
                return  # a smudge, since the edge was there a moment ago
            if self._edge_dark and lane.gap_mm > tape + 3:
                return  # not this line, which is too narrow to be under both
            true = min(outside, -lane.gap_mm if self._edge_dark else -max(lane.gap_mm, tape))
        elif lane.gap_mm > tape - 3 and outside < 4 - tape:
            true = outside  # The tape is between the two sensors, or has only just been left.
        elif comparable and was_dark != self._edge_dark:
            true = 0.0
            self._found, self._dark_tells, self._sought_mm = True, True, 0.0
            self._strayed_mm = self._veered = 0.0
        elif self._edge_dark:
            true = min(outside, 0.0)
        else:
            true = max(outside, self._least_outside())
        if true == outside:
            return
        # An error is partly one of heading, which also turns the robot to an edge that is overdue.
        # But a gyro makes a turn true, so being too far over the tape after it is one of place.
        error = lane.side * (true - outside)
        angle = error / max(lane.ahead_mm, self._heading_mm)
        if self._has_gyro and not found and true < outside:
            angle = 0.0
        self._strayed_mm += error
        self._veered += angle
        self._corrected += angle
        self._heading += angle
        self._aside += error - lane.ahead_mm * angle

    def _least_outside(self) -> float:
        """While the edge is overdue, any other sensors take turns to look for the tape."""
        lane, sensors = self._lane, self._sensors
        if len(sensors) > 2 and self._sought_mm >= _UNSURE_MM:
            self._other = other = (self._other + 1) % len(sensors)
            inward = lane.side * (sensors[lane.edge].right_mm - sensors[other].right_mm)
            if self._tape_mm < inward < self._cell_mm / 2 and self._floor.is_dark(other, False):
                return inward - self._tape_mm
        return 0.0

    def _turn_by(self, angle: float, mm: float, ms: int) -> float:
        """As much of the angle as the wheels can follow."""
        most = min(_MOST_WHEEL_SHARE * mm, _MOST_STEERING_MM_S * ms / 1000) / self._half_track_mm
        heading = self._heading
        if angle > 0:
            if self._lag > self._most_lag or heading > _MOST_HEADING:
                return 0.0
            angle = min(angle, most)
        elif self._lag < -self._most_lag or heading < -_MOST_HEADING:
            return 0.0
        elif angle < -most:
            angle = -most
        self._heading = heading + angle
        return angle
