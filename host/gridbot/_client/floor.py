"""The floor that a route needs, and whether the robot's travel allows it."""

from collections.abc import Iterable
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot._text import hints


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
