"""Standard input that may never be closed: a keyboard, or a pipe from a program that waits."""

import io
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import cast

from gridbot._errors import InputError
from gridbot._text.decoding import decode
from gridbot._text.files import STDIN
from gridbot._text.reader import SMALL_FILE, MalformedError, Row, Text, read_count, skip_titles

NAME = "standard input"


def read_typed(noun: str, limit: int, parse: Callable[[Row], object]) -> Text:
    """Wait for a count and that many lines, or for the first slip, and return all that came.

    The caller reads the text as it would a file's, so the errors are the same.
    """
    if sys.stdin.seekable() and not sys.stdin.isatty():
        return Text.read(STDIN)
    received = bytearray()
    rows = _rows(received)
    with suppress(MalformedError):
        if header := skip_titles(rows, noun):
            for row in islice(rows, read_count(header, noun, limit)):
                parse(row)
    return Text.decode(NAME, bytes(received))


def typed_rows() -> Iterator[Row]:
    """Each line that says something, as soon as it has come."""
    return _rows(bytearray())


def typed_line() -> str | None:
    """A person's next line, or None at the end of the input."""
    line = sys.stdin.buffer.readline(SMALL_FILE)
    if not line:
        return None
    text = decode(line)
    return "\N{REPLACEMENT CHARACTER}" if text is None else text


def any_number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text.replace("\u2212", "-"))):
            return number
    raise ValueError(f"{text!r} is not a plain number, such as 987 or -12.5.")


def _rows(received: bytearray) -> Iterator[Row]:
    lines_before = 0
    for block in _whole_lines(received):
        for row in Text.decode(NAME, block).rows():
            yield row._replace(line=lines_before + row.line)
        lines_before += block.count(b"\n")


def _whole_lines(received: bytearray) -> Iterator[bytes]:
    taken = 0
    while chunk := cast(io.BufferedReader, sys.stdin.buffer).read1(SMALL_FILE):
        received += chunk
        if len(received) > SMALL_FILE:
            raise InputError(f"{NAME}: larger than the limit of {SMALL_FILE / 2**20:g} MiB.")
        # Nobody types UTF-16, and it cannot be cut at a byte, so it is read to its end.
        if b"\0" not in received:
            end = max(received.rfind(b"\n"), received.rfind(b"\r")) + 1
            yield bytes(received[taken:end])
            taken = end
    yield bytes(received[taken:])
