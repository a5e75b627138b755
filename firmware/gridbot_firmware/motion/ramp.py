"""Speed along one stretch: change to a cruising speed, hold it, change to the leaving speed.

The units are those of units.py. An acceleration is in mm/s2, so it is the change of speed in a ms.
"""

from gridbot_firmware.units import root

_MOST_ROUNDS = 12  # of the search for a cruising speed


class Ramp:
    """It never goes faster than `top`. Until it is planned, it stands at 0."""

    def __init__(self, top: int, accel: int) -> None:
        self.top, self._most_accel = top, accel
        self.speed = self.accel = 0  # at the time last asked for, with signs
        self.plan(0, 0, 0, 0, 0)

    def plan(
        self, start: int, origin: int, goal: int, entry: int, leave: int, due: int | None = None
    ) -> None:
        """Go from `origin` to `goal` as quickly as may be, or slower so as to end at `due`.

        The speeds have no sign. The caller leaves room to stop from `entry`, and to reach `leave`
        from rest.
        """
        self._start, self.origin, self.goal = start, origin, goal
        self._entry, self.leave, self._length = entry, leave, abs(goal - origin)
        self._sign = 1 if goal >= origin else -1
        squares = (entry // 100) ** 2 + (leave // 100) ** 2
        fastest = min(self.top, 100 * root(self._most_accel * self._length // 10 + squares // 2))
        steady = self._cruise_at(fastest)
        ms = max(1, -(-1000 * steady // (fastest or 1)))
        if due is not None and due > start + self._first_ms + ms + self._last_ms:
            # Newton's method: the time that the changes of speed leave gives a better speed.
            cruise = 1000 * self._length // (due - start)
            for _ in range(_MOST_ROUNDS):
                steady = self._cruise_at(cruise)
                ms = max(1, due - start - self._first_ms - self._last_ms)
                cruise = max(0, min(fastest, 1000 * steady // ms))
                if abs(cruise - self._cruise) <= cruise // 1000:
                    break
        self._mean = 1000 * steady // ms  # all but the cruising speed, and it takes whole ms
        self.end = start + self._first_ms + ms + self._last_ms
        self.at(start)

    def at(self, now: int) -> int:
        """The place. Past the end it goes on at `leave`."""
        ms = now - self.end
        if ms >= -self._last_ms:
            accel = self._last_accel if ms < 0 else 0
            place, speed = self._length, self.leave + accel * ms
            mean = (self.leave + speed) // 2
        elif (ms := now - self._start) > self._first_ms:
            place, accel = self._first_um, 0
            speed, mean = self._cruise, self._mean  # All four at once would leave garbage.
            ms -= self._first_ms
        else:
            place, accel = 0, self._first_accel if self._first_ms else 0
            speed = self._entry + accel * ms
            mean = (self._entry + speed) // 2
        self.speed, self.accel = self._sign * speed, self._sign * accel
        return self.origin + self._sign * (place + mean // 1000 * ms + mean % 1000 * ms // 1000)

    def stopping_um(self, speed: int) -> int:
        return (speed // 100) ** 2 * 5 // self._most_accel

    def speed_to_stop_in(self, um: int) -> int:
        return min(self.top, 100 * root(self._most_accel * um // 5))

    def _cruise_at(self, cruise: int) -> int:
        """Adopt a cruising speed, and return the distance that is left to go at it."""
        accel, self._cruise = self._most_accel, cruise
        self._first_accel = accel if cruise > self._entry else -accel
        self._last_accel = accel if self.leave > cruise else -accel
        self._first_ms = ms = (cruise - self._entry) // self._first_accel
        self._first_um = (2 * self._entry + self._first_accel * ms) * ms // 2000
        self._last_ms = ms = (self.leave - cruise) // self._last_accel
        return self._length - self._first_um - (2 * self.leave - self._last_accel * ms) * ms // 2000
