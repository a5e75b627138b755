"""A Pico with no MicroPython: its boot drive, and the UF2 file that goes on it."""

import os
import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridbot._errors import BoardError, InputError
from gridbot._text.files import FilePath, read_bytes
from gridbot._transports.drives import mounted_drives

DOWNLOADS = "https://micropython.org/download/"
BOOTSEL = "BOOTSEL (button B on a 3pi+)"
BLOCK = 512
MAX_BYTES = 32 * 2**20  # 16 MiB of flash; half of each block is payload
MAGIC = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
LABELS = Path("/dev/disk/by-label")  # where Linux shows drives, mounted or not


class Chip(NamedTuple):
    name: str
    label: str  # of its boot drive, and the Board-ID in that drive's INFO_UF2.TXT
    families: tuple[int, ...]  # the UF2 family ids that it boots
    boards: dict[str, str]  # names on the download site


CHIPS = (
    Chip(
        "RP2040",
        "RPI-RP2",
        (0xE48BFF56,),
        {
            "Pico": "RPI_PICO",
            "Pico W": "RPI_PICO_W",
            "XRP Beta": "SPARKFUN_XRP_CONTROLLER_BETA",
            "Pololu 3pi+ 2040": "POLOLU_3PI_2040_ROBOT",
        },
    ),
    Chip(
        "RP2350",
        "RP2350",
        (0xE48BFF59, 0xE48BFF5A),
        {"Pico 2": "RPI_PICO2", "Pico 2 W": "RPI_PICO2_W", "XRP": "SPARKFUN_XRP_CONTROLLER"},
    ),
)


class Drive(NamedTuple):
    path: Path
    chip: Chip


class Image(NamedTuple):
    name: str
    data: bytes
    families: frozenset[int]


def pages(chip: Chip) -> str:
    return "".join(f"\n  {board}: {DOWNLOADS}{page}/" for board, page in chip.boards.items())


def read_image(path: FilePath) -> Image:
    """A whole UF2 file. A boot drive ignores any other without a word, so it is checked here."""
    name, data = read_bytes(path, MAX_BYTES)
    remedy = f"Download the board's .uf2 file from {DOWNLOADS}"
    whole = len(data) - len(data) % BLOCK
    blocks = list(struct.iter_unpack("<8I476xI", data[:whole]))
    if not blocks or any((block[0], block[1], block[8]) != MAGIC for block in blocks):
        raise InputError(f"{name}: not a UF2 file. {remedy}")
    *_, number, total, _, _ = blocks[-1]
    if whole < len(data) or number + 1 != total:
        raise InputError(f"{name}: the file is cut short. {remedy}")
    return Image(name, data, frozenset(block[7] for block in blocks))


def find_drive() -> Drive | None:
    """The boot drive of a Pico that waits for MicroPython."""
    drives = {}
    for folder in mounted_drives():
        with suppress(OSError):
            info = (folder / "INFO_UF2.TXT").read_text(errors="replace")
            for chip in CHIPS:
                if f"Board-ID: {chip.label}" in info:
                    drives[folder.resolve()] = Drive(folder, chip)
    if len(drives) > 1:
        names = ", ".join(sorted(str(drive.path) for drive in drives.values()))
        raise BoardError(f"several boards show a boot drive: {names}. Unplug all but one.")
    for chip in CHIPS:
        if not drives and os.path.exists(LABELS / chip.label):
            raise BoardError(
                f"a new {chip.name} board is plugged in, but its boot drive is not mounted."
                f" Mount it (udisksctl mount -b {LABELS / chip.label}) and flash again."
            )
    return next(iter(drives.values()), None)


def copy_image(image: Image, drive: Drive) -> None:
    if image.families.isdisjoint(drive.chip.families):
        raise InputError(
            f"{image.name}: not made for this board's {drive.chip.name}."
            f" Download its .uf2 file:{pages(drive.chip)}"
        )
    written = 0
    try:
        with open(drive.path / "micropython.uf2", "wb") as file:
            written = file.write(image.data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        # The board restarts at the last block, and takes the drive away under the open file.
        if not written:
            raise BoardError(
                f"{drive.path}: cannot write to the boot drive: {error.strerror}."
                f" Copy {image.name} there by hand, then flash again."
            ) from None
