"""A paired robot over Wi-Fi. Each frame travels in a signed datagram of its own."""

import threading

from gridbot._clock import monotonic_ms
from gridbot._transports.base import READ_WAIT_MS
from gridbot._transports.datagrams import Datagrams
from gridbot._transports.search import (
    Found,
    address_in,
    find,
    search_addresses,
)
from gridbot_core.protocol.envelope import FRESH_MS

_OUT_OF_TOUCH_MS = FRESH_MS + 1000  # even a robot that a mine has silenced sends challenges


class WifiTransport:
    """A robot that `may_move` is searched for when it is out of touch: its address can change."""

    def __init__(self, robot: Found, *, may_move: bool, network: Datagrams | None = None) -> None:
        self._envelope = robot.envelope
        self._address = robot.address
        self._may_move = may_move
        self._network = network or Datagrams()
        self._lock = threading.RLock()  # a signal handler may write a stop at any moment
        self._unanswered_since: int | None = None

    def now(self) -> int:
        return monotonic_ms()

    def read(self) -> bytes:
        for datagram, address in self._network.receive(self.now() + READ_WAIT_MS):
            with self._lock:
                frame = self._envelope.open(datagram)
                if frame is None:
                    continue
                if self._is_searching():
                    self._address = address
                self._unanswered_since = None
                self._send(self._envelope.resends(self.now()))
            if frame:
                return frame
        return b""

    def write(self, data: bytes) -> None:
        with self._lock:
            self._send(self._envelope.seal(data, self.now()))

    def close(self) -> None:
        self._network.close()

    def _send(self, datagrams: list[bytes]) -> None:
        for datagram in datagrams:
            elsewhere = search_addresses() if self._is_searching() else []
            self._network.send(datagram, {self._address, *elsewhere})
            if self._unanswered_since is None:
                self._unanswered_since = self.now()

    def _is_searching(self) -> bool:
        since = self._unanswered_since
        return self._may_move and since is not None and self.now() - since > _OUT_OF_TOUCH_MS


def open_transport(port: str, baud: int, *, rejoining: bool = False) -> WifiTransport:
    return WifiTransport(find(port, rejoining=rejoining), may_move=address_in(port) is None)
