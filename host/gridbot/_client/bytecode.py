"""Compiling a module for MicroPython on the PC, with mpy-cross."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory


class CompileError(OSError):
    def __init__(self, complaint: str) -> None:
        super().__init__(complaint)
        self.line = int((re.findall(r"line (\d+)", complaint) or [1])[0])
        self.cause = complaint.rpartition("Error: ")[2]


def compile_source(name: str, source: bytes, *options: str) -> bytes:
    """Tracebacks call it `name`. Raises OSError if mpy-cross does not run."""
    try:
        import mpy_cross
    except (ImportError, SystemExit) as error:  # it exits if it has no program for this system
        raise OSError(str(error)) from None
    import subprocess

    with TemporaryDirectory() as scratch:
        path, output = Path(scratch, "module.py"), Path(scratch, "module.mpy")
        path.write_bytes(source)
        child = mpy_cross.run(*options, "-s", name, "-o", output, path, stderr=subprocess.PIPE)
        try:
            complaint = child.communicate(timeout=20)[1].decode(errors="replace").strip()
        except subprocess.TimeoutExpired:
            child.kill()
            raise OSError("it did not finish") from None
        if child.returncode:
            # Code for a processor is no fault of the text, and the board can compile it.
            is_the_texts = "Error: " in complaint and "invalid arch" not in complaint
            raise (CompileError if is_the_texts else OSError)(complaint)
        return output.read_bytes()
