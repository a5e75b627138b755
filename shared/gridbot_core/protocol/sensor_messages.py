"""What is learnt about a sensor, as it is sent and stored. Only a board that has one loads this."""

from gridbot_core.limits import MAX_FLOOR_READING
from gridbot_core.protocol.fields import decode_number, decode_numbers, encode_numbers
from gridbot_core.protocol.scales import decode_scale, encode_scale

# With these, the longest calibration still fits one request.
MAX_AHEAD_MM = 999
MAX_ASIDE_MM = 99
MAX_TAPE_MM = 99


class GyroCalibration:
    """`scale` is what the gyro's reading is multiplied by."""

    def __init__(self, scale: float) -> None:
        self.scale = scale

    def encode(self) -> str:
        return encode_scale(self.scale)

    @staticmethod
    def decode(words: list[str]) -> "GyroCalibration":
        (word,) = words
        return GyroCalibration(decode_scale(word))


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


class LineCalibration:
    """`tape_mm` is the tape's width as the sensors see it."""

    def __init__(self, tape_mm: int, sensors: list[FloorSensor]) -> None:
        self.tape_mm = tape_mm
        self.sensors = sensors

    def encode(self) -> str:
        words = [encode_numbers((s.ahead_mm, s.right_mm, s.light, s.dark)) for s in self.sensors]
        return " ".join([str(self.tape_mm)] + words)

    @staticmethod
    def decode(words: list[str]) -> "LineCalibration":
        sensors = [FloorSensor(*decode_numbers(word, 4)) for word in words[1:]]
        if not sensors:
            raise ValueError
        return LineCalibration(decode_number(words[0], 1, MAX_TAPE_MM), sensors)
