"""Single words of messages and stored files. A word that does not fit raises ValueError."""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.rules.grid import STEP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # A direction, then a number of cells or the cell to go to.
    Command = tuple[str, list[int]]


def decode_number(word: str, low: int, high: int) -> int:
    number = int(word)
    if not low <= number <= high:
        raise ValueError
    return number


def encode_numbers(numbers: "Sequence[int]") -> str:
    """A word such as 3,-4."""
    return ",".join([f"{number:d}" for number in numbers])


def decode_numbers(word: str, count: int) -> list[int]:
    parts = word.split(",")
    if len(parts) != count:
        raise ValueError
    return [decode_number(part, -MAX_NUMBER, MAX_NUMBER) for part in parts]


def encode_command(direction: str, numbers: "Sequence[int]") -> str:
    """A word such as N3 or N0,39."""
    return direction + encode_numbers(numbers)


def decode_command(word: str, count: int) -> "Command":
    if word[:1] not in STEP:
        raise ValueError
    return word[0], decode_numbers(word[1:], count)
