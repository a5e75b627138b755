"""Changes to a world, for an editor. Each gives a new world, and `str` gives that one's text."""

from dataclasses import replace

from gridbot._errors import InputError
from gridbot._games.route import Cell
from gridbot._games.world.layout import MAX_SIDE, edge
from gridbot._games.world.model import KINDS, World, layout_of, world_of

_SOLID = ("walls", "obstacles")  # they share their cell with nothing


def toggled(world: World, kind: str, cell: Cell) -> World:
    """Put one of the `KINDS` on a cell, or take it off again."""
    _require_inside(world, cell)
    if cell == (0, 0) and kind in (*_SOLID, "mines"):
        raise InputError("the robot starts on that cell. To move the start, move the map's S.")
    cells = {name: getattr(world, name) for name in KINDS}
    for other in KINDS if kind in _SOLID else _SOLID:
        if other != kind:
            cells[other] -= {cell}
    cells[kind] ^= {cell}
    return replace(world, **cells)


def toggled_thin_wall(world: World, cell: Cell, direction: str) -> World:
    """Put a wall on one side of a cell, or take it off again. The outer wall stays."""
    side = edge(cell, direction)
    if not all(map(world.holds, side)):
        return world
    return replace(world, thin_walls=world.thin_walls ^ {side})


def with_start(world: World, cell: Cell) -> World:
    """The same world, in which `cell` becomes the start, and so the cell 0 0."""
    _require_inside(world, cell)
    if world.blocks(cell) or cell in world.mines:
        raise InputError("the robot must start on a free cell.")
    start = cell[0] - world.low[0], cell[1] - world.low[1]
    return world_of(replace(layout_of(world), start=start))


def resized(world: World, width: int, height: int) -> World:
    """Grown or cut at its northern and eastern sides."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a world has from 1 to {MAX_SIDE} cells each way.")
    layout = replace(layout_of(world), width=width, height=height)
    if not layout.holds(layout.start):
        raise InputError("the start would lie outside the world. Move it first.")
    layout.signs = {cell: signs for cell, signs in layout.signs.items() if layout.holds(cell)}
    layout.labels = {cell: label for cell, label in layout.labels.items() if layout.holds(cell)}
    layout.thin_walls = {side for side in layout.thin_walls if layout.holds(side[1])}
    return world_of(layout)


def _require_inside(world: World, cell: Cell) -> None:
    if not world.holds(cell):
        raise InputError("that cell is outside the world.")
