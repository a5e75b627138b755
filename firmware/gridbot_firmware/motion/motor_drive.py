"""Every drive with motors: it splits a move into legs, and times each leg's ramp."""

from math import sqrt

from gridbot_core.limits import MAX_DRIVEN_CELL_MM, MIN_UNITS_IN_CELL
from gridbot_firmware.motion.drive import BLOCKED, MOVED, MOVING, Drive, DriveError
from gridbot_firmware.motion.ramp import Ramp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.motion.kinematics import Kinematics, Leg
    from gridbot_firmware.motion.motors import Motors

_CONTROL_MS = 10
_SPARE_MS = 100  # in each beat, for passes of the loop that come late
_AFTER_A_BUMP_MM_S = 100  # from which wheels can halt within a bumper's give


class MotorDrive(Drive):
    calibrates = True

    def __init__(
        self, settings: "dict[str, Any]", kinematics: "Kinematics", motors: "Motors"
    ) -> None:
        self.kinematics = kinematics
        self.motors = motors
        self.estimated = not motors.marks
        self._usual_top: float = settings["speed_mm_s"]
        self._top = self._usual_top
        self._accel: float = settings["accel_mm_s2"]
        self._min_beat_ms: int = settings["min_beat_ms"]
        self._beat_ms = 0

        # The move under way.
        self._legs: list[Leg] = []  # the first is being driven
        self._ramp = self._stretch(0, 0, 0)
        self._onward = False
        self._due: int | None = None
        self._outcome = MOVED
        self._next_control = -_CONTROL_MS

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        units = [cell_mm * mark.per_mm for mark in self.motors.marks]
        if not 1 <= cell_mm <= MAX_DRIVEN_CELL_MM or (units and max(units) < MIN_UNITS_IN_CELL):
            raise ValueError
        self.cell_mm, self._top = cell_mm, self._usual_top
        self.kinematics.face_north()
        self.motors.rebase()
        return self._set_beat(2, cell_mm)

    def slow_to(self, mm_s: float) -> None:
        """Go no faster than this until the next `prepare`."""
        self._top = min(self._usual_top, mm_s)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        turn = self._turn_leg(direction)
        travel = self._travel_leg(direction)
        self._onward, self._due = onward, due if paced else None
        self._start([turn, travel] if turn else [travel], now, True)

    def turn(self, direction: str, now: int) -> None:
        turn = self._turn_leg(direction)
        if turn:
            self._onward, self._due = False, None
            self._start([turn], now, True)

    def begin_legs(self, legs: "list[Leg]", now: int, feedback: bool) -> None:
        """Drive any legs, as one move."""
        self._onward, self._due = False, None
        self._start(legs, now, feedback)

    def legs_to_go(self, now: int) -> float:
        """How many legs of the move are left, counting the part of the one under way."""
        if not self._legs:
            return 0
        return len(self._legs) - self._ramp.at(now)[0] / self._legs[0].length

    def poll(self, now: int) -> int:
        if self._legs:
            ramp, settled = self._ramp, False
            if now >= self._next_control:
                # An update that comes late does not delay the next, unless that is all but due.
                on_time = now - self._next_control < _CONTROL_MS - 2
                self._next_control = (self._next_control if on_time else now) + _CONTROL_MS
                close = self._follow(self._legs[0], ramp, now)
                ramp = self._ramp  # steering may have planned it anew
                settled = close and now >= ramp.end + self.motors.settle_ms
            if settled or (ramp.leave and now >= ramp.end):
                self._end_ramp(now)
        return MOVING if self._legs else self._outcome

    def update_motors(self, now: int) -> None:
        if self._legs:
            try:
                self.motors.follow(self._legs[0], self._ramp, now)
            except DriveError:
                pass  # The next `poll` meets the same fault, and its caller ends the move.

    def idle_ms(self, now: int) -> int:
        return max(0, self._next_control - now) if self._legs else 1

    def brake(self, now: int) -> None:
        self._onward = False
        if self._legs and self._ramp.leave:
            place, speed, _ = self._ramp.at(now)
            if self._stopping_mm(speed) < self._ramp.goal - place:
                self._ramp = self._travel_ramp(now, place, speed)

    def ahead_mm(self, now: int) -> float | None:
        if not (self._legs and self._legs[0].forward_mm) or self._outcome == BLOCKED:
            return None
        leg = self._legs[0]
        return leg.forward_mm * (1 - self._ramp.at(now)[0] / leg.length)

    def retreat(self, now: int, touched: bool) -> None:
        place, speed, _ = self._ramp.at(now)
        self._legs, self._outcome = self._legs[:1], BLOCKED
        speed = 0 if touched else speed
        if touched and not self.estimated:  # Driving by time is right only at its usual speed.
            # Wheels skid in a fast bump, and a robot that feels its way would lose its place.
            self._top = min(self._top, _AFTER_A_BUMP_MM_S)
        self._ramp = self._stretch(now, place, place + self._stopping_mm(speed), speed)

    def stop(self) -> None:
        self._legs, self.rolling = [], False
        self.motors.stop()

    def _set_beat(self, quarters: float, mm: float) -> int:
        """Make the beat long enough for such a turn and such a move."""
        cell_ms = max(self._time_for(self.kinematics.travel(way, mm)) for way in "NE")
        needed = self._time_for(self.kinematics.spin(quarters)) + cell_ms + _SPARE_MS
        self._beat_ms = max(self._min_beat_ms, (needed + 9) // 10 * 10)
        return self._beat_ms * 1000

    def _turn_leg(self, direction: str) -> "Leg | None":
        quarters = self.kinematics.quarters_to(direction)
        return self.kinematics.spin(quarters) if quarters else None

    def _travel_leg(self, direction: str) -> "Leg":
        return self.kinematics.travel(direction, self.cell_mm)

    def _follow(self, leg: "Leg", ramp: Ramp, now: int) -> bool:
        return self.motors.follow(leg, ramp, now)

    def _end_leg(self, leg: "Leg", place: float) -> None:
        for mark, share in zip(self.motors.marks, leg.shares):
            mark.advance(share * place)

    def _start(self, legs: "list[Leg]", now: int, feedback: bool) -> None:
        self._legs, self._outcome = legs, MOVED
        if self.rolling:
            self.rolling = False
            self._ramp = self._travel_ramp(self._ramp.end, 0, self._ramp.leave)
        else:
            self.motors.start(feedback)
            self._start_leg(now)

    def _start_leg(self, now: int) -> None:
        if len(self._legs) == 1:
            self._ramp = self._travel_ramp(now, 0, 0)
        else:
            self._ramp = self._stretch(now, 0, self._legs[0].length)

    def _end_ramp(self, now: int) -> None:
        ramp = self._ramp
        if self._outcome == BLOCKED and ramp.goal:
            self._ramp = self._stretch(now, ramp.goal, 0)
            return
        self._end_leg(self._legs.pop(0), ramp.goal)
        if self._legs:
            self._start_leg(now)
        elif ramp.leave:
            self.rolling = True
        else:
            self.motors.rest()

    def _travel_ramp(self, start: int, place: float, speed: float) -> Ramp:
        length, due = self._legs[0].length, self._due
        leave = 0.0
        if self._onward:
            # Slow enough to stop within half a cell.
            leave = min(self._top, sqrt(self._accel * length))
            if due is not None:
                # Driving by time is right only at the speed at which it was calibrated.
                leave = 0 if self.estimated else min(leave, 1000 * length / self._beat_ms)
        if due is not None and not leave:
            # From rest to rest it goes at its own speed, and waits on the cell.
            due = due - self.motors.settle_ms - _SPARE_MS // 2 if speed else None
        return Ramp(start, place, length, speed, leave, self._top, self._accel, due)

    def _stretch(self, start: int, origin: float, goal: float, speed: float = 0) -> Ramp:
        return Ramp(start, origin, goal, speed, 0, self._top, self._accel)

    def _stopping_mm(self, speed: float) -> float:
        return speed * speed / (2 * self._accel)

    def _time_for(self, leg: "Leg | None") -> int:
        return self._stretch(0, 0, leg.length).end + self.motors.settle_ms if leg else 0
