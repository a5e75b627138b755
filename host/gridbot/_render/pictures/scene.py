"""What a problem hands over to be laid out as a still or as a replay.

The drawing shows the end of the story. To replay it, `player/drawing.js` reads these attributes:

    data-piece=N, data-trail=N    piece N, and the line that it leaves behind
    data-trail-until=T            that line grows no more after that time
    data-ahead=S, data-stop=T     is where piece 0 will be S ticks later, and stops at T
    data-beam=N, data-glow=N      beam N, and the glow that shows which way it turns
    data-from=T, data-until=T     shown only from, or only until, that time
    data-text=N, data-rotate=N    says, or is turned by, what series N has for the present command
    data-cursor=P                 moves right by P pixels a tick
    data-timeline                 spans all the time, and a press on it goes to that moment
    data-panel=N                  one of several parts of equal width, which a phone stacks
    data-axes, data-mark          enlarged on a small screen
    class="route"                 faint, with the trail drawn over it
    class="still"                 not shown
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from gridbot._games.arguments import require_kind
from gridbot._games.route import Point, Route
from gridbot._games.runs import RunResult
from gridbot._render.pictures.plot import Plot
from gridbot_core.rules.grid import STEP

GLOW = 0.05  # how much of a turn glows behind a beam


class Layers:
    """A drawing from the bottom up, and a legend of whatever it turned out to hold."""

    def __init__(self, *ground: str) -> None:
        self.drawing = list(ground)
        self.legend: list[tuple[str, str]] = []

    def add(self, markup: str, symbol: str = "", meaning: str = "") -> None:
        if markup:
            self.drawing.append(markup)
            if meaning:
                self.legend.insert(0, (symbol, meaning))


class Piece(NamedTuple):
    """A robot or a chip."""

    name: str
    start: Point


class Command(NamedTuple):
    """A line of the listing: `piece` leaves (x, y) at (dx, dy) a tick, for `ticks`."""

    text: str
    ticks: float
    piece: int
    x: float = 0
    y: float = 0
    dx: float = 0
    dy: float = 0


class Remark(NamedTuple):
    """A sentence under the caption, and the time at which the drawing shows what it says."""

    text: str
    time: float


@dataclass(frozen=True, kw_only=True)
class Scene:
    title: str
    caption: str
    captions: list[str] = field(default_factory=list)  # for the ticks before `caption` is true
    remarks: list[Remark] = field(default_factory=list)
    failed: bool
    blames_command: bool = True  # is a failure the fault of the last command begun?
    plot: Plot
    panels: int = 1  # how many copies of the plot stand side by side
    layers: Layers
    note: str = ""  # for the still alone
    unit: str  # of time: "s", "steps" or "moves"
    end: float
    heading: str  # of the listing
    commands: list[Command]
    begun: int  # how many of the commands were
    marks_finished: bool = False  # the listing marks the last command done, not the one under way
    restart: int = 0  # the index of a second program, whose commands count from 1 again
    pieces: list[Piece]
    beams: list[list[Point]] = field(default_factory=list)  # the radar, then its tip each second
    series: list[list[str]] = field(default_factory=list)  # each has a value for each command

    @property
    def width(self) -> float:
        return self.panels * self.plot.width

    @property
    def height(self) -> float:
        return self.plot.height


def check_labels(title: object, caption: object = None) -> None:
    require_kind(title, str, "the title")
    if caption is not None:
        require_kind(caption, str, "the caption")


def check_run(run: object, name: str) -> None:
    if run is not None:
        require_kind(run, RunResult, name)


def commands_of(route: Route, piece: int = 0, prefix: str = "") -> list[Command]:
    distinct = {
        leg: Command(prefix + leg.text, leg.cells, piece, *leg.start, *STEP[leg.direction])
        for leg in set(route.legs)
    }
    return [distinct[leg] for leg in route.legs]
