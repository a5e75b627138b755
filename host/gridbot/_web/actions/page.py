"""The page, as an action sees it while it is at work."""

import json
from collections.abc import Callable
from typing import Any

_PATIENCE_MS = 1000


class Page:
    """`send` takes an event's name and its JSON. `receive` waits for a JSON list of messages."""

    def __init__(self, send: Callable[[str, str], None], receive: Callable[[int], str]) -> None:
        self._send = send
        self._receive = receive

    def tell(self, event: str, data: object = None) -> None:
        self._send(event, json.dumps(data))

    def progress(self, text: str) -> None:
        self.tell("progress", text)

    def ask(self, question: str, data: object = None) -> Any:
        """For an action to which the page sends nothing but answers."""
        self.tell(question, data)
        while not (messages := self.messages(_PATIENCE_MS)):
            pass
        return messages[0][1]

    def messages(self, wait_ms: int) -> list[tuple[str, Any]]:
        """What the page has sent, each as its kind and its data.

        It needs a browser that can suspend WebAssembly.
        """
        messages: list[tuple[str, Any]] = json.loads(self._receive(wait_ms))
        return messages
