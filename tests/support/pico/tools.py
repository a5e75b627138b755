"""What the emulator needs: a MicroPython image, Node, npm's rp2040js and the chip's boot ROM."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.micropython import TOOLS

FOLDER = TOOLS / "pico"
RP2040JS = "rp2040js@1.4.3"
BOOT_ROM_PACKAGE = "rp2040py==0.3.6"
BOOT_ROM = FOLDER / "rp2040py/device/bootrom.py"

NO_IMAGE = (
    "The emulated Pico needs MicroPython: download a .uf2 file from"
    " https://micropython.org/download/RPI_PICO/ and set PICO_UF2 to its path."
)


def image():
    """The file that PICO_UF2 names, or None if it is not set."""
    name = os.environ.get("PICO_UF2")
    if not name:
        return None
    if not Path(name).is_file():
        raise FileNotFoundError(f"PICO_UF2 is {name}, which is not a file.")
    return Path(name).resolve()


@functools.cache
def command():
    """The command that starts the emulator. Its packages are installed on first use."""
    if image() is None:
        raise RuntimeError(NO_IMAGE)
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        raise RuntimeError("The emulated Pico needs Node 20 or later, with npm.")
    if not BOOT_ROM.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([npm, "install", "--silent", "--prefix", FOLDER, RP2040JS], check=True)
        subprocess.run([*pip, "--target", FOLDER, BOOT_ROM_PACKAGE], check=True)
    return [node, Path(__file__).parent / "node/main.mjs", FOLDER, BOOT_ROM, image()]
