"""A serial port, or anything else that pyserial has a URL for."""

from gridbot._clock import monotonic_ms
from gridbot._transports import drives
from gridbot._transports.ports import close_serial, open_serial

# The pause between polls is a whole number of these. If it were a multiple of the 10 ms of a
# robot's control loop, each poll would arrive as a turn of that begins, and wait for all of it.
_READ_WAIT_S = 0.008


class SerialTransport:
    def __init__(self, port: str, baud: int) -> None:
        self._port = open_serial(port, baud)
        # Set once: pyserial configures the whole port again at each change.
        self._port.timeout = _READ_WAIT_S

    def now(self) -> int:
        return monotonic_ms()

    def read(self) -> bytes:
        return self._port.read(self._port.in_waiting or 1)

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def close(self) -> None:
        close_serial(self._port)

    def why_to_eject(self) -> str:
        return drives.why_to_eject(lambda folder: (folder / "lib/gridbot_slot.txt").exists())


def open_transport(port: str, baud: int) -> SerialTransport:
    return SerialTransport(port, baud)
