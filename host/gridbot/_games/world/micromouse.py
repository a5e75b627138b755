"""A world as a micromouse maze has it: thin walls, a start and goals, and nothing else."""

from gridbot._games.world.layout import edge
from gridbot._games.world.maze_format import maze_text
from gridbot._games.world.model import World, layout_of
from gridbot_core.rules.grid import DIRECTIONS


def as_maze(world: World) -> World:
    """A cell that blocks is walled off, and rows and columns of them at the edge are left out."""
    (west, south), (east, north) = world.low, world.high
    cells = ((x, y) for x in range(west, east + 1) for y in range(south, north + 1))
    free = [cell for cell in cells if not world.blocks(cell)]
    xs, ys = zip(*free, strict=True)
    bounds = World((min(xs), min(ys)), (max(xs), max(ys)))
    walls = (
        edge(cell, direction)
        for cell in free
        for direction in DIRECTIONS
        if bounds.is_open(cell, direction) and not world.is_open(cell, direction)
    )
    goals = world.goals.intersection(free)
    return World(bounds.low, bounds.high, goals=goals, thin_walls=frozenset(walls))


def micromouse_text(world: World) -> str:
    return maze_text(layout_of(as_maze(world)))
