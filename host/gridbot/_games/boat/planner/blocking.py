"""Cut a proof of no route down to a few radars that a person can find on the field."""

from collections.abc import Sequence

from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.sweep import Sweep
from gridbot._games.boat.planner.timetable import Timetable
from gridbot_core.rules.radar import FULL_SIZE, Radar

# In seconds swept and not by the clock, so that every machine names the same radars.
EFFORT = 600_000
LONGEST_TRIAL = EFFORT // 4  # a longer one is given up, to leave effort for the others
SET_UP = 20  # what each radar's table costs to build, in the same unit


def blocking_radars(
    radars: Sequence[Radar], budget: Budget, size: tuple[int, int] = FULL_SIZE
) -> list[Radar]:
    """Some of `radars`, which must close the way, that still close it by themselves."""
    # Neighbours are needed or needless together, so try to drop whole runs of them first.
    kept = sorted(dict.fromkeys(radars), key=lambda radar: radar.x + radar.y)
    runs = _halves(kept)
    effort = 0
    while runs and effort < EFFORT and not budget.spent:
        run = runs.pop(0)
        dropped = set(run)
        rest = [radar for radar in kept if radar not in dropped]
        sweep = Sweep(Timetable.of(rest, size))
        effort += SET_UP * len(rest)
        while not sweep.done and sweep.second < LONGEST_TRIAL and not budget.spent:
            budget.report("there is no route; finding the radars that close the way")
            sweep.run_stride()
        effort += sweep.second
        if sweep.closed:
            kept = rest
        else:
            runs += _halves(run)
    return kept


def _halves(radars: list[Radar]) -> list[list[Radar]]:
    middle = len(radars) // 2
    return [radars[:middle], radars[middle:]] if middle else []
