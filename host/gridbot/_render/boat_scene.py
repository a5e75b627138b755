"""What a still, a replay and a live view all show of the boat."""

from collections.abc import Iterable

from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.voyage import boat_route
from gridbot._games.route import Cell, Point
from gridbot_core.rules import boat
from gridbot_core.rules.radar import Radar


class BoatScene:
    """A field, and a program's `route` across it."""

    def __init__(self, field: Field, commands: Iterable[BoatCommand]) -> None:
        self.field = field
        self.route = boat_route(commands, field)

    def frame(self) -> tuple[Cell, Cell]:
        """The south-west and north-east corners of the view."""
        return boat.START, self.field.goal

    def contact(self, steps: int, cell: Cell, command: int) -> tuple[float, Radar | None]:
        """When, and by which radar, the boat is hit as it leaves `cell` in that `command`."""
        direction = self.route.legs[command].direction
        wreck = boat.wreck_on_step(self.field.radars, steps, cell, direction, self.field.size)
        if wreck is None:
            return steps, None
        return steps + wreck.instant / boat.SECOND, wreck.radar


def tip_at(radar: Radar, seconds: float) -> Point:
    """Where a beam ends, between whole seconds too."""
    second, part = divmod(seconds, 1)
    (x, y), (next_x, next_y) = radar.tip(int(second)), radar.tip(int(second) + 1)
    return x + (next_x - x) * part, y + (next_y - y) * part
