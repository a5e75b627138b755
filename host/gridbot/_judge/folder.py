"""The temporary folder that a program runs in.

A program may nest folders deeper than Python can recurse or a path can reach, so neither
`os.walk` nor `shutil.rmtree` is used on it.
"""

import errno
import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

MAX_FILES = 10_000


class TooManyFilesError(Exception):
    """The folder holds too much to be measured. The message says what."""


@contextmanager
def fresh_folder() -> Iterator[Path]:
    """An empty folder, which is removed afterwards with all that it holds."""
    outer = Path(tempfile.mkdtemp(prefix="gridbot-judge-"))
    try:
        (outer / "work").mkdir()
        yield outer / "work"
    finally:
        _remove(outer)


def write_files(files: Mapping[PurePosixPath, bytes], folder: Path) -> None:
    for place, content in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(content)


def bytes_in(folder: Path) -> int:
    """The size of all the files in a folder and below it."""
    total = count = 0
    waiting = [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count += 1
                    if count > MAX_FILES:
                        raise TooManyFilesError(
                            f"it made more than {MAX_FILES:,} files and folders"
                        )
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    else:
                        with suppress(FileNotFoundError):
                            total += entry.stat(follow_symlinks=False).st_size
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                raise TooManyFilesError(
                    "it nested folders too deeply for the system to open them"
                ) from None
    return total


def _remove(outer: Path) -> None:
    """Move each folder up into `outer` before emptying it, so that every path stays short."""
    waiting = [outer]
    moved = 0
    while waiting:
        folder = waiting.pop()
        with suppress(OSError):
            for name in os.listdir(folder):
                path = folder / name
                with suppress(OSError):
                    if _is_plain_folder(path):
                        moved += 1
                        path.chmod(stat.S_IRWXU)
                        waiting.append(path.rename(outer / f"removed-{moved}"))
                    else:
                        _unlink(path)
            folder.rmdir()
    with suppress(OSError):
        outer.rmdir()


def _is_plain_folder(path: Path) -> bool:
    """A link or a Windows junction to a folder is removed, and never followed."""
    status = path.lstat()
    return stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0)


def _unlink(path: Path) -> None:
    try:
        path.unlink()
    except PermissionError:  # Windows does not remove a read-only file
        path.chmod(stat.S_IWRITE)
        path.unlink()
