"""What a thing that the sonar or a bumper finds says about where the robot is.

A wall stands on a cell's border, so it corrects the estimate. An obstacle or another robot stands
further off, and corrects nothing. The units are those of units.py.
"""

from math import exp, sqrt

from gridbot_core.protocol import faults
from gridbot_core.rules.grid import DIRECTIONS, moved
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.motion.estimate import ALONG, ASIDE, WALL
from gridbot_firmware.units import ONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.estimate import Estimate

NO_WALL = -1
_INTO_CELL = 4000  # a thin wall's half, or a bumper's give
_PLACE_ERROR = 4000  # of where the profile puts the walls
_NOISE = 3460  # the deviation of one wall's place, and of its measurement
_RANGE_ERROR = 0.015  # of the speed of sound
_SIGMAS = 3.5  # by which a sighting may differ from the estimate
_OBSTACLE_CELLS = 0.2  # behind the border
_WALLS_FAVOUR = 1.5  # the logarithm of how much more often a wall is met than anything else
_WORTH_WEIGHING = 0.1  # the chance that a thing is a wall
_ALL_BUT_SURE = 0.95
_CONFIRMED = 3  # sightings
_SKID_ERROR = 700


class Walls:
    """`room` is from the body to its cell's border. See Bumpers and Drive for the rest."""

    def __init__(self, estimate: "Estimate", room: int, tells_sides: bool, exact: bool) -> None:
        self.pressed = False  # a bumper has closed, and not opened yet
        self.side: int | None = None  # of the bump that is being weighed. See Bumpers.side.
        self._met = False  # what is probably a wall. Until then, the floor may be open.
        self._seen = 0  # walls that are all but sure
        self._estimate, self._cell, self._exact = estimate, 1000 * estimate.cell_mm, exact
        self._tells_sides = tells_sides
        self._next_thing = min(_OBSTACLE_CELLS * self._cell, room)
        self._last_place: object = None
        self._suspected = 0
        self._sides: set[int] = set()  # on which something has stood that far behind the border
        self._bumped_at: int | None = None  # by the odometer
        estimate.expect_wall(room - _INTO_CELL, _PLACE_ERROR)

    def press(self, odometer: int, side: int) -> None:
        self.pressed, self._bumped_at, self.side = True, odometer, side

    def release(self, odometer: int) -> None:
        """A bumper opens where it closed, so the wheels have skidded by any difference."""
        skid = max(0, odometer - (self._bumped_at or 0))
        self.pressed, self._bumped_at = False, odometer
        self._estimate.along -= skid
        self._estimate.slid += _SKID_ERROR + skid // 4

    def take_bump(self, odometer: int) -> int | None:
        """How far ahead the bumper closed, if it has since the last call on something ahead."""
        bumped_at, self._bumped_at, self.pressed = self._bumped_at, None, False
        return None if bumped_at is None or self.side else bumped_at - odometer

    def sight(self, ahead: int) -> int:
        """The robot would touch something so far ahead.

        Returns the number of free cells before the wall that this probably is, or NO_WALL.
        """
        estimate = self._estimate
        further = estimate.along + ahead - estimate.wall
        cells = max(0, round(further / self._cell))
        further -= cells * self._cell
        noise = _NOISE**2 + (_RANGE_ERROR * ahead) ** 2
        variance = estimate.deviation(ALONG, WALL, -ONE) ** 2 + noise
        most, gap = _SIGMAS * sqrt(variance), self._next_thing
        if self._seen:
            most += gap / 2  # Among walls, an odd sighting is likelier to be the estimate's fault.
        if cells and self.side is not None:
            most = max(most, self._cell // 3)  # A bump so deep in the next cell did not block it.
        if abs(further) > most:
            if not cells and further < 0 and self._seen >= _CONFIRMED:
                raise DriveError(faults.WALL_TOO_NEAR)
            chance = 0.0
        else:
            odds = _WALLS_FAVOUR + gap * (gap / 2 - further) / variance
            chance = 1 / (1 + exp(min(-odds, 20)))

        # To see the same doubtful thing again tells nothing new.
        way = DIRECTIONS[estimate.facing % 4]
        place, last = (moved(estimate.cell, way, cells), way), self._last_place
        self._last_place = place
        if chance > _WORTH_WEIGHING and (place != last or chance > _ALL_BUT_SURE):
            if further * further > _SIGMAS * _SIGMAS * variance:
                estimate.doubt(ALONG, further)
            error = round((1 - chance) * gap) - further
            noise += (1 - chance) * gap * gap
            estimate.correct(ALONG, WALL, -ONE, error, round(sqrt(noise)))
            self._seen += chance > _ALL_BUT_SURE and place != last
        elif not (self._seen or cells) and abs(further) < self._cell // 4:
            self._suspect_wall(further, round(most))
        self._met = self._met or chance > 0.5
        return cells if chance > 0.5 or (cells and self._met) else NO_WALL

    def was_no_block(self, cells: int) -> bool:
        """`sight` gave `cells` for what stopped a move. Is it worth another try, if corrected?

        It may have been the wall behind the next cell, or the end of one beside the way.
        """
        estimate, side, self.side = self._estimate, self.side, None
        room = estimate.wall + _INTO_CELL // 2
        if side:
            # A wall ahead touches both bumpers. However sure the estimate is, a hand may have
            # moved the robot aside too gently to be felt.
            error = side * room - estimate.aside
            estimate.doubt(ASIDE, error // 2)
            estimate.correct(ASIDE, ASIDE, 0, error, _NOISE)
            if not self._met:
                estimate.doubt(ASIDE, error // 2)  # It may as well be an obstacle's corner.
            return True
        if side == 0 and cells <= 0 and (cells == NO_WALL or estimate.jolted):
            # To touch both bumpers, the end of a wall has to be nearly ahead.
            widest = abs(estimate.aside) + _SIGMAS * estimate.aside_error
            if widest > (self._cell // 3 if self._tells_sides else room):
                self.give_up()
        return cells > 0

    def give_up(self) -> None:
        """The cell is in doubt. On an open floor that does no harm, and a run's result tells it."""
        if (self._met or self._estimate.jolted) and not self._exact:
            raise DriveError(faults.UNSURE)

    def _suspect_wall(self, further: int, most: int) -> None:
        """Things equally far off on three sides are walls, wherever the profile puts the sensor."""
        if abs(further - self._suspected) > most:
            self._suspected, self._sides = further, set()
        self._sides.add(self._estimate.facing % 4)
        if len(self._sides) == _CONFIRMED:
            self._met, self._seen = True, 1
            wall = self._estimate.wall + (further + self._suspected) // 2
            self._estimate.expect_wall(wall, most // 2)
