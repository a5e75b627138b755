"""Compiling the board's modules on the PC, with mpy-cross."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gridbot._client.bytecode import compile_source
from gridbot._flash.bundle import compiled_name, module_name
from gridbot._flash.preparing import prepared


def compile_modules(sources: Mapping[str, Path], line_numbers: bool = True) -> dict[str, bytes]:
    """The bytecode of `bundle.sources`, by .mpy name. Raises OSError if mpy-cross does not run."""
    options = () if line_numbers else ("-O3",)
    texts = prepared(sources)

    def compiled(name: str) -> tuple[str, bytes]:
        # A board holds the dotted name anyway, and not the path.
        return compiled_name(name), compile_source(module_name(name), texts[name], *options)

    with ThreadPoolExecutor(4) as pool:
        return dict(pool.map(compiled, texts))
