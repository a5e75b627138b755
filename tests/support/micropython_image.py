"""littlefs images for the supervised board, written and read without booting it."""

import functools
import json
import tempfile
from pathlib import Path

from gridbot._flash.bundle import (
    MAIN,
    PACKAGE_INIT,
    POINTER,
    PROFILE,
    SLOTS,
    compiled_name,
    main_script,
    package_init,
    sources,
)
from gridbot._flash.compiler import compile_modules, prepared
from gridbot._flash.packing import packed
from support.micropython import run_micropython
from support.micropython_board import BOARD_SIDE, FLASH_BYTES

PICO_W_BLOCKS = 212  # an XRP Beta's too


def write_image(image, files, blocks=FLASH_BYTES // 4096):
    """Add `files`, {path: bytes or text}, to an image, which is made if need be."""
    if not Path(image).exists():
        Path(image).write_bytes(b"\xff" * blocks * 4096)
    encoded = {
        name: (data.encode() if isinstance(data, str) else data).hex()
        for name, data in files.items()
    }
    _edit(image, encoded)
    return image


def read_image(image):
    """Every file in an image, as {path: bytes}. Paths have no leading slash."""
    return {name: bytes.fromhex(data) for name, data in _edit(image, {}).items()}


def _edit(image, files):
    script = BOARD_SIDE / "image.py"
    return json.loads(run_micropython(script, image, stdin=json.dumps(files), heap="16M"))


@functools.cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="gridbot-images-")


def firmware_image(profile=None, *, compiled=True, line_numbers=True):
    """An image with the firmware as `host flash` leaves it. `profile` is a dict for the board."""
    return _firmware_image(profile and json.dumps(profile, sort_keys=True), compiled, line_numbers)


@functools.cache
def _firmware_image(profile, compiled, line_numbers):
    modules = firmware_files(compiled, profile and json.loads(profile), line_numbers=line_numbers)
    files = slot_files(modules)
    files |= {f"{SLOTS[0]}/{PROFILE}": profile} if profile else {}
    image = Path(tempfile.mkdtemp(dir=_scratch().name), "flash.img")
    files[PACKAGE_INIT] = package_init().read_bytes()
    return write_image(image, files | {POINTER: SLOTS[0], MAIN: main_script()})


def slot_files(modules, folder=SLOTS[0] + "/"):
    """The files that hold those modules on a board."""
    return {folder + name: b"".join(parts.values()) for name, parts in packed(modules).items()}


def firmware_files(compiled, profile=None, wifi=False, line_numbers=True):
    """The modules that a board with this profile gets or, with none, those for every profile."""
    if compiled:
        names = map(compiled_name, sources(profile, wifi=wifi))
        return {name: _bytecode(line_numbers)[name] for name in names}
    return prepared(sources(profile, wifi=wifi))


@functools.cache
def _bytecode(line_numbers):
    return compile_modules(sources(), line_numbers)
