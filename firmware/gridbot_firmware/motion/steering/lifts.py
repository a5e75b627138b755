"""Telling that a robot on lines has been lifted. Sensors in the air read dark, as over tape."""

from gridbot_core.protocol import faults
from gridbot_firmware.motion.drive import DriveError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.lanes import Lane
    from gridbot_firmware.drivers.line import FloorSensors
    from gridbot_firmware.motion.steering.tuning import ByEncoders

_MOST_BARE_TURN = 0.5  # radians, for any robot
_SPOT_MM = 6  # of floor that a sensor sees


class Darkness:
    """A spell in which both of a lane's sensors read dark. It raises DriveError if it is too long.

    A spell is measured in turn, in travel and in time, since it may span a turn and a move.
    """

    def __init__(
        self,
        floor: "FloorSensors",
        tuning: "type[ByEncoders]",
        cell_mm: int,
        tape_mm: int,
        lane: "Lane",
    ) -> None:
        self._floor, self._tuning = floor, tuning
        self._cell_mm, self._tape_mm = cell_mm, tape_mm
        self._ahead_tapes = lane.ahead_mm / tape_mm
        # A lone pair of sensors can stay on the tape: for much of a turn if it is close to the
        # axle, and where the robot is set down if the two are close together.
        pair = floor.count == 2
        self._turns_on_tape = pair and lane.ahead_mm < abs(lane.offset_mm) + 0.8 * tape_mm
        self.may_stand_on_tape = pair and lane.gap_mm <= tape_mm + 3
        self._turn_over_tape = (tape_mm - lane.gap_mm + _SPOT_MM) / lane.ahead_mm if pair else 0.0
        self.end()

    def end(self) -> None:
        self._turn = 0.0
        self._bare_turn = 0.0  # the part of that where no tape should be
        self._from: float | None = None  # the place on the move at which it began
        self._full_speed_mm = 0.0
        self._outer_came_first = False
        self._stands_on_tape = False

    def begin_move(self) -> None:
        self._from, self._stands_on_tape = None, False

    def turn(self, angle: float, over_bare_floor: bool, only_outer_was_dark: bool) -> None:
        self._turn += angle
        # A turn that falls short can end as the second sensor joins the outer one on the tape.
        # The wait for the wheels to settle is then no sign of a lift.
        if only_outer_was_dark:
            self._outer_came_first = True
        self._stands_on_tape = (
            self._outer_came_first and not angle and self._turn < self._turn_over_tape
        )
        if over_bare_floor:
            self._bare_turn += angle
        most_bare, most = self._tuning.most_dark_sweep
        if (
            self._bare_turn > _MOST_BARE_TURN
            or self._bare_turn * self._ahead_tapes > most_bare
            or (self._turn * self._ahead_tapes > most and not self._turns_on_tape)
        ):
            raise DriveError(faults.LIFTED)

    def move(self, place: float, mm: float, on_edge: bool) -> None:
        if self._from is None:
            self._from = place
        # Until it has found the edge, the robot may be right over the line.
        most = 1.5 * self._tape_mm + mm if on_edge else self._tape_mm + 0.4 * self._cell_mm
        if place - self._from > most:
            raise DriveError(faults.LIFTED)

    def last(self, full_speed_mm: float) -> None:
        """It has lasted for the time in which the robot could go so much further."""
        if self._stands_on_tape:
            return
        if self._bare_turn or not (self.may_stand_on_tape or self._turns_on_tape):
            self._full_speed_mm += full_speed_mm
        if self._full_speed_mm > self._tuning.most_dark_cells * self._cell_mm:
            self._full_speed_mm = 0.0
            for sensor in range(self._floor.count):
                if not self._floor.is_dark(sensor, True):
                    return
            raise DriveError(faults.LIFTED)
