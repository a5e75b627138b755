"""PyPy, from conda-forge, on which a robot on the rig runs many times as fast."""

import contextlib
import pickle
import subprocess
from pathlib import Path

from support.installing import TOOLS, install_from_conda, needs_posix

PACKAGE = "pypy3.9"  # conda-forge's latest, which is too old for the host's code


@contextlib.contextmanager
def pypy_map():
    """Gives a `map` that works on every core. Its function may import no more of the host than
    the rig, and its arguments and results must be plain data.
    """
    needs_posix("PyPy's build for Unix")
    install_from_conda(PACKAGE, TOOLS / PACKAGE)
    command = [TOOLS / PACKAGE / "bin/pypy3", "-I", Path(__file__).with_name("pypy_side.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as pypy:

        def on_pypy(function, arguments):
            pickle.dump((function, list(arguments)), pypy.stdin)
            pypy.stdin.flush()
            return pickle.load(pypy.stdout)

        yield on_pypy
