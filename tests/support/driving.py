"""Drives a Robot on the rig as the run loop does. It runs on CPython and on MicroPython."""

import sys

from gridbot_firmware.motion.drive import MOVED, MOVING, DriveError
from gridbot_firmware.motion.robot import Robot

if sys.implementation.name == "micropython":
    from rig import Flaws, Rig
else:
    from gridbot._sim.rig import Flaws, Rig

BOAT_EXAMPLE = (("N", 20), ("E", 30), ("N", 19), ("E", 9))
SAPPER_EXAMPLE = (("W", 4), ("N", 2), ("E", 2), ("S", 3))


def worn(**changes):
    """Motors 10% apart, with more dead band and lag than the profiles expect."""
    return Flaws(**dict({"strengths": (1.05, 0.95), "dead_band": 0.2, "lag_ms": 100}, **changes))


class Driver:
    """`wired_as` is the profile that the robot is really built to, if that is another."""

    def __init__(self, profile, flaws=None, cell_mm=0, pass_ms=10, wired_as=None, world=None):
        self.rig = Rig(wired_as or profile, flaws, world)
        self.robot = Robot(profile, self.rig.machine, self.rig.time, self.rig.bootsel)
        if "gyro" in profile:
            self.wait(5000)  # between power-on and a run, in which the bias is learnt
        self.cell_mm = cell_mm or profile["cell_mm"]
        self.beat_ms = self.robot.prepare(cell_mm, 0) // 1000
        self.pass_ms = pass_ms
        self.each_pass = None
        self.lateness_ms = []  # of each paced move
        self._due = None

    def now(self):
        return self.robot.clock.now()

    def poll(self):
        """The robot's part of one pass."""
        robot = self.robot
        if robot.control():
            robot.observe(lambda: None)
        if robot.fault:
            raise DriveError(robot.fault)
        return robot.motion

    def step(self, direction, onward=False, paced=False):
        now = self.now()
        self._due = (now if self._due is None or not paced else self._due) + self.beat_ms
        self.robot.begin(direction, onward, now, self._due, paced)
        outcome = MOVING
        while outcome == MOVING:
            assert self.now() < self._due + 20_000, "the move never ended"
            self.rig.advance(self.pass_ms)
            if self.each_pass:
                self.each_pass()
            outcome = self.poll()
        if paced:
            self.lateness_ms.append(self.now() - self._due)
            if not self.robot.drive.rolling:
                self.wait(self._due - self.now())
        return outcome

    def look(self):
        self.robot.begin_look()
        deadline = self.now() + 10_000
        while self.robot.motion == MOVING:
            assert self.now() < deadline, "the look never ended"
            self.rig.advance(self.pass_ms)
            self.poll()
        return self.robot.motion

    def wait(self, ms):
        while ms > 0:
            self.rig.advance(min(ms, 20))
            self.poll()
            ms -= 20

    def go(self, direction, cells=1, paced=False):
        """The number of cells driven, which is fewer if the way was blocked."""
        for done in range(cells):
            if self.step(direction, done + 1 < cells, paced) != MOVED:
                return done
        return cells

    def follow(self, route, paced=False):
        for direction, cells in route:
            assert self.go(direction, cells, paced) == cells

    def sag(self, share, ms):
        """Let the battery lose `share` of its voltage over the next `ms`."""
        start = self.now()

        def drain():
            self.rig.flaws.battery = 1 - share * min(1, (self.now() - start) / ms)

        self.each_pass = drain

    def miss(self, x, y):
        """How far, in cells, the robot really is from a cell's centre."""
        east, north, _ = self.rig.pose
        return ((east / self.cell_mm - x) ** 2 + (north / self.cell_mm - y) ** 2) ** 0.5
