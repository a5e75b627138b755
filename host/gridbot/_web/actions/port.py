"""The board's serial port, which the page owns (page/board/port.js). Bytes cross as hex."""

import time
from collections.abc import Callable
from typing import Any

from gridbot._client.connection import PRESENCE_MS
from gridbot._errors import BoardError
from gridbot._transports.base import READ_WAIT_MS
from gridbot._web.actions.request import Page

_EJECTED = (
    "This board is also a USB drive. Writing to it while that is mounted can damage its files.\n"
    "Have you ejected that drive, with the cable left in?"
)


class PagePort:
    """A transport. While it waits it also hears the user: `on_control` gets "stop" and the like."""

    name = "The board"

    def __init__(self, page: Page) -> None:
        self.on_control: Callable[[str], None] = lambda verb: None
        self.on_idle: Callable[[], None] = lambda: None  # again and again, until the user answers
        self.may_show_drive = False  # with the board's files, as a 3pi+ does
        self._page = page
        self._received = b""
        self._gone = ""
        self._answers: list[Any] = []

    def open(self) -> "PagePort":
        """Have the page open the port, unless it still is open."""
        if complaint := self.ask("open"):
            raise BoardError(complaint)
        self._gone = ""
        return self

    def ask(self, question: str, data: object = None) -> Any:
        """Wait for the page's answer, however long the user takes."""
        self._page.tell(question, data)
        while not self._answers:
            self._listen(PRESENCE_MS)
            if not self._answers:
                self.on_idle()
        return self._answers.pop()

    def why_to_eject(self) -> str:
        """A page cannot see the computer's drives, so it asks, once."""
        if self.may_show_drive and not self.ask("question", {"text": _EJECTED}):
            return "nothing was written. Eject the drive, and try again."
        self.may_show_drive = False
        return ""

    def wait(self, ms: int) -> None:
        until = self.now() + ms
        while (left := until - self.now()) > 0:
            self._listen(left)

    def now(self) -> int:
        return time.monotonic_ns() // 1_000_000

    def read(self) -> bytes:
        self._listen(0 if self._received else READ_WAIT_MS)
        data, self._received = self._received, b""
        if self._gone and not data:
            raise OSError(self._gone)
        return data

    def write(self, data: bytes) -> None:
        if self._gone:
            raise OSError(self._gone)
        self._page.tell("write", data.hex())

    def close(self) -> None:
        """The port stays open, since to open it again would restart some boards."""
        self._received = b""

    def _listen(self, wait_ms: int) -> None:
        controls = []
        for kind, data in self._page.messages(wait_ms):
            if kind == "read":
                self._received += bytes.fromhex(data)
            elif kind == "gone":
                self._gone = data
            elif kind == "answer":
                self._answers.append(data)
            elif kind == "control":
                controls.append(data)
        # Last, since a stop may read the port itself, and the bytes must stay in their order.
        for verb in controls:
            self.on_control(verb)
