"""Changing a field by hand: placing, dragging and erasing radars, and choosing its size.

Each change is given the field's text and the field, and returns the new text.
"""

from collections.abc import Sequence

from gridbot._games.boat.model import Field
from gridbot._games.route import Cell
from gridbot._text.reader import Text
from gridbot._web.actions.boxes import with_line_replaced, with_lines_added
from gridbot_core.rules.radar import Radar

_FIRST_RADIUS = 3


def drag_points(field: Field) -> list[Cell]:
    """The cells by which something can be dragged: each radar, and the tip of its beam."""
    return [cell for radar in field.radars for cell in (radar.tip(0), (radar.x, radar.y))]


def dragged(text: str, field: Field, start: Cell, end: Cell) -> str:
    """Move the radar at `start` or, failing that, the tip there. On an empty cell, add a radar."""
    radars, size = list(field.radars), field.size
    cells, tips = [(radar.x, radar.y) for radar in radars], [radar.tip(0) for radar in radars]
    if start in cells:
        index = cells.index(start)
        radars[index] = _moved(radars[index], end, size)
    elif start in tips:
        index = tips.index(start)
        radars[index] = _fitted(cells[index], end, size)
    else:
        radars.append(_fitted(start, (start[0], start[1] + _FIRST_RADIUS), size))
    return _rewritten(text, field, radars, size)


def without(text: str, field: Field, cell: Cell) -> str:
    radars = [None if (radar.x, radar.y) == cell else radar for radar in field.radars]
    return _rewritten(text, field, radars, field.size)


def resized(text: str, field: Field, size: tuple[int, int]) -> str:
    """Radars that fall outside are dropped, and beams that no longer fit are shortened."""
    radars = [
        _fitted((it.x, it.y), it.tip(0), size) if it.x < size[0] and it.y < size[1] else None
        for it in field.radars
    ]
    return _rewritten(text, field, radars, size)


def _rewritten(text: str, old: Field, radars: Sequence[Radar | None], size: tuple[int, int]) -> str:
    """`radars` has what becomes of each old one, None if it goes, and then those that are added."""
    new = Field([radar for radar in radars if radar], size)
    rows = list(Text("Field", text).rows())
    count, *listed = rows[-1 - len(old.radars) :]
    text = with_lines_added(text, map(_line, new.radars[len(listed) :]))
    # From the end, so that a line that goes does not change the numbers of those still to come.
    for row, was, now in reversed(list(zip(listed, old.radars, radars, strict=False))):
        if now != was:
            text = with_line_replaced(text, row.line, _line(now) if now else None)
    text = with_line_replaced(text, count.line, len(new.radars))
    if size == old.size:
        return text
    line = "size {} {}".format(*size)
    given = next((row for row in rows if row.size()), None)
    return with_line_replaced(text, given.line, line) if given else f"{line}\n{text}"


def _line(radar: Radar) -> str:
    return " ".join(map(str, radar.numbers()))


def _moved(radar: Radar, cell: Cell, size: tuple[int, int]) -> Radar:
    """It keeps its beam, and so stops as far from the edge as that is long."""
    reach = radar.radius
    x, y = (min(max(at, reach), side - 1 - reach) for at, side in zip(cell, size, strict=True))
    tip_x, tip_y = radar.tip(0)
    return Radar(x, y, tip_x + x - radar.x, tip_y + y - radar.y)


def _fitted(cell: Cell, tip: Cell, size: tuple[int, int]) -> Radar:
    """A radar with as much of the beam to that tip as stays on the field while it turns."""
    (x, y), (width, height) = cell, size
    room = min(x, y, width - 1 - x, height - 1 - y)
    return Radar(x, y, min(max(tip[0], x - room), x + room), min(max(tip[1], y - room), y + room))
