"""Decide a field: search for the earliest arrival and for a proof of none, in turns.

A proof comes long before all the beams repeat together. Taking radars away can only help the
boat. So if some radars with a short combined period leave it no route, the whole field leaves none.
"""

from collections.abc import Generator, Sequence
from math import lcm

from gridbot._games.boat.model import Field
from gridbot._games.boat.planner.bits import START, Cells
from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.sweep import History, Sweep, Timetable, spread
from gridbot_core.rules.radar import FULL_SIZE, Radar

HEAD_START = 2000  # seconds of voyage; nearly every field is settled within them

SHORT_PERIOD = 300_000  # subsets that repeat within this are tried before the sieve
LONGEST_BASE = 50_000  # the sieve sweeps its base period several times over

SIEVE_STRIDE = 256  # seconds between two poolings of the cells
LONGEST_SPAN = 1024  # and where pooling has to be put off
# A boat that has slipped past must be seen to arrive before its cells are kept. So each stride
# looks this many seconds further: enough to cross the field, with some waiting.
LOOKAHEAD = 128
STEP_COST = 3  # the sieve's stretches are too short to gain from merged tables

# For cutting a proof down to a few radars that a person can find on the field. It is in seconds
# swept and not by the clock, so that every machine names the same radars.
EFFORT = 600_000
LONGEST_TRIAL = EFFORT // 4  # a longer one is given up, to leave effort for the others
SET_UP = 20  # what each radar's table costs to build, in the same unit


def decide(field: Field, budget: Budget) -> Sweep | list[Radar]:
    """The sweep that reached the goal, or radars that close the way by themselves."""
    radars, size = field.radars, field.size
    sweep = Sweep(Timetable.of(radars, size))

    def sweep_until(second: float) -> None:
        while not sweep.done and sweep.second < second:
            budget.check(f"no arrival by {sweep.second:,} s, and no proof that there is none")
            sweep.run_stride()

    # Turns are counted in seconds swept and not by the clock, so every machine gives one answer.
    swept = HEAD_START
    sweep_until(swept)
    proof = seek_proof(sweep.timetable)
    try:
        while not sweep.done:
            swept += next(proof)
            sweep_until(swept)
    except StopIteration as end:
        if period := end.value:
            closing = [radar for radar in radars if period % radar.period == 0]
            # Every short period has been tried, so a long proof has no part that is quick.
            return closing if period > LONGEST_TRIAL else blocking_radars(closing, budget, size)
    sweep_until(float("inf"))
    return sweep if sweep.arrived else blocking_radars(radars, budget, size)


def seek_proof(timetable: Timetable) -> Generator[int, None, int | None]:
    """A period whose radars alone close the way, or None. Yields its cost in seconds swept."""
    periods = _subset_periods(timetable)
    arrivals: dict[int, int] = {}

    def first_closed(periods: list[int], cost: int) -> Generator[int, None, int | None]:
        for period in periods:
            sweep = Sweep(timetable.repeating_in(period))
            while not sweep.done:
                yield cost * sweep.run_stride()
            if sweep.closed:
                return period
            arrivals[period] = sweep.second
        return None

    if period := (yield from first_closed([p for p in periods if p <= SHORT_PERIOD], cost=1)):
        return period
    # The radars that held the boat back longest are those that it slips past most rarely.
    bases = [period for period in arrivals if period <= LONGEST_BASE]
    if bases and (yield from sieve(timetable, max(bases, key=arrivals.__getitem__))):
        return timetable.period
    # By now a late route is the likelier, so the search for one gets most of the time.
    return (yield from first_closed([p for p in periods if p > SHORT_PERIOD], cost=4))


def _subset_periods(timetable: Timetable) -> list[int]:
    """The combined periods of subsets, shortest first, but for the whole's. Under a thousand."""
    periods = {1}
    for table in timetable.tables:
        periods |= {lcm(period, len(table)) for period in periods}
    return sorted(periods - {timetable.period})


def sieve(timetable: Timetable, base_period: int) -> Generator[int, None, bool]:
    """Is the field closed? False proves nothing. Yields its cost in seconds swept.

    A few radars with a short period stop the boat nearly always. Sweep with those alone. Where the
    boat slips past them, sweep just that stretch again with more radars, once for each way that
    their beams may stand, and pool the cells. They include all that the real boat can ever reach
    at that point of the short period.
    """
    stages = _stages(timetable, base_period)
    history = History(stages[0].period, SIEVE_STRIDE)
    stride, goal = history.stride, timetable.goal
    cells, second, span = START, 0, stride
    pooled = yield from _sift(stages, cells, second, span)
    while pooled < goal and span <= LONGEST_SPAN:
        onward = yield from _sift(stages, pooled, second + span, stride)
        if onward >= goal:
            # If the cells are pooled while a boat is in a gap, it may seem to enter at one phase
            # of the beams and leave at another. So the phases are kept apart for longer.
            span += stride
            pooled = yield from _sift(stages, cells, second, span)
        elif history.add(second + span, pooled):
            cells, second, span, pooled = pooled, second + span, stride, onward
        else:
            return True
    return False


def _stages(timetable: Timetable, base_period: int) -> list[Timetable]:
    """More and more of the radars, up to all. Each period is a small multiple of the last."""
    stages = [timetable.repeating_in(base_period)]
    while (period := stages[-1].period) < timetable.period:
        longer = (lcm(period, len(table)) for table in timetable.tables if period % len(table))
        stages.append(timetable.repeating_in(min(longer)))
    return stages


def _sift(
    stages: list[Timetable], cells: Cells, second: int, span: int
) -> Generator[int, None, Cells]:
    """The cells `span` seconds on, or a set with the goal in it if no stage holds the boat."""
    stage, *finer = stages
    edges, goal = stage.starting(second), stage.goal
    kept, swept = spread(cells, edges, span, goal)
    later, looked = spread(kept, edges, LOOKAHEAD, goal) if kept < goal else (kept, 0)
    yield STEP_COST * (swept + looked)
    if later < goal:
        return kept
    if not finer:
        return later
    kept = 0
    for periods_on in range(0, finer[0].period, stage.period):
        kept |= yield from _sift(finer, cells, second + periods_on, span)
        if kept >= goal:
            break
    return kept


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
