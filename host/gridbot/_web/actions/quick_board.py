"""A simulated board that never makes anybody wait: its clock jumps over all the idle time."""

from gridbot._sim.board import SimBoard
from gridbot._transports.base import READ_WAIT_MS


class QuickBoard:
    """A transport. A mine's silence, which lasts seconds on a real clock, passes at once."""

    lockstep = True

    def __init__(self) -> None:
        self._now = 0
        self._board = SimBoard(now=self.now)

    def now(self) -> int:
        return self._now

    def read(self) -> bytes:
        data = self._board.step()
        self._now += 1 if data else READ_WAIT_MS
        return data

    def write(self, data: bytes) -> None:
        self._board.write(data)

    def close(self) -> None:
        self._board.close()
