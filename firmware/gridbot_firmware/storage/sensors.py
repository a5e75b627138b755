"""What has been learnt about the sensors. Each has a file: whose it is, and then its figures."""

from gridbot_core import versions
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.drivers.learning import LearningSensor
from gridbot_firmware.storage.files import Reader, Writer, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.robot import Robot


def apply_stored(robot: "Robot", folder: str) -> None:
    """A sensor stays uncalibrated if its file is missing, damaged, newer, or another's."""
    for name, sensor in robot.instruments.items():
        if isinstance(sensor, LearningSensor):
            try:
                reader = Reader(folder, name, versions.SENSOR_CALIBRATION)
                if reader.line() == robot.name + " " + sensor.identity:
                    sensor.learn((reader.line() or "").split())
            except (Refusal, ValueError):
                pass


def store(robot: "Robot", folder: str, name: str, words: list[str]) -> None:
    """Apply these figures and keep them. With none, forget what was learnt."""
    sensor = robot.instruments.get(name)
    if not isinstance(sensor, LearningSensor):
        raise ValueError  # noqa: TRY004 - the request makes no sense
    before = sensor.learnt
    sensor.learn(words)
    try:
        if words:
            with Writer(folder, name, versions.SENSOR_CALIBRATION) as writer:
                writer.line(robot.name + " " + sensor.identity)
                writer.line(" ".join(words))
                writer.finish()
        else:
            remove(folder + "/" + name)
    except OSError:
        sensor.learn(before)
        raise
