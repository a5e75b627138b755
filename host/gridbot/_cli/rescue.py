"""A rescue on the terminal: its views, its second robot, and the file of --reports."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

import gridbot
from gridbot._cli.output import result, say
from gridbot._cli.recording import second_robots
from gridbot._cli.running import RunSettings, attended, connect_for_run, report
from gridbot._client.results import RunInterrupt
from gridbot._errors import InputError
from gridbot._games.sapper.formats import sapper_text
from gridbot._games.sapper.model import SapperCommand
from gridbot._render.live.sapper import SapperView
from gridbot._text.files import write_whole
from gridbot._transports.base import is_wifi

_CUT_SHORT = (
    "The rescue was cut short. To continue it, save its route in a file. Then run that file with"
    " `host run sapper --resume` and the same --mine options."
)

_SYNC_S = 0.1  # A physical robot's reports come further apart, so each reaches the disk.


def rescuer_settings(port: str | None, first: RunSettings) -> RunSettings | None:
    """None if the first robot is its own rescuer. A wrong port is refused here, in good time."""
    if port is None:
        return None
    from gridbot._transports import ports, search  # which are slow to import

    if search.same_board(port, first.port or ""):
        return None
    if is_wifi(port):
        search.find(port)
    elif port != "sim":
        ports.close_serial(ports.open_serial(port))
    # On a second attempt, the other robot may have left its start too.
    at_start = first.at_start and not first.resume
    world = first.world if port == "sim" else None
    return replace(
        first,
        port=port,
        at_start=at_start,
        resume=False,
        world=world,
        record=second_robots(first.record),
    )


class ShownRescue:
    """Gives each robot its view and its keys, and prints the route between the two."""

    def __init__(
        self,
        board: gridbot.Board,
        program: list[SapperCommand],
        mines: Sequence[tuple[int, int]],
        *,
        reports: str | None = None,
        rescuer: RunSettings | None = None,
        planned: Callable[[gridbot.SapperPlan], None] | None = None,
    ) -> None:
        self._board = board  # the one whose robot's turn it is
        self._program = program
        self._mines = mines
        self._reports = ReportsFile(reports, program) if reports else None
        self._rescuer = rescuer
        self._planned = planned
        self._started = False
        self._first: gridbot.RunResult | None = None  # once it is known to be lost
        self._view = SapperView(program, mines=mines, world=board.world)
        self._show = attended(board, self._view)

    def run(
        self, *, trail: str = "edges", resume: bool = False, send: bool = True
    ) -> gridbot.Rescue:
        try:
            try:
                ended = gridbot.rescue(
                    self._board,
                    self._program,
                    mines=self._mines,
                    trail=trail,
                    resume=resume,
                    send=send,
                    rescuer=self._open_rescuer if self._rescuer else None,
                    watch=self._watch_first,
                    planned=lambda first, plan: self._show_plan(first, plan, send),
                    watch_rescue=lambda progress: self._show(progress),
                )
            finally:
                self._show.close()
            self._finish_reports()
        except gridbot.RunError:
            if self._first:
                say(_CUT_SHORT)
            raise
        except (gridbot.GridbotError, KeyboardInterrupt) as error:
            self._report_unreported(error)
            raise
        finally:
            with suppress(InputError):  # the error that is under way matters more
                self._finish_reports()
        return ended

    def _finish_reports(self) -> None:
        reports, self._reports = self._reports, None
        if reports:
            reports.close()

    def _report_unreported(self, error: BaseException) -> None:
        """The reports could not be saved, or Ctrl-C came while the silence was being checked."""
        run = self._board.last_result
        if run and self._started and not (self._first or isinstance(error, RunInterrupt)):
            report(run)

    def _watch_first(self, progress: gridbot.Progress) -> None:
        self._started = True
        if self._reports:
            self._reports.save(progress.commands_done)
        self._show(progress)

    def _show_plan(self, first: gridbot.RunResult, plan: gridbot.SapperPlan, send: bool) -> None:
        self._show.close()
        self._first = first
        report(first)
        result(str(plan), rescue=[str(command) for command in plan.commands])
        self._finish_reports()
        if send:
            result(first=asdict(first))
            self._view = SapperView(plan.program, self._mines, plan.commands, self._board.world)
            self._show = attended(self._board, self._view)
        if self._planned:
            self._planned(plan)

    def _open_rescuer(self) -> gridbot.Board:
        assert self._rescuer
        self._board = connect_for_run(self._rescuer)
        self._show = attended(self._board, self._view)
        return self._board


class ReportsFile:
    """A report adds its line and changes the count, so it costs the same however many there are.

    A pipe or a device cannot be changed, and gets all of the reports at the end.
    """

    def __init__(self, path: str, program: Sequence[SapperCommand]) -> None:
        self._path = path
        self._program = program
        self._count: int | None = None
        self._synced_at = 0.0
        self._is_stream = os.path.exists(path) and not _is_plain_file(path)

    def save(self, count: int) -> None:
        """The first `count` commands have been reported."""
        saved = self._count
        if count != saved and not self._is_stream:
            if saved is None or count < saved or len(str(count)) != len(str(saved)):
                write_whole(self._path, sapper_text(self._program[:count]))
            else:
                self._append(saved, count)
        self._count = count

    def close(self) -> None:
        if self._is_stream and self._count is not None:
            write_whole(self._path, sapper_text(self._program[: self._count]))

    def _append(self, saved: int, count: int) -> None:
        lines = "".join(f"{command}{os.linesep}" for command in self._program[saved:count]).encode()
        try:
            with open(self._path, "r+b", buffering=0) as file:
                size = file.seek(0, os.SEEK_END)
                try:
                    while lines:
                        lines = lines[file.write(lines) :]
                except BaseException:
                    with suppress(OSError):
                        file.truncate(size)
                    raise
                file.seek(0)
                file.write(str(count).encode())
                if time.monotonic() - self._synced_at >= _SYNC_S:
                    os.fsync(file.fileno())
                    self._synced_at = time.monotonic()
        except OSError as error:
            raise InputError(f"{self._path}: cannot write it: {error.strerror}.") from None


def _is_plain_file(path: str) -> bool:
    """Not so one that this program's output goes to, as /dev/stdout may be."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return False
    return os.path.isfile(path)
