"""An emulated Pico that runs MicroPython's real rp2 build. docs/emulated-pico.md describes it.

with flashed("hbridge") as pico, pico.connect() as board:
    board.go("N", 2)
    print(pico.world())
"""

from support.pico.emulator import PORT, Pico
from support.pico.images import booted, flashed
from support.pico.tools import NO_IMAGE, image

__all__ = ["NO_IMAGE", "PORT", "Pico", "booted", "flashed", "image"]
