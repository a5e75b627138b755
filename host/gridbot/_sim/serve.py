"""Serving a simulated board to other programs, one after another."""

import os
import select
import socket
import sys
from contextlib import suppress
from typing import NoReturn, Protocol

from gridbot._sim.board import SimBoard
from gridbot_core.protocol.host_end import BUSY_LINE

_CHUNK = 256


class Server(Protocol):
    """`port` is what a client opens. Bytes for a client that does not read are dropped."""

    port: str

    def receive(self, seconds: float) -> bytes: ...
    def send(self, data: bytes) -> None: ...


class LoopbackServer:
    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._clients: list[socket.socket] = []  # the first has the board
        self.port = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

    def receive(self, seconds: float) -> bytes:
        ready = select.select([*self._clients, self._listener], [], [], seconds)[0]
        # The first client goes first, so that its leaving is seen before a newcomer's greeting.
        client = next((client for client in self._clients if client in ready), None)
        if client is None:
            if ready:
                self._admit()
            return b""
        with suppress(OSError):
            if data := client.recv(_CHUNK):
                if client is self._clients[0]:
                    return data
                client.send(BUSY_LINE + b"\r\n")
                return b""
        client.close()
        self._clients.remove(client)
        return b""

    def send(self, data: bytes) -> None:
        if self._clients:
            with suppress(OSError):
                self._clients[0].send(data)

    def _admit(self) -> None:
        client = self._listener.accept()[0]
        client.setblocking(False)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._clients.append(client)


if sys.platform == "win32":
    DefaultServer = LoopbackServer
else:
    import tty

    class DefaultServer:
        """A pseudo-terminal."""

        def __init__(self) -> None:
            # The far end stays open here too, or this end would fail between two clients.
            self._near, far = os.openpty()
            tty.setraw(far)
            os.set_blocking(self._near, False)
            self.port = os.ttyname(far)

        def receive(self, seconds: float) -> bytes:
            if select.select([self._near], [], [], seconds)[0]:
                with suppress(BlockingIOError):
                    return os.read(self._near, _CHUNK)
            return b""

        def send(self, data: bytes) -> None:
            with suppress(BlockingIOError):
                os.write(self._near, data)


def serve(board: SimBoard, server: Server) -> NoReturn:
    while True:
        if request := server.receive(board.sleep_ms() / 1000):
            board.write(request)
        if reply := board.step():
            server.send(reply)
