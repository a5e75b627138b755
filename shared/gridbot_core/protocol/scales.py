"""A calibration's scales: the request `calibrate`, and a line of the stored calibration."""

from gridbot_core.limits import MAX_SCALE, MIN_SCALE
from gridbot_core.protocol.fields import decode_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # What the first motor's, the second motor's and a turn's distances are multiplied by.
    Scales = tuple[float, float, float]

APPLIED = "applied"  # the state of the stored file. Any other is the refusal that it met.

_ONE = 1_000_000  # scales are stored and sent in millionths


def encode_scale(scale: float) -> str:
    return str(round(scale * _ONE))


def decode_scale(word: str) -> float:
    return decode_number(word, int(MIN_SCALE * _ONE), int(MAX_SCALE * _ONE)) / _ONE


def encode_scales(scales: "Sequence[float]") -> str:
    return " ".join([encode_scale(scale) for scale in scales])


def decode_scales(words: list[str]) -> "Scales":
    first, second, turn = [decode_scale(word) for word in words]
    return first, second, turn
