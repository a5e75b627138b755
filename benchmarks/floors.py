"""How far robots with a gyro, or on lines, truly are from the cells that they report.

All on the rig, for the robots of `seeded_flaws`, through the real host code and firmware. Only the
long routes on lines have no host once the robot is calibrated, and run on PyPy. On lines the miss
is taken at every cell, at the moment when the firmware reaches it. With a gyro alone it is taken at
the goal. ROBOTS in the environment gives another number of robots than 50. The last row is on the
emulator, and needs an image.
"""

import os
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from benchmarks.report import row
from support import floors, lined
from support.driving import BOAT_EXAMPLE
from support.emulator import NO_IMAGE, XRP, image
from support.emulator.trials import drift
from support.pypy import pypy_map

SEEDS = range(int(os.environ.get("ROBOTS", "50")))
# In the sapper's commands, which go 19 cells at most.
BOATS_ROUTE = (("N", 10), ("N", 10), ("E", 15), ("E", 15), ("N", 19), ("E", 9))
WITH_GYRO = ("xrp", "3pi-2040")


def boat_on_lines(name: str, seed: int) -> dict[str, Any]:
    return floors.trial_on_lines(name, seed, 40, BOAT_EXAMPLE, paced=True)


def at_random_on_lines(name: str, seed: int) -> dict[str, Any]:
    return floors.trial_on_lines(name, seed, 10, floors.random_route(seed, 500))


def by_gyro(name: str, seed: int) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        robot = floors.FloorRobot(name, seed, folder, slip=0.01)
        robot.calibrate_wheels()
        found = []
        for run in (
            partial(robot.drive, floors.EIGHTEEN_CELLS),
            robot.sail,
            partial(robot.drive, BOATS_ROUTE),
        ):
            robot.carry_back()
            found.append(robot.miss(run().position))
    return found[0], found[1], found[2]


def misses(
    work: str, cells: list[float], judged: Callable[[list[float]], float], most: float
) -> None:
    figures = f"{statistics.median(cells):.2f} cells, {max(cells):.2f} at worst"
    target = f"{'all' if judged is max else 'median'} under {most}"
    row(work, figures, "", f"{len(cells)} robots", target, judged(cells) < most)


def main() -> None:
    # A forked worker would hold the pipe to PyPy open, so the pool ends first.
    with pypy_map() as on_pypy, ProcessPoolExecutor() as pool:
        for name in WITH_GYRO:
            short, paced, unpaced = map(
                list, zip(*pool.map(partial(by_gyro, name), SEEDS), strict=True)
            )
            misses(f"`{name}`, gyro alone, 18 cells", short, max, 0.25)
            misses(f"`{name}`, gyro alone, the boat's 78 cells", paced, statistics.median, 0.5)
            misses(f"`{name}`, gyro alone, the same with no beat", unpaced, statistics.median, 0.5)
        for name in floors.ON_LINES:
            for trial, words in (
                (boat_on_lines, "the boat's 78 cells"),
                (at_random_on_lines, "500 random cells"),
            ):
                cells = on_pypy(lined.worst_miss, pool.map(partial(trial, name), SEEDS))
                misses(f"`{name}`, on lines, {words}", cells, max, 0.25)
        for kind in floors.DISTURBANCES:
            trials = [(name, seed, kind) for name in floors.ON_LINES for seed in SEEDS]
            ends = list(pool.map(floors.disturbed, *zip(*trials, strict=True)))
            counts = Counter(end for end, _ in ends)
            worst = max(cells for _, cells in ends)
            told = ", ".join(f"{count} {end}" for end, count in counts.most_common())
            row(
                f"On lines, {kind}",
                f"{worst:.2f} cells at worst",
                "",
                told,
                "under 0.5",
                worst < 0.5,
            )
    if image() is None:
        print(NO_IMAGE)
        return
    off = drift(XRP)
    row(f"`{XRP}` on the emulator, 12 cells", f"{off:.2f} cells", "", "", "0.2", off < 0.2)
