"""The calls of a script.

A board has little stack. So a call that moves the robot calls `Robot.do` itself, and whatever
prepares for that has returned by then.
"""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.protocol.driving_messages import CLOSED, LOOK
from gridbot_core.rules.grid import moved
from gridbot_core.script.arguments import compass, servo_angle, toward, whole_number
from gridbot_core.script.errors import BoardError, InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from gridbot_core.rules.grid import Cell
    from gridbot_core.script.robot import Robot

# The calls that need a part, by its name in the profile, and what they need it for.
NEEDS = {
    "way_is_free": ("sonar", "look ahead"),
    "distance": ("sonar", "measure a distance"),
    "floor": ("line", "read the floor"),
    "on_mine": ("mine", "sense a mine"),
    "battery": ("battery", "measure its battery"),
    "servo": ("servo", "turn a servo"),
    "wait_for_button": ("button", "wait for a button"),
}


def lacks(call: str) -> str:
    part, purpose = NEEDS[call]
    text = f"this robot cannot {purpose}, since its profile has no `{part}`."
    if call == "way_is_free":
        text += " Try the move instead: go() returns False if a bumper finds the way blocked."
    return text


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

    def forward(self, cells: int = 1) -> bool:
        """Drive the way that the robot faces. False if something blocked the way."""
        heading = self._ready()[1]
        return self._robot.do(heading, self._checked_length(heading, cells))

    def back(self, cells: int = 1) -> bool:
        """Go back, and face as before. No sensor looks behind, so the robot turns round for it."""
        heading = self._ready()[1]
        behind = toward("behind", heading)
        free = self._robot.do(behind, self._checked_length(behind, cells))
        self._robot.do(heading, 0)
        return free

    def turn_left(self) -> None:
        """Make a quarter turn on the spot."""
        self._robot.do(toward("left", self._ready()[1]), 0)

    def turn_right(self) -> None:
        """Make a quarter turn on the spot."""
        self._robot.do(toward("right", self._ready()[1]), 0)

    def way_is_free(self, side: str = "ahead") -> bool:
        """Could the robot go one cell to that side? It turns to look, and turns back."""
        cell, heading = self._ready("way_is_free")
        direction = toward(side, heading)
        if direction != heading:
            self._robot.do(direction, 0)
        free = self._robot.do(LOOK, 0)
        if direction != heading:
            self._robot.do(heading, 0)
        return free and not self._past_the_travel(moved(cell, direction))

    def distance(self) -> int:
        """The millimetres from the sonar to what is ahead, or 4000 if nothing is in range."""
        self._ready("distance")
        self._robot.do(LOOK, 0)
        return self._robot.read("sonar")[0]

    def floor(self) -> "tuple[int, ...]":
        """What each floor sensor reads, from the left: 0 to 99."""
        self._ready("floor")
        return tuple(self._robot.read("line"))

    def battery(self) -> float:
        """The battery's volts."""
        self._ready("battery")
        return (self._robot.read("battery")[0] + 5) // 10 / 100

    def servo(self, angle: float) -> None:
        """Turn the servo to 0 to 180 degrees, and wait for it. It holds there until a stop."""
        self._ready("servo")
        self._robot.servo(servo_angle(angle))

    def on_mine(self) -> bool:
        """Read the mine input."""
        self._ready("on_mine")
        return self._robot.read("mine") == [1]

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
        self._ready("wait_for_button")
        self._robot.wait_for_button()

    def light(self, on: bool) -> None:
        """Switch the light on or off. From then on it no longer blinks as the robot moves."""
        self._ready()
        self._robot.light(bool(on))

    def stop(self) -> None:
        """Cut the motors now."""
        self._robot.stop()

    def _ready(self, call: str = "") -> "tuple[Cell, str]":
        """`call` is one that needs a part."""
        if self._closed:
            raise BoardError(CLOSED)
        pose = self._robot.ready()
        if call and not self._robot.has(NEEDS[call][0]):
            raise BoardError(lacks(call))
        return pose

    def _known_cell(self) -> "Cell":
        self._ready()
        cell = self._robot.position()
        if cell is None:
            raise BoardError("the robot's position is unknown, so it cannot tell its cell.")
        return cell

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
