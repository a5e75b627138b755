"""A slot's files: the modules in one archive, and the two that lead `import` to it.

The core's archive.py describes it, and the firmware's reads it.
"""

import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath

from gridbot._flash.bundle import ARCHIVE_READER, mounted_path
from gridbot_core.archive import ARCHIVE, LENGTH_BYTES, LINE_BYTES, MOUNT_POINT

Parts = dict[str, bytes]  # of one file, in order, and named after the modules that they hold

INDEX = "index"
_WINDOW_BITS = 10  # A board needs that window in its heap while it reads a module's source.


def packed(modules: Mapping[str, bytes]) -> dict[str, Parts]:
    """`modules` are all bytecode or all source, by their names as loose files."""
    modules = dict(modules)
    suffix = PurePosixPath(next(iter(modules))).suffix
    core, firmware = f"gridbot_core/__init__{suffix}", f"gridbot_firmware/__init__{suffix}"
    modules[firmware] = modules.pop(ARCHIVE_READER.removesuffix(".py") + suffix)
    files = {name: {name: modules.pop(name)} for name in (core, firmware)}
    if suffix == ".py":
        modules = {name: zlib.compress(text, 9, _WINDOW_BITS) for name, text in modules.items()}

    lines, end = [], LENGTH_BYTES + len(modules) * LINE_BYTES
    for name, data in modules.items():
        path = mounted_path(name).removeprefix(MOUNT_POINT) + suffix
        lines.append(f"{path} {end + LENGTH_BYTES}".ljust(LINE_BYTES - 1) + "\n")
        end += LENGTH_BYTES + len(data)
    assert all(len(line) == LINE_BYTES for line in lines), "a module's name is too long"
    parts = {INDEX: "".join(sorted(lines)).encode()} | modules
    return files | {
        ARCHIVE: {name: len(data).to_bytes(LENGTH_BYTES) + data for name, data in parts.items()}
    }
