"""Sent to the board's REPL as source, and called there. Nothing on the PC imports it.

A round trip is the slow part of flashing, so each function takes a whole batch.
"""

import hashlib
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from io import BufferedIOBase as File

_FOLDER = 0x4000
_buffer = memoryview(bytearray(512))


def _mode(path: str) -> int:
    try:
        return os.stat(path)[0]
    except OSError:
        return 0


def _walk(paths: list[str]) -> list[str]:
    """Those of `paths` that exist and all that they hold, each folder before its content."""
    found = [path for path in paths if _mode(path)]
    for path in found:
        if _mode(path) & _FOLDER:
            found.extend([path + "/" + name for name in os.listdir(path)])
    return found


def _next_bytes(file: "File", count: int) -> "Iterator[memoryview]":
    while count and (got := file.readinto(_buffer[:count])):
        yield _buffer[:got]
        count -= got


def _digest(file: "File", count: int) -> str:
    digest = hashlib.sha256()
    for data in _next_bytes(file, count):
        digest.update(data)
    return digest.digest()[:8].hex()


def digests(prefix: str, name: str) -> None:
    """For each file at or under prefix + name: its digest, and its name."""
    for path in _walk([prefix + name]):
        if not _mode(path) & _FOLDER:
            with open(path, "rb") as file:
                print(_digest(file, os.stat(path)[6]), path[len(prefix) :])


def digests_of_parts(archive: str) -> None:
    """For each part: its digest, and where it starts. Its length is in its first two bytes."""
    with open(archive, "rb") as file:
        start = 0
        while length := int.from_bytes(file.read(2), "big"):
            file.seek(start)
            print(_digest(file, 2 + length), start)
            start += 2 + length


def read(path: str) -> bytes | None:
    if not _mode(path):
        return None
    with open(path, "rb") as file:
        return file.read(8192)


def make_folders(paths: list[str]) -> None:
    for path in paths:
        if not _mode(path):
            os.mkdir(path)
        elif not _mode(path) & _FOLDER:
            raise OSError("not a folder: " + path)


def copy(target: "File", parts: list[tuple[str, int, int]]) -> None:
    for path, start, count in parts:
        with open(path, "rb") as file:
            file.seek(start)
            for data in _next_bytes(file, count):
                target.write(data)


def remove(paths: list[str]) -> None:
    for path in paths:
        os.remove(path)


def prune(paths: list[str]) -> None:
    """Remove the empty folders at or under `paths`."""
    for path in reversed(_walk(paths)):
        if _mode(path) & _FOLDER and not os.listdir(path):
            os.rmdir(path)
