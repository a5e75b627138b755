"""What a board is: its interpreter and its chip, and so which files suit it."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gridbot._flash.bundle import compiled_name, sources
from gridbot._flash.compiler import prepared
from gridbot._flash.errors import FlashError
from gridbot._flash.repl import Repl
from gridbot._flash.uf2 import BOOTSEL, CHIPS, DOWNLOADS, pages
from gridbot._text import hints

# Given `bundle.sources`, it returns at least their bytecode, by .mpy name, or raises OSError.
Compile = Callable[[Mapping[str, Path], bool], Mapping[str, bytes]]

OLDEST = (1, 23)
SHORT_OF_HEAP = ("RP2040", "ESP32")  # They get no line numbers, which take 7 KB from a script.

# Written for any age of MicroPython, and for CircuitPython. uname names the chip even where
# a maker's build has a banner of its own, but the unix port has no uname.
_FACTS = """\
import os, sys
i = sys.implementation
machine = os.uname().machine if hasattr(os, 'uname') else getattr(i, '_machine', sys.platform)
try: has_48_pins = 'RP2350' in machine and bool(__import__('machine').Pin(47))
except Exception: has_48_pins = False
facts = (i.name, i.version[:3], getattr(i, '_mpy', 0) & 0xFF, machine, has_48_pins)
"""
_PROCESSOR = re.compile(r" with (RP2040|RP2350|ESP32(?=$|-PICO|-D2WD|-UNICORE))", re.IGNORECASE)


class Target(NamedTuple):
    machine: str
    processor: str | None  # None if gridbot does not know its pins
    mpy_version: int
    flash_bytes: int  # the size of its file system
    version: tuple[int, ...]  # MicroPython's
    has_48_pins: bool = False  # MicroPython calls an RP2350A and an RP2350B the same

    @property
    def board(self) -> str:
        return self.machine.rpartition(" with ")[0]

    @property
    def is_pololu(self) -> bool:
        return "Pololu" in self.machine


def identify(repl: Repl) -> Target:
    """Raises FlashError unless the board has a MicroPython that the firmware runs on."""
    repl.run(_FACTS)
    name, version, mpy_version, machine, has_48_pins = repl.value("facts")
    if name != "micropython":
        raise FlashError(f"the board runs CircuitPython. {how_to_install(machine)}")
    if version < OLDEST:
        have, need = (".".join(map(str, each)) for each in (version, OLDEST))
        raise FlashError(
            f"the board's MicroPython is {have}, and gridbot needs {need} or later."
            f" {how_to_install(machine)}"
        )
    _, block_bytes, blocks, *_ = repl.value("os.statvfs('.')")
    processor = processor_in(machine)
    return Target(machine, processor, mpy_version, block_bytes * blocks, version, has_48_pins)


def processor_in(text: str) -> str | None:
    match = _PROCESSOR.search(text)
    return match[1].upper() if match else None


def how_to_install(banner: str) -> str:
    """How to get MicroPython onto the board that describes itself so."""
    if "Pololu 3pi+" in banner:
        return (
            f"Download the .uf2 file from {DOWNLOADS}POLOLU_3PI_2040_ROBOT/, and hold button B down"
            f" while you press Reset. {hints.COPY_UF2}"
        )
    processor = processor_in(banner)
    if processor == "ESP32":
        return f"Install the latest MicroPython as {DOWNLOADS}ESP32_GENERIC/ describes."
    steps = f"plug the board in with {BOOTSEL} held down. {hints.COPY_UF2}"
    for chip in CHIPS:
        if chip.name == processor:
            return f"Download MicroPython's .uf2 file, and {steps}{pages(chip)}"
    return f"Get the latest MicroPython from {DOWNLOADS}. For a Pico, {steps}"


def modules_for(
    target: Target,
    profile: dict[str, Any],
    compile_modules: Compile,
    say: Callable[[str], None],
    *,
    wifi: bool,
) -> dict[str, bytes]:
    """Those that the profile can use: bytecode where the interpreter takes it, or else source."""
    paths = sources(profile, wifi=wifi)
    try:
        bytecode = compile_modules(paths, target.processor not in SHORT_OF_HEAP)
    except OSError as error:
        say(f"mpy-cross did not run ({error}), so the board gets source code instead of bytecode.")
    else:
        compiled = {name: bytecode[name] for name in map(compiled_name, paths)}
        # The second byte is the format's version, and plain bytecode need match in no more.
        if all(data[1] == target.mpy_version for data in compiled.values()):
            return compiled
    return prepared(paths)
