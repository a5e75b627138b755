"""Flawed robots among walls, judged by where they truly are. For tests and benchmarks.

A trial is plain data, which support/walled_trials.py makes. It ends as FINISHED, as WRONG, or with
the name of the fault that stopped the robot. No host takes part, which halves its time.
"""

import math
import random

from gridbot._sim.rig import seeded_flaws
from gridbot_core.rules import chips_solver
from gridbot_core.rules.grid import STEP, moved
from gridbot_firmware.motion.drive import MOVED, DriveError
from support.driving import Driver

FINISHED = "finished"
WRONG = "wrong"  # it gave a cell that it was not on, or called a way free or blocked that was not
SLIP = 0.01
_PASS_MS = 20
_SET_DOWN_MM, _SET_DOWN_DEGREES = 5, 1
_BACK = {"N": "S", "E": "W", "S": "N", "W": "E"}
_COMPASS = {"U": "N", "D": "S", "R": "E", "L": "W"}
_MISHAP_MS = {
    "held": (200, 3000),
    "pushed": (200, 700),
    "lifted": (200, 1500),
    "nudged": (400, 1200),  # which is mostly too gentle to feel
}
_LATEST_MISHAP_MS = 30_000
_AFTER_A_MISHAP_MS = 30_000


class Ended(Exception):  # noqa: N818
    """Its argument is how the trial ended."""


class JudgedRobot:
    """It is set down on `cell` as carefully as a person would."""

    def __init__(self, trial, seed, cell=(0, 0), world=None):
        flaws = seeded_flaws(seed, SLIP)
        self.driver = driver = Driver(trial["profile"], flaws, pass_ms=_PASS_MS, world=world)
        if "scales" in trial:
            driver.robot.drive.kinematics.scales = tuple(trial["scales"])
            driver.robot.instruments["gyro"].learn(trial["gyro"])
        self.cell, self.cell_mm, self.body = cell, trial["cell_mm"], driver.rig.body
        chance = random.Random(seed)
        self.body.x, self.body.y = (
            at * self.cell_mm + chance.uniform(-_SET_DOWN_MM, _SET_DOWN_MM) for at in cell
        )
        self.body.heading = math.radians(chance.uniform(-_SET_DOWN_DEGREES, _SET_DOWN_DEGREES))
        driver.rig.world.boxes = trial["boxes"]
        driver.beat_ms = driver.robot.prepare(self.cell_mm, 0) // 1000

    def go(self, direction, is_free, onward=False):
        went = self.driver.step(direction, onward) == MOVED
        if went:
            self.cell = moved(self.cell, direction)
        truly = round(self.body.x / self.cell_mm), round(self.body.y / self.cell_mm)
        if went != is_free or (truly != self.cell and self.driver.robot.drive.estimate.sure()):
            raise Ended(WRONG)
        return went


def run(trial):
    try:
        {"maze": _maze, "chips": _chips, "mishap": _mishap}[trial["work"]](trial)
    except (Ended, DriveError) as end:
        return str(end)
    return FINISHED


def _side(cell, direction):
    return 2 * cell[0] + STEP[direction][0], 2 * cell[1] + STEP[direction][1]


def _explore(robot, open_sides):
    """As examples/explore_maze.py does."""
    visited, tried, way_home = {robot.cell}, set(), []
    while True:
        untried = [way for way in "NESW" if _side(robot.cell, way) not in tried]
        if untried:
            way, side = untried[0], _side(robot.cell, untried[0])
            tried.add(side)
            if not robot.go(way, side in open_sides):
                continue
            if robot.cell in visited:
                robot.go(_BACK[way], True)
            else:
                visited.add(robot.cell)
                way_home.append(_BACK[way])
        elif way_home:
            robot.go(way_home.pop(), True)
        else:
            return


def _maze(trial):
    _explore(JudgedRobot(trial, trial["seed"]), {tuple(side) for side in trial["open"]})


def _chips(trial):
    n, chips = trial["n"], tuple(tuple(cell) for cell in trial["chips"])
    first = JudgedRobot(trial, 2 * trial["seed"], chips[0])
    robots = first, JudgedRobot(trial, 2 * trial["seed"] + 1, chips[1], first.driver.rig.world)

    def ask(chip, move):
        robot, other = robots[chip - 1], robots[2 - chip]
        robot.driver.each_pass = lambda: other.driver.wait(_PASS_MS)
        goal = moved(robot.cell, _COMPASS[move])
        return robot.go(_COMPASS[move], min(goal) >= 1 and max(goal) <= n and goal != other.cell)

    if chips_solver.solve(n, ask) != chips:
        raise Ended(WRONG)


def _mishap(trial):
    """In a maze, or with no walls on a route of straights and rests."""
    robot, chance = JudgedRobot(trial, trial["seed"]), random.Random(f"hand {trial['seed']}")
    start = robot.driver.now() + chance.uniform(0, _LATEST_MISHAP_MS)
    hand = _hand(robot, trial["mishap"], chance)

    def each_pass():
        ms = robot.driver.now() - start
        if ms > _AFTER_A_MISHAP_MS:
            raise Ended(FINISHED)
        hand(ms)

    robot.driver.each_pass = each_pass
    if trial["boxes"]:
        return _explore(robot, {tuple(side) for side in trial["open"]})
    while True:
        direction, cells = chance.choice("NESW"), chance.choice((1, 1, 2, 4))
        for done in range(cells):
            robot.go(direction, True, done + 1 < cells)
        for _ in range(chance.choice((0, 50))):
            each_pass()
            robot.driver.wait(_PASS_MS)


def _hand(robot, kind, chance):
    """What it does to the body, so many ms after it has begun."""
    body, bearing = robot.body, chance.uniform(0, 2 * math.pi)
    ms = chance.uniform(*_MISHAP_MS[kind])
    if kind == "nudged":
        mm, twist = robot.cell_mm * chance.uniform(0.08, 0.25), 0
    else:
        mm = robot.cell_mm * chance.uniform(0.1, 1.2)
        twist = chance.choice((0, chance.uniform(-0.35, 0.35)))
    carries = kind in ("pushed", "nudged") or (kind == "lifted" and ms > 500)

    def hand(since_ms):
        touches = 0 <= since_ms < ms
        body.held, body.lifted = touches and kind == "held", touches and kind == "lifted"
        # The share of the way in a second. It starts and ends smoothly.
        rate = 2000 / ms * math.sin(math.pi * since_ms / ms) ** 2 if touches and carries else 0
        body.pushed = rate * mm * math.sin(bearing), rate * mm * math.cos(bearing), rate * twist

    return hand
