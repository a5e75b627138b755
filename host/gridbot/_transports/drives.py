"""The USB drives that boards show beside their serial ports.

A 3pi+ shows its files as one, which a PC writes to of its own accord. Each keeps its own picture
of one FAT file system, so if both write, they corrupt it.
"""

import glob
import os
import string
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

MOUNTS = (
    [f"{letter}:/" for letter in string.ascii_uppercase[2:]]
    if sys.platform == "win32"
    else ["/Volumes/*", "/media/*", "/media/*/*", "/run/media/*/*", "/mnt", "/mnt/*"]
)


def mounted_drives() -> list[Path]:
    """The places where this system shows USB drives."""
    return [Path(found) for pattern in MOUNTS for found in glob.glob(pattern)]


def why_to_eject(is_the_boards: Callable[[Path], bool]) -> str:
    """The reason why the board must not write to its files now, or nothing."""
    for folder in mounted_drives():
        with suppress(OSError):
            if is_the_boards(folder) and os.access(folder, os.W_OK):
                return (
                    f"the board's files are also open as the USB drive {folder}, and could be"
                    " corrupted if both this computer and the board write to them. Eject that"
                    " drive, leave the cable in, and try again."
                )
    return ""
