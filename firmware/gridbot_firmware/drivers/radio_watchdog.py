"""The watchdog of an rp2 with Wi-Fi, whose radio's driver can block the loop for seconds."""

# The assembler supplies the names that a PIO program uses.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined"

from gridbot_core.protocol import states
from gridbot_firmware.drivers.watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_HZ = 6000  # which makes the program take 342 ms, a little less than the watchdog waits
_MOST_INTERRUPTS = 14  # in one stall. The driver gives up after 1 s, but may try several times.


def _count_down() -> None:
    set(x, 31)  # type: ignore[call-overload]
    label("wait")
    mov(y, y)[31]
    jmp(x_dec, "wait")[31]
    irq(rel(0))


class RadioWatchdog(Watchdog):
    """Just before the chip's watchdog would fire, an interrupt cuts the motors, and feeds it.

    So a stall costs the run, and only a hang of 5 s restarts the board. The interrupt is PIO's,
    since a timer's must wait for the driver before MicroPython 1.26.
    """

    def __init__(self, hardware: "Hardware", state_machine: int) -> None:
        super().__init__(hardware.machine)
        self._hardware = hardware
        self._interrupts = 0
        program = hardware.assemble(_count_down)
        self._countdown = hardware.rp2.StateMachine(state_machine, program, freq=_HZ)
        self._countdown.irq(self._on_stall, hard=True)

    def arm(self) -> None:
        if not self.armed:
            Watchdog.arm(self)
            self.feed()
            self._countdown.active(1)

    def feed(self) -> None:
        self._interrupts = 0
        self._countdown.restart()
        Watchdog.feed(self)

    def disarm(self) -> None:
        self._countdown.active(0)
        Watchdog.disarm(self)

    def _on_stall(self, state_machine: "Any") -> None:
        self._hardware.cut_power(states.BY_RADIO)
        self._interrupts += 1
        if self._interrupts <= _MOST_INTERRUPTS:
            Watchdog.feed(self)


def allow_for_stalls(hardware: "Hardware") -> None:
    """Call this once the radio has started, and so has taken its own state machine."""
    if hardware.watchdog and (ids := hardware.free_state_machines(1, [0])):
        hardware.watchdog = RadioWatchdog(hardware, ids[0])
