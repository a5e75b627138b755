"""An emulated Pico or XRP that runs MicroPython's real build. docs/architecture.md describes it.

with flashed("hbridge") as emu, emu.connect() as board:
    board.go("N", 2)
    print(emu.world())
"""

from support.emulator.boards import booted, flashed, holding
from support.emulator.process import PORT, Emulator
from support.emulator.tools import NO_IMAGE, image

XRP = "xrp" if image() and image().chip == "RP2350" else "xrp-beta"  # the one with the image's chip

__all__ = ["NO_IMAGE", "PORT", "XRP", "Emulator", "booted", "flashed", "holding", "image"]
