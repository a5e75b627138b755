"""The reasons for which a board refuses a request. The host has a sentence for each."""

BUSY = "busy"
CELL = "cell"
CHANGED = "changed"
DAMAGED = "damaged"
FOREIGN = "foreign"
FULL = "full"
IDLE = "idle"
INTERRUPTED = "interrupted"
MEMORY = "memory"
MISSING = "missing"
NEWER = "newer"
NO_GAME = "no-game"
OWNED = "owned"
SENSELESS = "senseless"
STORAGE = "storage"
TRAVEL = "travel"
UNKNOWN = "unknown"
USB_ONLY = "usb-only"


class Refusal(Exception):  # noqa: N818 - it is an answer, and nothing has gone wrong
    """Raised on the board for a request that it will not carry out, with one of the reasons."""
