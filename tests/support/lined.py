"""A long route on lines with no host, so that PyPy can run it. floors.py makes the trial."""

import math

from gridbot._sim.rig import seeded_flaws
from gridbot_core.rules.grid import moved
from gridbot_firmware.motion.drive import MOVED, DriveError
from support.driving import Driver


def worst_miss(trial):
    """The largest at any cell, in cells. A robot that stops short has missed by infinity."""
    driver = Driver(trial["profile"], seeded_flaws(trial["seed"], trial["slip"]), pass_ms=20)
    robot, body = driver.robot, driver.rig.body
    robot.instruments["line"].learn(trial["line"])
    driver.rig.world.floor.lay_grid(driver.cell_mm, (trial["size"], trial["size"]))
    body.x, body.y, body.heading = trial["pose"]
    driver.beat_ms = robot.follow_lines() // 1000
    cell, worst = (0, 0), 0
    try:
        for direction, cells in trial["route"]:
            for done in range(cells):
                if driver.step(direction, done + 1 < cells, trial["paced"]) != MOVED:
                    return math.inf
                cell = moved(cell, direction)
                worst = max(worst, driver.miss(*cell))
    except DriveError:
        return math.inf
    return worst
