"""What `import gridbot` gives a script on the board."""

from gridbot_core import __version__
from gridbot_core.limits import MAX_CELL_MM
from gridbot_firmware.loading import load
from gridbot_firmware.scripts.board import Board, whole_number
from gridbot_firmware.scripts.errors import BoardError, GridbotError, InputError, RunError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.scripts.guard import Guard

__all__ = [
    "Board",
    "BoardError",
    "ChipsGame",
    "GridbotError",
    "InputError",
    "RunError",
    "__version__",
    "connect",
    "plan_sapper",
    "solve_chips",
]

_guards: "list[Guard]" = []  # that of the script which is running, if one is


def connect(
    port: object = "auto",
    *,
    speed: "Any" = None,
    cell: int | None = None,
    at_start: bool = False,
    force: bool = False,
    lines: bool = False,
    baud: int = 0,
    world: object = None,
    ask: object = None,
    tell: object = None,
    take_over: bool = False,
) -> Board:
    """The robot itself. It takes the PC's arguments, and passes over those that are for a link."""
    if not _guards:
        raise BoardError("this script has ended. Run it again from `import gridbot` on.")
    guard = _guards[0]
    script = guard.script
    if world is not None:
        raise InputError("a world is for a robot that is simulated on the PC. Use connect().")
    if port == "sim" and not guard.robot.simulated:
        raise InputError('connect("sim") would drive the real robot here. Use connect().')
    if speed not in (None, "max") and not (isinstance(speed, (int, float)) and speed >= 0.01):
        raise InputError(f"the speed must be at least 0.01 cells a second, not {speed!r}.")
    if cell is not None:
        cell = whole_number(cell, "the cell size in mm", 1, MAX_CELL_MM)
    if not script.run:  # Once the robot has moved, another connect() goes on as the first began.
        head = script.text.head
        script.text.head = head.replace(
            cell_mm=cell or head.cell_mm,
            lines=head.lines or bool(lines),
            beat_us=head.beat_us if speed in (None, "max") else round(1_000_000 / speed),
        )
    script.text.force = script.text.force or bool(force)
    return Board(guard)


def has_script() -> bool:
    return bool(_guards)


def set_guard(guard: "Guard | None") -> None:
    """Make `connect` serve another script, or none. The last script is over."""
    while _guards:
        last = _guards.pop()
        last.close()
        last.script.finish(False)
    if guard:
        _guards.append(guard)


def _from_games(name: str) -> "Callable[..., Any]":
    """The games' code is loaded at the first call, since most scripts only drive."""
    return lambda *values, **named: getattr(load("scripts.games"), name)(*values, **named)


ChipsGame = _from_games("ChipsGame")
plan_sapper = _from_games("plan_sapper")
solve_chips = _from_games("solve_chips")


def __getattr__(name: str) -> "Any":
    raise AttributeError(f"on a board, gridbot has no {name}")
