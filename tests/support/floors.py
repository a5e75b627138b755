"""Seeded robots on a floor, through the real host code and firmware. For tests and benchmarks."""

import math
import random
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

import gridbot
from gridbot._sim.rig import seeded_flaws
from gridbot_core.rules.grid import STEP
from support.cli import EXAMPLES
from support.rig_cable import RigCable

TWO_MODULES = '[line]\nkind = "digital"\npins = [17, 18]\n'
MPU_6050 = '[gyro]\nkind = "mpu6050"\nsda = 20\nscl = 21\n'
# The robots that the manual gives figures for on lines, and what each adds to its profile.
ON_LINES = {"xrp": "", "xrp-beta": "", "3pi-2040": "", "hbridge": TWO_MODULES}
EIGHTEEN_CELLS = (("N", 4), ("E", 6), ("N", 5), ("E", 3))
DISTURBANCES = ("missing tape", "a smudge", "lifted")


def extended(name, extra, folder):
    path = Path(folder) / "robot.toml"
    path.write_text(f'extends = "{name}"\n{extra}')
    return gridbot.load_profile(path).for_board()


def random_route(seed, cells, size=10):
    """So many cells in straights of any length, with about-turns, edges and corners."""
    chance, place, route = random.Random(seed), (0, 0), []
    while cells:
        direction = chance.choice("NESW")
        length = min(cells, chance.choice((1, 1, 2, 3, 5, size - 1)))
        end = tuple(at + step * length for at, step in zip(place, STEP[direction], strict=True))
        if min(end) >= 0 and max(end) < size:
            route.append((direction, length))
            place, cells = end, cells - length
    return route


class FloorRobot:
    """`worst` is the largest miss, in cells, at any cell that the firmware has said it was on."""

    def __init__(self, name, seed, folder, slip=0.03, extra=""):
        self.profile = extended(name, extra, folder)
        self.cell_mm, self.seed = self.profile["cell_mm"], seed
        self.flaws = seeded_flaws(seed, slip, self.profile.get("gyro", {}).get("kind", "lsm6dso"))
        self.cable = RigCable(self.profile, folder, self.flaws)
        self.rig = self.cable.rig
        self.floor = self.rig.world.floor
        self.told = []
        self.worst = 0.0
        self.disturb = None  # called before each pass of the firmware's loop
        self._steps = 0
        self.cable.each_pass = self._each_pass

    def connect(self, **settings):
        return gridbot.connect(self.cable, at_start=True, tell=self.told.append, **settings)

    def warnings(self):
        return [text for text in self.told if text.startswith(("Warning", "Note"))]

    def press_button(self):
        """And wait out the countdown and a short run."""
        self.cable.wait(2500)
        self.rig.press_button(200)
        self.cable.wait(6000)

    def set_down(self, mm=0, degrees=0):
        """At the start, but so far off in a direction and a sense that the seed chooses."""
        chance, body = random.Random(self.seed), self.rig.body
        bearing = chance.uniform(0, 2 * math.pi)
        body.x, body.y = mm * math.sin(bearing), mm * math.cos(bearing)
        body.heading = math.radians(degrees) * chance.choice((-1, 1))

    def carry_back(self):
        """It stands at the start for as long as it takes to answer the question."""
        self.set_down()
        self.cable.wait(3000)

    def calibrate_wheels(self):
        """As a person would, to the nearest millimetre and degree."""
        with self.connect() as board:
            robot = gridbot.Calibrator(board)
            self.set_down()
            robot.drive_straight()
            robot.correct(ahead=round(self.rig.pose[1]), right=round(self.rig.pose[0]))
            self.set_down()
            robot.spin()
            robot.correct(turned=round(math.degrees(self.rig.pose[2])))
        self.set_down()

    def calibrate_floor(self):
        self.floor.only_a_strip = True
        self.set_down(5, 3)
        with self.connect() as board:
            gridbot.Calibrator(board).learn_floor()
        self.floor.only_a_strip = False
        self.set_down()

    def onto_grid(self, size):
        self.floor.lay_grid(self.cell_mm, (size, size))
        self.set_down(10, 5)

    def drive(self, route, **settings):
        with self.connect(**settings) as board:
            return board.run_sapper(route)

    def sail(self, **settings):
        """The boat's example, at the pace of its beat."""
        program = gridbot.read_boat_program(EXAMPLES / "BOAT.SOL")
        with self.connect(**settings) as board:
            return board.run_boat(program, gridbot.read_field(EXAMPLES / "BOAT.DAT"))

    def miss(self, cell):
        return math.dist(self.rig.pose[:2], [at * self.cell_mm for at in cell]) / self.cell_mm

    def _each_pass(self):
        if self.disturb:
            self.disturb()
        activity = self.cable._firmware.supervisor.activity
        steps = getattr(activity, "_steps", 0)
        if steps and steps != self._steps:
            self.worst = max(self.worst, self.miss(activity.status().cell))
        self._steps = steps


@contextmanager
def on_lines(name, seed, size, extra=None):
    """A robot whose wheels are not calibrated, set down carelessly on its grid."""
    with tempfile.TemporaryDirectory() as folder:
        robot = FloorRobot(name, seed, folder, extra=ON_LINES[name] if extra is None else extra)
        robot.calibrate_floor()
        robot.onto_grid(size)
        yield robot


def trial_on_lines(name, seed, size, route, paced=False):
    """The same robot and its route as plain data, for support/lined.py."""
    with on_lines(name, seed, size) as robot:
        return {
            "profile": robot.profile,
            "seed": seed,
            "slip": robot.flaws.slip,
            "line": robot.cable.robot.instruments["line"].learnt,
            "pose": robot.rig.pose,
            "size": size,
            "route": route,
            "paced": paced,
        }


def disturbed(name, seed, kind):
    """Drive a route with a disturbance on it. The seed chooses both, and its size and place.

    Returns "arrived" or the fault, and the largest miss at any cell that the robot reported.
    """
    chance = random.Random(f"{name} {seed} {kind}")
    route = random_route(seed, 7, size=4)
    with on_lines(name, seed, 4) as robot:
        cell = robot.cell_mm
        x, y, east, north = _somewhere_on(route, chance)
        x, y = x * cell, y * cell
        if kind == "missing tape":
            # Either the line alone is missing, or the crossings' arms too.
            length, aside = chance.uniform(0.1, 1.5) * cell, chance.choice((0.075, 0.5)) * cell
            dx, dy = aside * abs(north), aside * abs(east)
            xs, ys = (x - dx, x + east * length + dx), (y - dy, y + north * length + dy)
            robot.floor.gaps.append((min(xs), min(ys), max(xs), max(ys)))
        elif kind == "a smudge":
            x, y = x + chance.uniform(-45, 20), y + chance.uniform(-45, 20)
            robot.floor.patches.append((x, y, x + chance.uniform(5, 50), y + chance.uniform(5, 50)))
        else:
            robot.disturb = _lifter(robot, chance)
        try:
            robot.drive(route, lines=True)
        except gridbot.RunError as error:
            assert not error.result.position_known
            return re.search(r"fault ([\w-]+)", str(error))[1], robot.worst
        return "arrived", robot.worst


def _somewhere_on(route, chance):
    """A place before the route's last cell, in cells, and the step that passes over it."""
    steps = [STEP[direction] for direction, length in route for _ in range(length)]
    done, share = chance.randrange(len(steps) - 1), chance.random()
    east, north = steps[done]
    x, y = (sum(step[axis] for step in steps[:done]) for axis in (0, 1))
    return x + share * east, y + share * north, east, north


def _lifter(robot, chance):
    """For a moment it is only lifted. Given over half a second, it is set down somewhere else."""
    start = robot.cable.now() + chance.uniform(1500, 8000)
    ms = chance.choice((100, 200, 400, 700, 1500))
    body = robot.rig.body

    def disturb():
        was_lifted, body.lifted = body.lifted, start <= robot.cable.now() < start + ms
        if was_lifted and not body.lifted and ms > 500:
            body.x += robot.cell_mm * chance.choice((-1, 0, 0.3, 1))
            body.y += robot.cell_mm * chance.choice((-1, 0, 0.3, 1))

    return disturb
