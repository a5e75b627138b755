"""Compiling the board's modules on the PC, with mpy-cross."""

import subprocess
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from gridbot._flash.bundle import compiled_name, module_name
from gridbot._flash.preparing import prepared


def compile_modules(sources: Mapping[str, Path]) -> dict[str, bytes]:
    """The bytecode of `bundle.sources`, by .mpy name. Raises OSError if mpy-cross does not run."""
    with ThreadPoolExecutor(4) as pool:
        return dict(pool.map(_compile, prepared(sources).items()))


def _compile(module: tuple[str, bytes]) -> tuple[str, bytes]:
    name, source = module
    try:
        import mpy_cross
    except (ImportError, SystemExit) as error:  # it exits if it has no program for this system
        raise OSError(str(error)) from None
    # Tracebacks name the module by -s. A board holds the dotted name anyway, and not the path.
    with TemporaryDirectory() as scratch:
        path, output = Path(scratch, "module.py"), Path(scratch, "module.mpy")
        path.write_bytes(source)
        child = mpy_cross.run(
            "-s", module_name(name), "-o", output, path, stderr=subprocess.PIPE, text=True
        )
        try:
            complaint = child.communicate(timeout=20)[1]
        except subprocess.TimeoutExpired:
            child.kill()
            raise OSError("it did not finish") from None
        if child.returncode:
            raise OSError(complaint.strip())
        return compiled_name(name), output.read_bytes()
