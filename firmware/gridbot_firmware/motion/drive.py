"""What every drive does: go one cell, without ever blocking."""

from gridbot_core.protocol import faults
from gridbot_core.protocol.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.motion.estimate import Estimate

# What `poll` answers.
MOVING = 0
MOVED = 1
BLOCKED = 2  # something was in the way, and the robot is back on its cell


class DriveError(Exception):
    """The drive cannot go on. The message is the fault's name: one word, such as stall-left."""


class Drive:
    """Times are milliseconds on the robot's clock, which never wraps.

    Each pass of the loop calls `sense` and, during a move, `plan` and `poll`. One that updates the
    motors goes on with `watch`, `locate` and `steer`. Any of them may raise DriveError.
    """

    simulated = False
    exact = False  # it has motors, but simulated ones with no flaws, so doubt need not stop it
    calibrates = False  # it is a MotorDrive
    estimated = False  # nothing counts steps or turns
    rolling = False  # the last move ended at speed, so the next must begin at once
    is_slow = False  # its updates keep coming a whole period late
    cell_mm = 0
    seen = False  # floor sensors have seen the cell that the robot last reached
    warning = ""  # why this run does without the robot's gyro
    estimate: "Estimate | None" = None  # of where a wheeled robot is
    range_mm: int | None = None  # to what the sonar heard at the last look, if anything

    def fit(self, profile: "dict[str, Any]", sensors: "dict[str, Any]") -> None:
        """Take the robot's sensors, by the names of their tables."""

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        """Take the robot to be at its start, facing north, and return its beat.

        The beat is the time in microseconds that any one move fits in, turning included.
        `beat_us` is the user's wish, which only a simulated robot grants.
        Raises ValueError for a cell size that it cannot do, and has then changed nothing.
        """
        raise NotImplementedError

    def follow_lines(self) -> int:
        """After `prepare`, steer by a grid of tape. Returns the beat, which is longer now."""
        raise Refusal(faults.NO_LINE_SENSORS)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        """Start for the next cell. `onward` says that another move the same way follows.

        A paced move ends at `due`, or at rest before it. Any other goes at its own speed.
        """
        raise NotImplementedError

    def turn(self, direction: str, now: int) -> None:
        """Start to face that way, if this robot has a front. `poll` tells when it is done."""

    def look(self, now: int) -> int:
        """What a move ahead would come to, as far as can be seen. If MOVING, `poll` will tell."""
        return MOVED

    def sense(self, now: int) -> bool:
        """Read the motors if their update is due, and say whether it is."""
        return False

    def watch(self) -> None:
        """Read the other sensors."""

    def locate(self) -> None:
        """Bring the estimate up to what has been read."""

    def plan(self, now: int) -> None:
        """Start the move's next leg, if that is due."""

    def steer(self) -> None:
        """Act on the estimate."""

    def poll(self, now: int) -> int:
        """Update the motors, and say how the move stands."""
        raise NotImplementedError

    def idle_ms(self, now: int) -> int:
        """For how long a pass will have nothing to do."""
        return 1

    def brake(self, now: int) -> None:
        """Take back `onward`: end this move at rest, if there is still room to."""

    def forget_run(self) -> None:
        """Let go of the code and the objects that only the last run needed."""

    def cause_of(self, fault: str) -> str:
        """The fault to report for one that has just stopped it."""
        return fault

    def stop(self) -> None:
        """End all timers and PWM now. Robot.stop then sets the pins, even if this raises."""
