"""The boat planner on the fields of tests/cases/boat-fields.txt. Times are CPU time.

Ordinary fields: each is planned cold, with the planner's caches emptied, and then by each peer.
The result is the median of the ratios. The peers find the earliest arrival only; gridbot also
finds the fewest commands.

- The plain search is tests/support/plain_search.py: breadth first over cell and time, asking
  only the radars near a cell, and never about a cell that it has already reached.
- w9-pathfinding is a space-time A* in C++, here with waiting forbidden. It cannot model a
  period, a turn's cost or a proof of no route: every blocked step is entered for every second
  up to a horizon. It is told the true arrival as that horizon, and the list of blocked steps is
  worked out beforehand, free. Its time is that of entering them and of searching.

Late fields: each is planned in a process of its own, route and text included, and then checked.
The plain search is timed on seconds 200 to 1,000 of the same field. Memory is the peak resident
size of that process before the check, so this benchmark needs a POSIX system.

Sealed and open fields: the slowest proof of each kind.
"""

import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from statistics import median

from benchmarks.report import row
from gridbot import Field, UndecidedError, check_boat, plan_boat
from gridbot._games.boat.planner import bits
from gridbot._games.boat.planner.sweep import Timetable
from gridbot_core.rules.boat import GOAL, START
from gridbot_core.rules.grid import DIRECTIONS, OPPOSITE, moved
from gridbot_core.rules.radar import SIZE
from support import plain_search
from support.boat_cases import Case, cases


def timed(work: Callable, *args: object) -> tuple[float, object]:
    start = time.process_time()
    result = work(*args)
    return time.process_time() - start, result


def cold_arrival(field: Field) -> int | None:
    bits._turn.cache_clear()
    bits._snapshots.cache_clear()
    return plan_boat(field).seconds


def blocked_steps(case: Case) -> Iterator[tuple]:
    """(second, from, to) for each unsafe step that starts on the colour the boat is then on."""
    colour = bits.EVEN_CELLS
    for second, safe in enumerate(
        islice(Timetable.of(case.field.radars).starting(0), case.seconds)
    ):
        for direction in DIRECTIONS:
            ends = bits.slide(colour, bits.all_edges((SIZE, SIZE)) ^ safe, direction)
            while ends:
                y, x = divmod(ends.bit_length() - 1, SIZE)
                ends ^= 1 << bits.index(x, y)
                yield second, moved((x, y), OPPOSITE[direction]), (x, y)
        colour ^= bits.rectangle(SIZE, SIZE)


def w9_arrival(blocked: list[tuple], horizon: int) -> int:
    from w9_pathfinding.envs import Grid
    from w9_pathfinding.mapf import ReservationTable, SpaceTimeAStar

    grid = Grid(width=SIZE, height=SIZE, pause_weights=[[-1] * SIZE] * SIZE)
    table = ReservationTable(grid)
    for step in blocked:
        table.add_edge_constraint(*step)
    path = SpaceTimeAStar(grid).find_path_with_length_limit(
        START, GOAL, max_length=horizon, stay_at_goal=False, reservation_table=table
    )
    return len(path) - 1


def ordinary() -> None:
    w9_arrival([], 78)  # so that its import is not timed
    times = []
    for case in cases("ordinary"):
        blocked = list(blocked_steps(case))
        runs = (
            timed(cold_arrival, case.field),
            timed(plain_search.earliest_arrival, case.field.radars),
            timed(w9_arrival, blocked, case.seconds),
        )
        assert {arrival for _, arrival in runs} == {case.seconds}, case.name
        times.append([seconds for seconds, _ in runs])
    ours = f"{median(t[0] for t in times) * 1000:.0f} ms"
    for peer, name, target in ((1, "plain search", 10), (2, "w9-pathfinding", 1)):
        ratio = median(t[peer] / t[0] for t in times)
        row(
            "Ordinary boat fields, cold, median",
            ours,
            f"{name}: {median(t[peer] for t in times) * 1000:.0f} ms",
            f"{ratio:.1f} times as fast",
            f"{target} times" if target > 1 else "faster",
            ratio >= target,
        )


def plan_late(case: Case) -> tuple[float, float, float]:
    """The seconds to plan, the peak megabytes, and the seconds to check."""
    start = time.process_time()
    plan = plan_boat(case.field, time_limit=600)
    str(plan)
    planning = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    checking, check = timed(lambda: check_boat(case.field, plan.commands, time_limit=600))
    assert check.valid and check.seconds == case.seconds, case.name
    return planning, peak / (1e6 if sys.platform == "darwin" else 1e3), checking


def late(case: Case) -> None:
    with ProcessPoolExecutor(1, get_context("forkserver")) as child:
        planning, megabytes, checking = child.submit(plan_late, case).result()
    layers = plain_search.layers(case.field.radars)
    next(islice(layers, 200, None))
    plain = timed(next, islice(layers, 799, None))[0] / 800
    ours = planning / case.seconds
    work = f"Late boat field of {case.seconds:,} s"
    row(
        f"{work}, each second of voyage",
        f"{ours * 1e6:.1f} µs ({planning:.1f} s in all)",
        f"plain search: {plain * 1e6:,.0f} µs",
        f"{plain / ours:,.0f} times as fast",
        "1,000 times",
        plain / ours >= 1000,
    )
    if case.seconds > 1e6:
        within = ours <= 10e-6 and megabytes < 300
        figures = f"{ours * 1e6:.1f} s a million, {megabytes:.0f} MB"
        result = f"checked in {checking:.1f} s"
        row(f"{work}, time and peak memory", figures, "", result, "10 s, 300 MB", within)


def proofs(kind: str, limit: int) -> None:
    def proved(field: Field) -> bool:
        try:
            return plan_boat(field).commands is None
        except UndecidedError:
            return False

    times, verdicts = zip(*(timed(proved, case.field) for case in cases(kind)), strict=True)
    row(
        f"Slowest proof on the {kind} boat fields",
        f"{max(times):.1f} s",
        "",
        f"{sum(verdicts)} of {len(verdicts)} proved",
        f"{limit} s",
        all(verdicts) and max(times) <= limit,
    )


def main() -> None:
    ordinary()
    for case in cases("late"):
        late(case)
    proofs("sealed", 5)
    proofs("open", 60)
