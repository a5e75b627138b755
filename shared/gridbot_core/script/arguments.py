"""Checks on the values that a script passes to its calls."""

from gridbot_core.limits import MAX_CELL_MM
from gridbot_core.rules.grid import direction_named
from gridbot_core.script.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SLOWEST = 0.01  # cells a second
_LONGEST_SHOWN = 40


def shown(value: object) -> str:
    """The value for a message, cut short if it is long."""
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_SHOWN:
        return f"a number of more than {_LONGEST_SHOWN} digits"
    text = repr(value)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


def compass(direction: object) -> str:
    letter = direction_named(direction)
    if not letter:
        raise InputError(f"{shown(direction)} is not a direction: use N, E, S or W.")
    return letter


def whole_number(value: "Any", what: str, least: int, most: int) -> int:
    """`value` as an int. 3.0 passes, and so do NumPy's numbers."""
    try:
        if value == int(value) and least <= value <= most:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{what} must be a whole number from {least} to {most}, not {shown(value)}.")


def beat_us_of(speed: object) -> int:
    """The time for a cell at the `speed` of `connect`, or 0 for as fast as can be."""
    if speed is None or speed == "max":
        return 0
    if not (isinstance(speed, (int, float)) and speed >= _SLOWEST):
        raise InputError(
            f"the speed must be at least {_SLOWEST} cells a second, not {shown(speed)}."
        )
    return round(1_000_000 / speed)


def cell_mm_of(cell: object) -> int:
    """The `cell` of `connect`, or 0 for the profile's."""
    return 0 if cell is None else whole_number(cell, "the cell size in mm", 1, MAX_CELL_MM)
