"""Every shortcut of the planner against the plain search, on fields small enough to settle."""

from functools import cache
from itertools import islice
from random import Random

import pytest

from gridbot import Field, Radar, check_boat, plan_boat
from gridbot._games.boat.planner import search, trace
from gridbot._games.boat.planner.bits import START, advance, index
from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.search import _sift, _stages, blocking_radars, sieve
from gridbot._games.boat.planner.sweep import Timetable, spread, swept
from support import plain_search
from support.boat_cases import cases


def random_radar(random, radii, reach):
    r = random.choice(radii)
    x, y = (random.randint(r, min(max(r, reach), 39 - r)) for _ in "xy")
    return Radar(x, y, *Radar(x, y, x, y + r).tip(random.randrange(999)))


def outcome(work):
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


@cache
def near_misses(seed):
    """Fields by the start that barely have a route, or barely none, with their plain arrivals.

    They are the last few met while changing one radar at a time toward a late arrival.
    """
    random = Random(seed)
    radars = [Radar(x, 6 - x, x, 6 - x) for x in range(1, 7)] * 2
    latest, late, closed = 0, [], []
    for _ in range(400):
        trial = radars.copy()
        trial[random.randrange(len(trial))] = random_radar(random, range(6), 7)
        sweep = swept(Timetable.of(trial))
        if sweep.closed and sweep.second >= 96:
            closed.append(trial)
        elif sweep.arrived and sweep.second >= latest:
            radars, latest = trial, sweep.second
            late.append(trial)
    return [(field, plain_search.earliest_arrival(field)) for field in late[-1:] + closed[-3:]]


SEEDS = range(4)
BASES = (24, 40, 96, 160)


@pytest.mark.parametrize("seed", range(2))
def test_the_sweep_reaches_the_same_cells_every_second(seed):
    random = Random(seed)
    radars = [random_radar(random, range(20), 39) for _ in range(20)]
    cells = START
    safe = Timetable.of(radars).starting(0)
    for expected in islice(plain_search.layers(radars), 70):
        assert cells == sum(1 << index(*cell) for cell in expected)
        cells = advance(cells, next(safe))
    assert cells.bit_count() > 100


def test_a_timetable_entered_late_is_that_of_the_field_as_it_then_stands():
    radars = cases("late")[0].field.radars
    second = 123_456_788
    then = [Radar(radar.x, radar.y, *radar.tip(second)) for radar in radars]
    late, fresh = Timetable.of(radars).starting(second), Timetable.of(then).starting(0)
    assert list(islice(late, 13_000)) == list(islice(fresh, 13_000))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_shortcut_agrees_with_the_plain_search(seed, monkeypatch):
    monkeypatch.setattr(trace, "BLOCK", 1)
    monkeypatch.setattr("gridbot._games.boat.planner.sweep.LONGEST_STRIDE", 16)
    for radars, arrival in near_misses(seed):
        field, timetable = Field(radars), Timetable.of(radars)
        plan = plan_boat(field)
        assert plan.seconds == arrival

        if arrival is None:
            assert plain_search.earliest_arrival(blocking_radars(radars, Budget(60))) is None
        else:
            assert not any(outcome(sieve(timetable, base)) for base in BASES)
            assert outcome(search.seek_proof(timetable)) is None
            assert len(plan.commands) == plain_search.fewest_commands(radars, arrival)
            traced = trace.long_straights(swept(timetable), Budget(60))
            for commands in (plan.commands, traced):
                check = check_boat(field, commands)
                assert (check.valid, check.seconds) == (True, arrival)


@pytest.mark.thorough
def test_those_fields_give_the_shortcuts_real_work():
    fields = [pair for seed in SEEDS[:1] for pair in near_misses(seed)]
    assert max(arrival or 0 for _, arrival in fields) > 200
    closed = [Timetable.of(radars) for radars, arrival in fields if arrival is None]
    leaky = [(t, base) for t in closed for base in BASES if swept(t.repeating_in(base)).arrived]
    assert sum(outcome(sieve(timetable, base)) for timetable, base in leaky) >= 3


def test_the_sieve_pools_the_cells_of_every_stand_of_the_beams():
    compared = 0
    for radars, _ in near_misses(0):
        timetable = Timetable.of(radars)
        stages = _stages(timetable, 24)
        pooled = outcome(_sift(stages, START, 0, 24))
        if pooled < timetable.goal:
            compared += 1
            for second in range(0, timetable.period, stages[0].period):
                cells, _ = spread(START, timetable.starting(second), 24, timetable.goal)
                assert not cells & ~pooled
    assert compared


@pytest.mark.parametrize("case", cases("late")[1:3], ids=lambda case: case.name)
def test_the_sieve_lets_a_rare_route_through(case):
    for base in (1920, 10_560):
        assert outcome(sieve(Timetable.of(case.field.radars), base)) is False
