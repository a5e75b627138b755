"""A user's script and what it prints, as words of a request, a reply or a stored file."""

from binascii import a2b_base64, b2a_base64

# What a piece of output is.
PRINTED = "p"
TRACEBACK = "t"
ASKS = "i"  # for a piece of input, and has no data

NO_INPUT = "a stored script has no keyboard. Wait for the button instead."
# MicroPython's own words. A board says them outside frames while a script leaves it no stack.
TOO_DEEP = "maximum recursion depth exceeded"

# Of the files in a script's set.
MAIN_MODULE = "_gridbot_main"  # The script is its one function, which has the same name.
LINES_BEFORE_MAIN = 2  # in that module, before the script's first
MAIN_FILE = "__main__.py"  # which is run as it is, if it is there in place of that module
SUPPORT = "_gridbot"  # the module that the PC's rewriting calls, and its name among the built-ins
MAX_SET_BYTES = 64_000

OUTPUT_BYTES = 84  # in one reply, beside a status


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
