"""What a script's calls need of a robot. The firmware provides it, and so does the PC's link.

Only type checkers read this file.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from gridbot_core.rules.grid import Cell
    from gridbot_core.script.task import Task

    class Robot(Protocol):
        """Its arguments have been checked. Only plain values go in and come out."""

        def position(self) -> Cell | None:
            """None unless the robot is known to stand on a cell."""

        def heading(self) -> str:
            """It is asked only while the position is known."""

        def ready(self) -> tuple[Cell, str]:
            """Every call begins with this. It raises if the robot may not go on.

            It gives the cell and the heading from which the next command would set out.
            """

        def limits(self) -> tuple[int, Sequence[int]]:
            """The cell's size, and the room north, east, south and west or none, in mm."""

        def has(self, part: str) -> bool:
            """`part` is as the profile names it, such as "sonar"."""

        def do(self, command: str, cells: int) -> bool:
            """Drive toward a direction, turn to it if `cells` is 0, or LOOK ahead.

            False if the way is blocked. A stop or a fault raises RunError.
            """

        def read(self, part: str) -> list[int]:
            """For "mine": 0 or 1. "line": each sensor. "battery": mV. "sonar": mm at a LOOK."""

        def servo(self, angle: int) -> None:
            """It returns once the servo has had the time to get there."""

        def light(self, on: bool) -> None: ...

        def blink(self) -> None:
            """Switch the light over for a moment, and leave it as it was."""

        def task(self) -> Task:
            """The same one for the whole of a script."""

        def wait_for_button(self) -> None: ...

        def stop(self) -> None: ...

        def close(self) -> None: ...
