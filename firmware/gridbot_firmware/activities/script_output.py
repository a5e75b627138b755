"""What a script has printed and raised, in pieces small enough for a crowded heap."""

from gridbot_core.limits import LOGGED_OUTPUT_BYTES
from gridbot_core.protocol.script_messages import (
    ASKS,
    OUTPUT_BYTES,
    PRINTED,
    TRACEBACK,
    encode_output,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# In place of a traceback, for which there may be no room.
NO_MEMORY = (
    b"MemoryError: the board has too little free memory for this script. Make the script or its"
    b" lists smaller, or restart the board.\n"
)

_PIECES_BEFORE_WAITING = 4
_CUT = b"[There was no room for what came before.]\n..."


class ScriptOutput:
    """Each piece fits in one reply, or in one line of the log."""

    def __init__(self) -> None:
        self.traceback = b""
        self.typed: bytes | None = b""  # None while the script waits for it, and empty at its end
        self._pieces: list[bytes] = []
        self._was_cut = False

    @property
    def is_backed_up(self) -> bool:
        """Should the script wait for its host to fetch some?"""
        return len(self._pieces) >= _PIECES_BEFORE_WAITING

    def add(self, data: bytes) -> None:
        """Take at most OUTPUT_BYTES. If nobody fetches them, only the latest are kept."""
        pieces = self._pieces
        if pieces:
            data = pieces.pop() + data
        pieces.append(data[:OUTPUT_BYTES])
        if len(data) > OUTPUT_BYTES:
            pieces.append(data[OUTPUT_BYTES:])
        if (len(pieces) - 2) * OUTPUT_BYTES >= LOGGED_OUTPUT_BYTES:
            pieces.pop(0)
            self._was_cut = True

    def answer(self, typed: bytes) -> None:
        if self.typed is None:
            self.typed = typed

    def fetch(self) -> str:
        """Hand over a piece of what was printed, and after the last a piece of the traceback."""
        if self._pieces:
            return encode_output(PRINTED, self._pieces.pop(0))
        if self.typed is None:
            return ASKS
        if not self.traceback:
            return TRACEBACK  # with no data, and no garbage
        data, self.traceback = self.traceback[:OUTPUT_BYTES], self.traceback[OUTPUT_BYTES:]
        return encode_output(TRACEBACK, data)

    def log_lines(self) -> "Iterator[str]":
        if self._was_cut:
            yield encode_output(PRINTED, _CUT)
        for piece in self._pieces:
            yield encode_output(PRINTED, piece)
        for start in range(0, len(self.traceback), OUTPUT_BYTES):
            yield encode_output(TRACEBACK, self.traceback[start : start + OUTPUT_BYTES])
