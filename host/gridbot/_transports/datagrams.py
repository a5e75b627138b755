"""The PC's UDP socket, through which it finds robots and talks to them."""

import select
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress

from gridbot._clock import monotonic_ms
from gridbot_core.protocol.envelope import PORT

_LONGEST_DATAGRAM = 512


class Datagrams:
    """A UDP socket on which an error is a lost datagram, as when the PC's own Wi-Fi drops out.

    `refusals` has the error for each address to which the last datagram could not be sent.
    """

    def __init__(self) -> None:
        self.refusals: dict[str, OSError] = {}
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self._socket.setblocking(False)

    def send(self, datagram: bytes, addresses: Iterable[str]) -> None:
        for address in addresses:
            self.refusals.pop(address, None)
            try:
                self._socket.sendto(datagram, (address, PORT))
            except OSError as error:
                self.refusals[address] = error

    def receive(self, until_ms: int) -> Iterator[tuple[bytes, str]]:
        """Each datagram that comes by that time, and the address that it came from."""
        while (left := until_ms - monotonic_ms()) > 0:
            if select.select([self._socket], [], [], left / 1000)[0]:
                with suppress(OSError):
                    datagram, (address, _) = self._socket.recvfrom(_LONGEST_DATAGRAM)
                    yield datagram, address

    def close(self) -> None:
        self._socket.close()
