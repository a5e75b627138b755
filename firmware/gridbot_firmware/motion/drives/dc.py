"""A two-wheeled robot on DC motors: in closed loop with encoders, and by time without."""

from math import pi

from gridbot_firmware.drivers.hbridge import FULL_DUTY, HBridge
from gridbot_firmware.motion.control import Pid, Wheel
from gridbot_firmware.motion.drive import DriveError
from gridbot_firmware.motion.motors import Motors
from gridbot_firmware.motion.wheeled_drive import WheeledDrive
from gridbot_firmware.units import ONE, scaled, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.encoder import Encoder
    from gridbot_firmware.drivers.hardware import Hardware
    from gridbot_firmware.motion.ramp import Ramp

_SIDES = ("left", "right")
_LEAST_SPEED = 1000  # that is worth any power
_LEARNING = 500  # a lag of so many micrometres adds one unit of duty to the friction, each ms
_MOST_FRICTION = 45_000
_CLOSE_UM = 3000  # what is left over is made up on the next leg
_GIVE_UP_MS = 2000  # after a ramp's end


class DcMotors(Motors):
    """Gives each motor the duty that should, by the profile, make the speed wanted."""

    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        super().__init__()
        self._hardware = hardware
        self._bridges = [HBridge(settings[side], settings["pwm_hz"], hardware) for side in _SIDES]
        self._standby = hardware.output(settings["standby"]) if "standby" in settings else None
        full_speed: float = 1000 * pi * settings["wheel_mm"] * settings["motor_rpm"] / 60
        self._min_duty: int = round(settings["min_duty"] * FULL_DUTY)
        self._duty_per_speed = round((FULL_DUTY - self._min_duty) / full_speed * ONE)
        self._friction = self._min_duty  # the duty at which a wheel is just about to turn
        self._lag_ms: int = settings["lag_ms"]
        self.settle_ms = 100 + 2 * self._lag_ms

    def start(self, feedback: bool) -> None:
        self._hardware.before_power_on()
        for bridge in self._bridges:
            bridge.start()
        if self._standby is not None:
            self._standby.value(1)
        self._hardware.after_power_on()

    def stop(self) -> None:
        for bridge in self._bridges:
            bridge.stop()
        self.duties[0] = self.duties[1] = 0
        self._hardware.after_power_off()

    def _drive(self, speed: int, accel: int, forward: int, turn: int) -> None:
        """Ask for a speed along the leg, and for so much more."""
        ahead = speed + self._lag_ms * accel
        self._drive_wheel(0, ahead, forward + turn)
        self._drive_wheel(1, ahead, forward - turn)

    def _drive_wheel(self, side: int, ahead: int, more: int) -> None:
        speed, duty = scaled(ahead, self._shares[side]) + more, 0
        if speed >= _LEAST_SPEED:
            duty = scaled(speed, self._duty_per_speed) + self._friction
        elif speed <= -_LEAST_SPEED:
            duty = scaled(speed, self._duty_per_speed) - self._friction
        self.duties[side] = duty = within(duty, FULL_DUTY)
        self._bridges[side].drive(duty)


class TimedMotors(DcMotors):
    """They are taken to keep to the leg, and to make a turn for steering with their usual lag."""

    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        super().__init__(settings, hardware)
        self._turning = Pid(max(self._lag_ms, 100))
        self._speed = self._turn_asked = self._turn_made = 0  # all are speeds

    def rebase(self) -> None:
        super().rebase()
        self._turning.reset(0)
        self._speed = self._turn_asked = self._turn_made = 0

    def sense(self, place: int, ms: int) -> None:
        self._advance(place)
        self._turn_made += (self._turn_asked - self._turn_made) * ms // (self._lag_ms + ms)
        self._turn_asked = 0  # unless `follow` asks again
        lag = self.turn_lag - (self._turn_made * ms + 500) // 1000
        self._take(self.lags[0] - lag, self.lags[1] + lag, ms)

    def follow(self, ramp: "Ramp", now: int) -> bool:
        self._turn_asked = self._turning.update(self.turn_lag, self.ms)
        # The ramp's own acceleration would last for whole updates, and nothing makes up for that.
        accel, self._speed = (ramp.speed - self._speed + self.ms // 2) // self.ms, ramp.speed
        self._drive(ramp.speed, accel, 0, self._turn_asked)
        return True


class EncodedMotors(DcMotors):
    """One loop holds the wheels to the leg's distance, and another to its heading."""

    def __init__(self, settings: "dict[str, Any]", hardware: "Hardware") -> None:
        super().__init__(settings, hardware)
        self.units_per_mm = per_mm = settings["counts_per_turn"] / (pi * settings["wheel_mm"])
        self._limit: int = round(1000 * max(15, 0.2 * settings["speed_mm_s"]))
        self._close = _CLOSE_UM + round(1000 / per_mm)
        self._left, self._right = (
            Wheel(side, _make_encoder(settings[side], hardware), per_mm, self._limit // 3)
            for side in _SIDES
        )
        # However quick the motors are, the loop comes round only every 10 to 30 ms.
        response_ms = max(self._lag_ms, 60)
        self._distance, self._heading = Pid(response_ms), Pid(response_ms * 5 // 6)
        self._feedback = True

    def rebase(self) -> None:
        self.sense(0, 1)
        DcMotors.rebase(self)
        self._left.rebase()
        self._right.rebase()
        self._friction = self._min_duty  # what it learnt on a stalled wheel is no use

    def start(self, feedback: bool) -> None:
        self._feedback = feedback
        if abs(self.lag) + abs(self.turn_lag) > self._limit:
            raise DriveError("pushed")
        self._distance.reset(self.lag)
        self._heading.reset(self.turn_lag)
        super().start(feedback)

    def sense(self, place: int, ms: int) -> None:
        self._advance(place)
        left = self._left.travel(self._planned[0], self.lags[0])
        self._take(left, self._right.travel(self._planned[1], self.lags[1]), ms)

    def follow(self, ramp: "Ramp", now: int) -> bool:
        if not self._feedback:
            self._drive(ramp.speed, ramp.accel, 0, 0)
            return True
        if not self._are_within(self._close if now > ramp.end + _GIVE_UP_MS else self._limit):
            if abs(self.lags[0]) >= abs(self.lags[1]):
                raise DriveError(self._left.fault(self.lags[0]))
            raise DriveError(self._right.fault(self.lags[1]))
        if ramp.speed:
            self._learn_friction(ramp.speed)
        turn = self._heading.update(self.turn_lag, self.ms) + self.turn_speed
        self._drive(ramp.speed, ramp.accel, self._distance.update(self.lag, self.ms), turn)
        return self._are_within(self._close)

    def wiring_fault(self) -> str:
        for wheel, planned in ((self._left, self._planned[0]), (self._right, self._planned[1])):
            if not wheel.proven and abs(planned) > self._close:
                fault = wheel.fault(planned)
                if not fault.startswith("slow"):
                    return fault
        return ""

    def readings(self) -> list[int]:
        left, right = self._left.encoder, self._right.encoder
        return [left.count, right.count, left.edges, right.edges]

    def _are_within(self, um: int) -> bool:
        return -um <= self.lags[0] <= um and -um <= self.lags[1] <= um

    def _learn_friction(self, speed: int) -> None:
        """Wheels that lag whichever way they go have more friction than was allowed for."""
        spins = (self._shares[0] < 0) != (self._shares[1] < 0)
        behind = self.turn_lag if spins else self.lag
        if (speed < 0) != (self._shares[0] < 0):
            behind = -behind
        self._friction += behind * self.ms // _LEARNING
        if not 0 <= self._friction <= _MOST_FRICTION:
            self._friction = 0 if self._friction < 0 else _MOST_FRICTION


def _make_encoder(wiring: "dict[str, Any]", hardware: "Hardware") -> "Encoder":
    """It is counted by PIO or by pulse counters if they can serve, and else by interrupts."""
    a, b = (hardware.input(number) for number in wiring["encoder"])
    if wiring["encoder_reverse"]:
        a, b = b, a
    if ids := hardware.free_state_machines(2, wiring["encoder"]):
        from gridbot_firmware.drivers.encoder_pio import PioEncoder

        return PioEncoder(a, b, ids, hardware)
    if hardware.esp32 and hasattr(hardware.machine, "Encoder"):
        from gridbot_firmware.drivers.encoder_esp32 import PulseCounterEncoder

        return PulseCounterEncoder(a, b, hardware)
    from gridbot_firmware.drivers.encoder_irq import InterruptEncoder

    return InterruptEncoder(a, b, hardware)


def make(settings: "dict[str, Any]", hardware: "Hardware") -> WheeledDrive:
    kind = EncodedMotors if "encoder" in settings["left"] else TimedMotors
    return WheeledDrive(settings, kind(settings, hardware))
