"""The checks and the question that come before a robot moves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from gridbot._client.messages import REFUSALS, WARNINGS
from gridbot._client.prompts import Ask, Tell
from gridbot._client.results import BoardInfo
from gridbot._errors import BoardError, InputError
from gridbot._games.job import Job
from gridbot._games.route import Cell
from gridbot._text import hints
from gridbot_core.protocol import faults
from gridbot_core.protocol.sensor_report import SensorReport


class Floor(NamedTuple):
    """How far a route goes to each side of its start, in cells of `cell_mm`."""

    north: int
    east: int
    south: int
    west: int
    cell_mm: int

    @classmethod
    def under(cls, corners: Iterable[tuple[int, int]], cell_mm: int) -> "Floor":
        xs, ys = zip((0, 0), *set(corners), strict=True)
        return cls(max(ys), max(xs), -min(ys), -min(xs), cell_mm)

    def __str__(self) -> str:
        sides = zip(self, ("ahead (north)", "right (east)", "behind", "left"), strict=False)
        needs = ", ".join(f"{cells * self.cell_mm} mm {side}" for cells, side in sides)
        return (
            f"The robot starts on cell 0 0, facing north. Cells are {self.cell_mm} mm.\n"
            f"Besides its own size, it needs clear floor: {needs}."
        )

    def check_travel(self, travel_mm: tuple[int, ...] | None) -> None:
        sides = zip(self._fields, self, travel_mm or (), strict=False)
        too_far = [(side, cells, mm) for side, cells, mm in sides if cells * self.cell_mm > mm]
        if not too_far:
            return
        side, cells, limit = min(too_far, key=lambda entry: entry[2] // entry[1])
        if largest_cell := limit // cells:
            remedy = f"Use a cell size of at most {largest_cell} mm, unless there is more room."
        else:
            remedy = (
                "No cell size makes it fit. Change the route or, if the robot starts with room to"
                f" the {side}, set travel_mm.{side} in the profile."
            )
        raise InputError(
            f"the route goes {cells * self.cell_mm} mm {side} of the start, but travel_mm in the"
            f" profile allows {limit} mm. {remedy} {hints.FORCE}"
        )


@dataclass
class Preflight:
    cell_mm: int  # 0 for the profile's
    at_start: bool  # the next run need not ask
    force: bool
    ask: Ask
    tell: Tell
    lines: bool = False
    _confirmed = False
    _warned_of_blindness = False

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

    def warn_of_blindness(self) -> None:
        if not self._warned_of_blindness:
            self._warned_of_blindness = True
            self.tell(
                "Warning: this robot has no bumper or sonar, so it will only count its cells. If it"
                " meets a wall, it may go on counting. Add a [bumper] or a [sonar] to its profile."
            )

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
