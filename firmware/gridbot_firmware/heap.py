"""Collecting garbage at moments of the firmware's choosing, before MicroPython has to."""

import gc
import sys

from gridbot_firmware.collector import Collector
from gridbot_firmware.motion.drive import MOVING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.supervisor import Supervisor

# Asking how much is free takes a Pico 7 ms and an XRP 200, so the garbage is added up from these
# upper bounds. The tests on the emulator hold the firmware to them.
BYTES_A_MS = 6  # while the robot moves and a host polls
BYTES_A_MS_BEFORE_1_27 = 10  # on an older MicroPython, such as an XRP's
BYTES_A_MS_ON_LINES = 32  # where the estimate is corrected all the time
BYTES_A_STEP = 4000
BYTES_A_REQUEST = 2500  # other than such a poll

_LARGE_BYTES = 1_000_000
_QUICK_UPDATE_MS = 3
_WIDE_GAP = 2048  # bytes
_WIDE_GAP_ON_THE_WAY = 256
_BYTES_BETWEEN_FILLS = 3000  # of garbage, on the way
_MS_A_FILL_MAY_WAIT = 20
_MOST_GAPS = 2000
_MOST_GAPS_ON_THE_WAY = 32
_BYTES_A_GAP = 16


class Heap:
    """A small heap that fills before the robot rests is collected on the way.

    A large one would take too long. It lasts for minutes, and then the robot halts on a cell.
    """

    keeps_filler = False  # through a host's run, so that no collection opens the gaps again

    def __init__(self, supervisor: "Supervisor", now: int) -> None:
        self._supervisor = supervisor
        self._collector = Collector(supervisor)
        self._activity = supervisor.activity
        self._garbage = 0  # bytes at most, since the last collection
        is_old = sys.implementation.version[:2] < (1, 27)
        self._bytes_a_ms = BYTES_A_MS_BEFORE_1_27 if is_old else BYTES_A_MS
        self._on_lines = self._has_uncounted = False
        self.is_full = False  # It has to be collected on the way.
        self.has_gaps = False
        self._next_fill = self._fill_by = 0  # an amount of garbage, and a time
        self._filler: object = None
        self._counted_at = now
        gc.collect()
        self._free = gc.mem_free()
        self.large = self._free > _LARGE_BYTES  # as an XRP's PSRAM is

    def count_requests(self, count: int) -> None:
        self._garbage += count * BYTES_A_REQUEST

    def count_unknown(self) -> None:
        """Code has run that may have left any amount, such as a script's."""
        self._has_uncounted = True

    def collect_if_due(self, now: int) -> bool:
        """A step of each pass, just before the robot gets its next order. Says whether it did."""
        robot, activity = self._supervisor.robot, self._supervisor.activity
        ms, self._counted_at = now - self._counted_at, now
        if activity is not self._activity:
            self._activity, self._has_uncounted = activity, True  # It loads what it needs.
        if activity.about_to_move:
            self._garbage += BYTES_A_STEP
            self._on_lines = "line" in robot.instruments and robot.instruments["line"].on_lines

        if robot.motion == MOVING or robot.drive.rolling:
            self._garbage += ms * (BYTES_A_MS_ON_LINES if self._on_lines else self._bytes_a_ms)
            if self._garbage >= self._next_fill and not self.has_gaps:
                self.has_gaps, self._fill_by = True, now + _MS_A_FILL_MAY_WAIT
            if self.large and self._garbage > self._free - self._free // 4:
                robot.brake(robot.clock.now())
            self.is_full = self._garbage >= self._free - self._free // 8
            return False
        if activity.over or not activity.hosted:
            self._filler = None
        if not self._is_due_at_rest(activity.about_to_move):
            return False
        if activity.about_to_move or self.large:
            robot.hardware.make_safe()  # No stop will be heard, so no motor may hold its place.
        self._filler = None
        if not (self.large or robot.hardware.powered):
            self._collector.find_the_way()
        self._collect()
        self._has_uncounted = False
        free = self._free if self.large else gc.mem_free()
        count, filler = _fill_gaps(_WIDE_GAP, _MOST_GAPS)
        if not self.large:
            self._free = free - count * _BYTES_A_GAP
            self._filler = filler if self.keeps_filler else None
        return True

    def collect_on_the_way(self, update_ms: int) -> bool:
        """For a full heap, after an update of the motors. It waits a little for a quick one."""
        if update_ms > _QUICK_UPDATE_MS and self._garbage < self._free:
            return False
        self._collect()
        return True

    def _collect(self) -> None:
        self._garbage, self.is_full, self.has_gaps = 0, False, True
        self._fill_by = self._counted_at
        self._collector.collect()

    def fill_gaps(self, has_time: bool) -> None:
        """Use up the gaps that the passes' own frames have left. This is for between two passes."""
        if has_time or self._counted_at >= self._fill_by:
            self.has_gaps, self._next_fill = False, self._garbage + _BYTES_BETWEEN_FILLS
            _fill_gaps(_WIDE_GAP_ON_THE_WAY, _MOST_GAPS_ON_THE_WAY)

    def _is_due_at_rest(self, about_to_move: bool) -> bool:
        if about_to_move:
            return self._has_uncounted or self._garbage > self._free // 8
        return self._garbage > self._free // 2


def _fill_gaps(wide: int, most: int) -> tuple[int, object]:
    """Fill those before the first of `wide` bytes. Returns how many blocks, and what fills them.

    MicroPython takes all but the smallest frames from the heap, and searches for room from the
    first gap on, which can add 0.3 ms to a call on a Pico. So this one's must stay small.
    """
    first_wide_gap, count = _first_gap(wide), 0
    filler: object = None
    while count < most and id(filler) < first_wide_gap:
        count, filler = count + 1, (filler,)
    return count, filler


def _first_gap(size: int) -> int:
    try:
        return id((None,) * (size // 4))
    except MemoryError:
        return 0  # Slower passes are better than none.
