"""A board that also shows its files as a USB drive, as the 3pi+ does.

The PC and the board then each keep their own picture of one FAT file system. If both write, they
corrupt it, and a PC writes to a mounted drive of its own accord.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from gridbot._flash.errors import FlashError
from gridbot._flash.target import Target
from gridbot._flash.uf2 import mounted_drives


def require_ejected(target: Target) -> None:
    for folder in mounted_drives():
        with suppress(OSError):
            if _shows_files_of(target, folder) and os.access(folder, os.W_OK):
                raise FlashError(
                    f"the board's files are also open as the USB drive {folder}, and could be"
                    " corrupted if both this computer and the board write to them. Eject that"
                    " drive, leave the cable in, and flash again."
                )


def _shows_files_of(target: Target, folder: Path) -> bool:
    if os.path.ismount(folder) and shutil.disk_usage(folder).total == target.flash_bytes:
        return True
    # Pololu's own image has this label and this folder.
    return target.is_pololu and (
        folder.name.lower().startswith("micropython") or (folder / "pololu_3pi_2040_robot").is_dir()
    )
