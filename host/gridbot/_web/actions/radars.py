"""Changing a field by hand: placing, dragging and erasing radars, and choosing its size."""

from gridbot._games.boat.model import Field
from gridbot._games.route import Cell
from gridbot_core.rules.radar import Radar

_FIRST_RADIUS = 3


def drag_points(field: Field) -> list[Cell]:
    """The cells by which something can be dragged: each radar, and the tip of its beam."""
    return [cell for radar in field.radars for cell in (radar.tip(0), (radar.x, radar.y))]


def dragged(field: Field, start: Cell, end: Cell) -> Field:
    """Move the radar at `start` or, failing that, the tip there. On an empty cell, add a radar."""
    radars = list(field.radars)
    for index, radar in enumerate(radars):
        if (radar.x, radar.y) == start:
            radars[index] = _fitted(end, _offset(start, radar.tip(0)), field.size)
            return Field(radars, field.size)
    for index, radar in enumerate(radars):
        if radar.tip(0) == start:
            cell = radar.x, radar.y
            radars[index] = _fitted(cell, _offset(cell, end), field.size)
            return Field(radars, field.size)
    return Field([*radars, _fitted(start, (0, _FIRST_RADIUS), field.size)], field.size)


def without(field: Field, cell: Cell) -> Field:
    """Erase the radar that is nearest to the cell, if it is on it or beside it."""
    distances = [max(abs(radar.x - cell[0]), abs(radar.y - cell[1])) for radar in field.radars]
    radars = list(field.radars)
    if distances and min(distances) <= 1:
        del radars[distances.index(min(distances))]
    return Field(radars, field.size)


def resized(field: Field, size: tuple[int, int]) -> Field:
    """Radars that fall outside are dropped, and beams that no longer fit are shortened."""
    width, height = size
    inside = (radar for radar in field.radars if radar.x < width and radar.y < height)
    beams = (((radar.x, radar.y), radar.tip(0)) for radar in inside)
    return Field([_fitted(cell, _offset(cell, tip), size) for cell, tip in beams], size)


def _offset(start: Cell, end: Cell) -> Cell:
    return end[0] - start[0], end[1] - start[1]


def _fitted(cell: Cell, beam: Cell, size: tuple[int, int]) -> Radar:
    """A radar with as much of that beam as stays on the field while it turns."""
    (x, y), (width, height) = cell, size
    room = min(x, y, width - 1 - x, height - 1 - y)
    east, north = (max(-room, min(along, room)) for along in beam)
    return Radar(x, y, x + east, y + north)
