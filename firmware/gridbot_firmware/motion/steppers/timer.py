"""Steps that a timer makes, at a rate that each pass of the loop sets. It works on any pins."""

from gridbot_firmware.motion.steppers.base import LOOKAHEAD_MS, STEP, Steppers
from gridbot_firmware.units import scaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.hardware import Hardware
    from gridbot_firmware.motion.ramp import Ramp
    from gridbot_firmware.motion.steppers.base import Stepper

_PHASE_STEP = 1 << 16  # one step, in the units of `phase`
_HALF = _PHASE_STEP // 2


class _Axis:
    def __init__(self, stepper: "Stepper") -> None:
        self.stepper = stepper
        self.goal = 0
        self.phase = 0  # progress toward the next step
        self.rate = 0  # added to `phase` at each tick
        self.stepped_at = 0  # the ticks_us of its last step


class TimerSteppers(Steppers):
    def __init__(
        self, hardware: "Hardware", pair: "list[Stepper]", max_steps_per_s: int, hold: bool
    ) -> None:
        super().__init__(hardware, pair, hold)
        self._axes = [_Axis(stepper) for stepper in pair]
        self._timer = hardware.timer()
        self._tick_hz = 2 * max_steps_per_s
        self._least_gap_us = -(-1_000_000 // max_steps_per_s)
        self._running = False
        self._still = False
        self._failure: BaseException | None = None

    def start(self, feedback: bool) -> None:
        self._hardware.before_power_on()
        for axis in self._axes:
            axis.goal, axis.phase = axis.stepper.position, 0
            axis.stepper.power(None)
        self._hardware.after_power_on()
        self._running = True
        self._timer.init(freq=self._tick_hz, callback=self._tick)

    def follow(self, ramp: "Ramp", now: int) -> bool:
        self._raise_failure()
        place = ramp.at(now + LOOKAHEAD_MS)
        ticks = self._tick_hz * LOOKAHEAD_MS // 1000
        was_still, self._still = self._still, True
        for axis in self._axes:
            stepper = axis.stepper
            goal = stepper.mark + (stepper.parts + scaled(place, stepper.rate) + STEP // 2) // STEP
            steps = goal - stepper.position
            axis.rate = max(-_HALF, min(_HALF, (steps * _PHASE_STEP - axis.phase) // ticks))
            axis.goal = goal
            if steps:
                self._still = False
        # Twice in a row, so that the rotor has finished its last step.
        return was_still and self._still

    def stop(self) -> None:
        self._running = False  # ticks that are already queued still come
        self._timer.deinit()
        self._raise_failure()

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure

    def _tick(self, timer: object) -> None:
        try:
            for axis in self._axes:
                if axis.stepper.position != axis.goal and self._running:
                    phase = axis.phase + axis.rate
                    if -_HALF <= phase <= _HALF:
                        axis.phase = phase
                    else:
                        self._step(axis, phase)
        except BaseException as failure:  # noqa: BLE001
            # MicroPython would print it and go on, even a Ctrl-C. Hand it to the loop instead.
            self._running, self._failure = False, failure

    def _step(self, axis: _Axis, phase: int) -> None:
        hardware, stepper = self._hardware, axis.stepper
        time = hardware.time
        since_us = time.ticks_diff(time.ticks_us(), axis.stepped_at)
        if 0 <= since_us < self._least_gap_us:
            # Ticks that were held up come in a burst. One that is only a little early may wait.
            if since_us < self._least_gap_us * 3 // 4:
                return
            time.sleep_us(self._least_gap_us - since_us)
        if not hardware.cut:
            way = 1 if phase > 0 else -1
            axis.phase = phase - way * _PHASE_STEP
            stepper.position += way
            stepper.step(way * stepper.forward)
            axis.stepped_at = time.ticks_us()
            hardware.after_power_on()
