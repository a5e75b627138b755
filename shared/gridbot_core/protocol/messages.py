"""The messages about a board and its runs, for both ends of the link and for stored files."""

from gridbot_core.limits import MAX_CELL_MM, MAX_NUMBER
from gridbot_core.protocol import states
from gridbot_core.protocol.codec import (
    FLAG,
    NUMBER,
    WORD,
    WORDS,
    Message,
    between,
    field,
    listed,
    message,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gridbot_core.rules.grid import Cell

ENDLESS = -1  # in place of a run's number of commands
_LONGEST_LABEL = 16

# The features that not every board has.
SCRIPTS = "scripts"  # it runs and stores scripts
SCRIPTS_ON_HOST = "scripts-on-host"  # it is simulated on a PC, and leaves them to its host
RECORDS = "records"  # it has motors, and keeps samples of its motion
SENSORS = "sensors"  # it has a gyro, floor sensors or a battery to measure


def _read_label(word: str) -> str:
    if len(word) > _LONGEST_LABEL:
        raise ValueError
    return word


@message
class Greeting(Message):
    """The reply to `hello`. Its first three words are the same in every protocol."""

    protocol: int = field(NUMBER)
    version: str = field(WORD)
    boot_id: str = field(WORD)
    features: "Sequence[str]" = field(listed(WORD), default=(), named="supports")


@message
class About(Message):
    """The reply to `about`."""

    profile: str = field(WORD, named="profile")
    simulated: bool = field(FLAG, named="simulated")
    estimated: bool = field(FLAG, named="estimated")
    cell_mm: int = field(NUMBER, named="cell")
    travel_mm: "Sequence[int]" = field(listed(NUMBER, 4), named="travel")  # N, E, S, W, or none
    has_button: bool = field(FLAG, named="button")
    trouble: str = field(WORD, named="trouble")  # the refusal that the button last met, if any


@message
class NewRun(Message):
    """The request `new`, which is also the head of a stored program."""

    game: str = field(WORD)
    commands: int = field(between(ENDLESS, MAX_NUMBER))
    beat_us: int = field(between(0, MAX_NUMBER))  # a simulated robot's time for a cell, or 0
    cell_mm: int = field(between(0, MAX_CELL_MM))  # 0 for the profile's
    label: str = field(("%s", _read_label))  # the host's checksum of the field and the program
    size: "Sequence[int] | None" = field(listed(NUMBER, 2), default=None, named="size")
    lines: bool = field(FLAG, default=False, named="lines")  # follow a grid of tape
    forced: bool = field(FLAG, default=False, named="forced")  # start even on a flat battery


@message
class RunCreated(Message):
    """The reply to `new`: the run's number, and the beat that the robot will keep."""

    run: int = field(NUMBER)
    beat_us: int = field(NUMBER)
    blind: bool = field(FLAG, default=False, named="blind")  # it has motors, and senses no wall
    in_a_world: bool = field(FLAG, default=False, named="world")  # a simulated one


@message
class RunInfo(Message):
    """The reply to `run`: what a new host needs to resume."""

    game: str = field(WORD)
    label: str = field(WORD)
    taken: int = field(NUMBER)  # commands received
    beat_us: int = field(NUMBER)


@message
class Status(Message):
    """The reply to `poll`, and to every request that feeds or steers a run."""

    run: int = field(NUMBER)
    state: str = field(WORD)
    x: int = field(NUMBER, default=0)  # of the last cell reached
    y: int = field(NUMBER, default=0)
    on_cell: bool = field(FLAG, default=False)  # the robot has not left it since
    steps: int = field(NUMBER, default=0)
    done: int = field(NUMBER, default=0)  # commands finished
    room: int = field(NUMBER, default=0)  # commands that the board can take now
    detail: "Sequence[str]" = field(WORDS, default=(), rest=True)  # which the methods below read
    # Once a run is over: the robot saw its cell on the floor, and why it drove without its gyro.
    seen: bool = field(FLAG, default=False, named="seen")
    warning: str = field(WORD, default="", named="warning")
    # And how far from that cell the robot is likely to be, and whether that may be another cell.
    error_mm: int = field(NUMBER, default=0, named="error")
    unsure: bool = field(FLAG, default=False, named="unsure")

    @property
    def cell(self) -> "Cell":
        return self.x, self.y

    def stop_reason(self) -> str:
        return self.detail[0] if self.state == states.STOPPED else ""

    def fault(self) -> str:
        """The name of the drive's fault that stopped the robot, or nothing."""
        return self.detail[1] if self.stop_reason() == states.BY_FAULT else ""

    def hit(self) -> tuple[int, int]:
        """The millionths of a second into the step, and the radar, counted from 1."""
        return int(self.detail[0]), int(self.detail[1])

    def was_blocked(self) -> bool:
        """Did plain driving's last command end at an obstacle?"""
        return states.BLOCKED in self.detail
