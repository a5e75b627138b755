"""The requests about a robot's gyro, floor sensors and battery."""

from gridbot_core.protocol import verbs
from gridbot_core.protocol.sensor_report import SensorReport
from gridbot_firmware.drivers.learning import LearningSensor
from gridbot_firmware.storage import sensors as stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor


class SensorRequests:
    def __init__(self, supervisor: "Supervisor", folder: str) -> None:
        self._supervisor, self._folder = supervisor, folder
        self.verbs: Verbs = {verbs.SENSORS: self._describe, verbs.LEARN: self._learn}

    def _describe(self, words: list[str]) -> str:
        """With a sensor's name, what has been learnt about it."""
        sensors = self._supervisor.robot.instruments
        if words:
            if not isinstance(sensors.get(words[0]), LearningSensor):
                raise ValueError
            return " ".join(sensors[words[0]].learnt)
        if (
            "gyro" in sensors
            and sensors["gyro"].trouble()
            and not self._supervisor.activity.is_busy()
        ):
            self._supervisor.require_rest()
            sensors["gyro"].prepare()  # it may have been plugged in, or set down, since
        names = sorted(sensors)
        troubles = [sensors[name].trouble() for name in names]
        mv = round(1000 * sensors["battery"].volts()) if "battery" in sensors else None
        return SensorReport(names, [word for word in troubles if word], mv).encode()

    def _learn(self, words: list[str]) -> str:
        self._supervisor.end_held_run()
        stored.store(self._supervisor.robot, self._folder, words[0], words[1:])
        return ""


def make(supervisor: "Supervisor", folder: str) -> "Verbs":
    return SensorRequests(supervisor, folder).verbs
