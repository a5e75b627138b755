"""A world, and the track of the robot in it."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from gridbot._games.route import Cell
from gridbot._games.world.model import World, checked_world
from gridbot._games.world.track import TrackStep, checked_track
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import BLUE, RED, WHITE, stroke, tag
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import Command, Layers, Piece, Scene, check_labels
from gridbot._render.world_scene import driven, summary
from gridbot._text.files import FilePath
from gridbot._text.wording import sentence
from gridbot_core.rules.grid import DIRECTIONS, STEP

_WALL = "#55626f"
_OBSTACLE = "#b9854a"
_BUMP = stroke("M-5-5 5 5M-5 5 5-5", RED, 3)
_MAX_TURNS = 400  # that a replay shows. Each needs a mark of its own.


def draw_world(
    world: World | FilePath,
    track: Iterable[TrackStep] = (),
    *,
    title: str = "World",
    caption: str | None = None,
) -> Picture:
    """Draw a world and a robot's `track` in it, such as `board.track`. A step is one tick."""
    check_labels(title, caption)
    world, steps = checked_world(world), checked_track(track)
    plot = Plot(world.low, world.high)
    layers = Layers(plot.ground("#f7f9f3"), plot.grid("#dde3d3", tiles=True), plot.axes())
    add_walls(layers, plot, world)
    _add_track(layers, plot, steps)
    mines = "".join(plot.put(mine, symbols.MINE) for mine in sorted(world.mines))
    layers.add(mines, symbols.MINE, "mine")
    layers.add(plot.put((0, 0), symbols.START), symbols.START, "start")
    _add_robot(layers, plot, steps)
    commands = _commands(steps)
    scene = Scene(
        title=title,
        caption=sentence(caption or summary(world, steps)),
        failed=False,
        plot=plot,
        layers=layers,
        unit="steps",
        end=len(steps) - 1,
        heading="Moves",
        commands=commands,
        begun=len(commands),
        pieces=[Piece("robot", steps[0].position, plot.pixel((0, 0)))],
    )
    return Picture(scene)


def add_walls(layers: Layers, plot: Plot, world: World) -> None:
    """The walls and obstacles that lie within the plot, and the wall round the world."""
    (west, south), (east, north), _ = plot.frame()
    kinds = (world.walls, 0.5, _WALL, "wall"), (world.obstacles, 0.3, _OBSTACLE, "obstacle")
    for cells, half, colour, meaning in kinds:
        if taken := sorted((x, y) for x, y in cells if west <= x <= east and south <= y <= north):
            boxes = (plot.box((x - half, y - half), (x + half, y + half)) for x, y in taken)
            sample = tag("rect", x=-8, y=-8, width=16, height=16, fill=colour)
            layers.add(tag("path", d="".join(boxes), fill=colour), sample, meaning)
    low = max(west, world.low[0]) - 0.5, max(south, world.low[1]) - 0.5
    high = min(east, world.high[0]) + 0.5, min(north, world.high[1]) + 0.5
    layers.add(stroke(plot.box(low, high), _WALL, 4))


def _add_track(layers: Layers, plot: Plot, steps: Sequence[TrackStep]) -> None:
    width = min(max(plot.scale * 0.12, 1.5), 4)
    if lines := sorted(driven(steps)):
        sample = stroke(symbols.SAMPLE, BLUE, 3.5)
        layers.add(stroke(plot.lines(lines), BLUE, width, class_="route"), sample, "track")
        layers.add(stroke("", BLUE, width, data_trail=0))
    first_met: dict[tuple[Cell, str], int] = {}
    for tick, step in enumerate(steps):
        if step.blocked:
            first_met.setdefault((step.position, step.heading), tick)
    bumps = (
        plot.put((x + 0.4 * STEP[way][0], y + 0.4 * STEP[way][1]), _BUMP, data_from=tick)
        for ((x, y), way), tick in first_met.items()
    )
    layers.add("".join(bumps), _BUMP, "blocked")


def _add_robot(layers: Layers, plot: Plot, steps: Sequence[TrackStep]) -> None:
    """Its arrow shows the heading of the step that is under way."""
    turns = [(t, b.heading) for t, (a, b) in enumerate(pairwise(steps)) if a.heading != b.heading]
    turns = [(0, steps[0].heading), *turns][-_MAX_TURNS:]
    earlier = (
        tag("g", _arrow(heading, data_until=end), data_from=begin, display="none")
        for (begin, heading), (end, _) in pairwise(turns)
    )
    body = tag("circle", r=11, fill=BLUE, stroke=WHITE, stroke_width=2)
    robot = body + "".join(earlier) + _arrow(turns[-1][1], data_from=turns[-1][0])
    layers.add(plot.put(steps[-1].position, robot, data_piece=0), body + _arrow("N"), "robot")


def _arrow(heading: str, **attributes: str | int) -> str:
    turned = f"rotate({90 * DIRECTIONS.index(heading)})"
    return tag("path", d="M0-7 5 5 0 2-5 5Z", fill=WHITE, transform=turned, **attributes)


def _commands(steps: Sequence[TrackStep]) -> list[Command]:
    """The listing. Steps that continue one another are one line of it."""

    def kind(pair: tuple[TrackStep, TrackStep]) -> tuple[int, int, str, bool]:
        (x, y), (to_x, to_y) = pair[0].position, pair[1].position
        return to_x - x, to_y - y, pair[1].heading, pair[1].blocked

    commands = []
    for (dx, dy, heading, blocked), group in groupby(pairwise(steps), kind):
        pairs = list(group)
        if blocked:
            text = f"{heading}, blocked"
        else:
            text = f"{heading} {len(pairs)}" if dx or dy else f"face {heading}"
        commands.append(Command(text, len(pairs), 0, *pairs[0][0].position, dx, dy))
    return commands
