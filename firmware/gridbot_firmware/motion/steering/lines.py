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
from gridbot_firmware.motion.steering.lifts import Darkness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.sensor_messages import LineCalibration
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.motion.kinematics import Leg
    from gridbot_firmware.motion.steering.tuning import ByEncoders

_MOST_AIM = 0.35  # after a turn, toward the tape's edge
_MOST_CELLS_A_SECOND = 1.2
_LOOK_AHEAD_S = 0.25  # the least time from the sensors' passing a place to the axle's
_STEERING_MM = 24  # the travel in which the sensor is brought to where it should be
_MOST_LAG_MM = 10  # wheels that are further behind with a turn are asked for no more of it
_MOST_STEERING_MM_S = 55
_MOST_WHEEL_SHARE = 0.9  # by which steering may change a wheel's speed
# The sensor is steered a little across the edge, and further the longer the edge takes to come.
_LEAST_REACH_MM = 0.8
_MOST_REACH = 0.15  # of the sensor's distance ahead
_REACH_GROWTH = 0.14
_UNSURE_MM = 40  # after a turn it reaches as if it had sought the edge for so long
_LEAST_ROOM = 7  # times its distance beside the tape
_CORRECTED_CELLS = 4  # the travel over which a correction to the heading is remembered
_CLEAR_MM = 6  # from any tape, for a sensor to be sure of bare floor
_DARK_CHECKS = 3  # at rest, in a row
_CHECK_EVERY = 5  # passes of the loop, at rest


class LineFollower:
    def __init__(
        self,
        floor: "FloorSensors",
        learnt: "LineCalibration",
        cell_mm: int,
        half_track_mm: float,
        tuning: "type[ByEncoders]",
    ) -> None:
        self._lanes = lanes(learnt)
        if not self._lanes:
            raise Refusal(faults.LINE_UNCALIBRATED)
        if cell_mm < smallest_cell_mm(learnt, self._lanes):
            raise Refusal(faults.LINE_CELL)
        self._floor, self._sensors = floor, learnt.sensors
        self._cell_mm, self._tape_mm = cell_mm, learnt.tape_mm
        self._half_track_mm, self._tuning = half_track_mm, tuning
        self._heading_mm = tuning.heading_cells * cell_mm
        self._most_lag = _MOST_LAG_MM / half_track_mm
        self._crossings = Crossings(cell_mm, learnt.tape_mm)
        widest_mm = max([abs(lane.offset_mm) for lane in self._lanes])
        # In a small cell, a robot that drives far beside the tape needs more room for its search.
        self._room_mm = max(cell_mm, _LEAST_ROOM * widest_mm)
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
        self.darkness = Darkness(floor, tuning, cell_mm, learnt.tape_mm, self._lane)
        self.dark = False  # both of them are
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
        aim_mm, most_mm = lane.offset_mm - self._aside, self._tuning.aim_mm
        if lane.side * self._aside < most_mm < lane.side * lane.offset_mm:
            aim_mm = lane.side * most_mm - self._aside
        most = min(_MOST_AIM, self._tuning.aim_per_mm * lane.ahead_mm)
        aim = max(-most, min(most, aim_mm / lane.ahead_mm))
        angle, self._heading = quarters * pi / 2 + aim - self._heading, aim
        self._dark_checks, self._lag = -1, 0.0
        self.darkness.end()
        self._to_turn = angle
        self._seek_edge()
        return angle if abs(angle) > 0.001 else 0.0

    def watch_turn(self, angle: float) -> None:
        """Look at the floor after a turn by `angle` more."""
        self._to_turn += angle if self._to_turn < 0 else -angle
        only_outer_was_dark = self._outer_dark and not self._edge_dark
        self._look()
        if self.dark:
            heading, ahead_mm = self._heading - self._to_turn, self._lane.ahead_mm
            along = self._along + ahead_mm * cos(heading)
            aside = self._aside + ahead_mm * sin(heading)
            bare = min(abs(along), abs(aside)) > self._tape_mm / 2 + _CLEAR_MM
            self.darkness.turn(angle, bare, only_outer_was_dark)

    def begin_move(self) -> float:
        """How far it is to the next crossing."""
        self._crossings.expect()
        self.darkness.begin_move()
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
            if self.dark:
                self.darkness.move(outer_at + correction, mm, self._found)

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

    def arrive(self) -> None:
        """The move has ended. Raises DriveError unless the floor bears out that it is on a cell."""
        if self.dark:
            raise DriveError(faults.LIFTED)
        if self._unseen_mm > self._cell_mm:
            raise DriveError(faults.LINE_LOST)
        if not self._crossings.seen:
            raise DriveError(faults.NO_CROSSING)
        self._along -= self._cell_mm
        self.darkness.may_stand_on_tape = False

    def is_lifted(self) -> bool:
        """Ask on each pass at rest. A sensor that is lifted off the floor gets no light back."""
        self._passes = (self._passes + 1) % _CHECK_EVERY
        if self._passes or not self._started:
            return False
        self._look()
        if not self.dark:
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
        was_dark, self.dark = self.dark, self._edge_dark and self._outer_dark
        if was_dark and not self.dark:
            self.darkness.end()

    def _check_course(self, mm: float) -> None:
        """Stop a search for the edge before it takes the robot to another line."""
        self._strayed_mm += self._veered * mm
        self._corrected -= self._corrected * mm / (_CORRECTED_CELLS * self._cell_mm)
        if (
            abs(self._strayed_mm) > self._tuning.most_strayed[self._found] * self._room_mm
            or abs(self._corrected) > self._tuning.most_corrected
        ):
            raise DriveError(faults.LINE_LOST)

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
            self._found, self._sought_mm = True, 0.0
            self.darkness.may_stand_on_tape = False
            self._strayed_mm = self._veered = 0.0
        elif self._edge_dark:
            true = min(outside, 0.0)
        else:
            true = max(outside, self._least_outside())
        if true == outside:
            return
        # An error is partly one of heading, which also turns the robot to an edge that is overdue.
        error = lane.side * (true - outside)
        angle = error / max(lane.ahead_mm, self._heading_mm)
        if self._tuning.blames_place and not found and true < outside:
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
        heading, most_heading = self._heading, self._tuning.most_heading
        if angle > 0:
            if self._lag > self._most_lag or heading > most_heading:
                return 0.0
            angle = min(angle, most)
        elif self._lag < -self._most_lag or heading < -most_heading:
            return 0.0
        elif angle < -most:
            angle = -most
        self._heading = heading + angle
        return angle
