"""The Sapper page. Its work is a `trail`, `mines` and a `rescue`, each with one item a line.

The trail and the rescue may lack the count that their files begin with.
"""

import random
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gridbot._client.connect import connect
from gridbot._errors import InputError
from gridbot._games.route import Cell
from gridbot._games.runs import RunResult
from gridbot._games.sapper.check import MAX_ANSWER_BYTES, SapperCheck, check_sapper
from gridbot._games.sapper.formats import parse_program, read_sapper_program, sapper_text
from gridbot._games.sapper.generate import generate_sapper
from gridbot._games.sapper.model import SapperCommand, sapper_route
from gridbot._games.sapper.plan import SapperPlan, plan_sapper
from gridbot._render.pictures.picture import Picture, revised, scene_of
from gridbot._render.pictures.sapper import draw_sapper
from gridbot._sim.board import SimBoard
from gridbot._text.files import FilePath
from gridbot._text.reader import Row, Text
from gridbot._text.wording import large_count_of, sentence
from gridbot._transports.base import READ_WAIT_MS
from gridbot._transports.simulated import SimulatedTransport
from gridbot._web.actions.boxes import (
    as_saved,
    file_text,
    lines_of,
    straights,
    with_line_replaced,
    with_lines_added,
)
from gridbot._web.actions.request import Reply, Request, Verdict, Work, opened, view_of
from gridbot_core.rules.sapper import MAX_CELLS

_ROOM_TO_DRAW = 2  # cells round the end of the trail


class Exercise(NamedTuple):
    trail: list[SapperCommand]
    mines: list[Cell]
    reading: str

    def draw(
        self,
        title: str,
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
            title=title,
            in_view=room,
        )

    def simulate(self) -> RunResult | None:
        """With no mines there is nothing for a run to find out."""
        return simulate(tuple(self.trail), tuple(self.mines)) if self.mines else None

    def reported(self) -> list[SapperCommand]:
        run = self.simulate()
        return self.trail[: run.commands_done] if run else self.trail

    def best(self) -> SapperPlan:
        return plan_sapper(self.reported(), trail=self.reading)


def view(request: Request) -> Reply:
    work, exercise = request.work, exercise_of(request.work)
    check = _check(work, exercise)
    best = exercise.best() if work["best"] else None
    lines = [str(Verdict(check.valid, check.reason))] if check else []
    if best is not None:
        cells = large_count_of(best.length, "cell")
        commands = large_count_of(len(best.commands), "command")
        lines.append(f"The best route has {cells} in {commands}.")
    shown = view_of(
        _picture(work),
        summary="\n".join(lines),
        valid=check.valid if check else None,
        best="" if best is None else _rescue_box(best),
    )
    return Reply(view=shown, then="end")


def watch(request: Request) -> Reply:
    return view(request) | Reply(then="play")


def take_best(request: Request) -> Reply:
    rescue = _rescue_box(exercise_of(request.work).best())
    return _with_rescue("The planner's rescue", request.work, rescue)


def generate(request: Request) -> Reply:
    trail = lines_of(generate_sapper(random.randrange(1_000_000), commands=8))
    return opened("Exercise", trail=trail, reading=request.work["reading"], tool="rescue")


def point(request: Request) -> Reply:
    """A click on the picture, with the tool that is chosen."""
    work, (x, y) = request.work, request.start
    if work["tool"] == "mines":
        return Reply(changes={"mines": _with_mine_toggled(work, (x, y))})
    name = "rescue" if work["tool"] == "rescue" else "trail"
    commands, added = _commands(work, name), []
    for direction, cells in straights(sapper_route(commands).corners()[-1], (x, y)):
        for left in range(cells, 0, -MAX_CELLS):
            added.append(SapperCommand(direction, min(left, MAX_CELLS)))
    text = with_lines_added(work[name], added)
    if count := _count_row(Text(name, text)):
        text = with_line_replaced(text, count.line, len(commands) + len(added))
    return Reply(changes={name: text, "best": ""})


def open_file(request: Request) -> Reply:
    if request.value == "trail":
        trail = trail_lines(request.file)
        return opened(request.file, trail=trail, reading=request.work["reading"])
    text = Text.read(request.file, MAX_ANSWER_BYTES)
    reply = _with_rescue(text.name, request.work, file_text(text))
    if not _count_row(text):
        reply["notice"] = "That file lacks its count of commands, and so is invalid. Save adds it."
    return reply


def save_file(request: Request) -> Reply:
    work = request.work
    if request.value == "replay":
        return Reply(download=("sapper.html", _picture(work).html()))
    if request.value == "trail":
        return _saved_trail(exercise_of(work))
    if not work["rescue"].strip():
        raise InputError("there is no rescue yet. Draw one, or type one. To stay put, type 0.")
    count = _missing_count(Text("Rescue", work["rescue"]))
    return Reply(download=("output.txt", lines_of(count) + work["rescue"]))


def trail_lines(path: FilePath) -> str:
    """A file's commands without their count, as the page's boxes hold them."""
    return lines_of(read_sapper_program(path))


def exercise_of(work: Work) -> Exercise:
    return Exercise(_commands(work, "trail"), list(_mines(work).values()), work["reading"])


@lru_cache(maxsize=8)
def simulate(program: tuple[SapperCommand, ...], mines: tuple[Cell, ...]) -> RunResult:
    with connect(_QuickBoard()) as board:
        return board.run_sapper(program, mines=mines)


class _QuickBoard(SimulatedTransport):
    """Its clock jumps over all idle time, so a mine's silence of some seconds passes at once."""

    def __init__(self) -> None:
        self._now = 0
        super().__init__(SimBoard(now=self.now))

    def now(self) -> int:
        return self._now

    def read(self) -> bytes:
        data = self._board.step()
        self._now += 1 if data else READ_WAIT_MS
        return data


def _saved_trail(exercise: Exercise) -> Reply:
    """input.txt is what the first robot reported, since that is what a rescue is checked on."""
    reported, notes = exercise.reported(), []
    if len(reported) < len(exercise.trail):
        commands = large_count_of(len(reported), "command")
        notes.append(f"The file has the {commands} that robot 1 reported before the mine.")
    if exercise.reading != "edges":
        notes.append(f"On the command line, add --trail {exercise.reading}.")
    return Reply(download=("input.txt", sapper_text(reported)), notice=" ".join(notes))


def _with_rescue(name: str, work: Work, rescue: str) -> Reply:
    exercise = {part: work[part] for part in ("trail", "mines", "reading")}
    return opened(name, **exercise, rescue=rescue)


def _rescue_box(plan: SapperPlan) -> str:
    return lines_of(plan.commands) or str(plan)


def _check(work: Work, exercise: Exercise) -> SapperCheck | None:
    if not work["rescue"].strip():
        return None
    answer = _BoxText(*as_saved("Rescue", work["rescue"]))
    return check_sapper(exercise.reported(), answer, trail=exercise.reading)


def _picture(work: Work) -> Picture:
    exercise = exercise_of(work)
    check = None if work["best"] else _check(work, exercise)
    rescue = exercise.best().commands if work["best"] else check.commands if check else None
    title = "Sapper: the best rescue" if work["best"] else "Sapper"
    run = exercise.simulate()
    # The checker ends the rescue where it leaves the trail, which is no later than at a mine.
    rescue_run = simulate(tuple(rescue), ()) if run and rescue is not None else None
    picture = exercise.draw(f"{title}, simulated", rescue, run, rescue_run)
    if check and rescue is None:
        caption = f"{scene_of(picture).caption} {sentence(check.reason)}"
        return revised(picture, caption=caption, failed=True, blames_command=False)
    return picture


def _mines(work: Work) -> dict[int, Cell]:
    """By the numbers of their lines."""
    mines = {}
    for row in Text("Mines", work["mines"]).rows():
        row.expect("X Y")
        mines[row.line] = row.number(0), row.number(1)
    return mines


def _with_mine_toggled(work: Work, cell: Cell) -> str:
    text = work["mines"]
    lines = [line for line, mine in _mines(work).items() if mine == cell]
    for line in reversed(lines):
        text = with_line_replaced(text, line, None)
    return text if lines else with_lines_added(text, ["{} {}".format(*cell)])


def _count_row(text: Text) -> Row | None:
    first = next(Text.rows(text), None)
    return first if first and len(first.words) == 1 and first.words[0].isdigit() else None


def _missing_count(text: Text) -> list[str]:
    return [] if _count_row(text) else [str(sum(1 for _ in Text.rows(text)))]


class _BoxText(Text):
    """Commands in a box, read as their file would be. The lines keep their numbers."""

    def rows(self) -> Iterator[Row]:
        yield from (Row(self.name, 1, [count]) for count in _missing_count(self))
        yield from super().rows()

    def strict_rows(self) -> Iterator[Row]:
        yield from (Row(self.name, 1, [count]) for count in _missing_count(self))
        yield from super().strict_rows()


def _commands(work: Work, name: str) -> list[SapperCommand]:
    return parse_program(_BoxText(name.title(), work[name]))
