"""What the views of a driving robot share: a map and, beside it, how the run is going."""

from abc import ABC, abstractmethod

from gridbot._games.route import Cell, Route
from gridbot._games.runs import Progress
from gridbot._games.world.model import World
from gridbot._render.live.canvas import Canvas
from gridbot._render.live.rows import Room, Row, beside, framed
from gridbot._render.live.world import draw_walls, wall_legend
from gridbot._text.wording import large_count_of, place_text
from gridbot_core.protocol import states

_UNDER_WAY = (states.RUNNING, states.HOLDING, states.HELD)

_PANEL = 30  # columns
_BAR = 24
_STATE_STYLES = {
    states.RUNNING: "cyan",
    states.HOLDING: "yellow",
    states.HELD: "yellow",
    states.ARRIVED: "green",
}


class RunView(ABC):
    """A robot on its `route`, among the cells from `low` to `high`."""

    start = Progress(states.RUNNING, (0, 0), 0, 0)

    def __init__(
        self, title: str, route: Route, low: Cell, high: Cell, world: World | None
    ) -> None:
        self._world = world
        self._title, self._route, self._corners = title, route, (low, high)
        self._canvas: tuple[Room, Canvas] | None = None

    @abstractmethod
    def _draw(self, canvas: Canvas, progress: Progress) -> None: ...

    @abstractmethod
    def _legend(self, state: str, room: Room) -> list[tuple[str, str, str]]:
        """Each mark, with its style and its meaning."""

    def line(self, progress: Progress) -> tuple[object, str] | None:
        """A plain line, and a key that changes only when a new one is worth printing."""
        legs, length = self._route.legs, self._route.length
        if progress is self.start:  # the board has said nothing yet, and may be resuming
            size = f"{large_count_of(len(legs), 'command')}, {large_count_of(length, 'step')}"
            return (states.RUNNING, 0), f"{self._title}: running {size}."
        if progress.state not in _UNDER_WAY or progress.steps >= length:
            return None
        number = self._command(progress) + 1
        text = (
            f"{self._title}: {progress.state} at {place_text(progress.position)}, "
            f"step {progress.steps} of {length}, "
            f"command {number} of {len(legs)} ({legs[number - 1].text})."
        )
        return (progress.state, 4 * progress.steps // length), text

    def frame(self, progress: Progress, room: Room) -> list[Row]:
        wide = room.columns >= 2 * _PANEL
        label = max(len(str(y)) for _, y in self._corners)
        columns, rows = room.columns - label - 2, room.rows - 2  # inside the border
        if wide:
            columns -= _PANEL + 2
        else:
            rows -= 2  # the state and the keys go below the map
        canvas = self._canvas_for(Room(columns, rows, room.unicode))
        canvas.clear()
        if self._world:
            draw_walls(canvas, self._world, room)
        self._draw(canvas, progress)
        chart = framed(canvas.rows(), self._title, *self._corners, room.unicode)
        keys = _keys(progress.state, room)
        if wide:
            return beside(chart, self._panel(progress, room, keys))
        brief = [
            _state(progress),
            (f" at {place_text(progress.position)}, step {progress.steps}", ""),
        ]
        return [*chart, brief, [piece for row in keys for piece in (*row, ("  ", ""))]]

    def _canvas_for(self, room: Room) -> Canvas:
        if self._canvas is None or self._canvas[0] != room:
            self._canvas = room, Canvas(*self._corners, room)
        return self._canvas[1]

    def _command(self, progress: Progress) -> int:
        return min(progress.commands_done, len(self._route.legs) - 1)

    def _panel(self, progress: Progress, room: Room, keys: list[Row]) -> list[Row]:
        length = self._route.length
        done = progress.steps / length if length else 1
        full, empty = "█░" if room.unicode else "#."
        bar = round(min(done, 1) * _BAR)
        status: list[Row] = [
            [],  # the top row scrolls away under a long closing message
            [_state(progress), (f"  at {place_text(progress.position)}", "bold")],
            [
                (full * bar, "cyan"),
                (empty * (_BAR - bar), "dim"),
                (f"{int(done * 100):4}%", ""),
            ],
            [(f"Step {progress.steps:,} of {length:,}", "")],
            [],
        ]
        walls = wall_legend(self._world, room) if self._world else []
        marks = [
            [(mark, style), (f" {meaning}", "dim")]
            for mark, style, meaning in [*self._legend(progress.state, room), *walls]
        ]
        legend = beside(marks[::2], marks[1::2])
        # On a low screen the legend gives way, and then the commands round the present one.
        spare = room.rows - len(status) - len(keys) - 2
        legend = [[], *legend] if spare > len(legend) + 3 else []
        listing = self._listing(progress, min(max(spare - len(legend), 1), 7))
        return [*status, *listing, *legend, [], *keys]

    def _listing(self, progress: Progress, rows: int) -> list[Row]:
        legs, current = self._route.legs, self._command(progress)
        first = max(min(current - rows // 2, len(legs) - rows), 0)
        listing: list[Row] = [[(f"Command {current + 1:,} of {len(legs):,}", "")]]
        for index, leg in enumerate(legs[first : first + rows], first):
            now = index == current
            listing.append([(f"{'>' if now else ' '} {leg.text}", "bold cyan" if now else "dim")])
        return listing


def _state(progress: Progress) -> tuple[str, str]:
    return f" {progress.state.upper()} ", f"bold reverse {_STATE_STYLES.get(progress.state, 'red')}"


def _keys(state: str, room: Room) -> list[Row]:
    if state not in _UNDER_WAY:
        return []
    if not room.keys:
        return [[("Ctrl-C", "bold"), (" stop", "")]]
    key, action = ("h", "hold") if state == states.RUNNING else ("r", "resume")
    return [
        [(f"space or {key}", "bold"), (f" {action}", "")],
        [("s or Esc  ", "bold"), (" stop", "")],
    ]
