"""Collecting garbage at moments of the firmware's choosing, before MicroPython has to."""

import gc
import sys

from gridbot_firmware.collector import Collector, fill_gaps
from gridbot_firmware.loading import unload
from gridbot_firmware.motion.drive import MOVING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.supervisor import Supervisor
    from gridbot_firmware.drivers.clock import Clock
    from gridbot_firmware.receiver import Receiver

# Asking how much is free takes a Pico 7 ms and an XRP 200, so the garbage is added up from these
# upper bounds. The tests on the emulator hold the firmware to them.
BYTES_A_MS = 1  # while an activity has the robot
BYTES_A_POLL = 64  # of a moving robot: two checksums, which are too long for small ints
BYTES_A_REQUEST = 2500
BYTES_A_STEP = 2000

_LARGE_BYTES = 1_000_000
_SHORT_BYTES = 48_000  # A run among radars, on lines, takes half of that.
_BLOCK_BYTES = 16
_QUICK_UPDATE_MS = 3
# What counts as a wide gap, in bytes, and the most blocks that are filled at once.
_WIDE_AT_REST = 2048
_MOST_AT_REST = 2000
_WIDE = 256
_MOST = 32


class Heap:
    """A small heap that fills before the robot rests is collected on the way.

    A large one would take too long. It lasts for a quarter of an hour, or half a minute over Wi-Fi,
    and then the robot halts on a cell.
    """

    def __init__(self, supervisor: "Supervisor", receiver: "Receiver", clock: "Clock") -> None:
        self._supervisor, self._receiver, self._clock = supervisor, receiver, clock
        self._collector = Collector()
        self._activity = supervisor.activity
        self._garbage = 0  # bytes at most, since the last collection
        self._counted_at = clock.now()
        self._has_uncounted = False
        self._filler: object = None  # held, so that no collection on the way opens the gaps again
        self.is_full = False  # It has to be collected on the way.
        self._has_gaps = False
        self.keep_modules()
        gc.collect()
        self._free = gc.mem_free()
        self.large = self._free > _LARGE_BYTES  # as an XRP's PSRAM is

    def count_unknown(self) -> None:
        """Code has run that may have left any amount, such as a script's."""
        self._has_uncounted = True

    def release(self) -> None:
        """For a script or the REPL: let go of the filler, and of modules that may be unloaded."""
        self._filler = None
        self._collector.forget_modules()

    def keep_modules(self) -> None:
        """Never unload those that are loaded now, since a user's variables may hold their code."""
        self._kept_modules = tuple(sys.modules)

    def is_short(self) -> bool:
        """Does code that was loaded after the start leave too little room? Ask only at rest."""
        if self.large or self._supervisor.robot.simulated or gc.mem_free() >= _SHORT_BYTES:
            return False
        self._filler = None
        gc.collect()
        return gc.mem_free() < _SHORT_BYTES

    def unload_later_modules(self) -> None:
        self.release()
        self._activity = self._supervisor.activity
        for name in sorted(sys.modules, reverse=True):  # each before its package
            if name.startswith("gridbot_") and name not in self._kept_modules:
                unload(name)
        gc.collect()  # What is made among garbage stays there, and splits the heap.

    def collect_if_due(self, now: int) -> bool:
        """A step of each pass, just before the robot gets its next order. Says whether it did."""
        robot, activity = self._supervisor.robot, self._supervisor.activity
        if robot.simulated:
            return self._collect_after_a_run()
        self._count(now)
        if robot.motion == MOVING or robot.drive.rolling:
            if not self.large:
                self.is_full = self._garbage >= self._free - self._free // 8
            elif self._garbage > self._free - self._free // 4:
                robot.brake(robot.clock.now())
            return False
        if activity.about_to_move:
            is_due = self._has_uncounted or self._garbage > self._free // 8
        else:
            # A script's own code may need the filler's room, and what it leaves is not counted.
            is_due = self._garbage > self._free // 2 and not activity.is_due
            if activity.over or activity.is_due:
                self._filler = None
        if is_due:
            self._collect_at_rest()
        return is_due

    def collect_on_the_way(self, pass_began: int) -> bool:
        """For a full heap, after an update of the motors. It waits a little for a quick one."""
        robot = self._supervisor.robot
        is_slow = self._clock.now() - pass_began > _QUICK_UPDATE_MS
        if robot.motion != MOVING or robot.hardware.cut or (is_slow and self._garbage < self._free):
            return False
        self._garbage, self.is_full = 0, False
        self._collector.collect(self._activity)
        self._has_gaps = True
        return True

    def fill_gaps(self) -> None:
        """Fill some that a step, a request or a collection has left."""
        supervisor = self._supervisor
        if (self._has_gaps or self._receiver.requests) and not supervisor.activity.over:
            if supervisor.robot.drive.rolling:
                self._has_gaps = True
            else:
                self._has_gaps = fill_gaps(_WIDE, _MOST)[0]
                if self._has_gaps:  # The bounds allow for only one filling.
                    self._garbage += _WIDE + _MOST * _BLOCK_BYTES

    def _collect_after_a_run(self) -> bool:
        """With no motors to keep waiting, that is enough. The host hears of the end first."""
        receiver, activity = self._receiver, self._supervisor.activity
        is_due = activity.over and activity is not self._activity and receiver.requests > 0
        receiver.polls = receiver.requests = 0
        if is_due:
            self._activity = activity
            gc.collect()
        return is_due

    def _count(self, now: int) -> None:
        receiver, activity = self._receiver, self._supervisor.activity
        self._garbage += receiver.polls * BYTES_A_POLL + receiver.requests * BYTES_A_REQUEST
        if not activity.over:
            self._garbage += (now - self._counted_at) * BYTES_A_MS
        if activity.about_to_move:
            self._garbage += BYTES_A_STEP
            self._has_gaps = True
        if activity is not self._activity:
            self._activity, self._has_uncounted = activity, True  # It loads what it needs.
        receiver.polls, receiver.requests, self._counted_at = 0, 0, now

    def _collect_at_rest(self) -> None:
        robot = self._supervisor.robot
        if self._activity.about_to_move or self.large:
            robot.hardware.make_safe()  # No stop will be heard, so no motor may hold its place.
        self._filler = None
        if not (self.large or robot.hardware.powered):
            self._collector.order_modules((robot.drive, robot))
        self._garbage, self.is_full, self._has_uncounted = 0, False, False
        self._collector.collect(self._activity)
        if self.large:
            fill_gaps(_WIDE_AT_REST, _MOST_AT_REST)
        else:  # Half of the room is left, though all of it may be in gaps.
            self._filler = fill_gaps(_WIDE_AT_REST, gc.mem_free() // _BLOCK_BYTES // 2)[1]
            self._free = gc.mem_free()
