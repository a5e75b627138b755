"""The sapper's view: the trail as it is reported, the mines, and the rescue."""

from collections.abc import Iterable

from gridbot._games.route import Cell
from gridbot._games.runs import Progress
from gridbot._games.sapper.model import SapperCommand, sapper_route
from gridbot._games.world.model import World
from gridbot._render.live.canvas import DOTTED, DOUBLE, HEAVY, LIGHT, Canvas
from gridbot._render.live.drive import RunView
from gridbot._render.live.rows import Room
from gridbot._render.sapper_scene import SapperScene
from gridbot_core.protocol import states


class SapperView(RunView):
    """The first robot on `program` or, given a `rescue`, the second on the trail of `program`."""

    def __init__(
        self,
        program: Iterable[SapperCommand],
        mines: Iterable[Cell] = (),
        rescue: Iterable[SapperCommand] | None = None,
        world: World | None = None,
    ) -> None:
        self._scene = SapperScene(program, mines, world)
        self._trail, self._mines = self._scene.route, self._scene.mines
        self._rescuing = rescue is not None
        route = self._trail if rescue is None else sapper_route(rescue)
        title = "Rescue" if self._rescuing else "Sapper"
        super().__init__(title, route, *self._scene.frame(), world)

    def _draw(self, canvas: Canvas, progress: Progress) -> None:
        trail = self._trail
        if self._rescuing:
            safe = trail.length
            canvas.route(trail, safe, LIGHT, "yellow")
            canvas.route(self._route, self._route.length, DOUBLE, "cyan")
            canvas.route(self._route, progress.steps, HEAVY, "bold cyan")
        else:
            safe = self._scene.safe_steps(progress.commands_done)
            canvas.route(trail, trail.length, DOTTED, "dim")
            canvas.route(trail, safe, LIGHT, "yellow")
        for mine in self._mines:
            canvas.put(mine, "*", "bold red")
        canvas.put((0, 0), "S", "bold")
        if safe:
            canvas.put(trail.place_at(safe), "R", "bold green")
        canvas.put(progress.position, *_robot(progress.state))

    def _legend(self, state: str, room: Room) -> list[tuple[str, str, str]]:
        robot = "robot 2" if self._rescuing else "robot 1"
        if state == states.SILENT:
            robot = "last heard"
        marks = [
            (*_robot(state), robot),
            ("S", "bold", "start"),
            (LIGHT.sample(room), "yellow", "safe trail"),
            ("R", "bold green", "last report"),
        ]
        if self._rescuing:
            marks += [(HEAVY.sample(room), "bold cyan", "driven")]
            marks += [(DOUBLE.sample(room), "cyan", "ahead")]
        else:
            marks += [(DOTTED.sample(room), "dim", "not reported")]
        if self._mines:
            marks.append(("*", "bold red", "mine"))
        return marks


def _robot(state: str) -> tuple[str, str]:
    return ("?", "bold reverse red") if state == states.SILENT else ("@", "bold reverse cyan")
