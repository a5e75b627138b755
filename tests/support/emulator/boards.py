"""Emulated boards that are ready for use. While one is open, the host reaches it as emu://."""

import contextlib
import functools
import tempfile
from pathlib import Path

import pytest

import gridbot
from gridbot._flash.target import SHORT_OF_HEAP
from support.emulator.lockstep import in_lockstep
from support.emulator.process import Emulator
from support.emulator.tools import image
from support.micropython_image import firmware_image, read_image, write_image

_BOOT_MS = 1500


@contextlib.contextmanager
def booted():
    """A board with nothing but MicroPython on it."""
    with contextlib.closing(Emulator()) as emu, in_lockstep(emu):
        emu.run(_BOOT_MS)
        yield emu


@contextlib.contextmanager
def holding(files, profile, **model):
    """A board that has just started with these files, and is wired as `profile` says.

    Flashing through the emulated port is slower, so the file system is made on the PC.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = write_image(Path(folder, "files.img"), files, _file_system_blocks())
        with contextlib.closing(Emulator()) as emu, in_lockstep(emu):
            emu.command("loadFileSystem", file=str(path))
            emu.wire(profile, **model)
            emu.wait_until_idle()
            yield emu


def flashed(profile, *, compiled=True, files=None, **model):
    """A board that has just started this checkout's firmware. `files` are added to it."""
    loaded = gridbot.load_profile(profile)
    if image().chip not in loaded.processors:
        pytest.skip(f"profile {loaded.name} is not for an {image().chip}")
    firmware = firmware_image(
        loaded.for_board(), compiled=compiled, line_numbers=has_line_numbers()
    )
    return holding(read_image(firmware) | (files or {}), profile, **model)


def has_line_numbers():
    return image().chip not in SHORT_OF_HEAP


@functools.cache
def _file_system_blocks():
    with booted() as emu:
        return int(emu.python("import rp2; print(rp2.Flash().ioctl(4, 0))"))
