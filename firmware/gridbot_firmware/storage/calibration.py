"""The stored calibration: the fingerprint of its profile, and then the scales."""

from gridbot_core import versions
from gridbot_core.protocol import refusals
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.protocol.scales import APPLIED, NewScales
from gridbot_firmware.motion.motor_drive import MotorDrive
from gridbot_firmware.storage.files import Reader, Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.scales import Scales
    from gridbot_firmware.motion.robot import Robot

_FILE = "calibration"


class Calibration:
    """Applies the stored calibration to the robot at once, if it was made for this profile."""

    def __init__(self, robot: "Robot", folder: str) -> None:
        assert isinstance(robot.drive, MotorDrive)
        self.drive = robot.drive
        self._fingerprint, self._folder = robot.fingerprint, folder
        self.state = self._load()

    def save(self, scales: "Scales") -> None:
        with Writer(self._folder, _FILE, versions.CALIBRATION) as writer:
            writer.line(self._fingerprint)
            writer.line(NewScales(*scales).encode())
            writer.finish()
        self.drive.kinematics.scales, self.state = scales, APPLIED

    def _load(self) -> str:
        try:
            reader = Reader(self._folder, _FILE, versions.CALIBRATION)
            if reader.line() != self._fingerprint:
                return refusals.FOREIGN
            self.drive.kinematics.scales = NewScales.decode((reader.line() or "").split()).scales
        except Refusal as refusal:
            return str(refusal)
        except ValueError:
            return refusals.DAMAGED
        return APPLIED
