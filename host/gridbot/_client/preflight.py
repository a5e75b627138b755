"""The checks and the question that come before a robot moves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gridbot._client.floor import Floor
from gridbot._client.messages import REFUSALS, WARNINGS
from gridbot._client.prompts import Ask, Tell
from gridbot._client.results import BoardInfo
from gridbot._errors import BoardError, InputError
from gridbot._games.job import Job
from gridbot._games.route import Cell
from gridbot._text import hints
from gridbot_core.protocol import faults
from gridbot_core.protocol.sensor_report import SensorReport


@dataclass
class Preflight:
    cell_mm: int  # 0 for the profile's
    at_start: bool  # the next run need not ask
    force: bool
    ask: Ask
    tell: Tell
    lines: bool = False
    _confirmed = False

    def check_sensors(self, report: SensorReport, *, storing: bool = False) -> None:
        """A program may be stored with the battery off. The board checks that when it starts."""
        for trouble in sorted(report.troubles, key=REFUSALS.__contains__):
            if trouble in WARNINGS:
                if not (self.lines and trouble == faults.MINES_UNCALIBRATED):
                    self.tell(f"Warning: {WARNINGS[trouble]}")
            elif trouble in REFUSALS and not storing:
                text = f"{REFUSALS[trouble]} It measures {(report.battery_mv or 0) / 1000:.1f} V."
                if not self.force:
                    raise BoardError(f"{text} The robot has not moved. {hints.FORCE}")
                self.tell(f"Warning: {text}")

    def check(self, job: Job, info: BoardInfo, *, storing: bool = False) -> None:
        """Refuse a job that a robot should not set out on, and tell what floor it needs.

        A simulated robot that is about to run needs none.
        """
        if not (info.simulated or self.force) and (failure := job.failure()):
            raise InputError(
                f"this program fails, so the robot has not moved: {failure}. {hints.FORCE}"
            )
        if info.cell_mm:
            floor = self.check_travel(job.route.corners(), info)
            if (storing or not info.simulated) and not self._confirmed:
                self.tell(str(floor))

    @contextmanager
    def confirmed(self) -> Iterator[None]:
        """For a run that begins in the block, the caller has told of the floor and has asked."""
        self._confirmed = self.at_start = True
        try:
            yield
        finally:
            self._confirmed = self.at_start = False

    def check_travel(self, corners: Iterable[Cell], info: BoardInfo) -> Floor:
        floor = Floor.under(corners, self.cell_mm or info.cell_mm)
        if not self.force:
            floor.check_travel(info.travel_mm)
        return floor

    def require_start(self, info: BoardInfo) -> None:
        """Return only if the robot stands at its start. Nobody's word serves for two runs."""
        if info.cell_mm and not (info.simulated or self.at_start):
            self.ask_if_at_start()
        self.at_start = False

    def ask_if_at_start(self) -> None:
        place = "on the first crossing" if self.lines else "at the start"
        if not self.ask(f"Does it stand {place}, facing north?"):
            raise InputError("the robot has not moved. Put it at the start, and run this again.")
