"""Real MicroPython: conda-forge's build of the unix port, installed on first use."""

import functools
import subprocess
from pathlib import Path

from support.cli import ROOT
from support.installing import TOOLS, install_from_conda, needs_posix

VERSION = "1.29"
# A word is twice as long here, so this leaves less room than a Pico has. The emulator's tests hold
# the firmware to the boards' true heaps.
HEAP = "230K"
# For the whole firmware compiled on the board.
HEAP_FOR_SOURCE = "280K"
PACKAGES = (ROOT / "shared", ROOT / "firmware")


@functools.cache
def interpreter():
    needs_posix("MicroPython's unix port")
    prefix = TOOLS / f"micropython-{VERSION}"
    install_from_conda(f"micropython={VERSION}", prefix)
    return prefix / "bin/micropython"


def run_micropython(script, *args, stdin="", path=(), heap=HEAP, cwd=None, timeout=60):
    """What `script` (source text, or a Path) prints. Our packages and `path` are importable."""
    folders = [".frozen", *map(str, (*path, *PACKAGES))]
    program = [script] if isinstance(script, Path) else ["-c", script]
    done = subprocess.run(
        [interpreter(), "-X", f"heapsize={heap}", *program, *map(str, args)],
        input=stdin,
        env={"MICROPYPATH": ":".join(folders)},
        cwd=cwd,
        timeout=timeout,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout
