"""A world, and the track of the robot in it."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from gridbot._games.arguments import cells_of
from gridbot._games.route import Cell
from gridbot._games.world.model import World, checked_world, wall_lines
from gridbot._games.world.track import TrackStep, checked_track
from gridbot._games.world.trip import COLOUR, TEXT, WALL, Note, Trip
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import (
    AMBER,
    BLUE,
    GREEN,
    INK,
    MONO,
    RED,
    WHITE,
    Value,
    stroke,
    tag,
    text,
)
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import Command, Layers, Piece, Scene, check_labels
from gridbot._render.world_scene import driven, summary
from gridbot._text.files import FilePath
from gridbot._text.wording import sentence
from gridbot_core.rules.grid import DIRECTIONS, STEP

_WALL = "#55626f"
_OBSTACLE = "#b9854a"
_GOAL = "#b5e6c0"
_PAINT = "#c9b8ea"
_ROOMY = 34  # the pixels of a cell in which a symbol has its full size
_BUMP = stroke("M-5-5 5 5M-5 5 5-5", RED, 3)
_FURTHEST = 100  # cells from the start, to which the picture grows
_MAX_TURNS = 400  # that a replay shows. Each needs a mark of its own.


def draw_world(
    world: World | FilePath,
    track: Iterable[TrackStep] = (),
    *,
    title: str = "World",
    caption: str | None = None,
    painted: Iterable[Cell] = (),
) -> Picture:
    """Draw a world, a robot's `track` such as `board.track`, and the cells that it has `painted`.

    A step is one tick.
    """
    check_labels(title, caption)
    world, steps = checked_world(world), checked_track(track)
    cells = set(cells_of(painted, "painted cell"))
    return _draw(world, steps, cells, title=title, caption=caption or summary(world, steps))


def draw_trip(trip: Trip, title: str, *, failed: bool) -> Picture:
    """With its verdict, and with what an mms program has drawn."""
    parts = trip.world, trip.steps, trip.task.painted, trip.notes()
    return _draw(*parts, title=title, caption=str(trip.verdict), failed=failed)


def _draw(
    world: World,
    steps: Sequence[TrackStep],
    painted: set[Cell],
    notes: Sequence[Note] = (),
    *,
    title: str,
    caption: str,
    failed: bool = False,
) -> Picture:
    plot = Plot(*_bounds(world, steps))
    layers = Layers(plot.ground())
    _add_paint(layers, plot, world, painted, steps)
    layers.add(plot.grid(tiles=True) + plot.axes())
    add_task(layers, plot, world)
    colours = "".join(_note(plot, note) for note in notes if note.kind == COLOUR)
    layers.add(colours and tag("g", colours, fill_opacity=0.45))
    add_walls(layers, plot, world)
    found = "".join(_note(plot, note) for note in notes if note.kind == WALL)
    layers.add(found, stroke(symbols.SAMPLE, AMBER, 4), "wall it has set")
    _add_track(layers, plot, steps)
    mines = plot.put_each(sorted(world.mines), fitted(plot, symbols.MINE))
    layers.add(mines, symbols.MINE, "mine")
    layers.add(plot.put((0, 0), fitted(plot, symbols.START)), symbols.START, "start")
    words = "".join(_note(plot, note) for note in notes if note.kind == TEXT)
    font: dict[str, Value] = {"font_family": MONO, "font_size": min(plot.scale * 0.29, 18)}
    halo: dict[str, Value] = {
        "stroke": WHITE,
        "stroke_width": plot.scale / 16,
        "paint_order": "stroke",
    }
    layers.add(words and tag("g", words, text_anchor="middle", **font, **halo))
    _add_robot(layers, plot, steps)
    commands = _commands(steps)
    scene = Scene(
        title=title,
        caption=sentence(caption),
        failed=failed,
        blames_command=False,
        plot=plot,
        layers=layers,
        unit="steps",
        end=len(steps) - 1,
        heading="Moves",
        commands=commands,
        begun=len(commands),
        pieces=[Piece("robot", steps[0].position)],
    )
    return Picture(scene)


def _bounds(world: World, steps: Sequence[TrackStep]) -> tuple[Cell, Cell]:
    """A physical robot meets none of the map's walls, so it may leave the map."""
    near = (step.position for step in steps if max(map(abs, step.position)) <= _FURTHEST)
    xs, ys = zip(world.low, world.high, *near, strict=True)
    return (min(xs), min(ys)), (max(xs), max(ys))


def add_walls(layers: Layers, plot: Plot, world: World) -> None:
    """The walls and obstacles that lie within the plot, and the wall round the world."""
    (west, south), (east, north) = plot.low, plot.high
    kinds = (world.walls, 0.5, _WALL, "wall"), (world.obstacles, 0.3, _OBSTACLE, "obstacle")
    for cells, half, colour, meaning in kinds:
        if taken := sorted((x, y) for x, y in cells if west <= x <= east and south <= y <= north):
            layers.add(_squares(plot, taken, colour, half), _swatch(colour), meaning)
    low = max(west, world.low[0]) - 0.5, max(south, world.low[1]) - 0.5
    high = min(east, world.high[0]) + 0.5, min(north, world.high[1]) + 0.5
    layers.add(stroke(plot.box(low, high), _WALL, 4))
    if lines := wall_lines(world, plot.low, plot.high):
        thin = stroke(plot.lines(lines), _WALL, min(max(plot.scale / 8, 1.5), 4))
        layers.add(thin, stroke(symbols.SAMPLE, _WALL, 4), "thin wall" if world.walls else "wall")


def _add_paint(
    layers: Layers, plot: Plot, world: World, painted: set[Cell], steps: Sequence[TrackStep]
) -> None:
    """A replay shows a cell's paint from the robot's first visit."""
    first_visit = {step.position: tick for tick, step in reversed(list(enumerate(steps)))}
    fresh = (
        tag("g", _squares(plot, [cell], _PAINT), data_from=first_visit.get(cell, 0))
        for cell in sorted(painted - world.painted)
    )
    layers.add(_squares(plot, world.painted, _PAINT) + "".join(fresh), _swatch(_PAINT), "painted")


def _note(plot: Plot, note: Note) -> str:
    x, y = note.place
    if note.kind == COLOUR:
        drawn = tag("path", d=plot.squares([(x, y)]), fill=note.value)
    elif note.kind == WALL:
        dx, dy = (0, 0.5) if note.value == "|" else (0.5, 0)
        drawn = stroke(plot.path((x - dx, y - dy), (x + dx, y + dy)), AMBER, min(plot.scale / 8, 4))
    else:  # in two rows of five, as mms has it
        rows = [(note.value[:5], 0.08), (note.value[5:], -0.25)]
        rows = rows if note.value[5:] else [(note.value, -0.1)]
        drawn = "".join(text(*plot.pixel((x, y + up)), row) for row, up in rows)
    if note.until is None:
        return tag("g", drawn, data_from=note.since)
    return tag("g", tag("g", drawn, data_until=note.until), data_from=note.since, display="none")


def add_task(layers: Layers, plot: Plot, world: World) -> None:
    """The goals, and in the corners of the cells their marks and labels."""
    goal: dict[str, Value] = {"stroke": GREEN, "stroke_width": 1.5}
    goals = _squares(plot, world.goals, _GOAL, 0.33)
    layers.add(goals and tag("g", goals, **goal), tag("g", _swatch(_GOAL), **goal), "goal")
    mark = tag("circle", r=3.5, fill=WHITE, stroke=INK, stroke_width=1.5)
    corners = ((x + 0.3, y - 0.3) for x, y in sorted(world.marks))
    layers.add(plot.put_each(corners, fitted(plot, mark)), mark, "to paint")
    size = min(plot.scale / 3, 18)
    for (x, y), label in sorted(world.labels):
        left, top = plot.pixel((x - 0.42, y + 0.45))
        layers.add(text(left, top + size, label, font_size=size))


def _squares(plot: Plot, cells: Iterable[Cell], colour: str, half: float = 0.5) -> str:
    boxes = plot.squares(sorted(cells), half)
    return boxes and tag("path", d=boxes, fill=colour)


def _swatch(colour: str) -> str:
    return tag("rect", x=-8, y=-8, width=16, height=16, fill=colour)


def fitted(plot: Plot, symbol: str, roomy: float = _ROOMY) -> str:
    """Made smaller where it would hide the walls round its cell."""
    if plot.scale >= roomy:
        return symbol
    return tag("g", symbol, transform=f"scale({max(plot.scale / roomy, 0.3):.2f})")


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
    bump = fitted(plot, _BUMP, 2 * _ROOMY)
    bumps = (
        plot.put((x + 0.4 * STEP[way][0], y + 0.4 * STEP[way][1]), bump, data_from=tick)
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
    robot = fitted(plot, robot)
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
