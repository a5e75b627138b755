"""The test motion that takes the floor sensors over a strip of tape, and records what they read."""

from gridbot_core.limits import MAX_FLOOR_READING
from gridbot_core.protocol.calibration_messages import SURVEY_LEGS, SURVEY_SAMPLES
from gridbot_firmware.activities.calibration_motion import CalibrationMotion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.calibration_messages import MotionRequest
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.motion.kinematics import Kinematics, Leg

_TOP_MM_S = 70
_EVERY_MS = 15


class FloorSurvey(CalibrationMotion):
    """Back, forward and half a turn, twice. Each leg has SURVEY_SAMPLES, evenly spread."""

    def _plan(self, kinematics: "Kinematics", request: "MotionRequest") -> "list[Leg]":
        half_turn = kinematics.spin(2)
        if half_turn is None or "line" not in self._robot.instruments:
            raise ValueError
        self._floor: FloorSensors = self._robot.instruments["line"]
        self._next_ms = 0
        back, forward = kinematics.travel("N", -request.mm), kinematics.travel("N", request.mm)
        back.forward = 0
        # Driving by time is right only at the speed at which it was calibrated.
        self._top_mm_s = 0 if self._drive.estimated else _TOP_MM_S
        return [back, forward, half_turn] * 2

    def tick(self, now: int, host_alive: bool) -> None:
        super().tick(now, host_alive)
        robot_now = self._robot.clock.now()
        if robot_now < self._next_ms and not self.over:
            return
        self._next_ms = robot_now + _EVERY_MS
        floor, legs_done = self._floor, SURVEY_LEGS - self._drive.legs_to_go(robot_now)
        missing = round(legs_done * SURVEY_SAMPLES) - len(self.samples) // floor.count
        if missing > 0:
            readings = bytes([floor.read(index, MAX_FLOOR_READING) for index in range(floor.count)])
            self.samples.extend(readings * missing)
