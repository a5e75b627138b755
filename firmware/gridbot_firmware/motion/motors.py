"""What a MotorDrive asks of any pair of motors. The units are those of units.py."""

from gridbot_firmware.units import ONE, scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.ramp import Ramp


class Motors:
    """Each list is of the first motor and the second. A turn is each wheel's travel, clockwise."""

    units_per_mm = 0.0  # steps or counts, if anything is counted
    settle_ms = 0  # from the end of a ramp to standing still
    spare_speed = True  # they can go faster than the leg, so as to steer

    def __init__(self) -> None:
        # At the last `sense`.
        self.moved = [0, 0]  # Whoever uses these sets them back to 0.
        self.odometer = 0
        self.travel = [0, 0]  # since `rebase`
        self.speeds = [0, 0]
        self.lags = [0, 0]  # behind where they should be
        self.lag = self.turn_lag = 0  # the same, as a distance and a turn
        self.duties = [0, 0]  # of DC motors, with signs
        self.turn_speed = 0  # that steering is about to ask for
        self._shares = [0, 0]
        self._planned = [0, 0]  # the travel that the leg has asked for so far

    def target(self, side: int, ramp: "Ramp") -> int:
        """The speed that the leg asks of a motor."""
        return scaled(ramp.speed, self._shares[side])

    def rebase(self) -> None:
        """Take the motors to be where they should."""
        self.lags, self._planned, self._shares = [0, 0], [0, 0], [0, 0]
        self.lag = self.turn_lag = self.turn_speed = self.travel[0] = self.travel[1] = 0

    def start(self, feedback: bool) -> None:
        """Power up. Only the wiring check runs without `feedback`."""
        raise NotImplementedError

    def begin_leg(self, shares: tuple[float, float]) -> None:
        self._shares = [round(shares[0] * ONE), round(shares[1] * ONE)]

    def end_leg(self, place: int) -> None:
        """Places are measured from this one from now on."""
        for side in range(2):
            self._planned[side] -= scaled(place, self._shares[side])

    def sense(self, place: int, ms: int) -> None:
        """After `ms` more they should be at `place` on the leg. Find out where they are."""
        raise NotImplementedError

    def turn(self, um: int) -> None:
        """Turn so much more than the leg says."""
        self.lags[0] += um
        self.lags[1] -= um
        self.turn_lag += um

    def follow(self, ramp: "Ramp", now: int) -> bool:
        """After `sense`, head for the ramp's place, and say whether they are close to it."""
        raise NotImplementedError

    def rest(self) -> None:
        """Stand on a cell, for however long."""
        self.stop()

    def stop(self) -> None:
        raise NotImplementedError

    def wiring_fault(self) -> str:
        """That of a wheel which has counted the wrong way, or not at all, ever since `rebase`."""
        return ""

    def readings(self) -> list[int]:
        """Both encoders' counts and then their numbers of edges, if there are encoders."""
        return []

    def _advance(self, place: int) -> None:
        first, second = scaled(place, self._shares[0]), scaled(place, self._shares[1])
        planned = self._planned
        self.lags[0] += first - planned[0]
        self.lags[1] += second - planned[1]
        planned[0], planned[1] = first, second

    def _take(self, first: int, second: int, ms: int) -> None:
        """The motors have gone so far."""
        lags = self.lags
        lags[0] -= first
        lags[1] -= second
        self.travel[0] += first
        self.travel[1] += second
        self.lag, self.turn_lag = (lags[0] + lags[1]) // 2, (lags[0] - lags[1]) // 2
        self.moved[0] += first
        self.moved[1] += second
        self.odometer, self.ms = self.odometer + (first + second) // 2, ms
        self.speeds[0], self.speeds[1] = first * 1000 // ms, second * 1000 // ms
