"""Plan the second robot's route."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gridbot._games.notebook import Drawable
from gridbot._games.sapper.formats import sapper_commands, sapper_text
from gridbot._games.sapper.model import SapperCommand, route_length, safe_trail
from gridbot._text.files import FilePath


@dataclass(frozen=True)
class SapperPlan(Drawable):
    """The second robot's `commands` for the first one's `program`. `str(plan)` is output.txt."""

    program: list[SapperCommand]
    commands: list[SapperCommand]
    length: int  # in cells
    target: tuple[int, int]  # the place of the last report
    trail: str  # "edges" or "cells"

    def __str__(self) -> str:
        return sapper_text(self.commands)

    def __iter__(self) -> Iterator[SapperCommand]:
        """A plan can stand wherever a program is asked for."""
        return iter(self.commands)


def plan_sapper(
    program: Iterable[tuple[str, int]] | FilePath, *, trail: str = "edges"
) -> SapperPlan:
    """The shortest safe route to the end of `program` and, among those, the fewest commands.

    With `trail="edges"` only the steps that were driven are safe; with "cells", so is any
    step between two visited cells.
    """
    reported = sapper_commands(program)
    safe = safe_trail(reported, trail)
    route = [SapperCommand(*command) for command in safe.best_route()]
    return SapperPlan(reported, route, route_length(route), safe.end, trail)
