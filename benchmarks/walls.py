"""Whether flawed robots lose their place without saying so: among walls, and under a hand.

All on the rig, with the real firmware's robot, for the robots of `seeded_flaws` with 1% of slip.
Each is set down up to 5 mm and 1 degree off. A trial is wrong if, after any move, the robot is sure
of a cell that it is not on, or has called a way free or blocked that is not. The mishaps are in
tests/support/walled.py. The trials run on PyPy. ROBOTS in the environment gives another number of
robots than 200.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from benchmarks.report import row
from support import walled, walled_trials
from support.pypy import pypy_map

ROBOTS = int(os.environ.get("ROBOTS", "200"))
EXPLORERS = (("xrp", True, 95), ("xrp", False, 80), ("3pi-2040", False, 90))


def report(work: str, ends: Counter[str], least_percent: int) -> None:
    count, wrong, finished = ends.total(), ends.pop(walled.WRONG, 0), ends.pop(walled.FINISHED, 0)
    row(
        work,
        f"{wrong} wrong, and {finished} of {count} finished",
        "",
        ", ".join(f"{times} {fault}" for fault, times in ends.most_common()),
        f"0, and {least_percent}%",
        not wrong and 100 * finished >= least_percent * count,
    )


def works() -> Iterator[tuple[str, Iterable[dict[str, Any]], int]]:
    """The name of each, its trials, and the percentage of them that should finish."""
    for name, calibrated, least in EXPLORERS:
        for walls in walled_trials.WALLS:
            trials = (walled_trials.maze(name, walls, seed, calibrated) for seed in range(ROBOTS))
            yield f"`{name}`{', calibrated' * calibrated}, {walls} walls", trials, least
    for name, cell_mm in (("xrp", 300), ("xrp", 350), ("3pi-2040", 150)):
        games = (walled_trials.chips(name, cell_mm, seed) for seed in range(ROBOTS))
        yield f"Chips, two of `{name}`, cells of {cell_mm} mm", games, 95
    yield "Held, pushed or lifted", map(walled_trials.mishap, range(5 * ROBOTS)), 0
    yield "`3pi-2040`, nudged in a maze", map(walled_trials.nudge, range(2 * ROBOTS)), 0


def main() -> None:
    with pypy_map() as on_pypy:
        for work, trials, least_percent in works():
            report(work, Counter(on_pypy(walled.run, trials)), least_percent)
