"""A world's view: its map, with the robot and its track."""

from collections.abc import Callable, Collection, Sequence

from gridbot._games.route import Cell
from gridbot._games.world.model import World, wall_lines
from gridbot._games.world.track import START, TrackStep
from gridbot._render.live.canvas import HEAVY, LIGHT, Canvas
from gridbot._render.live.rows import Room, Row, framed
from gridbot._render.world_scene import driven, summary
from gridbot_core.rules.grid import DIRECTIONS

_ROBOT = "bold reverse cyan"
_OBSTACLE = "O", "bold yellow"
_MINE = "*", "bold red"
_GOAL = "G", "bold green"
_MARK = "!", "bold magenta"
_PAINTED = "%", "magenta"


class WorldView:
    start: Sequence[TrackStep] = (START,)

    def __init__(
        self, world: World, heading: str = "", painted: Callable[[], Collection[Cell]] = tuple
    ) -> None:
        """`painted` is asked for each frame, since painting is no step of the track."""
        self._world = world
        self._painted = painted
        self._heading: list[Row] = [[(heading, "bold")]] if heading else []

    def line(self, track: Sequence[TrackStep]) -> tuple[object, str] | None:
        text = summary(self._world, track)
        return (text, text) if len(track) > 1 else None

    def frame(self, track: Sequence[TrackStep], room: Room) -> list[Row]:
        world = self._world
        label = max(len(str(y)) for _, y in (world.low, world.high))
        inside = Room(room.columns - label - 2, room.rows - 4 - len(self._heading), room.unicode)
        low, high = _part_in_view(world, track[-1].position, inside)
        canvas = Canvas(low, high, inside)
        draw_walls(canvas, world, room)
        canvas.lines(driven(track), LIGHT, "cyan")
        things = [
            (world.marks, _MARK, "to paint"),
            (world.painted.union(self._painted()), _PAINTED, "painted"),
            (world.goals, _GOAL, "goal"),
            (world.mines, _MINE, "mine"),
        ]
        for cells, mark, _ in things:
            for cell in cells:
                canvas.put(cell, *mark)
        canvas.put((0, 0), "S", "bold")
        arrow = "^>v<"[DIRECTIONS.index(track[-1].heading)]
        canvas.put(track[-1].position, arrow, _ROBOT)

        marks = [(arrow, _ROBOT, "robot"), (LIGHT.sample(room), "cyan", "track")]
        marks += wall_legend(world, room)
        marks += [(*mark, name) for cells, mark, name in things if cells]
        legend = [p for mark, style, name in marks for p in ((mark, style), (f" {name}  ", "dim"))]
        chart = framed(canvas.rows(), "World", low, high, room.unicode)
        return [*self._heading, *chart, legend, [(summary(world, track), "")]]


def _part_in_view(world: World, robot: Cell, room: Room) -> tuple[Cell, Cell]:
    """Thin walls need two characters for a cell, so of a large maze the robot's part is shown."""
    if not world.thin_walls:
        return world.low, world.high
    spans = []
    for low, high, at, fit in zip(
        world.low, world.high, robot, (room.columns // 2, room.rows), strict=True
    ):
        cells = min(high - low + 1, max(fit, 1))
        jump = max(cells // 2, 1)  # so that the view does not move with each step
        first = max(min((at - low - cells // 4) // jump * jump + low, high - cells + 1), low)
        spans.append((first, first + cells - 1))
    (west, east), (south, north) = spans
    return (west, south), (east, north)


def draw_walls(canvas: Canvas, world: World, room: Room) -> None:
    """The walls and obstacles that lie on the canvas, and the wall round the world."""
    (west, south), (east, north) = canvas.low, canvas.high
    for x in range(max(west, world.low[0] - 1), min(east, world.high[0] + 1) + 1):
        for y in range(max(south, world.low[1] - 1), min(north, world.high[1] + 1) + 1):
            if (x, y) in world.obstacles:
                canvas.put((x, y), *_OBSTACLE)
            elif world.blocks((x, y)):
                canvas.fill((x, y), *_wall(room))
    canvas.walls(wall_lines(world, canvas.low, canvas.high), "")


def wall_legend(world: World, room: Room) -> list[tuple[str, str, str]]:
    marks = [(*_wall(room), "wall")] if world.walls else []
    if world.thin_walls:
        marks.append((HEAVY.sample(room), "", "thin wall" if marks else "wall"))
    return [*marks, (*_OBSTACLE, "obstacle")] if world.obstacles else marks


def _wall(room: Room) -> tuple[str, str]:
    return "▒" if room.unicode else "#", "dim"
