"""Motors with their drivers. Each turns what it sees on its lines into millimetres of travel."""

from math import exp, floor, pi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .chip import Chip
    from .flaws import Flaws
    from .supply import Supply

# The stricter of the A4988's and the DRV8825's figures.
_LEAST_PULSE_US = 1.9
_LEAST_DIR_SETUP_US = 0.65
# The 28BYJ-48's half steps, as IN1 to IN4, and the most that it follows in a second.
_HALF_STEPS = (0b1000, 0b1100, 0b0100, 0b0110, 0b0010, 0b0011, 0b0001, 0b1001)
_MOST_HALF_STEPS = 1000
# An encoder's A and B in one cycle, with A leading.
_QUADRATURE = ((0, 0), (1, 0), (1, 1), (0, 1))


class Motor:
    jammed = False
    load = 0.0  # the duty that a DC motor loses to it
    speed = 0.0  # in mm/s, when `travel_mm` was last asked

    def travel_mm(self, seconds: float) -> float:
        """Let time pass, and return the travel since the last call."""
        raise NotImplementedError

    def powered(self) -> bool:
        raise NotImplementedError


class StepperMotor(Motor):
    def __init__(self, per_mm: float, reverse: bool) -> None:
        self.steps = 0  # forward, in all
        self._per_mm, self._forward = per_mm, -1 if reverse else 1
        self._reported = 0

    def travel_mm(self, seconds: float) -> float:
        steps, self._reported = self.steps - self._reported, self.steps
        self.speed = steps / self._per_mm / seconds
        return steps / self._per_mm


class StepDirMotor(StepperMotor):
    def __init__(self, chip: "Chip", drive: "dict[str, Any]", name: str) -> None:
        axis = drive[name]
        super().__init__(axis["steps_per_mm"], axis["reverse"])
        self._chip = chip
        self._step, self._dir = chip.line(axis["step"]), chip.line(axis["dir"])
        self._enable = chip.line(drive["enable"]) if "enable" in drive else None
        self._step.listener, self._dir.listener = self._on_step, self._on_dir
        self._high = 0
        self._step_changed_us = self._dir_changed_us = 0

    def powered(self) -> bool:
        return self._enable is None or not self._enable.level

    def _on_dir(self) -> None:
        self._dir_changed_us = self._chip.now_us

    def _on_step(self) -> None:
        now = self._chip.now_us
        if self._step.level == self._high:
            return
        if now - self._step_changed_us < _LEAST_PULSE_US:
            self._chip.violate("STEP high too briefly" if self._high else "STEP low too briefly")
        self._high, self._step_changed_us = self._step.level, now
        if self._high and self.powered() and not self.jammed:
            if now - self._dir_changed_us < _LEAST_DIR_SETUP_US:
                self._chip.violate("DIR set too late")
            self.steps += self._forward if self._dir.level else -self._forward


class CoilMotor(StepperMotor):
    def __init__(self, chip: "Chip", drive: "dict[str, Any]", side: str) -> None:
        per_mm = drive["steps_per_turn"] / (pi * drive["wheel_mm"])
        super().__init__(per_mm, drive[side]["reverse"])
        self._chip = chip
        self._lines = [chip.line(number) for number in drive[side]["pins"]]
        for line in self._lines:
            line.listener = self._on_coils
        self._rotor = 0
        self._pulled_us = 0

    def powered(self) -> bool:
        return any(line.level for line in self._lines)

    def _on_coils(self) -> None:
        a, b, c, d = self._lines
        pattern = a.level << 3 | b.level << 2 | c.level << 1 | d.level
        if pattern not in _HALF_STEPS:
            if pattern:
                self._chip.violate("opposite coils powered")
            return
        pull = (_HALF_STEPS.index(pattern) - self._rotor + 4) % 8 - 4
        if pull and abs(pull) <= 2 and not self.jammed:
            waited_us = self._chip.now_us - self._pulled_us
            # Coils that change in one instant are one pattern to the rotor.
            if 0 < waited_us < 1_000_000 // _MOST_HALF_STEPS:
                self._chip.violate("half steps too fast")
            self._pulled_us = self._chip.now_us
            self._rotor += pull
            self.steps += pull * self._forward


class DcMotor(Motor):
    """First-order lag behind a dead band, with an encoder if the profile has one."""

    def __init__(
        self, chip: "Chip", drive: "dict[str, Any]", side: str, flaws: "Flaws", supply: "Supply"
    ) -> None:
        wiring = drive[side]
        self._chip, self._supply = chip, supply
        keys = ("pwm", "dir", "in1", "in2")
        self._lines = {key: chip.line(wiring[key]) for key in keys if key in wiring}
        self._standby = chip.line(drive["standby"]) if "standby" in drive else None
        self._dead_band: float = drive["min_duty"] if flaws.dead_band is None else flaws.dead_band
        self._lag_s: float = (flaws.lag_ms or drive["lag_ms"]) / 1000
        full_speed = pi * drive["wheel_mm"] * drive["motor_rpm"] / 60
        strength = flaws.strengths[side == "right"] * (-1 if wiring["reverse"] else 1)
        self._gain: float = strength * full_speed / (1 - self._dead_band)

        self._channels = [chip.line(number) for number in wiring.get("encoder", ())]
        if self._channels:
            sign = -1 if wiring["encoder_reverse"] else 1
            self._per_mm = sign * drive["counts_per_turn"] / (pi * drive["wheel_mm"])
            self._count = 0
            self._turned = flaws.random()  # it stands anywhere between two edges

    def powered(self) -> bool:
        return self._duty() != 0

    def travel_mm(self, seconds: float) -> float:
        duty = self._duty() * self._supply.share()
        push = max(abs(duty) - self._dead_band - self.load, 0)
        settled = self._gain * (push if duty > 0 else -push)
        if self.jammed or (not push and abs(self.speed) < 0.5):
            self.speed = 0
            return 0
        change = (settled - self.speed) * (1 - exp(-seconds / self._lag_s))
        self.speed += change
        mm = settled * seconds - change * self._lag_s
        if self._channels:
            self._encode(mm)
        return mm

    def _duty(self) -> float:
        lines = self._lines
        if self._standby and not self._standby.mean():
            return 0
        if "dir" in lines:
            return -lines["pwm"].mean() if lines["dir"].level else lines["pwm"].mean()
        duty = lines["in1"].mean() - lines["in2"].mean()
        return duty * lines["pwm"].mean() if "pwm" in lines else duty

    def _encode(self, mm: float) -> None:
        self._turned += mm * self._per_mm
        reached = floor(self._turned)
        while self._count != reached:
            self._count += 1 if reached > self._count else -1
            a, b = _QUADRATURE[self._count % 4]
            self._chip.signal(self._channels[0], a)
            self._chip.signal(self._channels[1], b)
