"""The messages of calibration."""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.protocol.codec import NUMBER, WORD, Message, between, each, field, listed, message
from gridbot_core.protocol.scales import SCALE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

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


@message
class CalibrationInfo(Message):
    """The scales in use. The named fields are of the last test motion, if it reached its end."""

    state: str = field(WORD)  # `applied`, or why no calibration is
    first: float = field(SCALE)
    second: float = field(SCALE)
    turn: float = field(SCALE)
    track_mm: float = field(("%s", float))  # between the wheels, or 0
    cell_mm: int = field(NUMBER)
    longest_mm: int = field(NUMBER)  # that a test motion may have
    motion: str = field(WORD, default="", named="motion")
    mm: int = field(NUMBER, default=0, named="mm")
    tested: "Sequence[float]" = field(listed(SCALE, 3), default=(), named="tested")  # its scales
    felt: float | None = field(("%.3f", float), default=None, named="felt")  # the gyro's degrees

    @property
    def scales(self) -> "Scales":
        return self.first, self.second, self.turn


@message
class MotionRequest(Message):
    """A test motion."""

    motion: str = field(WORD)  # `first`, `second`, `straight`, `spin` or `survey`
    mm: int = field(between(1, MAX_NUMBER))


@message
class MotionResult(Message):
    """How a test motion is going."""

    state: str = field(WORD)
    changes: list[int] = field(each(NUMBER), rest=True)  # of both encoders' counts, then edges
