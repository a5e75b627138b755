"""One of calibration's test motions. Wherever it ends, the robot is on no known cell."""

from math import degrees

from gridbot_core.protocol import calibration_messages as messages
from gridbot_core.protocol import states
from gridbot_firmware.activities.activity import Activity
from gridbot_firmware.motion.drive import BLOCKED, MOVING
from gridbot_firmware.motion.kinematics import Leg
from gridbot_firmware.units import ONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.kinematics import Kinematics
    from gridbot_firmware.motion.motor_drive import MotorDrive
    from gridbot_firmware.motion.robot import Robot


class CalibrationMotion(Activity):
    is_to_be_measured = True
    _top_mm_s = 0  # if it goes slower than the profile allows

    def __init__(
        self, robot: "Robot", number: int, drive: "MotorDrive", request: messages.MotionRequest
    ) -> None:
        super().__init__(robot, number)
        self.request, self.scales = request, drive.kinematics.scales
        self._drive = drive
        self._legs = self._plan(drive.kinematics, request)
        # A motor that runs alone may be wired wrongly, so no encoder may steer it.
        self._feedback = request.motion not in (messages.FIRST_MOTOR, messages.SECOND_MOTOR)
        self._readings_before = drive.motors.readings()
        self._result = states.STOPPED
        self.samples = bytearray()  # of each floor sensor in turn, if it records them
        self.felt: float | None = None  # the degrees that it turned, by a gyro with no calibration

    def start(self) -> None:
        super().start()
        if self.over:
            return
        self.moving = True
        try:
            self._robot.prepare_test(self.request.motion)
            if self._top_mm_s:
                self._drive.slow_to(self._top_mm_s)
            self._robot.begin_legs(self._legs, self._robot.clock.now(), self._feedback)
        except BaseException:
            self._finish(states.STOPPED)
            raise

    def hold(self) -> None:
        """There is no cell to halt on, and a motion in two parts would measure nothing."""
        self._finish(states.STOPPED)

    def tick(self, now: int, host_alive: bool) -> None:
        robot = self._robot
        if not host_alive:
            self.hold()
        elif robot.fault:
            self._finish(robot.fault)
        elif robot.motion != MOVING:
            self._finish(states.BLOCKED if robot.motion == BLOCKED else messages.DONE)

    def result(self) -> messages.MotionResult:
        readings = zip(self._drive.motors.readings(), self._readings_before)
        state = messages.MOVING if self.moving else self._result
        return messages.MotionResult(state, [now - before for now, before in readings])

    def _finish(self, result: str) -> None:
        if not self.over:
            self._result = result
            gyro = self._robot.instruments.get("gyro")
            if result == messages.DONE and gyro and gyro.is_ready():
                self.felt = degrees(gyro.take_angle() / ONE) / gyro.scale
            self.end(states.STOPPED, (states.BY_CALIBRATION,))

    def _plan(self, kinematics: "Kinematics", request: messages.MotionRequest) -> list[Leg]:
        motion, mm = request.motion, request.mm
        spin = kinematics.spin(4)
        if motion == messages.FIRST_MOTOR:
            return [Leg(mm, 0)]
        if motion == messages.SECOND_MOTOR:
            return [Leg(0, mm)]
        if motion == messages.STRAIGHT:
            return [kinematics.travel(direction, mm) for direction in ("N" if spin else "EN")]
        if motion == messages.SPIN and spin:
            return [spin]
        raise ValueError
