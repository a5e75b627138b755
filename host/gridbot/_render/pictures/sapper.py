"""The sapper's trail, the mine that ended it, and the rescue."""

from collections.abc import Iterable
from typing import NamedTuple

from gridbot._games.arguments import cells_of
from gridbot._games.route import Cell, Route
from gridbot._games.runs import RunResult
from gridbot._games.sapper.check import SapperCheck, check_sapper
from gridbot._games.sapper.formats import sapper_commands
from gridbot._games.sapper.model import check_reading, sapper_route
from gridbot._games.world.model import World, checked_world
from gridbot._render.pictures import symbols
from gridbot._render.pictures.markup import BLUE, stroke
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import (
    Layers,
    Piece,
    Scene,
    check_labels,
    check_run,
    commands_of,
)
from gridbot._render.pictures.world import add_walls
from gridbot._render.sapper_scene import SapperScene
from gridbot._text.files import FilePath
from gridbot._text.wording import large_count_of, sentence
from gridbot_core.protocol import states
from gridbot_core.rules.sapper import START

_SAND = "#e6c77d"
_BROWN = "#8a6516"


class _Drive(NamedTuple):
    """How far along its route a robot got."""

    route: Route
    steps: int
    begun: int  # commands
    failed: bool
    reason: str


def draw_sapper(
    program: Iterable[tuple[str, int]],
    answer: Iterable[tuple[str, int]] | None = None,
    *,
    trail: str = "edges",
    mines: Iterable[Cell] = (),
    run: RunResult | None = None,
    rescue_run: RunResult | None = None,
    title: str = "Sapper",
    caption: str | None = None,
    in_view: Iterable[Cell] = (),
    world: World | FilePath | None = None,
) -> Picture:
    """Draw the first robot's trail, and the second robot's `answer` on it.

    With a `run`, only the commands that the board reported make the trail, and the picture
    shows which of the `mines` cut the next one short. `rescue_run` is a run of `answer`;
    after a `run` and without one, the answer is drawn as a route that is still to be driven.
    The picture is wide enough to show the cells `in_view` too, and the whole of the `world`
    in which a simulated robot ran.
    """
    check_labels(title, caption)
    check_run(run, "run")
    check_run(rescue_run, "rescue_run")
    sent = sapper_commands(program)
    world = None if world is None else checked_world(world)
    shown = SapperScene(sent, cells_of(mines, "mine"), world)
    reported = sent[: run.commands_done] if run else sent
    safe, mines = sapper_route(reported), shown.mines
    first = _first_drive(shown.route, safe, mines, run)
    check_reading(trail)
    second = planned = None
    if answer is not None and run and not rescue_run:
        planned = sapper_route(sapper_commands(answer))
    elif answer is not None:
        rescue = sapper_commands(answer)
        check = check_sapper(reported, rescue, trail=trail)
        second = _second_drive(sapper_route(rescue), check, rescue_run)

    corners = (planned or (second or first).route).corners()
    plot = Plot(*shown.frame([*corners, *cells_of(in_view, "cell")]))
    layers = Layers(plot.ground(), plot.grid(), plot.axes())
    if world:
        add_walls(layers, plot, world)
    _draw_trail(layers, plot, first, safe)
    if second:
        _draw_rescue(layers, plot, second)
    if planned and planned.legs:
        way = symbols.dashed(plot.path(*planned.corners()), BLUE)
        layers.add(way, symbols.dashed(colour=BLUE), "route planned for robot 2")
    layers.add(plot.put_each(mines, symbols.MINE), symbols.MINE, "mine")
    target = plot.put(safe.place_at(safe.length), symbols.TARGET, data_from=safe.length)
    layers.add(target, symbols.small(symbols.TARGET), "last report")
    layers.add(plot.put(START, symbols.START), symbols.START, "start")
    _draw_robots(layers, plot, first, second, mines)

    commands = commands_of(first.route, 0, "robot 1: ")[: first.begun]
    if first.failed and commands:
        cut = first.steps - first.route.begins[first.begun - 1]
        commands[-1] = commands[-1]._replace(ticks=cut, text=commands[-1].text + ", no report")
    pieces = [Piece("robot 1", START)]
    reason = sentence(first.reason)
    if second:
        commands += commands_of(second.route, 1, "robot 2: ")
        pieces.append(Piece("robot 2", START))
        reason += f" Robot 2: {second.reason}."
    if planned:
        commands += commands_of(planned, 1, "robot 2: ")
        reason += (
            f" Robot 2 has not run: its route is {large_count_of(planned.length, 'cell')} long."
        )
    if any(result and result.simulated for result in (run, rescue_run)):
        reason += " The run was simulated."
    scene = Scene(
        title=title,
        caption=sentence(caption or reason),
        failed=(second or first).failed,
        plot=plot,
        layers=layers,
        unit="steps",
        end=first.steps + (second.steps if second else 0),
        heading="Commands",
        commands=commands,
        begun=first.begun + (second.begun if second else 0),
        restart=first.begun,
        pieces=pieces,
    )
    return Picture(scene)


def _first_drive(route: Route, safe: Route, mines: list[Cell], run: RunResult | None) -> _Drive:
    reports = len(safe.legs)
    x, y = safe.corners()[-1]
    reason = f"robot 1 reported {large_count_of(reports, 'command')}, the last from {x} {y}"
    if run is None or reports == len(route.legs):
        return _Drive(route, safe.length, reports, False, reason)
    unreported = range(safe.length, safe.length + route.legs[reports].cells + 1)
    steps = min(max(run.steps, unreported[0]), unreported[-1])
    if run.outcome != states.SILENT:
        return _Drive(route, steps, reports + 1, True, f"{reason}, and was then {run.outcome}")
    steps = next((step for step in unreported[1:] if route.place_at(step) in mines), steps)
    return _Drive(route, steps, reports + 1, True, f"{reason}, and then fell silent")


def _second_drive(route: Route, check: SapperCheck, run: RunResult | None) -> _Drive:
    steps, reason = route.length, check.reason
    if check.unsafe_step:
        steps = next(t + 1 for t, a, b in route.first_steps() if (a, b) == check.unsafe_step)
    # A silent run's steps end at its last report, although the robot drove on, and off the trail.
    silent_in = run.commands_done if run and run.outcome == states.SILENT else None
    left_the_trail = check.unsafe_step and route.leg_at(steps - 1) == silent_in
    if run and run.steps < steps and not left_the_trail:
        reason = f"{run.outcome} after {large_count_of(run.steps, 'step')} of {route.length}"
        return _Drive(route, run.steps, route.leg_at(run.steps) + 1, True, reason)
    return _Drive(route, steps, route.leg_at(steps - 1) + 1, not check.valid, reason)


def _draw_trail(layers: Layers, plot: Plot, first: _Drive, safe: Route) -> None:
    driven, rest = first.route.split(safe.length)
    if rest:
        layers.add(symbols.dashed(plot.lines(rest)), symbols.dashed(), "not reported, so not safe")
    width = min(max(plot.scale * 0.45, 2.5), 22)
    band = stroke(plot.lines(driven), _SAND, width, class_="route")
    layers.add(band, stroke("M-8 0H8", _SAND, 10), "safe trail of robot 1")
    layers.add(stroke("", _SAND, width, data_trail=0, data_trail_until=safe.length))
    layers.add(stroke(plot.arrows(safe, safe.length, at=0.4), _BROWN, 1.5, class_="route"))


def _draw_rescue(layers: Layers, plot: Plot, second: _Drive) -> None:
    driven, rest = second.route.split(second.steps)
    if rest:
        undriven = symbols.dashed(plot.lines(rest), BLUE)
        layers.add(undriven, symbols.dashed(colour=BLUE), "the rest of its route")
    line = plot.lines(driven) + plot.arrows(second.route, second.steps, at=0.65)
    width = min(max(plot.scale * 0.2, 1.5), 3.5)
    sample = stroke(symbols.SAMPLE, BLUE, 3.5)
    layers.add(stroke(line, BLUE, width, class_="route"), sample, "route of robot 2")
    layers.add(stroke("", BLUE, width, data_trail=1))


def _draw_robots(
    layers: Layers, plot: Plot, first: _Drive, second: _Drive | None, mines: list[Cell]
) -> None:
    place = first.route.place_at(first.steps)
    if first.failed and place in mines:
        blast = plot.put(place, symbols.BLAST, data_from=first.steps)
        layers.add(blast, symbols.small(symbols.BLAST), "blown up")
    robot = symbols.disc(_BROWN, "1")
    layers.add(plot.put(place, robot, data_piece=0), robot, "robot 1")
    if second:
        place = second.route.place_at(second.steps)
        if second.failed:
            cross = plot.put(place, symbols.CROSS, data_from=first.steps + second.steps)
            layers.add(cross, symbols.small(symbols.CROSS), "where it fails")
        robot = symbols.disc(BLUE, "2")
        layers.add(plot.put(place, robot, data_piece=1, data_from=first.steps), robot, "robot 2")
