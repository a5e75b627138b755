"""What `import gridbot` gives a script on the board."""

from gridbot_core import __version__
from gridbot_core.script import errors
from gridbot_core.script.arguments import beat_us_of, cell_mm_of, check_port
from gridbot_core.script.board import Board
from gridbot_core.script.errors import BoardError, InputError, RunError
from gridbot_firmware.loading import load
from gridbot_firmware.scripts.robot import GuardedRobot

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

GridbotError = errors.GridbotError, InputError  # for `except`: here an InputError is not the first

_guards: "list[Guard]" = []  # that of the script which is running, if one is


def connect(
    port: object = "auto",
    *,
    speed: object = None,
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
    check_port(port, world, guard.robot.simulated)
    beat_us, cell_mm = beat_us_of(speed), cell_mm_of(cell)
    if not script.run:  # Once the robot has moved, another connect() goes on as the first began.
        head = script.text.head
        script.text.head = head.replace(
            cell_mm=cell_mm or head.cell_mm,
            lines=head.lines or bool(lines),
            beat_us=beat_us or head.beat_us,
        )
    script.text.force = script.text.force or bool(force)
    return Board(GuardedRobot(guard))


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
