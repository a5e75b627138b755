"""One DC motor on an H-bridge, wired in any of the three usual ways."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

FULL_DUTY = 65534  # the XRP's own library never gives 65535 to a moving motor


class HBridge:
    """`pwm` with `dir`, `pwm` with `in1` and `in2`, or PWM on `in1` and `in2` themselves."""

    def __init__(self, wiring: "dict[str, Any]", hz: int, hardware: "Hardware") -> None:
        self._hardware, self._hz = hardware, hz
        self._reverse = wiring["reverse"]
        pulsed = ("pwm",) if "pwm" in wiring else ("in1", "in2")
        self._pulsed = [wiring[key] for key in pulsed]
        # Each plain pin, with its level for going forward.
        self._steering = [
            (hardware.output(wiring[key]), forward)
            for key, forward in (("dir", False), ("in1", True), ("in2", False))
            if key in wiring and key not in pulsed
        ]
        self._outputs: list[Any] = []
        self._backward: bool | None = None  # what the steering pins say

    def start(self) -> None:
        self._backward = None
        # Stopping took the pins away from PWM, and only a new object takes them back.
        self._outputs = []
        for number in self._pulsed:  # A comprehension would take a call from a script's stack.
            self._outputs.append(self._hardware.pwm(number, self._hz))

    def drive(self, duty: int) -> None:
        """`duty` is from -FULL_DUTY to FULL_DUTY."""
        backward = (duty < 0) != self._reverse
        level = -duty if duty < 0 else duty
        if self._steering:
            if backward != self._backward:
                self._set_direction(backward)
            self._outputs[0].duty_u16(level)
        else:
            self._outputs[not backward].duty_u16(0)
            self._outputs[backward].duty_u16(level)

    def stop(self) -> None:
        outputs, self._outputs = self._outputs, []
        for output, number in zip(outputs, self._pulsed):
            output.duty_u16(0)
            # Before deinit, which can freeze the pin high.
            self._hardware.output(number)
        for output, number in zip(outputs, self._pulsed):
            output.deinit()
            self._hardware.output(number)  # On an ESP32, up to MicroPython 1.25, it floats.

    def _set_direction(self, backward: bool) -> None:
        self._backward = backward
        for pin, forward in self._steering:
            pin.value(forward != backward)
