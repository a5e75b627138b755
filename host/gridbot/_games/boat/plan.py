"""Plan the boat's voyage."""

from collections.abc import Iterator
from dataclasses import dataclass

from gridbot._errors import InputError
from gridbot._games.boat.formats import as_field, solution_text
from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.planner.budget import Budget, Progress
from gridbot._games.boat.planner.search import decide
from gridbot._games.boat.planner.sweep import Sweep
from gridbot._games.boat.planner.trace import fewest_commands, long_straights
from gridbot._games.notebook import Drawable
from gridbot._text.files import FilePath
from gridbot_core.rules.radar import Radar

FEWEST_UP_TO = 5000  # seconds of voyage


@dataclass(frozen=True)
class BoatPlan(Drawable):
    """A program, or with `commands` None a proved "No solution". `str(plan)` is BOAT.SOL."""

    field: Field
    commands: list[BoatCommand] | None
    seconds: int | None
    earliest: bool  # is it proved that no program arrives sooner?
    fewest: bool  # and that none as soon has fewer commands?
    reason: str

    def __str__(self) -> str:
        return solution_text(self.commands)

    def __iter__(self) -> Iterator[BoatCommand]:
        """A plan can stand wherever a program is asked for."""
        if self.commands is None:
            raise InputError(f"the plan has no program. {self.reason}")
        return iter(self.commands)

    def __repr__(self) -> str:
        return f"<BoatPlan: {self.reason}>"


def plan_boat(
    field: Field | FilePath, *, time_limit: float = 60.0, progress: Progress | None = None
) -> BoatPlan:
    """Find the earliest arrival with the fewest commands, or prove that there is no route.

    Raises UndecidedError if `time_limit` seconds pass first. During long work `progress` is
    called with a line of text a few times a second.
    """
    field = as_field(field)
    budget = Budget(time_limit, progress)
    found = decide(field, budget)
    if not isinstance(found, Sweep):
        reason = f"There is no route: {why_closed(field, found)}."
        return BoatPlan(field, None, None, earliest=False, fewest=False, reason=reason)

    arrival = found.second
    fewest = arrival <= FEWEST_UP_TO
    if fewest:
        commands = fewest_commands(found.timetable, arrival, budget)
        remark = ", the fewest possible"
    else:
        commands = long_straights(found, budget)
        remark = f". The number of commands may not be least on a voyage of over {FEWEST_UP_TO} s"
    reason = f"The earliest arrival is at {arrival} s, with {len(commands)} commands{remark}."
    return BoatPlan(field, commands, arrival, earliest=True, fewest=fewest, reason=reason)


def why_closed(field: Field, blocking: list[Radar]) -> str:
    """As in "radars 3, 17 and 40 alone close the way"."""
    *others, last = sorted(field.radars.index(radar) + 1 for radar in blocking)
    if not others:
        return f"radar {last} alone closes the way"
    if len(blocking) == len(field.radars) > 2:
        return f"radars 1 to {last} together close the way"
    return f"radars {', '.join(map(str, others))} and {last} alone close the way"
