"""Waiting for a board: no read outlasts its deadline, and all the waiting shares one limit."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from gridbot._errors import BoardError
from gridbot._flash.errors import LinkLostError
from gridbot._transports.base import Transport

Outcome = TypeVar("Outcome")

SECONDS = 30.0  # the rest of the 40 s is for starting up, and for finding out the cause
RESTART_SECONDS = 16.0  # a restart gets this long even after a slow transfer

_REMEMBERED_BYTES = 2048


class Patience:
    """A flash that cannot succeed ends within 40 s.

    While files are crossing the wire it is not used up, so a slow link is no fault.
    """

    def __init__(self) -> None:
        self.left = SECONDS
        self._started = time.monotonic()

    def count_all_so_far(self) -> None:
        """Once the files are in place, the time that they took counts too."""
        unused = SECONDS - (time.monotonic() - self._started)
        self.left = min(self.left, max(unused, RESTART_SECONDS))

    @contextmanager
    def waiting(self, longest: float = SECONDS) -> Iterator[float]:
        """Gives a deadline for `time.monotonic`, and counts the time that the block takes."""
        started = time.monotonic()
        try:
            yield started + min(longest, self.left)
        finally:
            self.spend(time.monotonic() - started)

    def spend(self, seconds: float) -> None:
        self.left = max(self.left - seconds, 0)

    def retry(self, attempt: Callable[[], Outcome], longest: float = SECONDS) -> Outcome:
        """A port that has just appeared is missing, not permitted, then busy, before it works."""
        with self.waiting(longest) as deadline:
            while True:
                try:
                    return attempt()
                except BoardError:
                    if time.monotonic() > deadline:
                        raise
                time.sleep(0.1)


class Line:
    """`read`, `write` and `inWaiting` are named as in pyserial, so that mpremote can use it."""

    def __init__(self, transport: Transport) -> None:
        self.deadline = 0.0  # for `time.monotonic`
        self._transport = transport
        self._unread = bytearray()
        self._heard = b""

    @property
    def heard(self) -> str:
        """The last text that has come, whether it has been read or not."""
        return self._heard.decode(errors="replace")

    def write(self, data: bytes) -> None:
        try:
            self._transport.write(data)
        except OSError as error:
            raise LinkLostError(str(error)) from None

    def read(self, count: int) -> bytes:
        while len(self._unread) < count:
            self._receive_in_time()
        return self._take(count)

    def read_until(self, ending: bytes) -> bytes:
        while ending not in self._unread:
            self._receive_in_time()
        return self._take(self._unread.index(ending) + len(ending))

    def inWaiting(self) -> int:  # noqa: N802
        return len(self._unread)

    def expect(self, text: bytes, seconds: float) -> bool:
        """Skip past `text`, if it comes within that time."""
        deadline = time.monotonic() + seconds
        while text not in self._unread:
            if time.monotonic() > deadline:
                return False
            del self._unread[: -len(text)]
            self._receive()
        self.read_until(text)
        return True

    def listen(self, seconds: float) -> bytes:
        """All that is unread, with all that comes in that time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._receive()
        return self._take(len(self._unread))

    def close(self) -> None:
        with suppress(OSError):
            self._transport.close()

    def _receive_in_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise LinkLostError("it stopped answering")
        self._receive()

    def _receive(self) -> None:
        try:
            data = self._transport.read()
        except OSError as error:
            raise LinkLostError(str(error)) from None
        self._unread += data
        self._heard = (self._heard + data)[-_REMEMBERED_BYTES:]

    def _take(self, count: int) -> bytes:
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data
