"""What can go wrong between gridbot and a board that it is flashing."""

from gridbot._errors import BoardError


class FlashError(BoardError):
    """The message names the cause and the remedy, but not the port."""


class LinkLostError(FlashError):
    """The board restarted, its port went away, or its answer was late or garbled."""


class PrintingError(LinkLostError):
    """The board sends text that nobody asked for. The message is a line of it."""


class NoReplError(FlashError):
    """Whatever is on the port is not MicroPython at its REPL. `heard` is what it sent."""

    def __init__(self, heard: str) -> None:
        super().__init__("no answer from MicroPython")
        self.heard = heard


class CodeFailedError(FlashError):
    """Code raised on the board. The message is the last line of its traceback."""
