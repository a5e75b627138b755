"""The seeded trials that support/walled.py runs."""

import functools
import random
import tempfile

import gridbot
from gridbot._sim.layout import lay_out
from gridbot._sim.rig import Flaws
from gridbot._sim.rig.world import World as RigWorld
from gridbot_core.rules.chips import seeded_placement
from gridbot_core.rules.grid import STEP, moved
from support.floors import FloorRobot
from support.rig_cable import profile
from support.walled import SLIP

CELL_MM = {"xrp": 350, "3pi-2040": 150}  # as `host sim --world` chooses them
WALLS = ("thin", "filled")
MISHAPS = ("held", "pushed", "lifted")
_SIZE = 8
_ARENA = 5


def maze(name, walls, seed, calibrated=False):
    """With thin walls, every second maze has loops."""
    if walls == "thin":
        world = gridbot.generate_world(seed, kind=("perfect", "loops")[seed % 2], size=(8, 8))
    else:
        world = _filled_maze(seed)
    trial = _trial("maze", name, seed, world, CELL_MM[name])
    return trial | _calibration(name, seed) if calibrated else trial


def chips(name, cell_mm, seed):
    trial = _trial("chips", name, seed, gridbot.World((1, 1), (_ARENA, _ARENA)), cell_mm)
    return trial | {"n": _ARENA, "chips": seeded_placement(_ARENA, seed)}


def mishap(seed):
    """The robots, the mishaps, and the two kinds of maze and an open floor, all take turns."""
    name, floor = list(CELL_MM)[seed % 2], seed // 6 % 3
    trial = maze(name, WALLS[floor % 2], seed) | {"work": "mishap", "mishap": MISHAPS[seed % 3]}
    return trial | {"boxes": []} if floor == 2 else trial


def nudge(seed):
    """A 3pi+ in either kind of maze, since only its bumpers can tell that it has been moved."""
    return maze("3pi-2040", WALLS[seed % 2], seed) | {"work": "mishap", "mishap": "nudged"}


def _trial(work, name, seed, world, cell_mm):
    laid = RigWorld(Flaws())
    lay_out(laid, world, cell_mm)
    cells = [
        (x, y)
        for x in range(world.low[0], world.high[0] + 1)
        for y in range(world.low[1], world.high[1] + 1)
    ]
    sides = [
        (2 * x + east, 2 * y + north)
        for x, y in cells
        for way, (east, north) in STEP.items()
        if not world.blocks((x, y)) and world.is_open((x, y), way)
    ]
    return {
        "work": work,
        "profile": profile(name),
        "seed": seed,
        "cell_mm": cell_mm,
        "boxes": laid.boxes,
        "open": sides,
    }


def _filled_maze(seed):
    """A random walk digs into each cell that no other passage touches, and backs out again."""
    chance, floor, way = random.Random(seed), {(0, 0)}, [(0, 0)]
    while way:
        diggable = [
            cell
            for cell in (moved(way[-1], direction) for direction in "NESW")
            if min(cell) >= 0 and max(cell) < _SIZE and cell not in floor
            if sum(moved(cell, direction) in floor for direction in "NESW") == 1
        ]
        if diggable:
            way.append(chance.choice(diggable))
            floor.add(way[-1])
        else:
            way.pop()
    rows = ["".join(".#"[(x, y) not in floor] for x in range(_SIZE)) for y in range(_SIZE)]
    rows[0] = "S" + rows[0][1:]
    return gridbot.World.parse("\n".join(reversed(rows)))


@functools.cache
def _calibration(name, seed):
    """What `host calibrate` stores, after the straight and the spin."""
    with tempfile.TemporaryDirectory() as folder:
        robot = FloorRobot(name, seed, folder, slip=SLIP)
        robot.calibrate_wheels()
    board = robot.cable.robot
    return {"scales": board.drive.kinematics.scales, "gyro": board.instruments["gyro"].learnt}
