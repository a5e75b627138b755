"""The source as a board's compiler is given it: the same code, in less of the heap."""

import functools
from collections.abc import Mapping
from pathlib import Path

from gridbot._flash import bundle
from gridbot._flash.inlining import inline_constants
from gridbot._flash.shortening import shorten_names

# In a module with no constant object, MicroPython's pointer to the table of them points at whatever
# lies next in the heap. The garbage collector follows it, out of the order that the firmware's
# collector.py lays down, and may take twice as long. This line adds one that takes no heap.
_CONSTANT_OBJECT = "[...]\n"


def prepared(sources: Mapping[str, Path]) -> dict[str, bytes]:
    """The new text of each of `bundle.sources`, which is the same for every profile."""
    texts = _prepared(tuple((bundle.sources() | dict(sources)).items()))
    return {name: (_lead_in(name) + texts[name] + _CONSTANT_OBJECT).encode() for name in sources}


def _lead_in(name: str) -> str:
    """The archive has no folders, so a package's first line says where its modules are."""
    if name == bundle.ARCHIVE_READER:
        name = "gridbot_firmware/__init__.py"
    if not (name.startswith(bundle.PACKAGES) and name.endswith("/__init__.py")):
        return ""
    mount = "__import__('gridbot_firmware'); " if name == "gridbot_core/__init__.py" else ""
    return f"{mount}__path__ = {bundle.mounted_path(name)!r}; "


@functools.cache
def _prepared(program: tuple[tuple[str, Path], ...]) -> dict[str, str]:
    return shorten_names(inline_constants(dict(program)))
