"""One robot as a chip."""

from gridbot._client.board import Board, internals
from gridbot._client.results import run_error
from gridbot._errors import BoardError, InputError
from gridbot._games.runs import Watch
from gridbot._games.world.model import CLEARANCE_MM
from gridbot_core.protocol import verbs
from gridbot_core.protocol.calibration_messages import CalibrationInfo
from gridbot_core.protocol.driving_messages import Senses
from gridbot_core.protocol.messages import DRIVING
from gridbot_core.protocol.scales import APPLIED


class ChipRobot:
    """From `begin` on its run stays open, so that its button is a stop even while it waits."""

    def __init__(self, board: Board) -> None:
        link, runner, preflight = internals(board)
        self.port = link.port
        self.transport = link.transport
        self.simulated = runner.info.simulated
        self.cell_mm = runner.info.cell_mm and (preflight.cell_mm or runner.info.cell_mm)
        self.preflight = preflight
        self._link = link
        self._runner = runner
        self._token = link.session.stop_token

    def require_fit(self) -> None:
        """Refuse a robot that would not notice a wall, or could not turn beside one."""
        self._link.require(DRIVING)
        info, senses = self._runner.info, self._link.ask(verbs.SENSE, Senses.decode)
        if not senses.senses_obstacles:
            raise InputError(
                f"{self.port}: the profile {info.profile} has nothing to sense a wall or the other"
                " robot with, so no robot has moved. Add a [bumper] or a [sonar] table to the"
                " profile, and flash the board again."
            )
        if not info.cell_mm:
            return
        if senses.can_look and self.preflight.lines:
            raise InputError(
                f"{self.port}: no robot has moved, because this one has a sonar. A robot that"
                " follows lines is not quite straight after a turn, and its sonar would mistake a"
                " wall beside it for one ahead. Play without following lines."
            )
        if not senses.turning_circle_mm:
            raise InputError(
                f"{self.port}: the profile {info.profile} does not give the robot's size, so no"
                " robot has moved. Add a [body] table with turning_circle_mm to the profile, and"
                " flash the board again."
            )
        if self.cell_mm < (smallest := senses.turning_circle_mm + CLEARANCE_MM):
            raise InputError(
                f"{self.port}: cells of {self.cell_mm} mm are too small for this robot, whose"
                f" turning circle is {senses.turning_circle_mm} mm, so no robot has moved. Use a"
                f" cell size of at least {smallest} mm."
            )

    def may_stray(self) -> bool:
        """Has it neither a calibration nor lines, to keep it on its cells?"""
        if self.simulated or self.preflight.lines:
            return False
        return self._link.ask(verbs.CALIBRATION, CalibrationInfo.decode).state != APPLIED

    def begin(self) -> None:
        """Somebody has said that it stands ready."""
        self._runner.end_plain_driving()
        with self.preflight.confirmed():
            self._runner.act_on_the_spot("N", None)

    def go(self, direction: str, watch: Watch) -> bool:
        return self._runner.go(direction, 1, watch)

    def stop_at_once(self) -> None:
        """Send a stop, and do not wait for the board."""
        self._link.send_stop()

    def require_not_stopped(self) -> None:
        """Ask the board. It raises a BoardError after a stop, a fault or the loss of the link."""
        self._runner.require_not_stopped()
        if ended := self._runner.last_result():
            raise run_error(ended)
        if self._token.stopped:
            raise BoardError("It was told to stop.")
