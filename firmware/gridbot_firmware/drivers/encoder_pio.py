"""An encoder that is counted by two PIO state machines, one for each channel, on any two pins."""

# The assembler supplies the names that a PIO program uses.
# ruff: noqa: F821
# mypy: disable-error-code="name-defined"

from gridbot_firmware.drivers.encoder import COUNTER_BITS, COUNTER_MASK, Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

_HZ = 2_000_000  # an edge takes four cycles at most
# The instructions `in x, N` and `in y, N`. Each sends its register to the FIFO.
_SEND_X = 0x4020 | COUNTER_BITS
_SEND_Y = 0x4040 | COUNTER_BITS


def _count_edges() -> None:
    # X counts down at each edge at which this channel leads the other, and Y where it lags.
    # A jump that counts falls through when its register wraps, so both ways must lead on.
    label("rise")
    wait(1, pin, 0)
    jmp(pin, "rose_second")
    jmp(x_dec, "fall")
    jmp("fall")
    label("rose_second")
    jmp(y_dec, "fall")
    label("fall")
    wait(0, pin, 0)
    jmp(pin, "fell_first")
    jmp(y_dec, "rise")
    jmp("rise")
    label("fell_first")
    jmp(x_dec, "rise")


class PioEncoder(Encoder):
    def __init__(self, a: "Any", b: "Any", ids: list[int], hardware: "Hardware") -> None:
        program = hardware.assemble(_count_edges, autopush=True, push_thresh=COUNTER_BITS)
        self._a = hardware.rp2.StateMachine(ids[0], program, freq=_HZ, in_base=a, jmp_pin=b)
        self._b = hardware.rp2.StateMachine(ids[1], program, freq=_HZ, in_base=b, jmp_pin=a)
        self._a.active(1)
        self._b.active(1)
        super().__init__()

    def read_counters(self) -> None:
        # There is no branch here, so no Ctrl-C can come between and leave a word in a FIFO.
        a, b = self._a, self._b
        a.exec(_SEND_X)
        a.exec(_SEND_Y)
        b.exec(_SEND_X)
        b.exec(_SEND_Y)
        forward, backward = a.get(), a.get()
        backward += b.get()
        forward += b.get()
        self.raw_position = (backward - forward) & COUNTER_MASK
        self.raw_edges = (-forward - backward) & COUNTER_MASK
