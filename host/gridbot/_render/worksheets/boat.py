"""The boat's worksheet."""

from gridbot._games.boat.formats import as_field
from gridbot._games.boat.model import Field
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import Picture, scene_of
from gridbot._render.worksheets.sheet import worksheet
from gridbot._text.files import FilePath
from gridbot_core.rules.radar import Radar

_RULES = """\
A boat starts on the cell 0 0 and must reach {} {}. It sails one cell a second, along a row or a
column, and may not leave the field. It never stands still, but it may turn back. On the map,
the cells are the points where the lines cross.

A beam is the straight line from a radar to the beam's tip. The tip runs clockwise round the
dashed square, one cell a second. The boat is hit if it ever touches a beam, its tip or a radar.
That counts between whole seconds too, and at the moment of arrival. The shading behind a beam is
harmless: it only shows where the beam has just been.

A command is a direction (N, E, S or W) and the cell where the boat stops going that way. For
example, N 0 1 sails north until the cell 0 1.
"""


def boat_worksheet(field: Field | FilePath, *, title: str = "Boat") -> Picture:
    """A sheet to print, with the rules, the field and every radar's numbers."""
    field = as_field(field)
    return worksheet(
        scene_of(draw_boat(field, title=title)),
        rules=_RULES.format(*field.goal),
        data_heading="The radars at 0 s" if field.radars else "This field has no radars.",
        data=[_describe(rank, radar) for rank, radar in enumerate(field.radars, 1)],
        question='Write commands that take the boat safely to the goal, or "No solution".',
        blanks=["Commands:", "", "Seconds until it arrives:"],
    )


def _describe(rank: int, radar: Radar) -> str:
    x, y, tip_x, tip_y = radar.numbers()
    if radar.radius == 0:
        return f"{rank}. on {x} {y}, with no beam"
    return f"{rank}. on {x} {y}, tip on {tip_x} {tip_y}, turns once in {radar.period} s"
