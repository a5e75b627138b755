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
    """The firmware, and its features."""

    protocol: int = field(NUMBER)
    version: str = field(WORD)
    boot_id: str = field(WORD)
    features: "Sequence[str]" = field(listed(WORD), default=(), named="supports")


@message
class About(Message):
    """The robot."""

    profile: str = field(WORD, named="profile")
    simulated: bool = field(FLAG, named="simulated")
    estimated: bool = field(FLAG, named="estimated")
    cell_mm: int = field(NUMBER, named="cell")
    travel_mm: "Sequence[int]" = field(listed(NUMBER, 4), named="travel")  # mm to the N, E, S and W
    has_button: bool = field(FLAG, named="button")
    trouble: str = field(WORD, named="trouble")  # the refusal that the button last met


@message
class NewRun(Message):
    """A run, or the head of a stored program. A boat's field may have a `size`."""

    game: str = field(WORD)  # `boat`, `sapper`, `free` or `sail`
    commands: int = field(between(ENDLESS, MAX_NUMBER))  # how many will come, or -1 for no end
    beat_us: int = field(between(0, MAX_NUMBER))  # a simulated robot's time for a cell, or 0
    cell_mm: int = field(between(0, MAX_CELL_MM))  # 0 for the profile's
    label: str = field(("%s", _read_label))  # the host's checksum of the field and the program
    size: "Sequence[int] | None" = field(listed(NUMBER, 2), default=None, named="size")
    lines: bool = field(FLAG, default=False, named="lines")  # follow a grid of tape
    forced: bool = field(FLAG, default=False, named="forced")  # start even on a flat battery


@message
class RunCreated(Message):
    """The run's number, and the beat that the robot will keep."""

    run: int = field(NUMBER)
    beat_us: int = field(NUMBER)
    blind: bool = field(FLAG, default=False, named="blind")  # it has motors, and senses no wall
    in_a_world: bool = field(FLAG, default=False, named="world")  # it has simulated walls


@message
class RunInfo(Message):
    """The loaded run."""

    game: str = field(WORD)
    label: str = field(WORD)
    taken: int = field(NUMBER)  # commands received
    beat_us: int = field(NUMBER)


@message
class Status(Message):
    """A run, and the last cell that it reached. The named fields come once it is over."""

    run: int = field(NUMBER)
    state: str = field(WORD)
    x: int = field(NUMBER, default=0)
    y: int = field(NUMBER, default=0)
    on_cell: bool = field(FLAG, default=False)  # the robot has not left it since
    steps: int = field(NUMBER, default=0)  # cells driven
    done: int = field(NUMBER, default=0)  # commands finished
    room: int = field(NUMBER, default=0)  # commands that the board can take now
    detail: "Sequence[str]" = field(WORDS, default=(), rest=True)
    seen: bool = field(FLAG, default=False, named="seen")  # it saw its cell on the floor
    warning: str = field(WORD, default="", named="warning")  # why it drove without its gyro
    error_mm: int = field(NUMBER, default=0, named="error")  # its likely miss in mm
    unsure: bool = field(FLAG, default=False, named="unsure")  # that may be another cell

    @property
    def cell(self) -> "Cell":
        return self.x, self.y

    def knows_its_cell(self) -> bool:
        return self.on_cell and not self.unsure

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
