"""A user's script and what it prints, as words of a request, a reply or a stored file."""

from binascii import a2b_base64, b2a_base64

from gridbot_core.protocol import verbs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# What a piece of output is.
PRINTED = "p"
TRACEBACK = "t"

NO_INPUT = "input() has no keyboard here. Wait for the button instead, or run the script in Thonny."
# MicroPython's own words. A board says them outside frames while a script leaves it no stack.
TOO_DEEP = "maximum recursion depth exceeded"

TEXT_BYTES = 63  # in one request
OUTPUT_BYTES = 84  # in one reply, beside a status


def requests(name: str, force: bool, pieces: "Iterable[bytes]") -> "Iterator[str]":
    """What follows a script's `new`, over the link and in its stored file.

    Each piece of the text has at most TEXT_BYTES.
    """
    yield f"{verbs.LABEL} {int(force)} {encode_bytes(name.encode())}"
    for piece in pieces:
        yield verbs.ADD + " " + encode_bytes(piece)


def encode_bytes(data: bytes) -> str:
    return b2a_base64(data).decode().strip()


def decode_bytes(word: str) -> bytes:
    return a2b_base64(word.encode())


def encode_output(kind: str, data: bytes) -> str:
    """One word, even if there is no data."""
    return kind + encode_bytes(data)


def decode_output(word: str) -> tuple[str, bytes]:
    if word[0] not in (PRINTED, TRACEBACK):
        raise ValueError
    return word[0], decode_bytes(word[1:])
