"""Listing the files in a coach's folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PurePath

from gridbot._text.files import file_error


def children(folder: Path) -> list[Path]:
    """What a folder holds, in natural order and without hidden files."""
    try:
        names = os.listdir(folder)
    except OSError as error:
        raise file_error(folder, f"cannot read it: {error.strerror}") from None
    return sorted((folder / name for name in names if not name.startswith(".")), key=natural_order)


def files_below(folder: Path, enter: Callable[[Path], bool]) -> list[Path]:
    """The files in a folder, and in those below it that `enter` accepts, in natural order."""
    found = []
    waiting = [folder]
    while waiting:
        for path in children(waiting.pop()):
            if os.path.isfile(path):
                found.append(path)
            elif os.path.isdir(path) and not os.path.islink(path) and enter(path):
                waiting.append(path)
    return sorted(found, key=natural_order)


def natural_order(path: PurePath) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), path.as_posix())
