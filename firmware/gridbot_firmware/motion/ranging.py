"""What a sonar means to a robot that goes from cell to cell. The units are those of units.py."""

from gridbot_core.protocol import faults
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.units import ONE, scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.sonar import Sonar
    from gridbot_firmware.motion.estimate import Estimate

_HALF_BEAM = 17_000  # the sine of half the beam's angle
_HALF_WALL = 6000
_BLIND = 30_000  # a wall that is nearer may not be heard
_FAR = 4_000_000
_LEAST_EARSHOT = 100_000
_MOST_STEADY = 60_000  # the travel in which a range must change


class Ranging:
    """`room` is from the body to its cell's border, or 0 if it could not stand between walls."""

    def __init__(self, sonar: "Sonar", radius: int, room: int) -> None:
        self.sonar = sonar
        self._radius, self._room = radius, room and room - _HALF_WALL

    def earshot(self, estimate: "Estimate") -> int:
        """The range from which an echo may be that of a wall beside the robot's way."""
        if not self._room:
            return _FAR
        heading = abs(estimate.heading)
        beside = self._room + self._radius - abs(estimate.aside) - scaled(self._radius, heading)
        return max(_LEAST_EARSHOT, beside // 1000 * ONE // (_HALF_BEAM + heading) * 1000)

    def blind_by(self, estimate: "Estimate") -> int:
        """How far the robot must back off, to be sure that silence means no wall."""
        if not (self._room and self.sonar.silent):
            return 0
        back = min(_BLIND + 2 * estimate.along_error - self._room, self._room - _HALF_WALL)
        return back + estimate.along

    def check_skid(self) -> None:
        """A range that stays the same is of something beside the body only if it is long."""
        sonar = self.sonar
        if sonar.steady_range < self._radius * 7 // 2 and sonar.steady_for > _MOST_STEADY:
            raise DriveError(faults.SKID)
