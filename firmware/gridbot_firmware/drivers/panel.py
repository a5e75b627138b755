"""The board's one button and one light. Either may be missing."""

from gridbot_core.protocol import states

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_SLOW_LED_MS = 5


class Panel:
    def __init__(
        self, profile: "dict[str, Any]", hardware: "Hardware", bootsel: "Callable[[], int] | None"
    ) -> None:
        self._led = self._button = self._bootsel = None
        self._dark = int(profile.get("led_active_low", False))
        self._lit = self._led_is_slow = False
        self._hardware = hardware
        self._interrupt: KeyboardInterrupt | None = None
        self.button_cuts_power = False  # not while it bounces, as it does when it is let go
        # An unwired profile may be on any chip, whose pins have other names or do not exist.
        # A robot with motors does without its light too, but never without its stop button.
        try:
            if "led" in profile:
                self._led = hardware.output(profile["led"], self._dark)
                if "motor_pins" in profile and isinstance(profile["led"], str):
                    # Learn whether it is slow. Only a change is sent to a radio's pin.
                    self._write_led(self._led, True)
                    self._write_led(self._led, False)
        except (ValueError, TypeError, OSError):
            pass
        button = profile.get("button")
        try:
            if button == "BOOTSEL":
                self._bootsel = bootsel or __import__("rp2").bootsel_button
            elif button is not None:
                self._button = hardware.input(button)
                if "motor_pins" in profile and hasattr(self._button, "irq"):
                    hardware.on_edges(self._button, self._on_edge)
        except (ImportError, AttributeError, ValueError, TypeError):
            if "motor_pins" in profile:
                raise
        self.has_button = self._button is not None or self._bootsel is not None

    def button_down(self) -> bool:
        if self._bootsel:
            return bool(self._bootsel())
        return self._button is not None and not self._button.value()

    def take_cut(self) -> str:
        """Why the motors' power has been cut since this was last asked, if it has."""
        if self._interrupt:
            interrupt, self._interrupt = self._interrupt, None
            raise interrupt
        reason = self._hardware.cut
        if reason:
            self._hardware.cut = ""
        return reason

    def _on_edge(self, pin: "Any") -> None:
        try:
            # A spike from a motor is over by the time that the pin is read.
            if self.button_cuts_power and not pin.value():
                self._hardware.cut_power(states.BY_BUTTON)
        except KeyboardInterrupt as interrupt:
            # MicroPython would drop it, and this handler too. Hand it to the loop instead.
            self._interrupt = interrupt
        except RuntimeError:
            pass  # A script has left no stack. The loop reads the button too.

    def light(self, on: bool) -> None:
        """A Pico W's LED is on its radio, and motors must not wait if that is slow to answer."""
        must_wait = self._led_is_slow and self._hardware.powered
        if self._led is not None and on != self._lit and not must_wait:
            self._write_led(self._led, on)

    def _write_led(self, led: "Any", on: bool) -> None:
        time = self._hardware.time
        self._lit, start = on, time.ticks_ms()
        led.value(self._dark ^ on)
        self._led_is_slow = time.ticks_diff(time.ticks_ms(), start) > _SLOW_LED_MS
