"""A transport over a stream of bytes, such as USB serial. It never blocks."""

import select
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_BYTES_A_PASS = 64  # one USB packet
_OUTBOX = 255

# An rp2's USB controller: the state of the buffer from which the PC fetches serial data.
_USB_IN_BUFFER = 0x50100090
_NOT_YET_FETCHED = 1 << 10


class StreamTransport:
    """`poll` promises one byte and no more, in either direction, so bytes go one by one.

    If `drained` can tell when all that was written has gone, a whole packet is written then.
    """

    def __init__(
        self, reader: "Any", writer: "Any", drained: "Callable[[], bool] | None" = None
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._drained = drained
        self._readable = select.poll()
        self._readable.register(reader, select.POLLIN)
        self._writable = select.poll()
        self._writable.register(writer, select.POLLOUT)
        self._byte = bytearray(1)
        self._inbox = memoryview(bytearray(_BYTES_A_PASS))
        self._outbox = b""

    def has_input(self) -> bool:
        return _ready(self._readable, 0)

    def read(self) -> bytes:
        if not _ready(self._readable, 0):
            return b""
        # This loop runs for every byte of a request, so it looks nothing up.
        data, byte = self._inbox, self._byte
        read_into, poll = self._reader.readinto, self._readable.ipoll
        count = 0
        while count < _BYTES_A_PASS and read_into(byte):
            data[count] = byte[0]
            count += 1
            for _ in poll(0):
                break
            else:
                break
        return bytes(data[:count])

    def write(self, data: bytes) -> None:
        # With nobody reading, a reply is dropped. A host that wants it asks again.
        if len(self._outbox) + len(data) <= _OUTBOX:
            self._outbox += data

    def flush(self, at_rest: bool) -> None:
        """Send what fits. With the robot `at_rest`, a rare stall is a fair price for one write."""
        if not self._outbox:
            return
        if self._drained and not at_rest and not self._drained():
            return
        size = _BYTES_A_PASS if at_rest or self._drained else 1
        sent = 0
        while sent < min(len(self._outbox), _BYTES_A_PASS) and _ready(self._writable, 0):
            sent += self._writer.write(self._outbox[sent : sent + size]) or size
        self._outbox = self._outbox[sent:]

    def wait(self, ms: int) -> None:
        """Sleep until there is something to read or send, or for `ms`."""
        if self._outbox and _ready(self._writable, 0) and (not self._drained or self._drained()):
            return
        if ms:
            _ready(self._readable, min(ms, 1) if self._outbox else ms)


def usb_drained(machine: "Any") -> "Callable[[], bool] | None":
    """How to tell that the board's own serial port can take a packet without stalling."""
    if sys.platform == "rp2":
        return lambda: not machine.mem16[_USB_IN_BUFFER] & _NOT_YET_FETCHED
    if sys.platform == "esp32":
        return lambda: True  # its UART sends whether or not anybody reads
    return None


def _ready(poller: "Any", ms: int) -> bool:
    # ipoll, unlike poll, allocates nothing.
    for _ in poller.ipoll(ms):
        return True
    return False
