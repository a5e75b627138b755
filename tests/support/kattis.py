"""The oldest Python that exported programs promise to run on, and Kattis's verifyproblem on it."""

import functools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.installing import TOOLS, install_from_conda, unavailable

PARTS = "config", "validators", "data", "submissions"

OLD_PYTHON = "3.8"


def verify_problem(package, timeout):
    """The finished process. Its stdout has all that it said."""
    python = " ".join(old_python())
    # It starts each program many times, so they are compiled only once.
    language = {
        "compile": f"{python} -m compileall -b -q {{files}}",
        "run": f"{python} {{mainfile}}c",
    }
    with tempfile.TemporaryDirectory() as settings:
        Path(settings, "problemtools").mkdir()
        Path(settings, "problemtools/languages.yaml").write_text(json.dumps({"python3": language}))
        return subprocess.run(
            [sys.executable, "-m", "problemtools.verifyproblem", package, "-p", *PARTS],
            env=os.environ | {"XDG_CONFIG_HOME": settings},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=timeout,
            check=False,
        )


@functools.cache
def old_python():
    """Its command, with nothing but the standard library to import."""
    if sys.platform != "linux":
        unavailable("the exported programs are tried on Linux, as judges run them")
    prefix = TOOLS / f"python-{OLD_PYTHON}"
    install_from_conda(f"python={OLD_PYTHON}", prefix)
    return [str(prefix / "bin/python3"), "-I", "-S"]
