"""A wheeled drive with an outer loop, which steers by a gyro, by lines, or by both."""

from math import pi

from gridbot_core.protocol import faults
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.loading import load
from gridbot_firmware.motion.drive import BLOCKED
from gridbot_firmware.motion.motor_drive import MotorDrive
from gridbot_firmware.motion.steering.heading import GyroHeading
from gridbot_firmware.motion.steering.wheels import Steering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.motion.kinematics import Leg
    from gridbot_firmware.motion.ramp import Ramp
    from gridbot_firmware.motion.steering.lines import LineFollower

_LINES_EVERY_MS = 18  # at least, so on every second update of the motors, even after a late one
_WHEELS_IN_TROUBLE_MM = 12
_WORTH_REPLANNING_MM = 2


class SteeredDrive(MotorDrive):
    """With no gyro at the start and no lines, it drives exactly as `plain` does."""

    def __init__(
        self, settings: "dict[str, Any]", plain: MotorDrive, sensors: "dict[str, Any]"
    ) -> None:
        super().__init__(settings, plain.kinematics, plain.motors)
        self._gyro: Gyro | None = sensors.get("gyro")
        self._floor: FloorSensors | None = sensors.get("line")
        self._steering: Steering
        if self.estimated:
            timed = load("motion.steering.timed")
            self._steering = timed.TimedSteering(self.motors, settings["lag_ms"])
        else:
            self._steering = Steering(self.motors)
        self._heading: GyroHeading | None = None
        self._lines: LineFollower | None = None
        self._steered = False  # a calibration's motions are not, since they measure the wheels
        self._half_track_mm = 1.0
        self._lines_at = self._heading_due = 0

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        own_beat_us = super().prepare(cell_mm, beat_us)
        self._lines, self.seen, self.fault = None, False, ""
        if self._floor:
            self._floor.on_lines = False
        self._half_track_mm = self.kinematics.track_mm / 2 * self.kinematics.scales[2]
        gyro = self._gyro
        if gyro:
            gyro.prepare()
            self.warning = gyro.trouble()
        self._heading = GyroHeading(gyro, self._half_track_mm) if gyro and gyro.ready else None
        self._steering.start()
        return own_beat_us

    def follow_lines(self) -> int:
        floor = self._floor
        if floor is None or floor.count < 2:
            return super().follow_lines()
        if floor.calibration is None:
            raise Refusal(faults.LINE_UNCALIBRATED)
        module = load("motion.steering.lines")
        tuning = load("motion.steering.tuning").choose(bool(self._heading), self.estimated)
        lines = module.LineFollower(
            floor, floor.calibration, self.cell_mm, self._half_track_mm, tuning
        )
        self._lines, floor.on_lines = lines, True
        self.slow_to(self._steering.speed_on_lines(self._usual_top, lines.top_mm_s))
        return self._set_beat(2 + lines.most_extra_turn * 2 / pi, lines.longest_move_mm)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        # A paced run lasts so long that the gyro's bias changes. It has time to spare, so the
        # robot waits on each cell, where the bias is learnt anew and no error builds up.
        if paced and self._heading and not self._lines:
            onward = False
        super().begin(direction, onward, now, due, paced)

    def begin_legs(self, legs: "list[Leg]", now: int, feedback: bool) -> None:
        self._steered = False
        super().begin_legs(legs, now, feedback)

    def stand(self) -> None:
        if self._lines and self._lines.is_lifted():
            self.fault = faults.LIFTED
        if self._gyro:
            self._gyro.stand()

    def _turn_leg(self, direction: str) -> "Leg | None":
        self._steered = bool(self._heading or self._lines)
        if self._lines is None:
            return super()._turn_leg(direction)
        angle = self._lines.face(self.kinematics.quarters_to(direction))
        return self.kinematics.spin(angle * 2 / pi) if angle else None

    def _travel_leg(self, direction: str) -> "Leg":
        if self._lines is None:
            return super()._travel_leg(direction)
        return self.kinematics.travel(direction, self._lines.begin_move())

    def _follow(self, leg: "Leg", ramp: "Ramp", now: int) -> bool:
        """The outer loops run less often than the motors' own, and where possible take turns."""
        close = self.motors.follow(leg, ramp, now)
        gyro = self._gyro
        if gyro and gyro.working:
            gyro.sample()
        if self._steered:
            heading_due = self._heading_due
            if self._lines and now - self._lines_at >= _LINES_EVERY_MS:
                self._follow_line(self._lines, leg, ramp.at(now)[0], now)
                heading_due += self._steering.patience_ms
            if self._heading and now >= heading_due:
                self._hold_heading(self._heading, leg, ramp.at(now)[0], now)
        return close

    def _hold_heading(self, heading: GyroHeading, leg: "Leg", place: float, now: int) -> None:
        steering = self._steering
        self._heading_due = now + steering.heading_every_ms
        travel_mm = heading.advance(leg, place)
        behind_mm, lag_mm = steering.lags()
        slip_mm = (heading.lag_mm() - lag_mm) * steering.uptake(travel_mm != 0)
        if not steering.counts:
            heading.require_close()
        elif abs(behind_mm) + abs(lag_mm) < _WHEELS_IN_TROUBLE_MM:
            heading.compare(slip_mm, travel_mm, leg.turn != 0)
        else:
            return  # If the wheels do not catch up, their own fault says more.
        steering.turn(slip_mm, now)

    def _follow_line(self, lines: "LineFollower", leg: "Leg", place: float, now: int) -> None:
        ms, self._lines_at = min(now - self._lines_at, 3 * _LINES_EVERY_MS), now
        travel_mm = lines.advance(leg, place)
        steering, angle = self._steering, 0.0
        if leg.turn:
            lines.watch_turn(travel_mm / self._half_track_mm)
        elif self._outcome != BLOCKED:
            behind_mm, lag_mm = steering.lags()
            angle = lines.steer(travel_mm, ms, behind_mm, lag_mm, self._onward)
            if self._heading:
                self._heading.wanted += angle
            if lines.extra_mm:
                self._lengthen(leg, lines, now)
        if lines.dark and self._outcome != BLOCKED:
            # A move that keeps a beat may be slow, so there its travel counts and not its time.
            by_time = leg.turn or self._due is None
            lines.darkness.last(self._top * ms / 1000 if by_time else travel_mm)
        steering.steer(angle * self._half_track_mm, ms, now)

    def _lengthen(self, leg: "Leg", lines: "LineFollower", now: int) -> None:
        """A crossing has come early or late. The leg can end sooner only if there is room."""
        extra_mm, lines.extra_mm = lines.extra_mm, 0.0
        if abs(extra_mm) < _WORTH_REPLANNING_MM:
            return
        place, speed, _ = self._ramp.at(now)
        leave = self._ramp.leave
        soonest = place + abs(self._stopping_mm(speed) - self._stopping_mm(leave)) + 0.1
        length = max(soonest, leg.length + extra_mm * leg.length / leg.forward_mm)
        leg.forward_mm *= length / leg.length
        leg.length = length
        if leave:
            self._ramp = self._travel_ramp(now, place, speed)
        else:
            self._ramp = self._stretch(now, place, length, speed)

    def _end_leg(self, leg: "Leg", place: float) -> None:
        super()._end_leg(leg, place)
        heading, lines = self._heading, self._lines
        if heading and self._steered:
            heading.advance(leg, place)
            heading.place = 0.0
        if lines and self._steered:
            lines.advance(leg, place)
            lines.place = 0.0
            if not leg.turn:
                self.seen = False
                if self._outcome != BLOCKED:
                    lines.arrive()
                    self.seen = True
