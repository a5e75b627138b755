"""The calls of a script.

A board has little stack. So a call that moves the robot calls `Robot.do` itself, and whatever
prepares for that has returned by then.
"""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.protocol.driving_messages import CLOSED, LOOK
from gridbot_core.rules.grid import moved
from gridbot_core.script.arguments import compass, whole_number
from gridbot_core.script.errors import BoardError, InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from gridbot_core.rules.grid import Cell
    from gridbot_core.script.robot import Robot


class Board:
    """What `connect` gives. Leaving its `with` block stops the motors."""

    def __init__(self, robot: "Robot") -> None:
        self._robot = robot
        self._closed = False

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop whatever this connection has set going, and give the robot up."""
        if not self._closed:
            self._closed = True
            self._robot.close()

    @property
    def position(self) -> "Cell | None":
        """The robot's cell, or None if it has left that cell. Before the first move it is 0 0."""
        return self._robot.position()

    @property
    def heading(self) -> "str | None":
        """The way that the robot faces: N, E, S or W. It is None whenever `position` is."""
        return None if self._robot.position() is None else self._robot.heading()

    def go(self, direction: str, cells: int = 1) -> bool:
        """Drive toward N, E, S or W. False if something blocked the way."""
        direction = compass(direction)
        return self._robot.do(direction, self._checked_length(direction, cells))

    def face(self, direction: str) -> None:
        """Turn on the spot, to face N, E, S or W."""
        direction = compass(direction)
        self._ready()
        self._robot.do(direction, 0)

    def way_is_free(self) -> bool:
        """Look, without moving, whether the robot could go one cell the way that it faces."""
        advice = " Try the move instead: go() returns False if a bumper finds the way blocked."
        cell, heading = self._ready_with("sonar", "look ahead", advice)
        return self._robot.do(LOOK, 0) and not self._past_the_travel(moved(cell, heading))

    def on_mine(self) -> bool:
        """Read the mine input."""
        self._ready_with("mine", "sense a mine")
        return self._robot.on_mine()

    def at_goal(self) -> bool:
        """Does the robot stand on a goal of its world?"""
        cell, goals = self._known_cell(), self._robot.task().goals
        if not goals:
            raise BoardError("there is no goal. Give the robot a world that has a G in it.")
        return cell in goals

    def paint(self) -> None:
        """Paint the robot's cell. A physical robot blinks its light, and remembers the cell."""
        self._robot.task().painted.add(self._known_cell())
        self._robot.blink()

    def is_painted(self) -> bool:
        """Is the robot's cell painted, by its world or by `paint`?"""
        return self._known_cell() in self._robot.task().painted

    def wait_for_button(self) -> None:
        """Return once the button has been pressed and let go. Holding it for 2 s is a stop."""
        self._ready_with("button", "wait for a button")
        self._robot.wait_for_button()

    def light(self, on: bool) -> None:
        """Switch the light on or off. From then on it no longer blinks as the robot moves."""
        self._ready()
        self._robot.light(bool(on))

    def stop(self) -> None:
        """Cut the motors now."""
        self._robot.stop()

    def _ready(self) -> "tuple[Cell, str]":
        if self._closed:
            raise BoardError(CLOSED)
        return self._robot.ready()

    def _known_cell(self) -> "Cell":
        self._ready()
        cell = self._robot.position()
        if cell is None:
            raise BoardError("the robot's position is unknown, so it cannot tell its cell.")
        return cell

    def _ready_with(self, part: str, purpose: str, advice: str = "") -> "tuple[Cell, str]":
        pose = self._ready()
        if not self._robot.has(part):
            raise BoardError(
                f"this robot cannot {purpose}, since its profile has no {part}.{advice}"
            )
        return pose

    def _checked_length(self, direction: str, cells: int) -> int:
        cells = whole_number(cells, "a move's length", 1, MAX_NUMBER)
        excess = self._past_the_travel(moved(self._ready()[0], direction, cells))
        if excess:
            raise InputError(
                f"{excess}, so the robot has not moved."
                " Use smaller cells, or force the move if there is room."
            )
        return cells

    def _past_the_travel(self, cell: "Cell") -> str:
        """How the cell lies beyond the robot's limits, or nothing."""
        (x, y), (cell_mm, travel_mm) = cell, self._robot.limits()
        for side, cells, mm in zip(("north", "east", "south", "west"), (y, x, -y, -x), travel_mm):
            if cells * cell_mm > mm:
                return (
                    f"the move would end {cells * cell_mm} mm {side} of the start,"
                    f" but travel_mm in the profile allows {mm} mm"
                )
        return ""
