"""A recording: the robot's path on the grid, beside plots of its motors and sensors over time."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from gridbot._errors import InputError
from gridbot._games.recording import Recording, Sample, read_recording
from gridbot._games.route import Point
from gridbot._games.world.model import World, checked_world
from gridbot._render.pictures import symbols
from gridbot._render.pictures.charts import Charts
from gridbot._render.pictures.markup import AMBER, BLUE, WHITE, shifted, stroke, tag
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.plot import Plot
from gridbot._render.pictures.scene import Command, Layers, Piece, Remark, Scene, check_labels
from gridbot._render.pictures.world import add_walls
from gridbot._text.files import FilePath
from gridbot._text.wording import count_of, decimal_text, large_count_of

_MOST_SAMPLES = 15_000  # that the cursor can stand on
_MOST_CELLS = 100_000  # across the grid
_MOST_RULED_CELLS = 150
_ROBOT = tag("path", d="M0-12 8 9 0 5-8 9Z", fill=BLUE, stroke=WHITE, stroke_width=1.5)
_CORRECTION = tag("circle", r=3, fill=AMBER)


def draw_run(
    recording: Recording | FilePath,
    *,
    world: World | FilePath | None = None,
    title: str = "Run",
    caption: str | None = None,
) -> Picture:
    """Draw a recording, or its CSV file, among the walls of a `world` if one is given."""
    check_labels(title, caption)
    if not isinstance(recording, Recording):
        recording = read_recording(recording)
    if not recording.samples:
        raise InputError("there are no samples to draw, in the recording or in that part of it.")
    start = recording.samples[0].time_ms
    every = [sample._replace(time_ms=sample.time_ms - start) for sample in recording.samples]
    shown = [*every[: -1 : math.ceil(len(every) / _MOST_SAMPLES)], every[-1]]
    faults = [sample for sample in every if sample.fault]

    walls = None if world is None else checked_world(world)
    plot = _plot_of(every, walls)
    floor = _floor(plot, every, shown, walls)
    series = [[str(_degrees(sample)) for sample in shown]]
    charts = Charts(every, shown, (plot.width, plot.height), series).draw()
    layers = Layers(
        shifted(0, 0, *floor.drawing, data_panel=0), shifted(plot.width, 0, charts, data_panel=1)
    )
    layers.legend = floor.legend
    commands = _commands(shown)
    scene = Scene(
        title=title,
        caption=caption or _summary(every, start),
        remarks=[
            Remark(f"Fault {each.fault} at {_seconds(each):.2f} s.", _seconds(each))
            for each in faults[-5:]
        ],
        failed=bool(faults),
        blames_command=bool(every[-1].fault),
        plot=plot,
        panels=2,
        layers=layers,
        unit="s",
        end=recording.seconds,
        heading="Samples",
        commands=commands,
        begun=len(commands),
        pieces=[Piece("robot", _place(every[0]))],
        series=series,
    )
    return Picture(scene)


def _seconds(sample: Sample) -> float:
    return sample.time_ms / 1000


def _degrees(sample: Sample) -> int:
    return round((sample.heading_mdeg or 0) / 1000) % 360


def _place(sample: Sample) -> Point:
    return round(sample.x_mm / sample.cell_mm, 4), round(sample.y_mm / sample.cell_mm, 4)


def _summary(samples: Sequence[Sample], start_ms: int) -> str:
    last, runs = samples[-1], len({sample.run for sample in samples})
    parts = [f"{large_count_of(len(samples), 'sample')} in {_seconds(last):.1f} s"]
    if start_ms >= 100:
        parts[0] += f" from second {start_ms / 1000:.1f}"
    if runs > 1:
        parts.append(count_of(runs, "run"))
    if last.corrections is not None:
        parts.append(count_of(sum(sample.corrections or 0 for sample in samples), "correction"))
    x, y = (decimal_text(round(cells, 1) + 0.0) for cells in _place(last))
    error = "" if last.error_mm is None else f", give or take {last.error_mm} mm"
    ending = "Before its fault the robot" if last.fault else "At the end the robot"
    return f"{', '.join(parts)}. {ending} took itself to be at {x} {y}{error}."


def _plot_of(samples: Sequence[Sample], world: World | None) -> Plot:
    """A square of cells, so that it is as high as the charts."""
    places = [(0, 0), *map(_place, samples), *((world.low, world.high) if world else ())]
    xs, ys = ([round(place[axis]) for place in places] for axis in (0, 1))
    wide, high = max(xs) - min(xs), max(ys) - min(ys)
    side = max(wide, high, 2)
    if side > _MOST_CELLS:
        raise InputError(f"the path spans more than the limit of {_MOST_CELLS:,} cells.")
    west, south = min(xs) - (side - wide) // 2, min(ys) - (side - high) // 2
    return Plot((west, south), (west + side, south + side))


def _floor(
    plot: Plot, every: Sequence[Sample], shown: Sequence[Sample], world: World | None
) -> Layers:
    tiles = plot.scale * _MOST_RULED_CELLS >= plot.height
    layers = Layers(plot.ground(), plot.grid(tiles=tiles), plot.axes())
    if world:
        add_walls(layers, plot, world)
    runs = [list(run) for _, run in groupby(shown, lambda sample: sample.run)]
    layers.add(_uncertainty(plot, shown), _halo(9), "likely error")
    path = "".join(plot.path(*map(_place, run)) for run in runs)
    layers.add(stroke(path, BLUE, 2), stroke(symbols.SAMPLE, BLUE, 2), "estimated path")
    layers.add(plot.put((0, 0), symbols.START), symbols.START, "start")
    corrected = dict.fromkeys(_place(sample) for sample in every if sample.corrections)
    layers.add(plot.put_each(corrected, _CORRECTION), _CORRECTION, "correction")
    faults = plot.put_each((_place(sample) for sample in every if sample.fault), symbols.BLAST)
    layers.add(faults, symbols.small(symbols.BLAST), "fault")

    last = shown[-1]
    body = symbols.disc(BLUE) if last.heading_mdeg is None else _ROBOT
    turned = tag("g", body, transform=f"rotate({_degrees(last)})", data_rotate=0)
    layers.add(plot.put(_place(last), turned, data_piece=0), body, "robot")
    return layers


def _halo(radius: float, x: float = 0, y: float = 0, opacity: float | None = 0.15) -> str:
    return tag("circle", cx=x, cy=y, r=radius, fill=BLUE, opacity=opacity)


def _uncertainty(plot: Plot, samples: Sequence[Sample]) -> str:
    circles = dict.fromkeys(
        (round(sample.error_mm / sample.cell_mm * plot.scale), *map(round, plot.pixel(place)))
        for sample, place in zip(samples, map(_place, samples), strict=True)
        if sample.error_mm and sample.error_mm > 0
    )
    halos = [_halo(radius, x, y, None) for radius, x, y in circles if radius > 1]
    return tag("g", *halos, opacity=0.15) if halos else ""


def _commands(samples: Sequence[Sample]) -> list[Command]:
    """One for each sample, which lasts until the next."""
    commands = []
    for sample, after in pairwise([*samples, samples[-1]]):
        seconds = (after.time_ms - sample.time_ms) / 1000
        (x, y), (next_x, next_y) = _place(sample), _place(after)
        dx = dy = 0.0
        if seconds > 0 and after.run == sample.run:
            dx, dy = round((next_x - x) / seconds, 4), round((next_y - y) / seconds, 4)
        heading = "" if sample.heading_mdeg is None else f" {_degrees(sample):3}\N{DEGREE SIGN}"
        event = sample.fault or ("corrected" if sample.corrections else "")
        text = f"{_seconds(sample):.2f} s{heading} {event}".rstrip()
        commands.append(Command(text, seconds, 0, x, y, dx, dy))
    return commands
