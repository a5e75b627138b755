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
from gridbot_firmware.motion.motor_drive import MotorDrive
from gridbot_firmware.motion.steer import Steering
from gridbot_firmware.units import QUARTER_TURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.gyro import Gyro
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.drivers.sonar import Sonar
    from gridbot_firmware.motion.inertia import Inertia
    from gridbot_firmware.motion.lines import Lines
    from gridbot_firmware.motion.motor_drive import Legs
    from gridbot_firmware.motion.motors import Motors
    from gridbot_firmware.motion.ranging import Ranging
    from gridbot_firmware.motion.walls import Walls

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
        self._radius = 0  # of the body, if the profile gives it
        self._odometer = 0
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
        gyro = gyro if gyro and gyro.ready else None
        self.estimate = Estimate(self.kinematics, cell_mm, self.estimated, gyro, False)
        room = 500 * cell_mm - self._radius
        if not self._radius or room < 500 * CLEARANCE_MM:
            room = 0  # It is not known to fit between walls.
        if self._sonar:
            self._ranging = self._make_ranging(self._sonar, self._radius, room)
        if room and (self._sonar or self._bumper):
            self._walls = self._make_walls(self.estimate, room / 1000, self.exact)
        return own_beat_us

    def follow_lines(self) -> int:
        floor = self._floor
        if floor is None or floor.count < 2:
            return super().follow_lines()
        if floor.calibration is None:
            raise Refusal(faults.LINE_UNCALIBRATED)
        module, gyro = load("motion.lines"), self.estimate.gyro
        self.estimate = Estimate(self.kinematics, self.cell_mm, self.estimated, gyro, True)
        top = self._usual_top * (1 if self.motors.spare_speed else 0.55)
        self._lines = lines = module.Lines(floor, floor.calibration, self.estimate, top)
        self._walls, floor.on_lines = None, True
        self.slow_to(lines.top_mm_s)
        return self._set_beat(2 + module.MOST_AIM / QUARTER_TURN, lines.longest_move_mm)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        # A paced run lasts so long that the gyro's bias changes. It has time to spare, so the
        # robot waits on each cell, where the bias is learnt anew and no error builds up.
        if paced and self.estimate.gyro and not self._lines:
            onward = False
        stages = [] if self.rolling else [self._face(direction), self._listen(now)]
        stages.append(self._travel(direction))
        self._begin(stages, onward, due if paced else None)

    def turn(self, direction: str, now: int) -> None:
        self._begin([self._face(direction)], False, None)

    def look(self, now: int) -> int:
        if not self._sonar:
            return MOVED
        ahead = DIRECTIONS[self.estimate.facing % 4]
        self._begin([self._face(ahead), self._listen(now)], False, None)
        return MOVING

    def watch(self, now: int) -> None:
        leg = self._leg
        if self._ms:
            self._odometer += (self.motors.moved[0] + self.motors.moved[1]) // 2
            if self._gyro and self._gyro.working:
                if self._powered:
                    self._gyro.sample()
                else:
                    self._gyro.stand()
        if not self._looks:
            return
        if self._lines and self._steering:
            self._lines.read(now)
        if self._ranging and self._stages:
            if leg and leg.turn and now < self.ramp.end:
                self._ranging.sonar.forget()
            else:
                earshot = self._ranging.earshot(self.estimate)
                self._ranging.sonar.listen(self._odometer, earshot, now)
        if self._bumper and leg:
            if self._goes_forward() and self._bumper.touched():
                self._bump(now)
            elif self._walls and self._walls.pressed and not self._bumper.still_touched():
                self._walls.release(self._odometer)

    def locate(self) -> None:
        estimate, lines, inertia = self.estimate, self._lines, self._inertia
        if not self._steering:
            return
        if self._ms:
            estimate.move(self.motors.moved[0], self.motors.moved[1], self._ms * self._powered)
            self._steering.take_turn(self._leg)
            if inertia and inertia.working:
                inertia.follow(estimate, self._leg, self.ramp, self._ms)
        if not self._looks:
            return
        if lines and lines.ms:
            if self._goes_forward():
                lines.follow(self._odometer, self._onward)
            if not (inertia and inertia.working) and self._outcome != BLOCKED:
                lines.check_lift(self._odometer, self._powered, self._due is not None)
            lines.done(self._odometer)
        if self._leg and estimate.spread_due():
            estimate.spread()
            if lines:
                lines.weigh()

    def steer(self, now: int) -> None:
        leg, lines = self._leg, self._lines
        if not leg:
            return
        forward = self._goes_forward()
        if self._steering and self._ms:
            self._steering.steer(leg, self._place, forward, lines, self._ms)
        if forward and lines and abs(lines.moved_along) > _WORTH_A_LEG:
            lines.moved_along = 0
            self._end_leg_at(self._mm_to_next_cell(), now)
        if forward and self._ranging and self._looks:
            self._ranging.check_skid()
            gap = self._ranging.sonar.thing - self._odometer
            gap -= self.ramp.goal - self._place + self.motors.lag
            if gap < 0:
                self._retreat(now, False)
            elif gap < 1000 * self.cell_mm:
                self.brake(now)  # this cell is free, but the next is not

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
        elif not quarters:
            return
        estimate.face(quarters)
        angle = self._steering.begin_spin(self._lines.aim() if self._lines else 0)
        if abs(angle) > _WORTH_A_TURN:
            yield self.kinematics.spin(angle / QUARTER_TURN)
        estimate.spread()
        if self._lines:
            self._lines.weigh()
        yield None  # Each piece of reckoning in floats gets a pass of its own.

    def _listen(self, now: int) -> "Legs":
        """Stand until the sonar knows whether the next cell is free."""
        if not self._ranging:
            return
        sonar, estimate = self._ranging.sonar, self.estimate
        sonar.forget_if_old(now)
        while not sonar.heard:
            yield None
        back = self._ranging.blind_by(estimate)
        if back > _WORTH_A_LEG and self._due is None:
            yield self.kinematics.shift(-back / 1000)
            sonar.forget()
            while not sonar.heard:
                yield None
        ahead = sonar.thing - self._odometer
        self.range_mm = ahead // 1000 if sonar.echoes else None
        if self._walls and sonar.echoes and sonar.agreed:
            self._walls.sight(ahead)
            yield None
        if estimate.along + ahead < 1000 * self.cell_mm:
            self._outcome = BLOCKED

    def _travel(self, direction: str) -> "Legs":
        if self._outcome == BLOCKED:
            return
        estimate, lines, walls, sonar = self.estimate, self._lines, self._walls, self._sonar
        self.seen = False
        if lines:
            lines.begin_move()
        # A robot that rolls needs half a cell to stop in.
        yield self.kinematics.travel(direction, max(self._mm_to_next_cell(), 0.55 * self.cell_mm))

        blocked = self._outcome == BLOCKED
        if not blocked:
            if lines:
                lines.arrive()
                self.seen = True
            estimate.enter_next_cell()
        if not self.rolling:
            estimate.spread()
            if lines:
                lines.weigh()
            if walls:
                yield None
                ahead = walls.take_bump(self._odometer)
                if sonar:
                    ahead = sonar.thing - self._odometer if sonar.echoes and sonar.agreed else None
                if ahead is not None:
                    cells = walls.sight(ahead)
                    if blocked:
                        walls.check_block(cells, not sonar)
                if blocked and abs(estimate.along) > _WORTH_A_LEG:
                    yield None
                    yield self.kinematics.shift(-(estimate.along + self.motors.lag) / 1000)
        if walls and not estimate.sure:
            walls.give_up()

    def _bump(self, now: int) -> None:
        if self._walls:
            self._walls.press(self._odometer)
        if self._inertia:
            self._inertia.excuse(self.ramp.speed)
        self._retreat(now, True)

    def _mm_to_next_cell(self) -> float:
        """From the start of the leg."""
        left = 1000 * self.cell_mm - self.estimate.along - self.motors.lag
        return self.estimate.wheel_mm(left) + self._place / 1000
