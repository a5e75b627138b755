"""The walls and posts to build a world from, with their measures."""

from gridbot._games.arguments import whole_number
from gridbot._games.route import Cell
from gridbot._games.world.layout import edge, posts_of
from gridbot._games.world.micromouse import as_maze
from gridbot._games.world.model import THIN_WALL_MM, World
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import INK, WHITE, escape, shifted, stroke, svg, tag, text
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import Layers
from gridbot._render.pictures.world import add_task, add_walls, fitted
from gridbot._render.templates import render
from gridbot._text.wording import large_count_of
from gridbot_core.limits import MAX_DRIVEN_CELL_MM
from gridbot_core.rules.grid import DIRECTIONS

_WIDTH = 794  # of A4, at 96 pixels an inch
_TOP = 60
_LINE = 21


class BuildingPlan(Picture):
    """It has no story to replay, so its page is the still."""

    def __init__(self, world: World, cell_mm: int, title: str) -> None:
        least = 2 * THIN_WALL_MM
        self.cell_mm = whole_number(cell_mm, "a cell's size in mm", least, MAX_DRIVEN_CELL_MM)
        self._world, self._maze, self._title = world, as_maze(world), title
        (west, south), (east, north) = self._maze.low, self._maze.high
        self._size = east - west + 1, north - south + 1
        self.walls = {
            edge((x, y), direction)
            for x in range(west, east + 1)
            for y in range(south, north + 1)
            for direction in DIRECTIONS
            if not self._maze.is_open((x, y), direction)
        }
        self.posts: set[Cell] = {post for wall in self.walls for post in posts_of(wall)}

    def __repr__(self) -> str:
        return f"<Picture {self._title!r}: {self.measures()[0]}>"

    def measures(self) -> list[str]:
        (columns, rows), cell, thick = self._size, self.cell_mm, THIN_WALL_MM
        walls, posts = len(self.walls), large_count_of(len(self.posts), "post")
        return [
            (
                f"{columns} x {rows} cells of {cell} mm take {columns * cell + thick} mm from west"
                f" to east, and {rows * cell + thick} mm from south to north."
            ),
            (
                f"Cut {large_count_of(walls, 'wall')}, each {cell - thick} mm long and {thick} mm"
                f" thick: {walls * (cell - thick) / 1000:.1f} m in all."
            ),
            f"Stand {posts} of {thick} x {thick} mm, {cell} mm from centre to centre.",
            "Make them high enough for the robot's sonar or bumpers to meet, and fix them down.",
            "The robot starts in the middle of the cell 0 0, facing north.",
        ]

    def svg(self) -> str:
        plot = Plot(self._maze.low, self._maze.high, size=660)
        layers = Layers(plot.grid("#dde3d3", tiles=True), plot.axes())
        add_task(layers, plot, self._world)
        add_walls(layers, plot, self._maze)
        posts = plot.lines(((x - 0.5, y - 0.5),) * 2 for x, y in sorted(self.posts))
        layers.add(stroke(posts, INK, min(plot.scale / 4, 9)))
        layers.add(
            "".join(plot.put(mine, fitted(plot, symbols.MINE)) for mine in self._world.mines)
        )
        layers.add(plot.put((0, 0), fitted(plot, symbols.START)))
        lines, bottom = self.measures(), _TOP + plot.height + _LINE
        height = bottom + _LINE * len(lines)
        parts = [
            tag("title", escape(self._title)),
            tag("desc", escape(" ".join(lines))),
            tag("rect", width=_WIDTH, height=height, fill=WHITE),
            text(40, 44, self._title, font_size=20, font_weight="bold"),
            shifted(30, _TOP, *layers.drawing),
            *(text(40, bottom + _LINE * row, line) for row, line in enumerate(lines)),
        ]
        return svg(_WIDTH, height, *(part + "\n" for part in parts), role="img") + "\n"

    def html(self) -> str:
        return render("_render/pictures/print.html", title=self._title, drawing=self.svg())
