"""What the emulator needs: a MicroPython image, Node, and npm's rp2350js."""

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from support.installing import TOOLS, install_lock

LIBRARY = "rp2350js@2.0.1"
FOLDER = TOOLS / LIBRARY
IMAGES = TOOLS / "images"

NO_IMAGE = (
    "The emulator needs MicroPython: put a .uf2 file in .tools/images, or set GRIDBOT_UF2 to its"
    " path. docs/architecture.md says where to get one."
)


class Image(NamedTuple):
    path: Path
    board: str  # as MicroPython names it
    chip: str


@functools.cache
def image():
    """The one that GRIDBOT_UF2 names, or else one in IMAGES, the XRP's by choice, or else None."""
    if name := os.environ.get("GRIDBOT_UF2"):
        return _read_image(Path(name))
    found = map(_read_image, sorted(IMAGES.glob("*.uf2")))
    return max(found, key=lambda each: each.chip, default=None)


def _read_image(path):
    data = path.read_bytes()
    program = b"".join(data[at + 32 : at + 288] for at in range(0, len(data), 512))
    found = re.search(rb"; ([ -~]+) with (RP2040|RP2350)\0", program)
    if not found or (found[2] == b"RP2350" and b"XRP" not in found[1]):
        raise ValueError(f"{path} is not a .uf2 file of MicroPython for an RP2040 or for the XRP.")
    return Image(path.resolve(), found[1].decode(), found[2].decode())


def node(script, *args):
    """The command that runs a script in node/. The library is installed on first use."""
    program, npm = shutil.which("node"), shutil.which("npm")
    if not (program and npm):
        raise RuntimeError("The emulator needs Node 20 or later, with npm.")
    with install_lock(LIBRARY):
        if not (FOLDER / "package-lock.json").exists():
            install = [npm, "install", "--silent", "--ignore-scripts", "--prefix", FOLDER, LIBRARY]
            subprocess.run(install, check=True, timeout=300)
    return [program, Path(__file__).parent / "node" / script, FOLDER, *args]
