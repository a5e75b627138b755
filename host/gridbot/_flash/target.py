"""What a board is: its interpreter and its chip, and so which files and profiles suit it."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gridbot._errors import InputError
from gridbot._flash.bundle import compiled_name, sources
from gridbot._flash.errors import FlashError
from gridbot._flash.inlining import inline_constants
from gridbot._flash.repl import Repl
from gridbot._flash.uf2 import BOOTSEL, CHIPS, DOWNLOADS, pages
from gridbot._profiles import Profile, load_profile
from gridbot._text import hints
from gridbot_core import versions

# Given `bundle.sources`, it returns at least their bytecode, by .mpy name, or raises OSError.
Compile = Callable[[Mapping[str, Path]], Mapping[str, bytes]]

OLDEST = (1, 23)
OLDEST_WITH_PULSE_COUNTERS = (1, 26)  # on an ESP32
_STEPPING = "__import__('machine').mem32[0x40000000] >> 28 & 15"  # in an RP2350's CHIP_ID
_LAST_LEAKY_STEPPING = 2  # A2
_XRP_BATTERIES = ((46, 4.03), (28, 4.03))  # the pin and the divider

# Written for any age of MicroPython, and for CircuitPython. uname names the chip even where
# a maker's build has a banner of its own, but the unix port has no uname.
_FACTS = """\
import os, sys
i = sys.implementation
machine = os.uname().machine if hasattr(os, 'uname') else getattr(i, '_machine', sys.platform)
facts = (i.name, i.version[:3], getattr(i, '_mpy', 0) & 0xFF, machine)
"""
_PROCESSOR = re.compile(r" with (RP2040|RP2350|ESP32(?=$|-PICO|-D2WD|-UNICORE))", re.IGNORECASE)


class Target(NamedTuple):
    machine: str
    processor: str | None  # None if gridbot does not know its pins
    mpy_version: int
    flash_bytes: int  # the size of its file system
    version: tuple[int, ...]  # MicroPython's

    @property
    def is_pololu(self) -> bool:
        return "Pololu" in self.machine


def identify(repl: Repl) -> Target:
    """Raises FlashError unless the board has a MicroPython that the firmware runs on."""
    repl.run(_FACTS)
    name, version, mpy_version, machine = repl.value("facts")
    if name != "micropython":
        raise FlashError(f"the board runs CircuitPython. {how_to_install(machine)}")
    if version < OLDEST:
        have, need = (".".join(map(str, each)) for each in (version, OLDEST))
        raise FlashError(
            f"the board's MicroPython is {have}, and gridbot needs {need} or later."
            f" {how_to_install(machine)}"
        )
    _, block_bytes, blocks, *_ = repl.value("os.statvfs('.')")
    return Target(machine, processor_in(machine), mpy_version, block_bytes * blocks, version)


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
        bytecode = compile_modules(paths)
    except OSError as error:
        say(f"mpy-cross did not run ({error}), so the board gets source code instead of bytecode.")
    else:
        compiled = {name: bytecode[name] for name in map(compiled_name, paths)}
        # The second byte is the format's version, and plain bytecode need match in no more.
        if all(data[1] == target.mpy_version for data in compiled.values()):
            return compiled
    return inline_constants(paths)


def profile_for(
    target: Target, wanted: Profile | None, stored: bytes | None, say: Callable[[str], None]
) -> dict[str, Any]:
    """The profile asked for, or else the board's own, or else the bare chip's."""
    if target.processor is None:
        say(
            f"Warning: the chip is not recognised ({target.machine}), so gridbot cannot drive"
            " motors on it."
        )
    if wanted is None and stored is not None:
        return _kept(stored)
    profile = wanted or load_profile("esp32" if target.processor == "ESP32" else "pico")
    if target.processor not in profile.processors:
        misfit = (
            f"profile {profile.name} is for the pins of an {' or '.join(profile.processors)}, but"
            f" the board is: {target.machine}."
        )
        if profile.wired:
            raise InputError(f"{misfit} {hints.CHOOSE_PROFILE} {hints.LIST_PROFILES}")
        if target.processor:
            say(f"Warning: {misfit}")
    return profile.for_board()


def require_pulse_counters(target: Target, profile: dict[str, Any]) -> None:
    """An ESP32 only queues its interrupts, so without its counters it would lose encoder edges."""
    has_encoders = "encoder" in profile["drive"].get("left", ())
    if has_encoders and target.processor == "ESP32" and target.version < OLDEST_WITH_PULSE_COUNTERS:
        need = ".".join(map(str, OLDEST_WITH_PULSE_COUNTERS))
        raise FlashError(
            f"profile {profile['name']} has encoders, which an ESP32 can count only with"
            f" MicroPython {need} or later. {how_to_install(target.machine)}"
        )


def require_tight_inputs(repl: Repl, target: Target, profile: dict[str, Any]) -> None:
    """Erratum E9: an early RP2350's input leaks more current than a timed sensor drains."""
    timed = profile.get("line", {}).get("kind") == "timed" or "emitter" in profile.get("bumper", ())
    if timed and target.processor == "RP2350" and repl.value(_STEPPING) <= _LAST_LEAKY_STEPPING:
        raise FlashError(
            f"profile {profile['name']} has sensors that are read by timing a discharge, which this"
            " RP2350 cannot do (erratum E9). Use analog or digital floor sensors and bumper"
            " switches, or an RP2040, or an RP2350 of stepping A3 or later."
        )


def _kept(stored: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        match profile := json.loads(stored):
            case {"version": versions.PROFILE, "name": str(), "drive": {"kind": str()}}:
                # An XRP's profile from release 1.1.0 does not say that USB feeds its motors.
                battery = profile.get("battery", {})
                if (battery.get("pin"), battery.get("divider")) in _XRP_BATTERIES:
                    battery.setdefault("shares_usb", True)
                return dict(profile)
    raise FlashError(
        "the board's profile is damaged, or is from another version of gridbot."
        f" {hints.CHOOSE_PROFILE}"
    )
