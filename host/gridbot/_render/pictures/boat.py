"""The boat's field, and a voyage across it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from gridbot._games.boat.check import BoatCheck
from gridbot._games.boat.formats import as_field, boat_commands
from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.voyage import Voyage, boat_route, sail, tip_at
from gridbot._games.route import Cell, Route
from gridbot._games.runs import RunResult
from gridbot._games.world.model import World, checked_world
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import AMBER, BLUE, RED, stroke, tag
from gridbot._render.pictures.picture import Picture, judged
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import (
    GLOW,
    Layers,
    Piece,
    Scene,
    check_labels,
    check_run,
    commands_of,
)
from gridbot._render.pictures.waits import explain_waits
from gridbot._render.pictures.world import add_walls
from gridbot._text.files import FilePath
from gridbot._text.wording import decimal_text, large_count_of, sentence
from gridbot_core.protocol import states
from gridbot_core.rules.boat import START
from gridbot_core.rules.radar import Radar

_LABEL_UNIT = 15  # pixels, in which the places of labels are measured
_LARGE_CELL = 50  # pixels. Such a cell has room for a radar's number to be drawn larger.
_MAX_TIMES = 12  # more labels than this would hide the route


def draw_boat(
    field: Field | FilePath,
    program: Iterable[BoatCommand] | FilePath | None = None,
    *,
    run: RunResult | None = None,
    title: str = "Boat",
    caption: str | None = None,
    world: World | FilePath | None = None,
) -> Picture:
    """Draw a field and what `program` does on it, as far as a board's `run` of it got.

    `world` adds the walls among which a simulated robot made that run.
    """
    field = as_field(field)
    commands = [] if program is None else boat_commands(program, strict=True)
    check_labels(title, caption)
    check_run(run, "run")
    route = boat_route(commands, field)
    voyage = None if program is None else _as_run(sail(field, commands), route, run)
    hit = voyage.radar if voyage else None
    instant = voyage.seconds if voyage and voyage.outcome != states.ARRIVED else 0

    plot = Plot(START, field.goal)
    layers = Layers(plot.ground("#f5faff"), plot.grid("#d5e3ef"), plot.axes())
    if world is not None:
        add_walls(layers, plot, checked_world(world))
    _draw_beams(layers, plot, field.radars, instant, hit)
    _draw_radars(layers, plot, field.radars, hit)
    if voyage:
        _draw_route(layers, plot, route, voyage.seconds)
    layers.add(plot.put(field.goal, symbols.TARGET), symbols.small(symbols.TARGET), "goal")
    layers.add(plot.put(START, symbols.START), symbols.START, "start")
    arrived = voyage is not None and voyage.outcome == states.ARRIVED
    remarks = explain_waits(layers, plot, field, route) if arrived else []
    if voyage:
        _draw_ending(layers, plot, voyage)

    radars = large_count_of(len(field.radars), "radar")
    task = f"{radars}: sail from 0 0 to {field.goal[0]} {field.goal[1]}, and touch no beam"
    scene = Scene(
        title=title,
        caption=sentence(caption or (voyage.reason if voyage else task)),
        remarks=remarks,
        failed=voyage is not None and not arrived,
        plot=plot,
        layers=layers,
        note=f"Beams are shown at {decimal_text(instant)} s." if field.radars else "",
        unit="s",
        end=voyage.seconds if voyage else max((r.period for r in field.radars), default=0),
        heading="Commands",
        commands=commands_of(route),
        begun=voyage.command if voyage else 0,
        pieces=[Piece("boat", START)] if voyage else [],
        beams=[
            [plot.pixel(cell) for cell in [(r.x, r.y), *map(r.tip, range(r.period))]]
            for r in field.radars
        ],
    )
    return Picture(scene)


def draw_check(field: Field, check: BoatCheck) -> Picture:
    """An answer with no commands has only the checker's words to show."""
    caption = None if check.commands else check.reason
    return judged(draw_boat(field, check.commands, caption=caption), check.valid)


def _as_run(voyage: Voyage, route: Route, run: RunResult | None) -> Voyage:
    """The judge's voyage, cut short if something other than the rules ended the run."""
    if run is None:
        return voyage
    if (run.outcome, run.steps) == (voyage.outcome, voyage.steps):
        return replace(voyage, reason=str(run))
    command = route.leg_at(run.steps) + 1
    return Voyage(run.outcome, run.steps, run.position, run.steps, command, None, str(run))


def _draw_beams(
    layers: Layers, plot: Plot, radars: tuple[Radar, ...], instant: float, hit: int | None
) -> None:
    # Past six radars the beams are drawn ever fainter, so that they do not hide the route.
    thinned = (6 / max(len(radars), 6)) ** 0.6
    squares, beams, fatal = [], [], ""
    for index, radar in enumerate(radars):
        x, y, r = radar.x, radar.y, radar.radius
        if r == 0:
            continue
        colour, strength = (RED, 1.0) if index + 1 == hit else (AMBER, thinned)
        squares.append(_reach(plot.squares([(x, y)], r), colour, strength))
        behind = instant - GLOW * radar.period
        times = [behind, *range(math.ceil(behind), math.ceil(instant)), instant]
        tips = [tip_at(radar, time) for time in times]
        beam = _beam(plot.path((x, y), tips[-1]), plot.path((x, y), *tips), colour, strength, index)
        if index + 1 == hit:
            fatal = beam
        else:
            beams.append(beam)

    line, glow = "M-11 6 11 5", "M-11 6 9-7 11 5"
    layers.add("".join(squares), _reach("M-9-9H9V9H-9Z", AMBER, 1), "path of a beam's tip")
    layers.add("".join(beams), _beam(line, glow, AMBER, 1), "beam, turning clockwise")
    layers.add(fatal, _beam(line, glow, RED, 1), f"beam of radar {hit}")


def _reach(path: str, colour: str, strength: float) -> str:
    return stroke(path, colour, 1.2, stroke_dasharray="4 4", opacity=0.8 * strength)


def _beam(line: str, glow: str, colour: str, strength: float, index: int | None = None) -> str:
    width, light = (3.5, "#ff8f8f") if colour == RED else (0.8 + 1.4 * strength, "#ffc533")
    wedge = tag("path", d=glow, fill=light, opacity=0.4 * strength, data_glow=index)
    return wedge + stroke(line, colour, width, data_beam=index)


def _draw_radars(layers: Layers, plot: Plot, radars: tuple[Radar, ...], hit: int | None) -> None:
    by_cell: dict[Cell, list[int]] = {}
    for rank, radar in enumerate(radars, 1):
        by_cell.setdefault((radar.x, radar.y), []).append(rank)
    with_beams: list[str] = []
    rocks: list[str] = []
    for cell, ranks in by_cell.items():
        label = str(hit if hit in ranks else ranks[0])
        if len(ranks) > 1:
            label += "+"
        colour = RED if hit in ranks else AMBER
        has_beam = any(radars[rank - 1].radius for rank in ranks)
        symbol = symbols.radar(label, colour) if has_beam else symbols.rock(label, colour)
        if plot.scale >= _LARGE_CELL:
            symbol = symbols.large(symbol)
        (with_beams if has_beam else rocks).append(plot.put(cell, symbol))
    layers.add("".join(rocks), symbols.rock("n", AMBER), "radar with no beam (a rock)")
    layers.add("".join(with_beams), symbols.radar("n", AMBER), "radar number n")


def _draw_route(layers: Layers, plot: Plot, route: Route, seconds: float) -> None:
    sailed, rest = route.split(seconds)
    if rest:
        layers.add(symbols.dashed(plot.lines(rest)), symbols.dashed(), "never sailed")
    line = plot.lines(sailed) + plot.arrows(route, seconds)
    width = 3 if len(sailed) < 100 else 1.5
    layers.add(stroke(line, BLUE, width, class_="route"), stroke(symbols.SAMPLE, BLUE, 3), "route")
    layers.add(stroke("", BLUE, 3, data_trail=0))
    turns = plot.put_each(sorted(route.turns_back(seconds)), symbols.TURN)
    layers.add(turns, symbols.TURN, "turns back, to wait")

    if len(route.legs) <= _MAX_TIMES:
        _draw_times(layers, plot, route, seconds)


def _draw_times(layers: Layers, plot: Plot, route: Route, seconds: float) -> None:
    """When the boat is at each corner, for those that have room for a label."""
    labelled: list[Cell] = []
    unit = _LABEL_UNIT / plot.scale  # in cells
    for begin, (x, y) in zip(route.begins, route.corners(), strict=False):
        crowded = any(abs(x - a) < 6 * unit and abs(y - b) < 4 * unit for a, b in labelled)
        if 0 < begin < seconds and not crowded:
            labelled.append((x, y))
            east = 1.7 if x < plot.high[0] - 9 * unit else -1.7
            north = 1 if y < plot.high[1] - unit else -1
            beside = x + east * unit, y + north * unit
            layers.add(plot.put(beside, symbols.flag(f"{begin} s", BLUE), class_="still"))


def _draw_ending(layers: Layers, plot: Plot, voyage: Voyage) -> None:
    if voyage.outcome != states.ARRIVED:
        hit = voyage.outcome == states.HIT
        symbol = symbols.BLAST if hit else symbols.CROSS
        mark = plot.put(voyage.place, symbol, data_from=voyage.seconds)
        meaning = f"{'contact' if hit else 'ends'} at {decimal_text(voyage.seconds)} s"
        layers.add(mark, symbols.small(symbol), meaning)
    boat = plot.put(voyage.place, symbols.disc(BLUE), data_piece=0)
    layers.add(boat, symbols.disc(BLUE), "boat")
