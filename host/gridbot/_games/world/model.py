"""What stands on each cell of a world, and between the cells."""

import os
from collections import deque
from dataclasses import dataclass, replace

from gridbot._errors import InputError
from gridbot._games.arguments import read_named, require_kind
from gridbot._games.route import Cell, Line, straights
from gridbot._games.world.formats import layout_text, read_layout, world_file_text
from gridbot._games.world.layout import (
    GOAL,
    MARK,
    MINE,
    OBSTACLE,
    PAINTED,
    WALL,
    Edge,
    Layout,
    edge,
    posts_of,
)
from gridbot._games.world.maze_format import maze_text
from gridbot._text.files import FilePath
from gridbot._text.quoting import described
from gridbot._text.reader import Text
from gridbot_core.rules.grid import DIRECTIONS, moved

THIN_WALL_MM = 12  # as thick as a micromouse maze's

# Each of a world's sets of cells, and its sign in a map.
KINDS = {
    "walls": WALL,
    "obstacles": OBSTACLE,
    "mines": MINE,
    "goals": GOAL,
    "marks": MARK,
    "painted": PAINTED,
}


@dataclass(frozen=True, repr=False)
class World:
    """The cells from `low` to `high`, with a wall all round them. The start is the cell 0 0.

    `read_world` and `World.parse` make one, and `str` gives its map.
    """

    low: Cell
    high: Cell
    walls: frozenset[Cell] = frozenset()
    obstacles: frozenset[Cell] = frozenset()
    mines: frozenset[Cell] = frozenset()
    goals: frozenset[Cell] = frozenset()
    marks: frozenset[Cell] = frozenset()  # the cells that are to be painted
    painted: frozenset[Cell] = frozenset()  # before the robot starts
    thin_walls: frozenset[Edge] = frozenset()
    labels: frozenset[tuple[Cell, str]] = frozenset()  # only pictures show them

    @staticmethod
    def parse(text: str, name: str = "the map") -> "World":
        """The world of a map in a string. An error calls the map by `name`."""
        require_kind(text, str, "a map")
        return world_of(read_layout(Text(name, text)))

    def holds(self, cell: Cell) -> bool:
        return self.low[0] <= cell[0] <= self.high[0] and self.low[1] <= cell[1] <= self.high[1]

    def blocks(self, cell: Cell) -> bool:
        """Is there a wall or an obstacle on this cell?"""
        x, y = cell
        return not self.holds(cell) or (x, y) in self.walls or (x, y) in self.obstacles

    def is_open(self, cell: Cell, direction: str) -> bool:
        """Can a robot drive from this cell to the next one, to the N, E, S or W?"""
        x, y = cell
        ahead = moved(cell, direction)
        return not self.blocks(ahead) and edge((x, y), direction) not in self.thin_walls

    def has_mine(self, cell: Cell) -> bool:
        return cell in self.mines

    def shortest_path(self) -> list[Cell] | None:
        """The cells from the start to the nearest goal, both included. None if there is no way."""
        came_from: dict[Cell, Cell] = {(0, 0): (0, 0)}
        queue = deque(came_from)
        while queue:
            cell = queue.popleft()
            if cell in self.goals:
                path = [cell]
                while path[-1] != (0, 0):
                    path.append(came_from[path[-1]])
                return path[::-1]
            for direction in DIRECTIONS:
                ahead = moved(cell, direction)
                if ahead not in came_from and self.is_open(cell, direction):
                    came_from[ahead] = cell
                    queue.append(ahead)
        return None

    def __str__(self) -> str:
        return layout_text(layout_of(self))

    def __repr__(self) -> str:
        return f"World.parse({str(self)!r})"


def read_world(path: FilePath) -> World:
    """Read a world in any of its formats. A bad one raises an InputError with line and cause."""
    return world_of(read_layout(world_file_text(path)))


def checked_world(world: object) -> World:
    """A script's World, or the name of its file."""
    if isinstance(world, str) and "\n" in world:
        raise InputError("a string here is the name of a file. For a map, use World.parse(text).")
    if isinstance(world, str | os.PathLike):
        return read_named(world, read_world)
    if not isinstance(world, World):
        raise InputError(f"expected a World or the name of its file, not {described(world)}.")
    return world


def wall_lines(world: World, low: Cell, high: Cell) -> list[Line]:
    """Each straight stretch of the thin walls among some cells, from corner to corner."""
    among = World(low, high)
    pieces = {posts_of(side) for side in world.thin_walls if all(map(among.holds, side))}
    return [((x - 0.5, y - 0.5), (u - 0.5, v - 0.5)) for (x, y), (u, v) in straights(pieces)]


def world_of(layout: Layout) -> World:
    def place(cell: Cell) -> Cell:
        return cell[0] - layout.start[0], cell[1] - layout.start[1]

    def cells(sign: str) -> frozenset[Cell]:
        return frozenset(place(cell) for cell, signs in layout.signs.items() if sign in signs)

    world = World(
        place((0, 0)),
        place((layout.width - 1, layout.height - 1)),
        thin_walls=frozenset((place(a), place(b)) for a, b in layout.thin_walls),
        labels=frozenset((place(cell), label) for cell, label in layout.labels.items()),
        **{kind: cells(sign) for kind, sign in KINDS.items()},
    )
    if layout.goal_at_centre:
        # A small practice maze in the corner of a full-size file has no way to the centre.
        centred = replace(world, goals=frozenset(map(place, layout.centre())))
        return centred if centred.shortest_path() else world
    return world


def layout_of(world: World) -> Layout:
    def place(cell: Cell) -> Cell:
        return cell[0] - world.low[0], cell[1] - world.low[1]

    east, north = place(world.high)
    layout = Layout(east + 1, north + 1, place((0, 0)))
    layout.thin_walls = {(place(a), place(b)) for a, b in world.thin_walls}
    layout.labels = {place(cell): label for cell, label in world.labels}
    for kind, sign in KINDS.items():
        for cell in map(place, getattr(world, kind)):
            layout.signs[cell] = layout.signs.get(cell, "") + sign
    return layout


def as_maze(world: World) -> World:
    """As a micromouse maze has it: thin walls, a start and goals, and nothing else.

    A cell that blocks is walled off, and rows and columns of them at the edge are left out.
    """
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
