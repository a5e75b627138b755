"""A simulated board in this process. Its firmware runs while the transport is being read."""

import time

from gridbot._clock import monotonic_ms
from gridbot._errors import InputError
from gridbot._games.route import Cell
from gridbot._games.world.model import World
from gridbot._games.world.track import TrackStep
from gridbot._sim.board import SimBoard
from gridbot._sim.robots import UnwiredRobot
from gridbot._transports.base import READ_WAIT_MS
from gridbot_core.script.task import Tally


class SimulatedTransport:
    lockstep = True

    def __init__(self, board: SimBoard) -> None:
        self._board = board

    @property
    def world(self) -> World | None:
        return self._board.robot.world

    @property
    def track(self) -> tuple[TrackStep, ...]:
        return self._board.robot.track.steps() if self.world else ()

    @property
    def tally(self) -> Tally | None:
        return self._board.robot.track.tally if self.world else None

    def share_world(
        self, other: "SimulatedTransport", world: World, starts: tuple[Cell, Cell]
    ) -> None:
        """Put this board's robot and another's in one world, each at its own start."""
        first, second = self._board.robot, other._board.robot
        if not (isinstance(first, UnwiredRobot) and isinstance(second, UnwiredRobot)):
            raise InputError(
                "two simulated robots can share a world only if their profiles have no motors."
            )
        drives = first.enter(world, starts[0]), second.enter(world, starts[1])
        drives[0].others, drives[1].others = [drives[1]], [drives[0]]

    def now(self) -> int:
        return monotonic_ms()

    def read(self) -> bytes:
        until = self.now() + READ_WAIT_MS
        while not (data := self._board.step()) and self.now() < until:
            if self._board.sleep_ms():
                time.sleep(0.001)
        return data

    def write(self, data: bytes) -> None:
        self._board.write(data)

    def press_button(self) -> None:
        self._board.robot.press_button()

    def close(self) -> None:
        self._board.close()


def open_in_world(world: World) -> SimulatedTransport:
    board = SimBoard()
    board.robot.enter(world)
    return SimulatedTransport(board)


def open_transport(port: str, baud: int) -> SimulatedTransport:
    return SimulatedTransport(SimBoard())
