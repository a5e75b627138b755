"""A calibration's scales: the factors for each motor's travel, and for a turn's."""

from gridbot_core.limits import MAX_SCALE, MIN_SCALE
from gridbot_core.protocol.codec import Message, field, message
from gridbot_core.protocol.fields import decode_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    Scales = tuple[float, float, float]

APPLIED = "applied"  # the state of the stored file. Any other is the refusal that it met.

_ONE = 1_000_000  # scales are stored and sent in millionths

SCALE = (
    lambda scale: str(round(scale * _ONE)),
    lambda word: decode_number(word, int(MIN_SCALE * _ONE), int(MAX_SCALE * _ONE)) / _ONE,
)


@message
class NewScales(Message):
    """The factors for each motor's travel, and for a turn's."""

    first: float = field(SCALE)
    second: float = field(SCALE)
    turn: float = field(SCALE)

    @property
    def scales(self) -> "Scales":
        return self.first, self.second, self.turn
