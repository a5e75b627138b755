"""How far from its goal a wheeled robot ends the boat example, before and after calibration.

It steers by its wheels alone. floors.py has the figures with a gyro, and on lines.

All on the rig, through the real host code and firmware. Each seed is one robot:

- each wheel is up to 1% off its nominal size, and the track up to 3%;
- each wheel slips by 1% on average, and by 0 to 2% on each 10 mm patch of floor;
- DC motors are 10% apart, with a dead band of 20% and a lag of 100 ms. The battery is steady.

Calibration is the straight of 1000 mm and then the spin, read to the nearest millimetre and
degree: once, and then a second time. The route is the statement's, of 78 cells and 3 turns,
driven unpaced. Each figure is the median over the robots, with the worst in brackets.
"""

import contextlib
import io
import math
import random
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import gridbot
from benchmarks.report import row
from support.driving import BOAT_EXAMPLE, worn
from support.rig_cable import RigCable, profile

ROBOTS = 9
PROFILES = ("xrp", "3pi-2040", "hbridge", "28byj48", "hbridge-timed")


def misses(name: str, seed: int, slip: float) -> list[float]:
    """In cells: as built, and after each of two calibrations."""
    chance, data = random.Random(seed), profile(name)
    data.pop("gyro", None)
    sizes = (chance.uniform(0.99, 1.01), chance.uniform(0.99, 1.01))
    flaws = worn(sizes=sizes, track=chance.uniform(0.97, 1.03), slip=slip, seed=seed)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        cable = RigCable(data, folder, flaws)
        found = [miss(cable, data["cell_mm"])]
        for _ in range(2):
            calibrate(cable)
            found.append(miss(cable, data["cell_mm"]))
    return found


def miss(cable: RigCable, cell_mm: int) -> float:
    cable.rig.put_at_start()
    with cable.connect() as board:
        for direction, cells in BOAT_EXAMPLE:
            board.go(direction, cells)
    return math.dist(cable.rig.pose[:2], (39 * cell_mm, 39 * cell_mm)) / cell_mm


def calibrate(cable: RigCable) -> None:
    rig = cable.rig
    with cable.connect() as board:
        robot = gridbot.Calibrator(board)
        rig.put_at_start()
        robot.drive_straight()
        robot.correct(ahead=round(rig.pose[1]), right=round(rig.pose[0]))
        rig.put_at_start()
        robot.spin()
        robot.correct(turned=round(math.degrees(rig.pose[2])))


def main() -> None:
    for name in PROFILES:
        for slip in (0, 0.01):
            with ProcessPoolExecutor() as pool:
                robots = list(pool.map(partial(misses, name, slip=slip), range(ROBOTS)))
            before, once, twice = zip(*robots, strict=True)
            gain = statistics.median(before) / statistics.median(once)
            row(
                f"`{name}`, cells off the goal: unequal wheels" + " and slip" * bool(slip),
                f"{spread(once)} calibrated, {spread(twice)} twice",
                f"{spread(before)} as built",
                f"{gain:.1f} times nearer",
                "nearer",
                gain > 1,
            )


def spread(cells: tuple[float, ...]) -> str:
    return f"{statistics.median(cells):.2f} ({max(cells):.2f})"
