"""A transport over a stream of bytes, such as USB serial. It never blocks."""

import select
import sys

from gridbot_firmware.transports import ALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.transports import Data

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
        self._read_into = reader.readinto  # Each look-up of a method to keep would leave garbage.
        self._writer = writer
        self._drained = drained
        self._readable = select.poll()
        self._readable.register(reader, select.POLLIN)
        self._poll = self._readable.ipoll
        self._writable = select.poll()
        self._writable.register(writer, select.POLLOUT)
        self._byte = bytearray(1)
        # These two keep their memory when they are emptied.
        self._inbox = bytearray()
        self._outbox = bytearray()

    def has_input(self) -> bool:
        return _ready(self._readable, 0)

    def read(self) -> "Data":
        for _ in self._poll(0):
            return self._read_packet()
        return b""

    def _read_packet(self) -> "Data":
        data = self._inbox
        data[ALL] = b""
        # This loop runs for every byte of a request, so it looks nothing up.
        byte, read_into, poll = self._byte, self._read_into, self._poll
        room = _BYTES_A_PASS
        while room and read_into(byte):
            data += byte
            room -= 1
            for _ in poll(0):
                break
            else:
                break
        return data

    def write(self, data: "Data") -> None:
        # With nobody reading, a reply is dropped. A host that wants it asks again.
        if len(self._outbox) + len(data) <= _OUTBOX:
            self._outbox += data

    def flush(self, at_rest: bool) -> None:
        """Send what fits. With the robot `at_rest`, a rare stall is a fair price for one write."""
        outbox = self._outbox
        if not outbox or (self._drained and not at_rest and not self._drained()):
            return
        size = _BYTES_A_PASS if at_rest or self._drained else 1
        sent, length = 0, len(outbox)
        while sent < length and sent < _BYTES_A_PASS and _ready(self._writable, 0):
            piece = outbox if length <= size else outbox[sent : sent + size]
            sent += self._writer.write(piece) or size
        if sent < length:
            outbox[:sent] = b""
        else:
            outbox[ALL] = b""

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
