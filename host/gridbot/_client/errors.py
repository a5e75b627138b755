"""The faults of a link that the client tells apart. Callers see each as a BoardError."""

from collections.abc import Callable
from typing import TypeVar

from gridbot._errors import BoardError
from gridbot._text import hints

Message = TypeVar("Message")


class LinkError(BoardError):
    """The board can no longer be reached."""


class RestartError(LinkError):
    """The board has restarted, and knows nothing of this session."""

    def __init__(self, port: str) -> None:
        super().__init__(
            f"{port}: the board has restarted. If the motors share the board's power supply, give"
            " them a supply of their own."
        )


class NoAnswerError(LinkError):
    """No reply came in time, or the port has gone."""


class SilenceError(BoardError):
    """Not one byte has come back for several polls past the time that a report was due."""


class RefusedError(BoardError):
    """The board will not carry out a request. `reason` is its word for why."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


class InvalidReplyError(BoardError):
    def __init__(self) -> None:
        super().__init__(f"the board sent a reply that gridbot cannot understand. {hints.FLASH}")


def decode_reply(decode: Callable[[list[str]], Message], words: list[str]) -> Message:
    """Apply one of the protocol's decoders to a reply."""
    try:
        return decode(words)
    except (ValueError, IndexError):
        raise InvalidReplyError from None
