"""The modules as a board gets them: the same code in less of the heap, as source or bytecode."""

import functools
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gridbot._client.bytecode import compile_source
from gridbot._flash import bundle
from gridbot._flash.inlining import inline_constants
from gridbot._flash.shortening import shorten_names

# In a module with no constant object, MicroPython's pointer to the table of them points at whatever
# lies next in the heap. The garbage collector follows it, out of the order that the firmware's
# collector.py lays down, and may take twice as long. This line adds one that takes no heap.
_CONSTANT_OBJECT = "[...]\n"


def compile_modules(sources: Mapping[str, Path], line_numbers: bool = True) -> dict[str, bytes]:
    """The bytecode of `bundle.sources`, by .mpy name. Raises OSError if mpy-cross does not run."""
    options = () if line_numbers else ("-O3",)
    texts = prepared(sources)

    def compiled(name: str) -> tuple[str, bytes]:
        # A board holds the dotted name anyway, and not the path.
        bytecode = compile_source(bundle.module_name(name), texts[name], *options)
        return bundle.compiled_name(name), bytecode

    with ThreadPoolExecutor(4) as pool:
        return dict(pool.map(compiled, texts))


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
