"""Whether flawed robots lose their place without saying so: among walls, and under a hand.

All on the rig, with the real firmware's robot, for the robots of `seeded_flaws` with 1% of slip.
Each is set down up to 5 mm and 1 degree off. A trial is wrong if, after any move, the robot is sure
of a cell that it is not on, or has called a way free or blocked that is not. The mishaps are in
tests/support/walled.py. ROBOTS in the environment gives another number of robots than 200.
"""

import os
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks.report import row
from support import walled, walled_trials

ROBOTS = int(os.environ.get("ROBOTS", "200"))
EXPLORERS = (("xrp", True, 95), ("xrp", False, 80), ("3pi-2040", False, 90))


def report(work: str, trials: Iterable[dict[str, Any]], least_percent: int) -> None:
    with ProcessPoolExecutor() as pool:
        ends = Counter(pool.map(walled.run, trials))
    count, wrong, finished = ends.total(), ends.pop(walled.WRONG, 0), ends.pop(walled.FINISHED, 0)
    row(
        work,
        f"{wrong} wrong, and {finished} of {count} finished",
        "",
        ", ".join(f"{times} {fault}" for fault, times in ends.most_common()),
        f"0, and {least_percent}%",
        not wrong and 100 * finished >= least_percent * count,
    )


def main() -> None:
    for name, calibrated, least in EXPLORERS:
        for walls in walled_trials.WALLS:
            trials = (walled_trials.maze(name, walls, seed, calibrated) for seed in range(ROBOTS))
            report(f"`{name}`{', calibrated' * calibrated}, {walls} walls", trials, least)
    for name, cell_mm in (("xrp", 300), ("xrp", 350), ("3pi-2040", 150)):
        games = (walled_trials.chips(name, cell_mm, seed) for seed in range(ROBOTS))
        report(f"Chips, two of `{name}`, cells of {cell_mm} mm", games, 95)
    report("Held, pushed or lifted", map(walled_trials.mishap, range(5 * ROBOTS)), 0)
