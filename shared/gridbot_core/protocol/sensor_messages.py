"""What is learnt about a sensor, as it is sent and stored. Only a board that has one loads this."""

from gridbot_core.limits import MAX_FLOOR_READING
from gridbot_core.protocol.codec import Message, between, each, field, message
from gridbot_core.protocol.fields import decode_numbers, encode_numbers
from gridbot_core.protocol.scales import SCALE

# With these, the longest calibration still fits one request.
MAX_AHEAD_MM = 999
MAX_ASIDE_MM = 99
MAX_TAPE_MM = 99


@message
class GyroCalibration(Message):
    """What the gyro's reading is multiplied by."""

    scale: float = field(SCALE)


class FloorSensor:
    """Its place from the middle of the axle, and what it reads on the floor and on the tape."""

    def __init__(self, ahead_mm: int, right_mm: int, light: int, dark: int) -> None:
        if not (0 < ahead_mm <= MAX_AHEAD_MM and abs(right_mm) <= MAX_ASIDE_MM):
            raise ValueError
        if light == dark or min(light, dark) < 0 or max(light, dark) > MAX_FLOOR_READING:
            raise ValueError
        self.ahead_mm = ahead_mm
        self.right_mm = right_mm
        self.light = light
        self.dark = dark


def thresholds(light: int, dark: int) -> tuple[int, int]:
    """The readings past which a sensor turns dark, and turns light again."""
    return light + (dark - light) * 17 // 32, light + (dark - light) * 15 // 32


_FLOOR_SENSOR = (
    lambda sensor: encode_numbers((sensor.ahead_mm, sensor.right_mm, sensor.light, sensor.dark)),
    lambda word: FloorSensor(*decode_numbers(word, 4)),
)


@message
class LineCalibration(Message):
    """The tape's width as the sensors see it, and each one as `AHEAD,RIGHT,LIGHT,DARK`."""

    tape_mm: int = field(between(1, MAX_TAPE_MM))
    sensors: list[FloorSensor] = field(each(_FLOOR_SENSOR), rest=True)
