"""The real host code and the real firmware at the two ends of a cable in simulated time."""

import heapq
import itertools
import math
import random
from collections import deque

from gridbot import connect
from gridbot._sim.board import Pipe
from gridbot._sim.robots import UNWIRED, Ticks
from gridbot._transports.base import READ_WAIT_MS
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.loop import Loop as Firmware
from gridbot_firmware.motion.drive import BLOCKED, MOVED
from gridbot_firmware.motion.drives.virtual import VirtualDrive
from gridbot_firmware.motion.robot import Robot


class Noise:
    """A filter that loses, changes or doubles each byte with probability `rate`."""

    def __init__(self, rate, seed):
        self._rate = rate
        self._random = random.Random(seed)
        self._clean = self._gap()

    def _gap(self):
        if not self._rate:
            return math.inf
        return int(math.log(1 - self._random.random()) / math.log(1 - self._rate))

    def __call__(self, data):
        out = b""
        while self._clean < len(data):
            at = self._clean
            byte = data[at : at + 1]
            # 0x03 is no error of the link but an interrupt, and has tests of its own.
            other = self._random.choice([b for b in range(256) if b not in (3, data[at])])
            out += data[:at] + self._random.choice([b"", bytes([other]), byte * 2])
            data, self._clean = data[at + 1 :], self._gap()
        self._clean -= len(data)
        return out + data


class Witness(VirtualDrive):
    """Keeps the truth: every move that was begun, and every one that was finished."""

    def __init__(self, cable):
        super().__init__()
        self._cable = cable

    def begin(self, direction, onward, now, due, paced):
        super().begin(direction, onward, now, due, paced)
        self._cable.begun.append((self._cable.now(), direction))
        self._cable.motors_on = True

    def poll(self, now):
        cable = self._cable
        if len(cable.begun) == cable.block_move:
            cable.motors_on = False
            return BLOCKED
        motion = super().poll(now)
        if motion == MOVED:
            cable.driven.append(cable.begun[-1][1])
            cable.motors_on = False
        return motion

    def stop(self):
        if self._cable.motors_on:
            self._cable.cut_at = self._cable.now()
        self._cable.motors_on = False


class Lane:
    """One direction of the cable. Bytes keep their order, as on any serial line."""

    def __init__(self, delay_ms, baud):
        self.filter = bytes
        self.delay_ms = delay_ms
        self.carried = bytearray()
        self._ms_a_byte = 10_000 / baud
        self._free_at = 0
        self._under_way = deque()

    def put(self, data, now):
        self.carried += data
        self._free_at = max(self._free_at, now) + len(data) * self._ms_a_byte
        self._under_way.append((self._free_at + self.delay_ms, self.filter(data)))

    def take(self, now):
        data = b""
        while self._under_way and self._under_way[0][0] <= now:
            data += self._under_way.popleft()[1]
        return data


class Cable:
    """A Transport for the host. The board's loop makes one pass each simulated millisecond."""

    is_wireless = False
    lockstep = True

    def __init__(self, folder, *, delay_ms=0, baud=math.inf, start_ms=0):
        self.folder = folder
        self.to_board, self.to_host = Lane(delay_ms, baud), Lane(delay_ms, baud)
        self.begun, self.driven = [], []
        self.motors_on = self.button_down = False
        self.cut_at = self.block_move = None
        self.plugged = True
        self._now = start_ms
        self._events = []
        self._serial = itertools.count()
        self.restart()

    def restart(self):
        self.motors_on = False
        self._pipe = Pipe()
        ticks = Ticks(self.now)
        self.robot = Robot(UNWIRED, None, ticks, lambda: self.button_down)
        self.robot.drive = Witness(self)
        boot_id = f"b{next(self._serial)}"
        self.firmware = self.boot(self.robot, self._pipe, Clock(ticks), boot_id, str(self.folder))

    def boot(self, *parts):
        return Firmware(*parts)

    def connect(self, speed=None, at_start=False, force=False):
        self.plugged = True
        return connect(self, speed=speed, at_start=at_start, force=force)

    def after(self, ms, action):
        heapq.heappush(self._events, (self._now + ms, next(self._serial), action))

    def make_physical(self):
        """Have the board say, until it restarts, that it has a robot with motors."""
        self.robot.simulated, self.robot.cell_mm = False, 100
        return self

    def unplug(self):
        self.plugged = False

    def press(self):
        """A press with bounce at both ends."""
        for ms, down in ((1, True), (3, False), (5, True), (120, False), (123, True), (125, False)):
            self.after(ms, lambda down=down: setattr(self, "button_down", down))

    def wait(self, ms):
        for _ in range(ms):
            self._pass()

    def skip(self, ms):
        """Let time pass in which the board has nothing to do."""
        self._now += ms

    def _pass(self):
        self._now += 1
        while self._events and self._events[0][0] <= self._now:
            heapq.heappop(self._events)[2]()
        if data := self.to_board.take(self._now):
            self._pipe.to_board.append(data)
        self.firmware.tick()
        if self._pipe.to_host:
            self.to_host.put(self._pipe.to_host, self._now)
            self._pipe.to_host = b""

    def now(self):
        return self._now

    def read(self):
        for _ in range(READ_WAIT_MS):
            self._pass()
            self._require_plug()
            if data := self.to_host.take(self._now):
                return data
        return b""

    def write(self, data):
        self._require_plug()
        self.to_board.put(data, self._now)

    def close(self):
        pass

    def _require_plug(self):
        if not self.plugged:
            raise OSError("unplugged")


def physical_cable(folder):
    return Cable(folder).make_physical()


def plug_in(monkeypatch, **cables):
    """Give cables the names of ports, for a command that runs in this process."""

    def open_transport(port, baud):
        cables[port].plugged = True
        return cables[port]

    monkeypatch.setattr("gridbot._client.connect.open_transport", open_transport)
    monkeypatch.setattr("gridbot._transports.open_transport", open_transport)
