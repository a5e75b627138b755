"""What every drive does: go one cell, without ever blocking."""

from gridbot_core.protocol import faults
from gridbot_core.protocol.refusals import Refusal

# What `poll` answers.
MOVING = 0
MOVED = 1
BLOCKED = 2  # something was in the way, and the robot is back on its cell


class DriveError(Exception):
    """The drive cannot go on. The message is the fault's name: one word, such as stall-left."""


class Drive:
    """Times are milliseconds on the robot's clock, which never wraps."""

    simulated = False
    calibrates = False  # it is a MotorDrive
    estimated = False  # nothing counts steps or turns
    rolling = False  # the last move ended at speed, so the next must begin at once
    cell_mm = 0
    seen = False  # floor sensors have seen the cell that the robot last reached
    fault = ""  # that came while it stood, and has taken it off its cell
    warning = ""  # why this run does without the robot's gyro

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

    def stand(self) -> None:
        """Watch the sensors while the motors are off."""

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        """Start for the next cell. `onward` says that another move the same way follows.

        A paced move ends at `due`, or at rest before it. Any other goes at its own speed.
        """
        raise NotImplementedError

    def turn(self, direction: str, now: int) -> None:
        """Start to face that way, if this robot has a front. `poll` tells when it is done."""

    def poll(self, now: int) -> int:
        raise NotImplementedError

    def update_motors(self, now: int) -> None:
        """An extra update between two calls of `poll`, and no more: it never ends a move."""

    def idle_ms(self, now: int) -> int:
        """For how long `poll` will have nothing to do."""
        return 1

    def brake(self, now: int) -> None:
        """Take back `onward`: end this move at rest, if there is still room to."""

    def ahead_mm(self, now: int) -> float | None:
        """How far it has still to go forward. None while it turns, backs away or stands."""
        return None

    def retreat(self, now: int, touched: bool) -> None:
        """Give up the move and go back. Having `touched` something, there is no room to brake."""

    def stop(self) -> None:
        """End all timers and PWM now. Robot.stop then sets the pins, even if this raises."""
