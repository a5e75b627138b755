"""Changing a field by hand: placing, dragging and erasing radars, and choosing its size."""

from gridbot._games.boat.model import Field
from gridbot._games.route import Cell
from gridbot._text.reader import Text
from gridbot._web.actions.boxes import with_line_replaced, with_lines_added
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
            radars[index] = _moved(radar, end, field.size)
            return Field(radars, field.size)
    for index, radar in enumerate(radars):
        if radar.tip(0) == start:
            cell = radar.x, radar.y
            radars[index] = _fitted(cell, _offset(cell, end), field.size)
            return Field(radars, field.size)
    return Field([*radars, _fitted(start, (0, _FIRST_RADIUS), field.size)], field.size)


def without(field: Field, cell: Cell) -> Field:
    return Field([radar for radar in field.radars if (radar.x, radar.y) != cell], field.size)


def resized(field: Field, size: tuple[int, int]) -> Field:
    """Radars that fall outside are dropped, and beams that no longer fit are shortened."""
    width, height = size
    inside = (radar for radar in field.radars if radar.x < width and radar.y < height)
    beams = (((radar.x, radar.y), radar.tip(0)) for radar in inside)
    return Field([_fitted(cell, _offset(cell, tip), size) for cell, tip in beams], size)


def rewritten(text: str, old: Field, new: Field) -> str:
    """The text of the field `old`, changed only in the lines in which `new` differs."""
    rows = list(Text("Field", text).rows())
    count, *listed = rows[-1 - len(old.radars) :]
    left, added = list(new.radars[: len(listed)]), new.radars[len(listed) :]
    spare = len(listed) - len(left)
    text = with_lines_added(text, map(_line, added))
    # From the end, so that a line that goes does not change the numbers of those still to come.
    for row, radar in reversed(list(zip(listed, old.radars, strict=True))):
        if left and left[-1] == radar:
            left.pop()
        elif spare:
            text, spare = with_line_replaced(text, row.line, None), spare - 1
        else:
            text = with_line_replaced(text, row.line, _line(left.pop()))
    text = with_line_replaced(text, count.line, len(new.radars))
    if new.size == old.size:
        return text
    size = "size {} {}".format(*new.size)
    given = next((row for row in rows if row.size()), None)
    return with_line_replaced(text, given.line, size) if given else f"{size}\n{text}"


def _line(radar: Radar) -> str:
    return " ".join(map(str, radar.numbers()))


def _moved(radar: Radar, cell: Cell, size: tuple[int, int]) -> Radar:
    """It keeps its beam, and so stops as far from the edge as that is long."""
    reach = radar.radius
    x, y = (min(max(at, reach), side - 1 - reach) for at, side in zip(cell, size, strict=True))
    east, north = _offset((radar.x, radar.y), radar.tip(0))
    return Radar(x, y, x + east, y + north)


def _offset(start: Cell, end: Cell) -> Cell:
    return end[0] - start[0], end[1] - start[1]


def _fitted(cell: Cell, beam: Cell, size: tuple[int, int]) -> Radar:
    """A radar with as much of that beam as stays on the field while it turns."""
    (x, y), (width, height) = cell, size
    room = min(x, y, width - 1 - x, height - 1 - y)
    east, north = (max(-room, min(along, room)) for along in beam)
    return Radar(x, y, x + east, y + north)
