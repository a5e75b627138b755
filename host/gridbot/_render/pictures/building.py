"""The walls and posts to build a world from, with their measures."""

from gridbot._games.arguments import whole_number
from gridbot._games.world.layout import edge, posts_of
from gridbot._games.world.model import THIN_WALL_MM, World, as_maze
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import INK, shifted, stroke
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.printout import Plan
from gridbot._render.pictures.scene import Layers
from gridbot._render.pictures.world import add_task, add_walls, fitted
from gridbot._text.wording import large_count_of
from gridbot_core.limits import MAX_DRIVEN_CELL_MM
from gridbot_core.rules.grid import DIRECTIONS

_TOP = 60


def building_plan(world: World, cell_mm: int, title: str) -> Plan:
    cell_mm = whole_number(cell_mm, "a cell's size in mm", 2 * THIN_WALL_MM, MAX_DRIVEN_CELL_MM)
    maze = as_maze(world)
    (west, south), (east, north) = maze.low, maze.high
    columns, rows = range(west, east + 1), range(south, north + 1)
    walls = {
        edge((x, y), direction)
        for x in columns
        for y in rows
        for direction in DIRECTIONS
        if not maze.is_open((x, y), direction)
    }
    posts = sorted({post for wall in walls for post in posts_of(wall)})

    plot = Plot(maze.low, maze.high, size=660)
    layers = Layers(plot.grid(tiles=True), plot.axes())
    add_task(layers, plot, world)
    add_walls(layers, plot, maze)
    dots = plot.lines(((x - 0.5, y - 0.5),) * 2 for x, y in posts)
    layers.add(stroke(dots, INK, min(plot.scale / 4, 9)))
    layers.add(plot.put_each(world.mines, fitted(plot, symbols.MINE)))
    layers.add(plot.put((0, 0), fitted(plot, symbols.START)))
    measures = _measures(len(columns), len(rows), cell_mm, len(walls), len(posts))
    return Plan(title, [shifted(30, _TOP, *layers.drawing)], measures, _TOP + plot.height + 21)


def _measures(columns: int, rows: int, cell: int, walls: int, posts: int) -> list[str]:
    thick = THIN_WALL_MM
    return [
        (
            f"{columns} x {rows} cells of {cell} mm take {columns * cell + thick} mm from west"
            f" to east, and {rows * cell + thick} mm from south to north."
        ),
        (
            f"Cut {large_count_of(walls, 'wall')}, each {cell - thick} mm long and {thick} mm"
            f" thick: {walls * (cell - thick) / 1000:.1f} m in all."
        ),
        (
            f"Stand {large_count_of(posts, 'post')} of {thick} x {thick} mm, {cell} mm from"
            " centre to centre."
        ),
        "Make them high enough for the robot's sonar or bumpers to meet, and fix them down.",
        "The robot starts in the middle of the cell 0 0, facing north.",
    ]
