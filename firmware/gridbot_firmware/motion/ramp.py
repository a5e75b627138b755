"""Speed along one stretch: change to a cruising speed, hold it, change to the leaving speed."""

from math import ceil, sqrt

_LAST_PIECE = 3


class Ramp:
    """From `origin` to `goal`. It is planned in mm and mm/s, with speeds that are never negative.

    It is as quick as `top` and `accel` allow, or slower so as to end at `due`.
    The caller leaves room to stop from `entry`, and to reach `leave` from rest.
    """

    def __init__(
        self,
        start: int,
        origin: float,
        goal: float,
        entry: float,
        leave: float,
        top: float,
        accel: int,
        due: int | None = None,
    ) -> None:
        self.goal, self.leave = round(1000 * goal), leave
        self.speed = self.accel = 0  # at the time last asked for: in um/s and mm/s2, with signs
        self.zero = 0  # the place that `at` measures from
        self._entry, self._accel, self._length = entry, accel, abs(goal - origin)
        cruise = min(top, sqrt(accel * self._length + (entry * entry + leave * leave) / 2))
        seconds = self._plan(cruise)
        self.end = start + ceil(1000 * seconds)
        if due is not None and due > self.end:
            self.end, cruise = due, min(cruise, self._cruise_for((due - start) / 1000))
            seconds = self._plan(cruise)

        # Each piece is its first whole millisecond, and the place, speed and acceleration there.
        first, last = self._first, self._last
        sign = 1 if goal >= origin else -1
        rise, fall = accel if cruise > entry else -accel, accel if leave > cruise else -accel
        self._pieces = []
        for time, place, speed, change in (
            (seconds, self._length, leave, 0),
            (seconds - last, self._length - (cruise + leave) / 2 * last, cruise, fall),
            (first, (entry + cruise) / 2 * first, cruise, 0),
            (0, 0, entry, rise),
        ):
            ms = ceil(1000 * time)
            late = ms - 1000 * time
            um = 1000 * (origin + sign * place) + sign * (speed + change * late / 2000) * late
            um_s = 1000 * speed + change * late
            self._pieces.append((start + ms, round(um), sign * round(um_s), sign * change))
        self.at(start)

    def at(self, now: int) -> int:
        """The place in micrometres. Past the end it goes on at `leave`."""
        index = 0
        while now < self._pieces[index][0] and index < _LAST_PIECE:
            index += 1
        piece = self._pieces[index]
        ms, self.accel = now - piece[0], piece[3]
        self.speed = piece[2] + self.accel * ms
        mean = (piece[2] + self.speed) // 2
        return piece[1] - self.zero + mean // 1000 * ms + mean % 1000 * ms // 1000

    def _cruise_for(self, seconds: float) -> float:
        """The cruising speed at which the stretch takes this long: the inverse of `_plan`."""
        low, high = min(self._entry, self.leave), max(self._entry, self.leave)
        change = self._accel * seconds  # the most that the speed could change by in that time
        reach = self._accel * self._length
        # It may lie between the two speeds, above both, or below both.
        rest = reach - (high * high - low * low) / 2
        spare = change - (high - low)
        if low * spare < rest <= high * spare:
            return rest / spare
        squares = (low * low + high * high) / 2
        if rest > high * spare:
            b, c = change + low + high, reach + squares
            return 2 * c / (b + sqrt(max(0, b * b - 4 * c)))
        b, c = change - low - high, max(0, reach - squares)
        root = sqrt(b * b + 4 * c)
        # Both forms are the same root. Each avoids subtracting two numbers that are nearly equal.
        return 2 * c / (root + b) if b > 0 else (root - b) / 2

    def _plan(self, cruise: float) -> float:
        """Adopt a cruising speed, and return the seconds that the stretch then takes."""
        self._first = abs(cruise - self._entry) / self._accel
        self._last = abs(cruise - self.leave) / self._accel
        changing = ((self._entry + cruise) * self._first + (self.leave + cruise) * self._last) / 2
        steady = max(self._length - changing, 0) / cruise if cruise else 0
        return self._first + steady + self._last
