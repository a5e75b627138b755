"""Users' files on the board: lines of text with a version and a checksum, replaced whole.

    gridbot NAME VERSION
    ...
    end CRC32

Writing to flash turns interrupts off, so no caller may write while a motor runs.
"""

import os
from binascii import crc32

from gridbot_core.protocol import refusals
from gridbot_core.protocol.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

_MAX_LINE = 256


class Writer:
    """The old file stays in place until `finish`. An error in its `with` block discards it."""

    def __init__(self, folder: str, name: str, version: int) -> None:
        make_folders(folder)
        self._path = folder + "/" + name
        remove(self._path + ".new")  # Only emptied, it would keep its blocks until the close.
        self._file = open(self._path + ".new", "wb")  # noqa: SIM115 - it outlives this call
        self._crc = 0
        self.line(f"gridbot {name} {version}")

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if kind:
            self.discard()

    def line(self, text: str) -> None:
        data = (text + "\n").encode()
        self._crc = crc32(data, self._crc)
        self._file.write(data)

    def finish(self) -> None:
        self._file.write(_trailer(self._crc))
        self._file.close()
        # MicroPython's rename replaces the target everywhere. CPython's does not on Windows.
        getattr(os, "replace", os.rename)(self._path + ".new", self._path)

    def discard(self) -> None:
        try:
            self._file.close()
        except OSError:
            pass  # The flash is full, and what could not be written is not wanted.
        remove(self._path + ".new")


class Reader:
    """Checks the whole file first, and refuses one that is missing, damaged or newer.

    `offset` is where the next line begins, and `size` where the last one ends.
    """

    def __init__(self, folder: str, name: str, version: int) -> None:
        self._path = folder + "/" + name
        try:
            with open(self._path, "rb") as file:
                header = file.readline(_MAX_LINE)
                self.offset = self.size = len(header)
                crc = crc32(header)
                line = file.readline(_MAX_LINE)
                while line and line != _trailer(crc):
                    crc = crc32(line, crc)
                    self.size += len(line)
                    line = file.readline(_MAX_LINE)
        except OSError:
            raise Refusal(refusals.MISSING)
        words = header.split()
        if not line or len(words) != 3 or words[1] != name.encode():
            raise Refusal(refusals.DAMAGED)
        if int(words[2]) > version:
            raise Refusal(refusals.NEWER)

    def line(self) -> str | None:
        """The next line, or None after the last. No file stays open between calls."""
        if self.offset == self.size:
            return None
        with open(self._path, "rb") as file:
            file.seek(self.offset)
            line: bytes = file.readline(_MAX_LINE)
        self.offset += len(line)
        return line[:-1].decode()


def reserve(path: str, size: int) -> None:
    """Fill a file with at least `size` bytes, so that removing it is sure to make room."""
    remove(path)
    filler = bytes(_MAX_LINE)
    try:
        with open(path, "wb") as file:
            while size >= 0:
                file.write(filler)
                size -= len(filler)
    except OSError:
        remove(path)
        raise


def remove(path: str) -> None:
    try:
        os.remove(path)
    except OSError:
        pass  # It is not there, or the next write will say what is wrong.


def _trailer(crc: int) -> bytes:
    return f"end {crc:08x}\n".encode()


def make_folders(folder: str) -> None:
    parts = folder.split("/")
    for count in range(1, len(parts) + 1):
        try:
            os.mkdir("/".join(parts[:count]))
        except OSError:
            pass  # It exists, or opening the file will say what is wrong.
