"""The host's end of the wire as it was released. It shares no code with today's protocol."""

import hmac
import itertools
import os
import time
import zlib


class ReleasedHost:
    """Frames as the release made them."""

    def __init__(self, port):
        self._port = port
        self._session = 0
        self._sequence = itertools.count(1)

    def ask(self, request, seconds):
        """The reply's text, or None if there is none in that time."""
        if request.startswith("hello"):
            self._session += 1
        envelope = f"a{self._session} {next(self._sequence)} "
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._port.write(_frame(f">{envelope}{request}"))
            while line := self._port.readline():
                covered = line[1:-11].decode(errors="replace")
                if line == _frame(covered) and covered.startswith(f"<{envelope}"):
                    return covered.removeprefix(f"<{envelope}").strip()
        return None

    def replay(self, request, expected):
        """A question about progress is repeated until the robot has got as far as it had then."""
        deadline = time.monotonic() + 20
        while True:
            reply = self.ask(request, 1 if expected is None else 20)
            if (
                request not in ("poll", "tested")
                or reply == expected
                or time.monotonic() > deadline
            ):
                return reply
            time.sleep(0.01)


def _frame(covered):
    return f"#{covered}*{zlib.crc32(covered.encode()):08x}\r\n".encode()


class ReleasedRadio:
    """A port for ReleasedHost that carries each frame in version 1 of the Wi-Fi envelope."""

    def __init__(self, udp, address, key):
        self._udp = udp
        self._udp.settimeout(0.2)
        self._robot = address, 47474
        self._key = key
        self._sender = os.urandom(8)
        self._counts = itertools.count(1)
        self._boot_and_time = bytes(14)

    def write(self, frame):
        head = b"gb1>" + self._sender + next(self._counts).to_bytes(4, "big") + self._boot_and_time
        self._udp.sendto(self._signed(head + frame.strip()), self._robot)

    def readline(self):
        try:
            datagram = self._udp.recv(512)
        except TimeoutError:
            return b""
        assert datagram == self._signed(datagram[:-16])
        assert datagram[:12] in (b"gb1<" + self._sender, b"gb1!" + self._sender)
        self._boot_and_time = datagram[16:30]
        return datagram[30:-16].strip() + b"\r\n" if datagram.startswith(b"gb1<") else b""

    def _signed(self, data):
        return data + hmac.digest(self._key, data, "sha256")[:16]
