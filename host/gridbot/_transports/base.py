"""What a connection needs of a transport."""

from typing import Protocol, runtime_checkable

from gridbot._errors import BoardError

READ_WAIT_MS = 10
BAUD = 115_200
WIFI_SCHEME = "wifi://"

BUSY = (
    "the port is busy: another program has it open. Close Thonny, mpremote or the serial terminal."
    " If gridbot is running the robot, stop it with the keys in its terminal, with Ctrl-C there,"
    " with the board's button, or by ending its process."
)


class PortMissingError(BoardError):
    """No such port now. It may yet appear."""


def is_wifi(port: str) -> bool:
    return port.lower().startswith(WIFI_SCHEME)


@runtime_checkable
class Transport(Protocol):
    """Bytes to and from a board, and the time. Once the board has gone, both raise OSError.

    One thread reads at a time, and one writes, but a stop may be written during a read. While its
    caller is idle, a connection uses it from a thread of its own, unless it has `lockstep = True`:
    its board runs only when the caller lets it.
    """

    def now(self) -> int:
        """Milliseconds on a clock that never goes back."""

    def read(self) -> bytes:
        """Whatever has come, after waiting about 10 ms at most for the first byte."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...
