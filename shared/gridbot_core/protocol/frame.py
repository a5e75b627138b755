"""Frames: printable lines of the form #>SESSION SEQUENCE BODY*CHECKSUM."""

from binascii import crc32
from struct import pack_into

# The second character of a frame, so that neither side obeys its own echo.
TO_BOARD = b">"
TO_HOST = b"<"

# With the envelope, two requests fit in the smallest input buffer (an ESP32's 259 bytes),
# and a reply fits in the smallest output buffer (a Pico's 256).
MAX_REQUEST = 96
MAX_REPLY = 200
MAX_LINE = 240

_HEX_DIGITS = b"0123456789abcdef"
_ZERO, _NINE, _SPACE = b"09 "


def encode(mark: bytes, session: str, sequence: int, body: str) -> bytes:
    # On a board each new str is slow, since it is looked up among all names. Bytes are not.
    covered = b"%s%s %d %s" % (mark, session.encode(), sequence, body.encode())
    return b"#%s%s\r\n" % (covered, _checksum(covered))


def mark_of(line: bytes) -> bytes:
    """The direction that a line claims as a frame, whole or damaged. Empty if it claims none."""
    start = line.rfind(b"#") + 1
    return line[start : start + 1] if start else b""


def decode(line: bytes) -> tuple[str, int, str] | None:
    """The session, sequence number and body of the frame that ends a line, or None.

    Whatever precedes the last # is junk, a prompt or a cut frame, and is skipped.
    """
    start = line.rfind(b"#") + 1
    covered = line[start:-9]
    if not (start and covered and line.endswith(_checksum(covered))):
        return None
    parts = covered.split(b" ", 2)
    if len(parts) < 3:
        return None
    marked_session, sequence, body = parts
    if not (1 < len(marked_session) <= 9 and sequence.isdigit() and len(sequence) <= 10):
        return None
    text = marked_session + body
    if min(text) < 32 or max(text) > 126:
        return None
    return marked_session[1:].decode(), int(sequence), body.decode()


def _checksum(covered: bytes) -> bytes:
    return b"*%08x" % crc32(covered)


class Series:
    """Frames that differ only in their sequence numbers, as a host's polls and their replies do.

    Each is made in the place of the last, so that a moving robot has no garbage to collect.
    """

    def __init__(self, first: bytes) -> None:
        self.frame = bytearray(first)
        self._covered = memoryview(self.frame)[1:-11]
        self._last_digit = first.index(b" ", first.index(b" ") + 1) - 1
        self._checksum = bytearray(4)

    def advance(self) -> bool:
        """Go on to the next number. False if that needs another digit, which ends the series."""
        data, at = self.frame, self._last_digit
        while data[at] == _NINE:
            data[at] = _ZERO
            at -= 1
        if data[at] == _SPACE:
            return False
        data[at] += 1
        pack_into(">I", self._checksum, 0, crc32(self._covered))
        at = -10
        for byte in self._checksum:
            data[at] = _HEX_DIGITS[byte >> 4]
            data[at + 1] = _HEX_DIGITS[byte & 15]
            at += 2
        return True


class Lines:
    """Splits a stream at CR and LF. Of an over-long line, only the end is kept."""

    def __init__(self) -> None:
        self.pending = b""

    def feed(self, data: bytes) -> list[bytes]:
        lines = (self.pending + data).replace(b"\r", b"\n").split(b"\n")
        self.pending = lines.pop()[-MAX_LINE:]
        return [line[-MAX_LINE:] for line in lines if line]
