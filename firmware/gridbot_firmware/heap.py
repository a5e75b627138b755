"""Collecting garbage while the robot stands, before MicroPython has to do so while it moves."""

import gc

from gridbot_firmware.motion.drive import MOVING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.supervisor import Supervisor

# Asking how much is free takes a Pico 7 ms and an XRP 200, so the garbage is added up from these
# upper bounds. The tests on the emulator hold the firmware to them.
BYTES_A_MS = 6  # while the robot moves and a host polls
BYTES_A_STEP = 4000
BYTES_A_REQUEST = 2500  # other than such a poll

_LARGE_BYTES = 1_000_000
_LEAST_MS_BETWEEN_HALTS = 4000
_WIDE_GAP = 2048  # bytes
_WIDE_GAP_ON_THE_WAY = 256
_MS_BETWEEN_FILLS = 500  # on the way
_MOST_GAPS = 2000
_BYTES_A_GAP = 16


class Heap:
    """If a straight outlasts the heap, the robot halts on a cell for a collection.

    One that fills within a step, or every few seconds, has to be collected on the way.
    """

    def __init__(self, supervisor: "Supervisor", now: int) -> None:
        self._supervisor = supervisor
        self._activity = supervisor.activity
        self._garbage = 0  # bytes at most, since the last collection
        self._has_uncounted = False
        self.gaps_below = 0  # the size in bytes up to which `fill_gaps` has any to fill
        self._collected_at = self._counted_at = self._filled_at = now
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

        if robot.motion == MOVING or robot.drive.rolling:
            self._garbage += ms * BYTES_A_MS
            if now - self._filled_at >= _MS_BETWEEN_FILLS:
                self.gaps_below = self.gaps_below or _WIDE_GAP_ON_THE_WAY
            is_filling = self._garbage > self._free - self._free // 4
            if is_filling and now - self._collected_at >= _LEAST_MS_BETWEEN_HALTS:
                robot.brake(robot.clock.now())
            if self._garbage < self._free or robot.drive.rolling:
                return False
            self._collect(False)
        elif self._is_due_at_rest(activity.about_to_move):
            if activity.about_to_move or self.large:
                robot.hardware.make_safe()  # No stop will be heard, so no motor may hold its place.
            self._collect(True)
            self._has_uncounted = False
            self.gaps_below = _WIDE_GAP
            if not self.large:
                self._free = gc.mem_free()
        else:
            return False
        self._garbage, self._collected_at = 0, now
        return True

    def fill_gaps(self) -> None:
        """Use up the small gaps between objects, such as a collection leaves.

        MicroPython takes all but the smallest frames from the heap, and searches for room from the
        first gap on, which adds 0.3 ms to a call on a Pico. A pass's own frames would leave gaps
        again, so this is for between two passes, and its own frames must stay small.
        """
        try:
            filled = _fill_gaps(self.gaps_below)
        except MemoryError:
            filled = 0  # Slower passes are better than none.
        if self.gaps_below == _WIDE_GAP and not self.large:
            self._free -= filled * _BYTES_A_GAP
        self.gaps_below, self._filled_at = 0, self._counted_at

    def _is_due_at_rest(self, about_to_move: bool) -> bool:
        if about_to_move:
            return self._has_uncounted or self._garbage > self._free // 8
        return self._garbage > self._free // 2

    def _collect(self, at_rest: bool) -> None:
        gc.collect()


def _fill_gaps(wide: int) -> int:
    """Returns how many it has filled."""
    first_wide_gap, count = id((None,) * (wide // 4)), 0
    while count < _MOST_GAPS and id((count,)) < first_wide_gap:
        count += 1
    return count
