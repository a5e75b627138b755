"""What the floor sensors see of a grid of tape, and what that says about where the robot is.

One sensor is steered to and fro across the tape's edge, and its outer neighbour meets the lines
that cross. A reading that the estimate would not give shifts the estimate to the nearest pose that
would. Once the sensor has crossed the edge, that counts as a sighting. The units are those of
units.py.
"""

from gridbot_core.protocol import faults
from gridbot_core.protocol.lanes import lanes, smallest_cell_mm
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.motion.estimate import ALONG, ASIDE, GRAIN, HEADING
from gridbot_firmware.units import ONE, ratio, scaled, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.sensor_messages import LineCalibration
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.motion.estimate import Estimate
    from gridbot_firmware.motion.kinematics import Leg

MOST_AIM = 23_000  # after a turn, toward the tape's edge
_AIM_PER_MM = 330  # that the sensor is ahead. One close to the axle overshoots from a steep angle.
_LEAST_CELL_MS = 833
_LOOK_AHEAD_MS = 250  # the least time from the sensors' passing a place to the axle's
_WINDOW_PERCENT = 22  # of a cell: how early or late a crossing may come
_SPOT = 3000  # half of what a sensor sees of the floor
_NOISE = 1400  # the deviation of a sighting
_SIGMAS = 5  # by which the edge may be away from where it was expected
_OFF_TAPE_MM_S = 60
_NEAR_REACH = 5500  # the most, for sensors that are close to the axle
_LEAST_REACH = 800  # across the edge
_STEEPEST = 9400  # the slope at which the reach grows with the travel
_SLOPE_SIGMAS = 4
_MOST_SWING = 4000  # of the heading, for one reading. That may be of a smudge.
_UNSURE = 40_000  # after a turn it reaches as if it had sought the edge for so long


class Lines:
    def __init__(
        self, floor: "FloorSensors", learnt: "LineCalibration", estimate: "Estimate", top_mm_s: int
    ) -> None:
        self._lanes, cell_mm = lanes(learnt), estimate.cell_mm
        if not self._lanes:
            raise Refusal(faults.LINE_UNCALIBRATED)
        if cell_mm < smallest_cell_mm(learnt, self._lanes):
            raise Refusal(faults.LINE_CELL)
        self._floor, self._sensors, self._estimate = floor, learnt.sensors, estimate
        self._cell, self._tape = 1000 * cell_mm, 1000 * learnt.tape_mm
        self.lane = self._lanes[0]
        widest = max([abs(lane.offset) for lane in self._lanes])
        self._window = self._cell * _WINDOW_PERCENT // 100
        self.longest_move_mm = (self._cell + self._window + widest) / 1000
        self.top_mm_s = min(
            top_mm_s, self._cell // _LEAST_CELL_MS, self.lane.ahead // _LOOK_AHEAD_MS
        )
        self.moved_along = 0  # what crossings have shifted the estimate by, for the drive to take
        self.weighed = 0  # the estimate's `spreads` at the last `weigh`
        self.target = 0  # how far to the right of the line the sensors' middle is wanted
        self.per_ahead = 0  # what scales that to an angle

        self._edge_dark = self._outer_dark = self._edge_was_dark = self._outer_was_dark = False
        self._outer_for = 0  # the travel for which it has been dark
        self._other = 0  # the last of the other sensors to be read
        # The edge.
        self._found = self._crossed = False  # on this line, and since the last `weigh`
        self._sought = self._unseen = 0  # the travel since it was crossed, and since any tape
        self._strayed = self._most_strayed = 0  # the sum of the shifts since it was crossed
        self._added = 0  # to the last turn
        self._stays = False  # on tape for much of a turn, as sensors near the axle do
        self._slope, self._most_reach = _STEEPEST, 0
        self._share = 0  # of a shift, that goes to the heading
        # The crossing.
        self._shifted = 0  # for the best one so far
        self._trial: int | None = None  # the shift for the tape that both sensors are on
        self._crossings = 0  # that have been seen on this move
        self._under_far = 0  # the travel in which the far sensor has seen one
        # A spell in which both sensors read dark, as they do in the air.
        self._dark_travel = self._dark_turn = self._dark_for = 0
        self._came_onto_tape = True  # one sensor at a time, as no lift would
        self._light_at_rest = False

    def find_start(self) -> None:
        """The robot has been set down by hand. The tape is under any sensors that read dark."""
        count = right_mm = 0
        for index, sensor in enumerate(self._sensors):
            if self._floor.is_dark(index, False):
                count, right_mm = count + 1, right_mm + sensor.right_mm
        if count and abs(error := -1000 * right_mm // count) < self._cell // 4:
            self._estimate.correct(ASIDE, HEADING, self.lane.ahead // GRAIN, error, self._tape // 4)

    def aim(self) -> int:
        """Choose the nearer edge of a new line, and return the heading that points at it."""
        aside, lanes = self._estimate.aside, self._lanes
        nearer = abs(lanes[0].offset - aside) <= abs(lanes[-1].offset - aside)
        self.lane = lane = lanes[0] if nearer else lanes[-1]
        self._found, self._sought, self._strayed, self.target = False, _UNSURE, 0, lane.offset
        behind = max(abs(lane.offset), -self._estimate.along)
        self._added, self._stays = 0, lane.ahead < behind + self._tape * 4 // 5
        self._most_reach = max(lane.ahead * 15 // 100, _NEAR_REACH)
        self.per_ahead = ratio(ONE, lane.ahead)
        most = min(MOST_AIM, _AIM_PER_MM * lane.ahead // 1000)
        return within(scaled(lane.offset - aside, self.per_ahead), most)

    def read(self) -> None:
        self._edge_was_dark, self._outer_was_dark = self._edge_dark, self._outer_dark
        self._edge_dark = self._floor.is_dark(self.lane.edge, self._edge_dark)
        self._outer_dark = self._floor.is_dark(self.lane.outer, self._outer_dark)

    def weigh(self) -> None:
        """Call this after each `Estimate.spread`."""
        self.weighed = self._estimate.spreads
        estimate, ahead = self._estimate, self.lane.ahead // GRAIN
        if self._crossed:
            self._crossed = False
            estimate.correct(ASIDE, HEADING, ahead, 0, _NOISE)
        self._share = estimate.heading_share(ahead, _NOISE)
        if estimate.timed:
            self._share //= 2  # Such a robot steers late, and would overshoot from a steep angle.
        else:
            # To reach faster than the heading can be wrong would only make the robot weave.
            self._slope = min(_STEEPEST, _SLOPE_SIGMAS * estimate.heading_error)
        error = _SIGMAS * estimate.deviation(ASIDE, HEADING, ahead)
        error = max(error, self.lane.gap)  # The outer sensor may be the one that finds the tape.
        self._most_strayed = min(self._tape + error, self._cell * 45 // 100)

    def follow(self, onward: bool) -> None:
        """Take the readings of a move. `onward` says that the tape goes on past the next cell."""
        self._follow_crossing(self._estimate.advanced)
        if self._outer_dark and (self._trial is None or abs(self._trial) > self._tape // 4):
            self._ask_far_sensor(self._estimate.advanced)
        self._follow_edge(self._estimate.advanced, onward)

    def turn_off_tape(self, ms: int) -> int:
        """A turn that ends with both sensors on the tape has missed. Returns an angle to add."""
        estimate = self._estimate
        if estimate.gyro or self._stays or not (self._edge_dark and self._outer_dark):
            return 0
        if self.lane.gap > self._tape + _SPOT:
            return 0  # They are on the crossing, since the line is too narrow to be under both.
        angle = self.lane.side * scaled(_OFF_TAPE_MM_S * ms, self.per_ahead)
        if max(abs(estimate.heading), abs(self._added + angle)) > MOST_AIM:
            return 0
        self._added += angle
        estimate.heading -= angle
        return angle

    def check_lift(self, ms: int, leg: "Leg | None", paced: bool) -> None:
        """Sensors in the air read dark, as over tape. So a dark spell may last only so long."""
        if not (self._edge_dark and self._outer_dark):
            self._dark_travel = self._dark_turn = self._dark_for = 0
            self._came_onto_tape = self._outer_dark or bool(self._edge_dark and leg and leg.turn)
            self._light_at_rest = not (leg or self._outer_dark)
            return
        estimate, lane, tape = self._estimate, self.lane, self._tape
        bare = self._over_bare_floor(lane.edge) or self._over_bare_floor(lane.outer)
        travel, lasted = abs(estimate.advanced), self.top_mm_s * ms
        if not leg:
            lasted *= 3 * (self._light_at_rest or (bare and not estimate.timed))
        elif estimate.timed:
            lasted = 0  # It often stands and drives right over the line.
        elif paced and not leg.turn:
            lasted = travel  # A move that keeps a beat may be slow.
        elif self._came_onto_tape and not bare and self._stays:
            lasted = 0
        self._dark_for += lasted
        if leg and not leg.turn:
            self._dark_travel += travel * bare
        elif not (estimate.gyro or estimate.timed):
            # Nothing else tells that the wheels have made a turn in the air.
            self._dark_turn += scaled(lane.ahead, abs(estimate.turned)) * (
                2 if bare else not self._stays
            )
        if (
            self._dark_travel
            > tape + (self._cell * 4 // 10 if estimate.timed else tape // 2 + travel)
            or self._dark_turn > tape * 2
            or self._dark_for > self._cell * 6 // 10
        ):
            raise DriveError(faults.LIFTED)

    def _follow_crossing(self, um: int) -> None:
        """After `um` more of a move, shift the estimate along to where a crossing puts it.

        The shift comes at the near edge, while there is still time to act on it. It is taken
        back if the tape turns out too narrow or too wide.
        """
        dark = self._edge_dark and self._outer_dark
        begins = dark and not (self._edge_was_dark and self._outer_was_dark)
        if not begins and self._trial is None:
            return
        shift, past = 0, self._outer_along() - um // 2 - (self._cell - self._tape // 2)
        too_wide = past > self._tape * 3 // 2 + um
        if begins:
            most = abs(self._shifted) if self._crossings else self._window
            if abs(self._shifted - past) < most:
                shift = self._trial = -past
        elif self._trial is not None and (too_wide or not dark):
            if past > self._tape * 4 // 10 and not too_wide:
                self._crossings += 1
                self._shifted += self._trial
                self._estimate.correct(ALONG, ALONG, 0, 0, _NOISE)
            else:
                shift = -self._trial
            self._trial = None
        self._estimate.along += shift
        self.moved_along += shift

    def _ask_far_sensor(self, um: int) -> None:
        """An outer sensor that has strayed onto the line cannot tell where the crossing begins."""
        far, off = self.lane.far, self._outer_along() - (self._trial or 0) - self._cell
        if far is not None and abs(off) < self._window + self._tape // 2:
            self._under_far += um * self._floor.is_dark(far, False)

    def _follow_edge(self, um: int, onward: bool) -> None:
        lane, estimate = self.lane, self._estimate
        self.target = lane.offset
        self._outer_for = self._outer_for + um if self._outer_dark else 0
        if self._hidden(onward):
            return
        self._sought += um
        self._unseen = 0 if self._edge_dark and not self._outer_dark else self._unseen + um
        outside = lane.side * (estimate.aside + scaled(lane.ahead, estimate.sin) - lane.offset)
        shift = lane.side * (self._nearest_that_fits(outside) - outside)
        if shift:
            angle = within(scaled(shift, self._share), _MOST_SWING)
            estimate.heading += angle
            estimate.aside += shift - scaled(lane.ahead, angle)
            self._strayed += shift
        if not self._sought:
            self._strayed = 0
        if abs(self._strayed) > self._most_strayed:
            raise DriveError(faults.LINE_LOST)
        # It reaches further across the edge, the longer that takes to come.
        slope = self._slope if self._sought < _UNSURE else _STEEPEST
        reach = min(self._most_reach, _LEAST_REACH + scaled(self._sought, slope))
        self.target += lane.side * (reach if self._edge_dark or self._outer_dark else -reach)

    def arrive(self, feels_lifts: bool) -> None:
        """The move has ended. Raises DriveError unless the floor bears out that it is on a cell."""
        if not feels_lifts and self._edge_dark and self._outer_dark:
            raise DriveError(faults.LIFTED)
        # What prolonged a turn may have been a smudge, and then the robot heads for another cell.
        misled = self._added and max(abs(self._strayed), abs(self._shifted)) > self._tape
        if self._unseen > (self._cell // 2 if misled else self._cell):
            raise DriveError(faults.LINE_LOST)
        if not (self._crossings or self._tape * 4 // 10 < self._under_far < self._tape * 3 // 2):
            raise DriveError(faults.NO_CROSSING)

    def begin_move(self) -> None:
        self._crossings = self._under_far = self._shifted = self.moved_along = 0
        self._trial = None

    def _nearest_that_fits(self, outside: int) -> int:
        """How far the sensor can be outside its edge, as near as may be to what is thought."""
        gap, tape = self.lane.gap, self._tape
        if self._outer_dark:
            if self._found and self._sought < tape:
                return outside  # a smudge, since the edge was there a moment ago
            if self._edge_dark and gap > tape + _SPOT:
                return outside  # not this line, which is too narrow to be under both
            return min(outside, -gap if self._edge_dark else -max(gap, tape))
        if gap > tape - _SPOT and outside < 4000 - tape:
            return outside  # The tape is between the two sensors, or has only just been left.
        if self._edge_dark != self._edge_was_dark and not self._outer_was_dark:
            self._found = self._crossed = True
            self._sought = 0
            return 0
        return min(outside, 0) if self._edge_dark else max(outside, self._least_outside())

    def _least_outside(self) -> int:
        """While the edge is overdue, any other sensors take turns to look for the tape."""
        lane, sensors = self.lane, self._sensors
        if len(sensors) > 2 and self._sought >= _UNSURE:
            self._other = other = (self._other + 1) % len(sensors)
            inward = 1000 * lane.side * (sensors[lane.edge].right_mm - sensors[other].right_mm)
            if self._tape < inward < self._cell // 2 and self._floor.is_dark(other, False):
                return inward - self._tape
        return 0

    def _hidden(self, onward: bool) -> bool:
        """Can the sensors be on a crossing, or past the tape's end, and so tell nothing?"""
        place, half = self._outer_along(), self._tape // 2 + _SPOT
        if self._trial is not None or place < half + (2000 if self._found else 20_000):
            return True
        past = place - self._cell
        if self._outer_dark and self._outer_for < self._tape // 2:
            half += self._window  # A robot that is askew meets the crossing with one sensor first.
        return abs(past) < half or (not onward and past > self._cell // 2 - 10_000)

    def _outer_along(self) -> int:
        outer, estimate = self._sensors[self.lane.outer], self._estimate
        return estimate.along + scaled(
            1000, outer.ahead_mm * estimate.cos - outer.right_mm * estimate.sin
        )

    def _over_bare_floor(self, index: int) -> bool:
        """Is that sensor surely clear of all tape?"""
        sensor, estimate = self._sensors[index], self._estimate
        along = scaled(1000, sensor.ahead_mm * estimate.cos - sensor.right_mm * estimate.sin)
        aside = scaled(1000, sensor.ahead_mm * estimate.sin + sensor.right_mm * estimate.cos)
        along = abs(estimate.along + along)
        nearest = min(along, abs(along - self._cell), abs(estimate.aside + aside))
        return nearest > self._tape // 2 + 2 * _SPOT
