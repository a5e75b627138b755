"""What a judged program may use."""

import math
from dataclasses import dataclass

from gridbot._errors import InputError
from gridbot._text.quoting import described

MIB = 2**20
MAX_OUTPUT_BYTES = 64 * MIB
MAX_PROCESSES = 500


@dataclass(frozen=True)
class Limits:
    """The limits on each case."""

    seconds: float = 20.0  # on the wall clock, while the judge waits for the program
    idle_seconds: float = 2.0  # for which a program in a dialogue may neither compute nor speak
    memory_mib: float | None = None

    def __post_init__(self) -> None:
        require_positive("seconds", self.seconds)
        require_positive("idle_seconds", self.idle_seconds)
        if self.memory_mib is not None:
            require_positive("memory_mib", self.memory_mib)

    @property
    def stack_mib(self) -> int:
        """As on a contest's judge, recursion may take all the memory that is allowed."""
        return min(math.ceil(self.memory_mib or 256) + 8, 1024)


def require_positive(name: str, value: object) -> None:
    if not (isinstance(value, int | float) and 0 < value < math.inf):
        raise InputError(f"{name} must be a number above 0, not {described(value)}.")
