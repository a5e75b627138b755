"""The real firmware in this process, with another clock and stream handed in."""

import os
import tempfile
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from gridbot._clock import monotonic_ms
from gridbot._sim.robots import RiggedRobot, Ticks, UnwiredRobot
from gridbot_core.protocol import states
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.loop import Loop

_CTRL_C = b"\x03"


class Pipe:
    """The firmware's end of a cable in memory."""

    def __init__(self) -> None:
        self.to_board: deque[bytes] = deque()  # any thread may add a stop
        self.to_host = b""

    def read(self) -> bytes:
        return self.to_board.popleft() if self.to_board else b""

    def write(self, data: bytes | bytearray) -> None:
        self.to_host += data

    def flush(self, at_rest: bool) -> None:
        """Nothing is held back."""

    def wait(self, ms: int) -> None:
        if ms and not self.to_board:
            time.sleep(ms / 1000)


class SimBoard:
    """A board whose firmware makes one pass of its loop at each `step`."""

    def __init__(
        self,
        robot: RiggedRobot | dict[str, Any] | None = None,
        now: Callable[[], int] = monotonic_ms,
    ) -> None:
        """`robot` may be a profile's JSON. With none, nothing is wired to the board."""
        self.robot = RiggedRobot(robot) if isinstance(robot, dict) else robot or UnwiredRobot()
        self._pipe = Pipe()
        self._flash = tempfile.TemporaryDirectory(prefix="gridbot-")
        clock, boot_id = Clock(Ticks(now)), os.urandom(4).hex()
        self._board = Loop(self.robot, self._pipe, clock, boot_id, self._flash.name)

    def write(self, data: bytes) -> None:
        if _CTRL_C in data:
            self._board.stop(states.BY_INTERRUPT)  # There is no REPL to fall back to.
        self._pipe.to_board.append(data)

    def step(self) -> bytes:
        """One pass of the firmware's loop, and what it sent."""
        self.robot.pass_time(self._board.supervisor.activity.moving)
        self._board.tick()
        data, self._pipe.to_host = self._pipe.to_host, b""
        return data

    def sleep_ms(self) -> int:
        return 0 if self._pipe.to_board or self.robot.behind else self._board.sleep_ms()

    def close(self) -> None:
        self._board.stop(states.BY_HOST)
        self._flash.cleanup()
