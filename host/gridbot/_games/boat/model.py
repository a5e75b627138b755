"""The boat's field and commands."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot._games.arguments import (
    as_input_error,
    each_checked,
    field_size,
    parts_of,
    whole_number,
)
from gridbot_core.limits import MAX_RADARS
from gridbot_core.rules import boat
from gridbot_core.rules.radar import FULL_SIZE, check_square
from gridbot_core.rules.radar import Radar as Radar  # noqa: PLC0414 - gridbot exports it from here

NO_SOLUTION = "No solution"


@dataclass(frozen=True, init=False, repr=False)
class Field:
    """The radars on a field of `size` cells: its width and its height, each from 2 to 40.

    A radar is a Radar, or its four numbers. `str(field)` is the text of BOAT.DAT.
    """

    radars: tuple[Radar, ...]
    size: tuple[int, int] = FULL_SIZE

    def __init__(
        self, radars: Iterable[Radar | Iterable[int]] = (), size: tuple[int, int] = FULL_SIZE
    ) -> None:
        size = field_size(size)
        checked = each_checked(radars, "radar", lambda radar: radar_on(size, radar))
        if len(checked) > MAX_RADARS:
            raise InputError(f"{len(checked)} radars are past the limit of {MAX_RADARS}.")
        object.__setattr__(self, "radars", tuple(checked))
        object.__setattr__(self, "size", size)

    @property
    def goal(self) -> tuple[int, int]:
        """The cell that the boat must reach: the north-east corner."""
        return boat.goal(self.size)

    def __repr__(self) -> str:
        if self.size == FULL_SIZE:
            return f"Field(radars={self.radars!r})"
        return f"Field(radars={self.radars!r}, size={self.size!r})"

    def __str__(self) -> str:
        lines = [] if self.size == FULL_SIZE else ["size {} {}".format(*self.size)]
        lines.append(str(len(self.radars)))
        lines += (" ".join(map(str, radar.numbers())) for radar in self.radars)
        return "\n".join(lines) + "\n"


def radar_on(size: tuple[int, int], radar: object) -> Radar:
    """A Radar or its four numbers, checked against a field of that size."""
    numbers = radar.numbers() if isinstance(radar, Radar) else radar
    parts = parts_of(numbers, "a radar", "x", "y", "tip_x", "tip_y")
    x, y, tip_x, tip_y = (whole_number(part, "one of its numbers") for part in parts)
    with as_input_error():
        check_square(x, y, max(abs(tip_x - x), abs(tip_y - y)), size)
    return Radar(x, y, tip_x, tip_y)


class BoatCommand(NamedTuple):
    """Go toward `direction` (N, E, S or W) until the cell (x, y)."""

    direction: str
    x: int
    y: int

    def __str__(self) -> str:
        return f"{self.direction} {self.x} {self.y}"
