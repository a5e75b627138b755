"""A user's script and what it prints, as words of a request, a reply or a stored file."""

from binascii import a2b_base64, b2a_base64

from gridbot_core.protocol import verbs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

# What a piece of output is.
PRINTED = "p"
TRACEBACK = "t"
ASKS = "i"  # for a piece of input, and has no data

NO_INPUT = "a stored script has no keyboard. Wait for the button instead."
# MicroPython's own words. A board says them outside frames while a script leaves it no stack.
TOO_DEEP = "maximum recursion depth exceeded"

# Of the files in a script's set.
MAIN_FILE = "__main__.py"
COMPILED_MAIN = "_gridbot_main"  # the module that is there in its place, if the PC has compiled it
SUPPORT = "_gridbot"  # the module that the PC's rewriting calls, and its name among the built-ins
MAX_SET_BYTES = 64_000

TEXT_BYTES = 63  # in one request
OUTPUT_BYTES = 84  # in one reply, beside a status


def label_request(name: str, force: bool, uses_hardware: bool) -> str:
    """What follows a script's `new`, over the link and in its stored file."""
    return f"{verbs.LABEL} {int(force)} {encode_bytes(name.encode())} {int(uses_hardware)}"


def file_requests(name: str, read: "Callable[[int], bytes]") -> "Iterator[str]":
    """One file of a script's set. `read` is a binary file's."""
    yield verbs.FILE + " " + encode_bytes(name.encode())
    while piece := read(TEXT_BYTES):
        yield verbs.ADD + " " + encode_bytes(piece)


def encode_bytes(data: bytes) -> str:
    return b2a_base64(data).decode().strip()


def decode_bytes(word: str) -> bytes:
    return a2b_base64(word.encode())


def encode_output(kind: str, data: bytes) -> str:
    """One word, even if there is no data."""
    return kind + encode_bytes(data)


def decode_output(word: str) -> tuple[str, bytes]:
    if word[0] not in (PRINTED, TRACEBACK, ASKS):
        raise ValueError
    return word[0], decode_bytes(word[1:])
