"""The real host code, the real firmware and a robot on the rig, all in the rig's time."""

from gridbot import connect
from gridbot._profiles import load_profile
from gridbot._sim.board import Pipe
from gridbot._sim.rig import Rig
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.loop import Loop as Firmware
from gridbot_firmware.motion.robot import Robot

PASS_MS = 20  # the slowest that the firmware's loop may be


def profile(name, **changes):
    """A shipped profile's JSON. A change such as drive__left__reverse=True sets that key."""
    data = load_profile(name).for_board()
    for path, value in changes.items():
        *tables, key = path.split("__")
        table = data
        for part in tables:
            table = table[part]
        table[key] = value
    return data


def motors_are_safe(rig, data):
    lines = [(rig.chip.line(pin), level) for pin, level in data["motor_pins"]]
    return all(line.mode == "out" and line.level == level for line, level in lines)


class RigCable:
    """A Transport. `wired_as` is the profile that the robot is really built to, if another."""

    lockstep = True

    def __init__(self, data, folder, flaws=None, wired_as=None, world=None):
        self.rig = Rig(wired_as or data, flaws, world)
        self.each_pass = None
        self._folder = str(folder)
        self._clock = Clock(self.rig.time)
        self.restart(data)

    def restart(self, data, boot_id="boot"):
        rig, self._pipe = self.rig, Pipe()
        self.robot = Robot(data, rig.machine, rig.time, rig.bootsel)
        self._firmware = Firmware(self.robot, self._pipe, self._clock, boot_id, self._folder)

    def connect(self, cell=None):
        return connect(self, cell=cell, at_start=True)

    def wait(self, ms):
        for _ in range(ms // PASS_MS):
            self._pass()

    def _pass(self):
        self.rig.advance(PASS_MS)
        if self.each_pass:
            self.each_pass()
        self._firmware.tick()

    def now(self):
        return self._clock.now()

    def read(self):
        # A host that is slow to ask spares the tests most of the link's work.
        for _ in range(5):
            self._pass()
        data, self._pipe.to_host = self._pipe.to_host, b""
        return data

    def write(self, data):
        self._pipe.to_board.append(data)

    def close(self):
        pass
