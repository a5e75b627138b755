"""The board's side of `host calibrate`: test motions, and the stored corrections."""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.protocol import calibration_messages as messages
from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.fields import decode_number
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.protocol.scales import NewScales
from gridbot_firmware.activities.calibration_motion import CalibrationMotion
from gridbot_firmware.loading import load
from gridbot_firmware.storage.calibration import Calibration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor

_LONGEST_TEST_MM = 2000
_UNDER_WAY = messages.MotionResult(messages.MOVING, []).encode()  # made once, to leave no garbage


class CalibrationRequests:
    def __init__(self, supervisor: "Supervisor", folder: str) -> None:
        self._supervisor, self._robot = supervisor, supervisor.robot
        self._calibration = Calibration(self._robot, folder)
        self._drive = self._calibration.drive
        self._motion: CalibrationMotion | None = None
        self._longest_mm = min([_LONGEST_TEST_MM] + self._robot.travel_mm[:2])
        self.verbs: Verbs = {
            verbs.CALIBRATION: self._describe,
            verbs.CALIBRATE: self._save,
            verbs.TEST: self._test,
            verbs.TESTED: self._tested,
            verbs.SAMPLES: self._samples,
        }

    def _describe(self, words: list[str]) -> str:
        kinematics, motion = self._drive.kinematics, self._motion
        first, second, turn = kinematics.scales
        sizes = kinematics.track_mm, self._robot.cell_mm, self._longest_mm
        info = messages.CalibrationInfo(self._calibration.state, first, second, turn, *sizes)
        if motion and motion.result().state == messages.DONE:
            made = motion.request
            info = info.replace(
                motion=made.motion, mm=made.mm, tested=motion.scales, felt=motion.felt
            )
        return info.encode()

    def _save(self, words: list[str]) -> str:
        scales = NewScales.decode(words).scales
        self._supervisor.end_held_run()
        self._calibration.save(scales)
        return ""

    def _test(self, words: list[str]) -> str:
        request, supervisor = messages.MotionRequest.decode(words), self._supervisor
        if request.mm > self._longest_mm:
            raise ValueError
        supervisor.require_rest()
        kind = CalibrationMotion
        if request.motion == messages.SURVEY:
            kind = load("activities.floor_survey").FloorSurvey
        motion = kind(self._robot, supervisor.activity.number, self._drive, request)
        supervisor.begin(motion)
        self._motion = motion
        motion.start()
        return ""

    def _tested(self, words: list[str]) -> str:
        if self._motion is None:
            raise Refusal(refusals.IDLE)
        return _UNDER_WAY if self._motion.moving else self._motion.result().encode()

    def _samples(self, words: list[str]) -> str:
        """What the last motion recorded, from an offset on. Nothing after the end."""
        if self._motion is None:
            raise Refusal(refusals.IDLE)
        start = decode_number(words[0], 0, MAX_NUMBER)
        page = bytes(self._motion.samples[start : start + messages.SAMPLES_A_REPLY])
        return page.hex() if page else ""  # MicroPython's hex() of no bytes is not a string


def make(supervisor: "Supervisor", folder: str) -> "Verbs":
    return CalibrationRequests(supervisor, folder).verbs
