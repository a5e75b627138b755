"""The boat's view: the beams as they stand at the step that the board reports."""

from collections.abc import Iterable, Sequence

from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.voyage import boat_route, program_of, tip_at
from gridbot._games.runs import Progress
from gridbot._games.world.model import World
from gridbot._games.world.track import START, TrackStep
from gridbot._render.live.canvas import HEAVY, LIGHT, Canvas
from gridbot._render.live.drive import RunView
from gridbot._render.live.rows import Room, Row
from gridbot_core.protocol import states
from gridbot_core.rules import boat


class BoatView(RunView):
    def __init__(
        self, field: Field, commands: Iterable[BoatCommand], world: World | None = None
    ) -> None:
        self._field, self._radars = field, field.radars
        super().__init__("Boat", boat_route(commands, field), boat.START, field.goal, world)

    def _draw(self, canvas: Canvas, progress: Progress) -> None:
        instant, fatal = float(progress.steps), None
        if progress.state == states.HIT:
            step = progress.position, self._route.legs[self._command(progress)].direction
            if wreck := boat.wreck_on_step(self._radars, progress.steps, *step, self._field.size):
                instant, fatal = progress.steps + wreck.instant / boat.SECOND, wreck.radar
        for radar in self._radars:
            canvas.beam((radar.x, radar.y), tip_at(radar, instant), "yellow")
        canvas.route(self._route, self._route.length, LIGHT, "cyan")
        canvas.route(self._route, progress.steps, HEAVY, "bold cyan")
        if fatal:
            canvas.beam((fatal.x, fatal.y), tip_at(fatal, instant), "bold red")
        for radar in self._radars:
            canvas.put((radar.x, radar.y), "o", "bold yellow")
        if fatal:
            canvas.put((fatal.x, fatal.y), "!", "bold reverse red")
        canvas.put(self._field.goal, "G", "bold green")
        canvas.put(progress.position, *_boat(progress.state))

    def _legend(self, state: str, room: Room) -> list[tuple[str, str, str]]:
        marks = [
            (*_boat(state), "boat"),
            ("G", "bold green", "goal"),
            ("o", "bold yellow", "radar"),
            ("⠔" if room.unicode else ".", "yellow", "beam"),
            (HEAVY.sample(room), "bold cyan", "sailed"),
            (LIGHT.sample(room), "cyan", "ahead"),
        ]
        if state == states.HIT:
            marks.append(("!", "bold reverse red", "hit by"))
        return marks


class VoyageView:
    """A boat that a script steers, so that only the way behind it is known."""

    start: tuple[Progress, Sequence[TrackStep]] = RunView.start, [START]

    def __init__(self, field: Field, world: World | None) -> None:
        self._field, self._world = field, world

    def frame(self, state: tuple[Progress, Sequence[TrackStep]], room: Room) -> list[Row]:
        progress, track = state
        program = program_of(track, wrecked=progress.state in (states.HIT, states.LOST))
        view = BoatView(self._field, program, self._world)
        return view.frame(progress._replace(commands_done=progress.steps), room)

    def line(self, state: object) -> None:
        """Without a terminal, the script's own output says how it is going."""


def _boat(state: str) -> tuple[str, str]:
    return (
        ("X", "bold reverse red")
        if state in (states.HIT, states.LOST)
        else ("@", "bold reverse cyan")
    )
