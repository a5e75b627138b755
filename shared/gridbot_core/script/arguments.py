"""Checks on the values that a script passes to its calls."""

from gridbot_core.limits import MAX_CELL_MM, MAX_SERVO_ANGLE
from gridbot_core.rules.grid import DIRECTIONS, direction_named
from gridbot_core.script.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SLOWEST = 0.01  # cells a second
_LONGEST_SHOWN = 40
_SIDES = ("ahead", "right", "behind", "left")  # clockwise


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


def toward(side: object, heading: str) -> str:
    """The direction of that side of a robot. A compass letter will do for a side."""
    name = str(side).lower()
    if name in _SIDES:
        return DIRECTIONS[(DIRECTIONS.index(heading) + _SIDES.index(name)) % 4]
    letter = direction_named(side)
    if not letter:
        raise InputError(
            f'{shown(side)} is not a side: use "ahead", "left", "right", "behind", N, E, S or W.'
        )
    return letter


def servo_angle(angle: "Any") -> int:
    try:
        if 0 <= angle <= MAX_SERVO_ANGLE:
            return int(angle + 0.5)
    except (TypeError, ValueError):
        pass
    raise InputError(f"the angle must be a number from 0 to {MAX_SERVO_ANGLE}, not {shown(angle)}.")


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


def check_port(port: object, world: object, simulated: bool) -> None:
    """For the `connect` of a script that is given its robot."""
    if world is not None:
        raise InputError("a script is given its world along with its robot. Use connect().")
    if port == "sim" and not simulated:
        raise InputError('connect("sim") would drive the real robot here. Use connect().')
