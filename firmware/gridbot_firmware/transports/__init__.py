"""The ways in which a host reaches the board. Each is a module here with a function `make`."""

from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    Data = bytes | bytearray

    class Transport(Protocol):
        """Only `wait` may block."""

        def read(self) -> Data:
            """Whatever has come. The next call may overwrite it."""

        def write(self, data: Data) -> None:
            """Keep a reply for `flush`."""

        def flush(self, at_rest: bool) -> None:
            """Send what can be sent."""

        def wait(self, ms: int) -> None:
            """Sleep until there is something to read or send, or for `ms`."""


class _Slices:
    def __getitem__(self, wanted: slice) -> slice:
        return wanted


# For emptying a buffer. Before 1.26 each [:] leaves garbage, and MicroPython cannot call `slice`.
ALL = _Slices()[:]

# Each is loaded if the profile has a table of its name.
TRANSPORTS = ("uart",)


def make_transport(profile: "dict[str, Any]", machine: "Any", usb: "Transport") -> "Transport":
    """Each transport is handed the one before it, which it keeps reading."""
    transport = usb
    for name in TRANSPORTS:
        if name in profile:
            transport = load("transports." + name).make(profile[name], machine, transport)
    return transport
