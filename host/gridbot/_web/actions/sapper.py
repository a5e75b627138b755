"""The Sapper page. Its work is a `trail`, `mines` and a `rescue`, each with one item a line."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gridbot._client.connect import connect
from gridbot._games.route import Cell
from gridbot._games.runs import RunResult
from gridbot._games.sapper.check import check_sapper
from gridbot._games.sapper.formats import parse_program, read_sapper_program, sapper_text
from gridbot._games.sapper.generate import generate_sapper
from gridbot._games.sapper.model import SapperCommand, route_length, sapper_route
from gridbot._games.sapper.plan import plan_sapper
from gridbot._render.pictures.picture import Picture
from gridbot._render.pictures.sapper import draw_sapper
from gridbot._text.files import FilePath
from gridbot._text.reader import Row, Text
from gridbot._text.wording import large_count_of, sentence
from gridbot._web.actions.drawing import straights
from gridbot._web.actions.quick_board import QuickBoard
from gridbot._web.actions.request import Reply, Request, Work, lines_of, view_of
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.rules.sapper import MAX_CELLS

_ROOM_TO_DRAW = 2  # cells round the end of the trail


class Exercise(NamedTuple):
    trail: list[SapperCommand]
    mines: list[Cell]
    reading: str

    def draw(
        self,
        rescue: list[SapperCommand] | None = None,
        run: RunResult | None = None,
        rescue_run: RunResult | None = None,
    ) -> Picture:
        x, y = sapper_route(self.trail).corners()[-1]
        room = [(x - _ROOM_TO_DRAW, y - _ROOM_TO_DRAW), (x + _ROOM_TO_DRAW, y + _ROOM_TO_DRAW)]
        return draw_sapper(
            self.trail,
            rescue,
            trail=self.reading,
            mines=self.mines,
            run=run,
            rescue_run=rescue_run,
            in_view=room,
        )

    def simulate(self, program: Sequence[SapperCommand]) -> RunResult | None:
        """With no mines there is nothing for a run to find out."""
        return simulate(tuple(program), tuple(self.mines)) if self.mines else None

    def reported(self) -> list[SapperCommand]:
        run = self.simulate(self.trail)
        return self.trail[: run.commands_done] if run else self.trail


def view(request: Request) -> Reply:
    shown = view_of(_picture(request.work), summary=_comparison(request.work))
    return Reply(view=shown, then="end")


def watch(request: Request) -> Reply:
    return view(request) | Reply(then="play")


def generate(request: Request) -> Reply:
    trail = generate_sapper(random.randrange(1_000_000), commands=8)
    return Reply(changes=_new_trail(lines_of(trail)) | {"tool": "rescue"}, then="end")


def clear(request: Request) -> Reply:
    """Empty the box that the button's value names, and take up its tool."""
    return Reply(changes={request.value: "", "tool": request.value, "best": ""})


def point(request: Request) -> Reply:
    """A click on the picture, with the tool that is chosen."""
    work, (x, y) = request.work, request.start
    if work["tool"] == "mines":
        mines = set(exercise_of(work).mines) ^ {(x, y)}
        return Reply(changes={"mines": lines_of(f"{x} {y}" for x, y in sorted(mines))}, then="end")
    name = "rescue" if work["tool"] == "rescue" else "trail"
    commands = _commands(work, name)
    for direction, cells in straights(sapper_route(commands).corners()[-1], (x, y)):
        for left in range(cells, 0, -MAX_CELLS):
            commands.append(SapperCommand(direction, min(left, MAX_CELLS)))
    return Reply(changes={name: lines_of(commands), "best": ""}, then="end")


def open_file(request: Request) -> Reply:
    lines = trail_lines(request.file)
    changes = _new_trail(lines) if request.value == "trail" else {"rescue": lines, "best": ""}
    return Reply(changes=changes, then="end")


def save_file(request: Request) -> Reply:
    if request.value == "replay":
        return Reply(download=("sapper.html", _picture(request.work).html()))
    if request.value == "trail":
        return Reply(download=("input.txt", sapper_text(_commands(request.work, "trail"))))
    return Reply(download=("output.txt", sapper_text(_rescue(request.work) or [])))


def trail_lines(path: FilePath) -> str:
    """A file's commands without their count, as the page's boxes hold them."""
    return lines_of(read_sapper_program(path))


def exercise_of(work: Work) -> Exercise:
    mines = []
    for row in Text("Mines", work["mines"]).rows():
        row.expect("X Y")
        mines.append((row.number(0), row.number(1)))
    return Exercise(_commands(work, "trail"), mines, work["reading"])


def _new_trail(lines: str) -> dict[str, str]:
    return {"trail": lines, "mines": "", "rescue": "", "best": ""}


def _rescue(work: Work) -> list[SapperCommand] | None:
    """The rescue that is on show: the best one, or the user's if there is one."""
    if not work["best"]:
        return _commands(work, "rescue") or None
    exercise = exercise_of(work)
    return plan_sapper(exercise.reported(), trail=exercise.reading).commands


def _picture(work: Work) -> Picture:
    exercise, rescue = exercise_of(work), _rescue(work)
    rescue_run = None if rescue is None else exercise.simulate(rescue)
    return exercise.draw(rescue, exercise.simulate(exercise.trail), rescue_run)


def _comparison(work: Work) -> str:
    """The verdict on the user's rescue, and the size of the best if that is on show."""
    exercise, lines = exercise_of(work), []
    if yours := _commands(work, "rescue"):
        check = check_sapper(exercise.reported(), yours, trail=exercise.reading)
        verdict = "it is a shortest safe route" if check.valid else check.reason
        lines.append(f"Your route has {_size(yours)}. {sentence(in_the_pages_words(verdict))}")
    if work["best"]:
        lines.append(f"The best route has {_size(_rescue(work) or [])}.")
    return "\n".join(lines)


def _size(route: list[SapperCommand]) -> str:
    return (
        f"{large_count_of(route_length(route), 'cell')} in {large_count_of(len(route), 'command')}"
    )


@lru_cache(maxsize=8)
def simulate(program: tuple[SapperCommand, ...], mines: tuple[Cell, ...]) -> RunResult:
    with connect(QuickBoard()) as board:
        return board.run_sapper(program, mines=mines)


class _BoxText(Text):
    """Commands in a box. The count that a file has above them may be left out."""

    def rows(self) -> Iterator[Row]:
        rows = list(super().rows())
        if not (rows and rows[0].words[0].isdigit() and len(rows[0].words) == 1):
            yield Row(self.name, 1, [str(len(rows))])
        yield from rows


def _commands(work: Work, name: str) -> list[SapperCommand]:
    return parse_program(_BoxText(name.title(), work[name]))
