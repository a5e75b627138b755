"""The messages of calibration."""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.protocol.fields import decode_number, join_fields, split_fields
from gridbot_core.protocol.scales import decode_scales, encode_scales

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.scales import Scales

# The test motions.
FIRST_MOTOR = "first"
SECOND_MOTOR = "second"
STRAIGHT = "straight"  # on a gantry, east and then north
SPIN = "spin"  # 360 degrees
SURVEY = "survey"  # back, forward and half a turn, twice, over a strip of tape

SURVEY_LEGS = 6
SURVEY_SAMPLES = 120  # of each floor sensor on each leg
SAMPLES_A_REPLY = 90

# How a test motion stands, unless it was blocked or stopped, or the drive has a fault.
MOVING = "moving"
DONE = "done"


class CalibrationInfo:
    """The reply to `calibration`. `track_mm` is 0 without wheels.

    If the last test motion was seen through, `motion` and `mm` say what it was, and `tested` has
    the scales that it was made with. `felt` is its turn in degrees, by a gyro with no calibration.
    """

    def __init__(
        self, state: str, scales: "Scales", track_mm: float, cell_mm: int, longest_mm: int
    ) -> None:
        self.state = state
        self.scales = self.tested = scales
        self.track_mm = track_mm
        self.cell_mm = cell_mm
        self.longest_mm = longest_mm  # of a test motion
        self.motion, self.mm = "", 0
        self.felt: float | None = None

    def encode(self) -> str:
        sizes = f"{self.track_mm} {self.cell_mm} {self.longest_mm}"
        named = {"tested": encode_scales(self.tested).replace(" ", ",")}
        named["motion"], named["mm"] = self.motion, str(self.mm)
        if self.felt is not None:
            named["felt"] = f"{self.felt:.3f}"
        return join_fields(f"{self.state} {encode_scales(self.scales)} {sizes}", named)

    @staticmethod
    def decode(words: list[str]) -> "CalibrationInfo":
        plain, named = split_fields(words)
        state, first, second, turn, track, cell, longest = plain
        scales = decode_scales([first, second, turn])
        info = CalibrationInfo(state, scales, float(track), int(cell), int(longest))
        if "motion" in named:
            info.motion, info.mm = named["motion"], int(named["mm"])
            info.tested = decode_scales(named["tested"].split(","))
        info.felt = float(named["felt"]) if "felt" in named else None
        return info


class MotionRequest:
    """The request `test`."""

    def __init__(self, motion: str, mm: int) -> None:
        self.motion = motion
        self.mm = mm

    def encode(self) -> str:
        return f"{self.motion} {self.mm}"

    @staticmethod
    def decode(words: list[str]) -> "MotionRequest":
        motion, mm = words
        return MotionRequest(motion, decode_number(mm, 1, MAX_NUMBER))


class MotionResult:
    """The reply to `tested`. `changes` are of both encoders' counts, and then of their edges."""

    def __init__(self, state: str, changes: list[int]) -> None:
        self.state = state
        self.changes = changes

    def encode(self) -> str:
        return " ".join([self.state] + [str(change) for change in self.changes])

    @staticmethod
    def decode(words: list[str]) -> "MotionResult":
        state, *changes = split_fields(words)[0]
        return MotionResult(state, [int(change) for change in changes])
