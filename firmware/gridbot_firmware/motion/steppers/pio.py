"""Steps that PIO makes. Each pass of the loop queues the next few, with their exact spacing."""

from gridbot_firmware.drivers.step_pio import MAX_BATCHES, MAX_STEPS, StepQueue
from gridbot_firmware.motion.steppers.base import LOOKAHEAD_MS, STEP, Steppers
from gridbot_firmware.units import scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.hardware import Hardware
    from gridbot_firmware.motion.ramp import Ramp
    from gridbot_firmware.motion.steppers.base import Stepper

_LOOKAHEAD_US = LOOKAHEAD_MS * 1000
_SHORTEST_BATCH_US = 8000  # in a shorter one, the rounding of times to 1 ms would show
_FINISHED_US = -20_000  # a queue that ran out so long ago has surely made its last step


class _Axis:
    def __init__(self, stepper: "Stepper", queue: StepQueue, least_gap_us: int) -> None:
        self.stepper, self.queue = stepper, queue
        self._least_gap_us = least_gap_us
        self.reset()

    def reset(self) -> None:
        self.end_us = _FINISHED_US  # from now until the last step that is queued
        # The signed steps and the times of the latest batches, in a ring.
        self._steps, self._times_us = [0] * MAX_BATCHES, [0] * MAX_BATCHES
        self._latest = 0

    def follow(self, place: int, speed: int) -> bool:
        """Queue the steps up to where the ramp will be. Says whether all of them are made."""
        stepper = self.stepper
        parts = stepper.parts + scaled(place, stepper.rate) + STEP // 2
        steps = stepper.mark + parts // STEP - stepper.position
        if steps * self._steps[self._latest] < 0:
            # The move was cut short, as by a bump.
            self._take_back()
            steps = stepper.mark + parts // STEP - stepper.position
        if not steps:
            return self.end_us <= _FINISHED_US

        # The last step is due when the ramp is half way to it, which is before it gets there.
        way = 1 if steps > 0 else -1
        rate = scaled(speed, stepper.rate) * way  # parts a second
        start_us = max(self.end_us, 0)
        span_us = _LOOKAHEAD_US - start_us
        if rate > 0:
            if span_us < _SHORTEST_BATCH_US:
                return False
            past = parts % STEP if way > 0 else STEP - parts % STEP
            span_us -= min(past * 1_000_000 // rate, span_us)

        # Motors that are behind go at their top rate, and are still queued only so far ahead.
        most = max(_LOOKAHEAD_US + _SHORTEST_BATCH_US - start_us, 0) // self._least_gap_us
        count = min(steps * way, most, MAX_STEPS)
        if count and self.queue.waiting() < MAX_BATCHES:
            gap_us = max(span_us // (steps * way), self._least_gap_us)
            taken_us = self.queue.add(way == stepper.forward, count, gap_us)
            stepper.position += count * way
            self.end_us = start_us + taken_us
            self._latest = (self._latest + 1) % MAX_BATCHES
            self._steps[self._latest], self._times_us[self._latest] = count * way, taken_us
        return False

    def _take_back(self) -> None:
        for _ in range(self.queue.drop_waiting()):
            self.stepper.position -= self._steps[self._latest]
            self.end_us -= self._times_us[self._latest]
            self._latest = (self._latest - 1) % MAX_BATCHES


class PioSteppers(Steppers):
    def __init__(
        self,
        hardware: "Hardware",
        pair: "list[Stepper]",
        max_steps_per_s: int,
        hold: bool,
        ids: list[int],
    ) -> None:
        super().__init__(hardware, pair, hold)
        least_gap_us = -(-1_000_000 // max_steps_per_s)
        self._axes = [
            _Axis(stepper, StepQueue(number, len(stepper.pio_pins), hardware), least_gap_us)
            for stepper, number in zip(pair, ids)
        ]
        self._last_follow = 0

    def start(self, feedback: bool) -> None:
        self._hardware.before_power_on()
        for axis in self._axes:
            axis.reset()
            axis.stepper.power(axis.queue)
        self._hardware.after_power_on()

    def follow(self, ramp: "Ramp", now: int) -> bool:
        passed_us, self._last_follow = 1000 * min(now - self._last_follow, 1000), now
        place = ramp.at(now + LOOKAHEAD_MS)
        finished = True
        for axis in self._axes:
            axis.end_us = max(axis.end_us - passed_us, _FINISHED_US)
            if not axis.follow(place, ramp.speed):
                finished = False
        return finished

    def stop(self) -> None:
        for axis in self._axes:
            axis.queue.stop()
