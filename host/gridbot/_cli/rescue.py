"""Showing `gridbot.rescue` on the terminal, and choosing its second robot."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace

import gridbot
from gridbot._cli.output import result, say
from gridbot._cli.reports_file import ReportsFile
from gridbot._cli.running import RunSettings, attend, connect_for_run, report

_CUT_SHORT = (
    "The rescue was cut short. To continue it, save its route in a file. Then run that file with"
    " `host run sapper --resume` and the same --mine options."
)


def rescuer_settings(port: str | None, first: RunSettings) -> RunSettings | None:
    """None if the first robot is its own rescuer. A wrong port is refused here, in good time."""
    if port is None:
        return None
    from gridbot._transports import ports, search
    from gridbot._transports.base import is_wifi

    if search.same_board(port, first.port or ""):
        return None
    if is_wifi(port):
        search.find(port)
    elif port != "sim":
        ports.close_serial(ports.open_serial(port))
    # On a second attempt, the other robot may have left its start too.
    at_start = first.at_start and not first.resume
    world = first.world if port == "sim" else None
    return replace(first, port=port, at_start=at_start, resume=False, world=world)


class ShownRescue:
    """Gives each robot its view and its keys, and prints the route between the two."""

    def __init__(
        self,
        board: "gridbot.Board",
        program: list["gridbot.SapperCommand"],
        mines: Sequence[tuple[int, int]],
        *,
        reports: str | None = None,
        rescuer: RunSettings | None = None,
        planned: Callable[["gridbot.SapperPlan"], None] | None = None,
    ) -> None:
        from gridbot._render.live.watch import watch_sapper

        self._board = board  # the one whose robot's turn it is
        self._program = program
        self._mines = mines
        self._reports = ReportsFile(reports, program) if reports else None
        self._rescuer = rescuer
        self._planned = planned
        self._started = False
        self._first: gridbot.RunResult | None = None  # once it is known to be lost
        self._on_screen = ExitStack()
        view = watch_sapper(program, mines=mines, world=board.world)
        self._show = attend(self._on_screen, lambda: board, view)

    def run(
        self, *, trail: str = "edges", resume: bool = False, send: bool = True
    ) -> "gridbot.Rescue":
        try:
            with self._on_screen:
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
            self._finish_reports()
        except gridbot.RunError:
            if self._first:
                say(_CUT_SHORT)
            raise
        except (gridbot.GridbotError, KeyboardInterrupt) as error:
            self._report_unreported(error)
            raise
        finally:
            with suppress(gridbot.InputError):  # the error that is under way matters more
                self._finish_reports()
        return ended

    def _finish_reports(self) -> None:
        reports, self._reports = self._reports, None
        if reports:
            reports.close()

    def _report_unreported(self, error: BaseException) -> None:
        """The reports could not be saved, or Ctrl-C came while the silence was being checked."""
        from gridbot._client.results import RunInterrupt

        run = self._board.last_result
        if run and self._started and not (self._first or isinstance(error, RunInterrupt)):
            report(run)

    def _watch_first(self, progress: "gridbot.Progress") -> None:
        self._started = True
        if self._reports:
            self._reports.save(progress.commands_done)
        self._show(progress)

    def _show_plan(
        self, first: "gridbot.RunResult", plan: "gridbot.SapperPlan", send: bool
    ) -> None:
        from gridbot._render.live.watch import watch_sapper

        self._on_screen.close()
        self._first = first
        report(first)
        result(str(plan), rescue=[str(command) for command in plan.commands])
        self._finish_reports()
        if send:
            result(first=asdict(first))
            view = watch_sapper(
                plan.program, mines=self._mines, rescue=plan.commands, world=self._board.world
            )
            self._show = attend(self._on_screen, lambda: self._board, view)
        if self._planned:
            self._planned(plan)

    def _open_rescuer(self) -> "gridbot.Board":
        assert self._rescuer
        self._board = connect_for_run(self._rescuer)
        return self._board
