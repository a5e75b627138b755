"""Every drive with motors: it takes a move leg by leg, and times each leg's ramp.

The units are those of units.py.
"""

from gridbot_core.limits import MAX_DRIVEN_CELL_MM, MIN_UNITS_IN_CELL
from gridbot_firmware.motion.drive import BLOCKED, MOVED, MOVING, Drive
from gridbot_firmware.motion.ramp import Ramp
from gridbot_firmware.units import ratio, scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from gridbot_firmware.drivers.bumper import Bumpers
    from gridbot_firmware.motion.kinematics import Kinematics, Leg
    from gridbot_firmware.motion.motors import Motors

    # One stage of a move. Each leg is planned when it is asked for, and None means to ask again.
    Legs = Iterator[Leg | None]

_UPDATE_MS = 10
LONGEST_UPDATE_MS = 100
_LATE_IN_A_SLOW_LOOP = 3  # updates in a row. A collection on the way can delay two.
_SPARE_MS = 100  # in each beat, for passes of the loop that come late
_AFTER_A_BUMP = 100_000  # the speed from which wheels can halt within a bumper's give


class MotorDrive(Drive):
    calibrates = True

    def __init__(
        self, settings: "dict[str, Any]", kinematics: "Kinematics", motors: "Motors"
    ) -> None:
        self.kinematics = kinematics
        self.motors = motors
        self.estimated = not motors.units_per_mm
        self._bumper: Bumpers | None = None
        self._usual_top: int = round(1000 * settings["speed_mm_s"])
        self._min_beat_ms: int = settings["min_beat_ms"]
        self._beat_ms = 0

        # The move under way.
        self._stages: list[Legs] = []
        self._leg: Leg | None = None
        self.ramp = Ramp(self._usual_top, round(settings["accel_mm_s2"]))
        self._place = 0  # on the leg, at the last update
        self._onward = self._powered = False
        self._feedback = True
        self._due: int | None = None
        self._outcome = MOVED
        self._legs_left = 0  # of those given to `begin_legs`

        self._updated_at = self._next_update = self._late_updates = 0
        self._ms = 0  # since the last update, if this pass makes one

    def fit(self, profile: "dict[str, Any]", sensors: "dict[str, Any]") -> None:
        self._bumper = sensors.get("bumper")

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        units = cell_mm * self.motors.units_per_mm
        if not 1 <= cell_mm <= MAX_DRIVEN_CELL_MM or 0 < units < MIN_UNITS_IN_CELL:
            raise ValueError
        self.cell_mm, self.ramp.top, self._place = cell_mm, self._usual_top, 0
        self.motors.rebase()
        return self._set_beat(2, cell_mm)

    def slow_to(self, mm_s: int) -> None:
        """Go no faster than this until the next `prepare`."""
        self.ramp.top = min(self._usual_top, 1000 * mm_s)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        leg = self.kinematics.travel(direction, self.cell_mm)
        self._begin([iter((leg,))], onward, due if paced else None)

    def begin_legs(self, legs: "list[Leg]", now: int, feedback: bool) -> None:
        """Drive any legs, as one move."""
        self._begin([self._until_blocked(legs)], False, None)
        self._feedback, self._legs_left = feedback, len(legs)

    def legs_to_go(self, now: int) -> float:
        """How many of those are left, counting the part of the one under way."""
        done = self.ramp.at(now) / self._leg.length if self._leg else 0
        return self._legs_left - done

    def sense(self, now: int) -> bool:
        late = now - self._next_update
        if late < 0:
            self._ms = 0
            return False
        # An update that comes late does not delay the next, unless that is all but due.
        self._next_update = (now - late if late < _UPDATE_MS - 2 else now) + _UPDATE_MS
        self._ms, self._updated_at = min(now - self._updated_at, LONGEST_UPDATE_MS) or 1, now
        self._late_updates = self._late_updates + 1 if self._ms >= 2 * _UPDATE_MS else 0
        self.is_slow = self._late_updates >= _LATE_IN_A_SLOW_LOOP
        if self._powered:
            self._place = self.ramp.at(now)
        self.motors.sense(self._place, self._ms)
        return True

    def watch(self) -> None:
        if self._bumper and self._goes_forward() and self._bumper.touched():
            self._retreat(self._updated_at, True)

    def plan(self, now: int) -> None:
        if self._leg:
            return
        while self._stages:
            for leg in self._stages[0]:
                if leg:
                    self._begin_leg(leg, now)
                return
            self._stages.pop(0)
        if self._powered and not self.rolling:
            self._powered = False
            self.motors.rest()

    def poll(self, now: int) -> int:
        ramp = self.ramp
        close = self._powered and self._ms and self.motors.follow(ramp, now)
        if self._leg and now >= ramp.end:
            if ramp.leave:
                self._end_ramp(now)
                self.plan(now)  # The next move must begin at once.
            elif close and now >= ramp.end + self.motors.settle_ms:
                self._end_ramp(now)
        return MOVING if self._stages else self._outcome

    def idle_ms(self, now: int) -> int:
        if now >= self._next_update:
            return 0
        return self._next_update - now if self._leg else 1

    def brake(self, now: int) -> None:
        onward, self._onward = self._onward, False
        if onward and self._leg and self.ramp.leave:
            place = self.ramp.at(now)
            if self.ramp.stopping_um(self.ramp.speed) < self._leg.length - place:
                self._plan_ramp(now, place, self.ramp.speed)

    def stop(self) -> None:
        self._stages, self._leg = [], None
        self.rolling = self._powered = False
        self.ramp.speed = 0
        self.motors.stop()

    def _begin(self, stages: "list[Legs]", onward: bool, due: int | None) -> None:
        self._stages, self._onward, self._due = stages, onward, due
        self._outcome, self._feedback = MOVED, True

    def _until_blocked(self, legs: "list[Leg]") -> "Legs":
        for leg in legs:
            if self._outcome != BLOCKED:
                yield leg
            self._legs_left -= 1

    def _begin_leg(self, leg: "Leg", now: int) -> None:
        self._leg = leg
        self.motors.begin_leg(leg.shares)
        if self.rolling:
            self.rolling = False
            self._plan_ramp(self.ramp.end, 0, self.ramp.leave)
        else:
            if not self._powered:
                self._powered = True
                self.motors.start(self._feedback)
            self._plan_ramp(now, 0, 0)

    def _goes_forward(self) -> bool:
        return self._leg is not None and self._leg.forward != 0 and self._outcome != BLOCKED

    def _retreat(self, now: int, touched: bool) -> None:
        """Give up the move and go back. Having `touched` something, there is no room to brake."""
        ramp = self.ramp
        place = ramp.at(now)
        speed = 0 if touched else ramp.speed
        self._outcome = BLOCKED
        if touched and not self.estimated:  # Driving by time is right only at its usual speed.
            # Wheels skid in a fast bump, which a robot that feels its way has to make up for.
            ramp.top = min(ramp.top, _AFTER_A_BUMP)
        ramp.plan(now, place, place + ramp.stopping_um(speed), speed, 0)

    def _end_ramp(self, now: int) -> None:
        ramp = self.ramp
        if self._outcome == BLOCKED and ramp.goal and self._leg and self._leg.forward:
            ramp.plan(now, ramp.goal, 0, 0, 0)
            return
        self.motors.end_leg(ramp.goal)
        self._place -= ramp.goal
        ramp.origin -= ramp.goal
        self._leg, self.rolling = None, bool(ramp.leave)

    def _end_leg_at(self, forward: int, now: int) -> None:
        """Make the leg under way longer, or shorter as far as there is room to."""
        leg, ramp = self._leg, self.ramp
        assert leg
        place = ramp.at(now)
        soonest = place + abs(ramp.stopping_um(ramp.speed) - ramp.stopping_um(ramp.leave)) + 100
        length = max(soonest, scaled(forward, ratio(leg.length, leg.forward)))
        leg.forward, leg.length = scaled(length, ratio(leg.forward, leg.length)), length
        if ramp.leave:
            self._plan_ramp(now, place, ramp.speed)
        else:
            ramp.plan(now, place, length, ramp.speed, 0)

    def _plan_ramp(self, start: int, place: int, speed: int) -> None:
        assert self._leg
        length, due, leave = self._leg.length, None, 0
        if self._leg.forward:
            due = self._due
            if self._onward:
                leave = self.ramp.speed_to_stop_in(length // 2)
                if due is not None:
                    # Driving by time is right only at the speed at which it was calibrated.
                    leave = 0 if self.estimated else min(leave, 1000 * length // self._beat_ms)
            if due is not None and not leave:
                # From rest to rest it goes at its own speed, and waits on the cell.
                due = due - self.motors.settle_ms - _SPARE_MS // 2 if speed else None
        self.ramp.plan(start, place, length, speed, leave, due)

    def _set_beat(self, quarters: float, mm: float) -> int:
        """Make the beat long enough for such a turn and such a move."""
        kinematics, needed = self.kinematics, _SPARE_MS
        # A script's first move comes here on what is left of its stack, so this stays flat.
        longer = max(kinematics.travel("N", mm).length, kinematics.travel("E", mm).length)
        turn = kinematics.spin(quarters)
        for length in (longer, turn.length) if turn else (longer,):
            self.ramp.plan(0, 0, length, 0, 0)
            needed += self.ramp.end + self.motors.settle_ms
        self._beat_ms = max(self._min_beat_ms, (needed + 9) // 10 * 10)
        return self._beat_ms * 1000
