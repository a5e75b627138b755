"""A robot on two wheels. It goes from where its estimate says it is to the middle of the next cell.

The units are those of units.py.
"""

from gridbot_core.limits import CLEARANCE_MM
from gridbot_core.protocol import faults
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.rules.grid import DIRECTIONS
from gridbot_firmware.loading import load
from gridbot_firmware.motion.drive import BLOCKED, MOVED, MOVING
from gridbot_firmware.motion.estimate import Estimate
from gridbot_firmware.motion.kinematics import Wheels
from gridbot_firmware.motion.motor_drive import LONGEST_UPDATE_MS, MotorDrive
from gridbot_firmware.motion.steer import Steering
from gridbot_firmware.units import QUARTER_TURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.drivers.sonar import Sonar
    from gridbot_firmware.motion.effort import Effort
    from gridbot_firmware.motion.inertia import Inertia
    from gridbot_firmware.motion.lines import Lines
    from gridbot_firmware.motion.motor_drive import Legs
    from gridbot_firmware.motion.motors import Motors
    from gridbot_firmware.motion.ranging import Ranging
    from gridbot_firmware.motion.walls import Walls

_RECKON_MS = 18  # at least, so after every second update of the motors, even a late one
_WORTH_A_LEG = 2500
_WORTH_A_TURN = 70


class WheeledDrive(MotorDrive):
    estimate: Estimate

    def __init__(self, settings: "dict[str, Any]", motors: "Motors") -> None:
        super().__init__(settings, Wheels(settings["track_mm"]), motors)
        self._sonar: Sonar | None = None
        self._gyro: Gyro | None = None
        self._floor: FloorSensors | None = None
        self._inertia: Inertia | None = None
        self._effort: Effort | None = None
        self._radius = 0  # of the body, if the profile gives it
        # The updates of the motors take turns: one moves the estimate and steers, and the next
        # checks for trouble. Each is 0, or the milliseconds that this pass has to deal with.
        self._reckon_ms = self._check_ms = 0
        self._reckoned_at = self._unchecked_ms = self._last_odometer = 0
        # For the run under way.
        self._ranging: Ranging | None = None
        self._walls: Walls | None = None
        self._lines: Lines | None = None
        self._steering: Steering | None = None  # from its first move on. Calibration has none.
        self.estimate = Estimate(self.kinematics, 0, self.estimated, None, False)

    def fit(self, profile: "dict[str, Any]", sensors: "dict[str, Any]") -> None:
        super().fit(profile, sensors)
        self._sonar, self._gyro = sensors.get("sonar"), sensors.get("gyro")
        self._floor = sensors.get("line")
        self._radius = 500 * profile.get("body", {}).get("turning_circle_mm", 0)
        # A script's first move prepares the robot, and has no stack to spare for loading code.
        if self._gyro and self._gyro.has_accelerometer:
            inertia = load("motion.inertia").Inertia
            self._inertia = inertia(self._gyro, self.motors.units_per_mm, self._usual_top)
        elif "counts_per_turn" in profile["drive"]:
            self._effort = load("motion.effort").Effort(profile["drive"], self.motors)
        if self._sonar:
            self._make_ranging = load("motion.ranging").Ranging
        if self._radius and (self._sonar or self._bumper):
            self._make_walls = load("motion.walls").Walls

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        own_beat_us = MotorDrive.prepare(self, cell_mm, beat_us)
        self._steering = self._lines = self._walls = None
        self.seen, gyro = False, self._gyro
        if self._floor:
            self._floor.on_lines = False
        if gyro:
            gyro.prepare()
            self.warning = gyro.trouble()
        gyro = gyro if gyro and gyro.is_ready() else None
        self.estimate = Estimate(self.kinematics, cell_mm, self.estimated, gyro, False)
        room = 500 * cell_mm - self._radius
        if not self._radius or room < 500 * CLEARANCE_MM:
            room = 0  # It is not known to fit between walls.
        if self._sonar:
            self._ranging = self._make_ranging(self._sonar, self._radius, room)
        if room and (self._sonar or self._bumper):
            sides = bool(self._bumper and self._bumper.tells_sides)
            self._walls = self._make_walls(self.estimate, room, sides, self.exact)
        return own_beat_us

    def follow_lines(self) -> int:
        floor = self._floor
        if floor is None or floor.count < 2:
            return super().follow_lines()
        if floor.calibration is None:
            raise Refusal(faults.LINE_UNCALIBRATED)
        module, gyro = load("motion.lines"), self.estimate.gyro
        self.estimate = Estimate(self.kinematics, self.cell_mm, self.estimated, gyro, True)
        top_mm_s = self._usual_top * (100 if self.motors.spare_speed else 55) // 100_000 or 1
        self._lines = lines = module.Lines(floor, floor.calibration, self.estimate, top_mm_s)
        self._walls, floor.on_lines = None, True
        self.slow_to(lines.top_mm_s)
        return self._set_beat(2 + module.MOST_AIM / QUARTER_TURN, lines.longest_move_mm)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        # A paced run lasts so long that the gyro's bias changes. It has time to spare, so the
        # robot waits on each cell, where the bias is learnt anew and no error builds up.
        if paced and self.estimate.gyro and not self._lines:
            onward = False
        if self._sonar:
            self._sonar.forget_if_old(now)
        stages = [] if self.rolling else [self._face(direction), self._listen()]
        stages.append(self._travel(direction))
        self._begin(stages, onward, due if paced else None)

    def turn(self, direction: str, now: int) -> None:
        self._begin([self._face(direction)], False, None)

    def look(self, now: int) -> int:
        if not self._sonar:
            return MOVED
        self._sonar.forget_if_old(now)
        ahead = DIRECTIONS[self.estimate.facing % 4]
        self._begin([self._face(ahead), self._listen()], False, None)
        return MOVING

    def watch(self) -> None:
        now, self._reckon_ms, self._check_ms = self._updated_at, 0, 0
        if now - self._reckoned_at >= _RECKON_MS and not self._unchecked_ms:
            self._reckon_ms = self._unchecked_ms = min(now - self._reckoned_at, LONGEST_UPDATE_MS)
            self._reckoned_at = now
            if self._lines and self._steering:
                self._lines.read()
        if not self._reckon_ms or self.motors.ms >= _RECKON_MS:  # A slow loop does both at once.
            self._check_ms, self._unchecked_ms = self._unchecked_ms, 0
        if self._gyro and self._gyro.working:
            if self._powered:
                self._gyro.sample()
            else:
                self._gyro.stand()
        spinning = self._leg and self._leg.turn and now < self.ramp.end
        if self._ranging and self._check_ms and self._stages and not spinning:
            earshot = self._ranging.earshot(self.estimate)
            self._ranging.sonar.listen(self.motors.odometer, earshot, now)
        if self._bumper and self._leg:
            # Whatever has happened to it did so between the last look and this one.
            odometer = (self._last_odometer + self.motors.odometer) // 2
            self._last_odometer = self.motors.odometer
            if self._goes_forward() and self._bumper.touched():
                self._bump(odometer, self._bumper.side(), now)
            elif self._walls and self._walls.pressed:
                if not self._bumper.still_touched():
                    self._walls.release(odometer)
                elif self._walls.side:  # The other bumper may close a moment later.
                    self._walls.side = self._bumper.side()

    def locate(self) -> None:
        if not self._steering:
            return
        estimate, lines, inertia = self.estimate, self._lines, self._inertia
        if self._reckon_ms:
            estimate.move(self.motors.moved, self._reckon_ms * self._powered)
            self._steering.take_turn(self._leg)
            if lines and self._goes_forward():
                lines.follow(self._onward)
        if not self._check_ms:
            return
        if inertia and inertia.working:
            inertia.follow(estimate, self._leg, self.ramp, self._check_ms)
        elif lines and self._outcome != BLOCKED:
            lines.check_lift(self._check_ms, self._leg, self._due is not None)
        if self._effort and self._goes_forward():
            self._effort.follow(self.ramp, self._check_ms)
        if self._leg and estimate.spread_due():
            estimate.spread()
        elif lines and lines.weighed != estimate.spreads:
            lines.weigh()

    def steer(self) -> None:
        leg, lines = self._leg, self._lines
        if not leg:
            return
        forward = self._goes_forward()
        if self._steering and self._reckon_ms:
            self._steering.steer(leg, self._place, forward, lines, self._reckon_ms)
        if not (forward and self._check_ms):
            return
        if lines and abs(lines.moved_along) > _WORTH_A_LEG:
            lines.moved_along = 0
            self._end_leg_at(self._to_next_cell(), self._updated_at)
        if self._ranging:
            self._ranging.check_skid()
            gap = self._ranging.sonar.thing - self.motors.odometer
            gap -= self.ramp.goal - self._place + self.motors.lag
            if gap < 0:
                self._retreat(self._updated_at, False)
            elif gap < 1000 * self.cell_mm:
                self.brake(self._updated_at)  # this cell is free, but the next is not

    def forget_run(self) -> None:
        self._steering = self._lines = self._walls = self._ranging = None

    def cause_of(self, fault: str) -> str:
        # A wrong wire shows at once, and the gyro's chip may notice before the motors give up.
        if fault in (faults.SKID, faults.GYRO_DISAGREES):
            return self.motors.wiring_fault() or fault
        return fault

    def _face(self, direction: str) -> "Legs":
        estimate = self.estimate
        quarters = (DIRECTIONS.index(direction) - estimate.facing) % 4
        # An about-turn unwinds earlier turns, which cancels their error and spares a cable.
        if quarters == 3 or (quarters == 2 and estimate.facing > 0):
            quarters -= 4
        if not self._steering:
            # Whatever was done to the robot until now, it stands at its start.
            self._steering = Steering(estimate, self.motors)
            if self._inertia:
                self._inertia.start(bool(estimate.gyro))
            if self._lines:
                self._lines.find_start()
        elif not quarters:
            return
        estimate.face(quarters)
        angle = self._steering.begin_spin(self._lines.aim() if self._lines else 0)
        if abs(angle) > _WORTH_A_TURN:
            if self._sonar:
                self._sonar.forget()
            yield self.kinematics.spin(angle / QUARTER_TURN)
        estimate.spread()
        if self._lines:
            self._lines.weigh()
            yield None  # With the next leg's planning, this pass would be too long.

    def _listen(self) -> "Legs":
        """Stand until the sonar knows whether the next cell is free."""
        if not self._ranging:
            return
        sonar, estimate = self._ranging.sonar, self.estimate
        while not sonar.heard:
            yield None
        back = self._ranging.blind_by(estimate)
        if back > _WORTH_A_LEG and self._due is None:
            yield self.kinematics.shift(-back / 1000)
            sonar.forget()
            while not sonar.heard:
                yield None
        ahead = sonar.thing - self.motors.odometer
        self.range_mm = ahead // 1000 if sonar.has_echo() else None
        if self._walls and sonar.has_echo() and sonar.agreed:
            if self._walls.sight(ahead) > 0 and estimate.along + ahead < 1000 * self.cell_mm:
                self._walls.give_up()
            yield None
        if estimate.along + ahead < 1000 * self.cell_mm:
            self._outcome = BLOCKED

    def _travel(self, direction: str, tries: int = 3) -> "Legs":
        if self._outcome == BLOCKED:
            return
        estimate, lines, walls, sonar = self.estimate, self._lines, self._walls, self._sonar
        self.seen = False
        if lines:
            lines.begin_move()
        # A robot that rolls needs half a cell to stop in.
        yield self.kinematics.travel(
            direction, max(self._to_next_cell(), 550 * self.cell_mm) / 1000
        )

        blocked = self._outcome == BLOCKED
        if not blocked:
            if lines:
                lines.arrive(bool(self._inertia and self._inertia.working))
                self.seen = True
            estimate.enter_next_cell()
        if not self.rolling:
            estimate.spread()
            if lines:
                lines.weigh()
        if walls and not self.rolling:
            yield None
            side, ahead = walls.side, walls.take_bump(self.motors.odometer)
            if sonar and sonar.has_echo() and sonar.agreed:
                ahead = sonar.thing - self.motors.odometer
            cells = 0 if ahead is None else walls.sight(ahead)
            if blocked and walls.was_no_block(cells):
                if tries > 1:
                    self._outcome = MOVED
                    if side:
                        away = self._face(DIRECTIONS[(estimate.facing - side) % 4])
                        self._stages += [away, self._to_middle(), self._face(direction)]
                    self._stages.append(self._travel(direction, tries - 1))
                    return
                walls.give_up()
            if blocked:
                yield from self._to_middle()
        # A jolt, and a sonar that hears nothing, may be another robot that this one is pushing.
        if walls and (not estimate.sure() or (estimate.jolted and sonar and sonar.silent)):
            walls.give_up()

    def _to_middle(self) -> "Legs":
        if abs(self.estimate.along) > _WORTH_A_LEG:
            yield None
            yield self.kinematics.shift(-(self.estimate.along + self.motors.lag) / 1000)

    def _bump(self, odometer: int, side: int, now: int) -> None:
        if self._walls and not self._sonar:  # A sonar gives the walls another distance.
            self._walls.press(odometer, side)
        if self._inertia:
            self._inertia.excuse(self.ramp.speed)
        self._retreat(now, True)

    def _to_next_cell(self) -> int:
        """From the start of the leg."""
        motors = self.motors
        along = self.estimate.along + (motors.moved[0] + motors.moved[1]) // 2 + motors.lag
        return self.estimate.wheel_um(1000 * self.cell_mm - along) + self._place
