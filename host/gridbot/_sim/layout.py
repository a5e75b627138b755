"""A world's map at its true size, on the rig."""

from itertools import groupby

from gridbot._games.route import Cell, Point
from gridbot._games.world.model import THIN_WALL_MM, World, wall_lines
from gridbot._sim.rig.world import World as RigWorld

Area = tuple[float, float, float, float]  # west, south, east, north

# From a cell's centre to each side, in cells.
_OBSTACLE = 0.3
_MINE_INPUT = 0.25
_MINE_PATCH = 0.47  # floor sensors are well ahead of the axle, and must still see it


def lay_out(rig_world: RigWorld, world: World, cell_mm: int) -> None:
    """Replace all that stands in `rig_world`. The cell 0 0 is at its origin."""

    def area(low: Point, high: Point, reach: float) -> Area:
        west, south, east, north = low[0] - reach, low[1] - reach, high[0] + reach, high[1] + reach
        return west * cell_mm, south * cell_mm, east * cell_mm, north * cell_mm

    rig_world.boxes = [area(low, high, 0.5) for low, high in _walls(world)]
    thin_walls = wall_lines(world, world.low, world.high)
    rig_world.boxes += [area(*line, THIN_WALL_MM / 2 / cell_mm) for line in thin_walls]
    rig_world.boxes += [area(cell, cell, _OBSTACLE) for cell in world.obstacles]
    rig_world.mines = [(x * cell_mm, y * cell_mm) for x, y in world.mines]
    rig_world.mine_mm = _MINE_INPUT * cell_mm
    rig_world.floor.patches = [area(cell, cell, _MINE_PATCH) for cell in world.mines]


def _walls(world: World) -> list[tuple[Cell, Cell]]:
    """The two ends of each stretch of wall: the four round the map, and those in its rows."""
    west, south = world.low[0] - 1, world.low[1] - 1
    east, north = world.high[0] + 1, world.high[1] + 1
    walls = [((x, south), (x, north)) for x in (west, east)]
    walls += [((west, y), (east, y)) for y in (south, north)]
    for y in range(south, north):
        for is_wall, run in groupby(((x, y) for x in range(west, east)), world.walls.__contains__):
            if is_wall:
                cells = list(run)
                walls.append((cells[0], cells[-1]))
    return walls
