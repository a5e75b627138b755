"""The requests by which a script on the PC reads the senses, and uses the light and the button."""

from gridbot_core.limits import MAX_SERVO_ANGLE
from gridbot_core.protocol import driving_messages as messages
from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.fields import decode_number
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities import parts
from gridbot_firmware.activities.button_wait import ButtonWait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor


class DrivingRequests:
    def __init__(self, supervisor: "Supervisor") -> None:
        self._supervisor = supervisor
        self.verbs: Verbs = {
            verbs.SENSE: self._sense,
            verbs.READ: self._read,
            verbs.SERVO: self._servo,
            verbs.LIGHT: self._light,
            verbs.BUTTON: self._button,
        }

    def _sense(self, words: list[str]) -> str:
        robot, wait = self._supervisor.robot, self._supervisor.button_wait
        button = messages.NOT_WAITING
        if wait:
            button = messages.PRESSED if wait.pressed else messages.WAITING
        return messages.Senses(
            robot.heading,
            button,
            robot.senses_obstacles,
            robot.turning_circle_mm,
            parts.names(robot),
        ).encode()

    def _read(self, words: list[str]) -> str:
        self._require_standing()
        return " ".join(map(str, parts.read(self._supervisor.robot, words[0])))

    def _servo(self, words: list[str]) -> str:
        """Only within a run, whose end takes the signal away."""
        angle = decode_number(words[0], 0, MAX_SERVO_ANGLE)
        self._require_standing()
        if self._supervisor.activity.over:
            return "0"
        return str(parts.turn_servo(self._supervisor.robot, angle))

    def _light(self, words: list[str]) -> str:
        self._supervisor.require_host_in_charge()
        self._supervisor.robot.choose_light(decode_number(words[0], 0, 1) == 1 if words else None)
        return ""

    def _button(self, words: list[str]) -> str:
        self._require_standing()
        supervisor = self._supervisor
        supervisor.button_wait = ButtonWait(supervisor.robot, supervisor.stop)
        return ""

    def _require_standing(self) -> None:
        if self._supervisor.require_host_in_charge().moving:
            raise Refusal(refusals.BUSY)


def make(supervisor: "Supervisor", folder: str) -> "Verbs":
    return DrivingRequests(supervisor).verbs
