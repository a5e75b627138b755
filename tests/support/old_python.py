"""The oldest Python that exported programs promise to run on, from conda-forge."""

import functools
import sys

from support.installing import TOOLS, install_from_conda, unavailable

VERSION = "3.8"


@functools.cache
def old_python():
    """Its command, with nothing but the standard library to import."""
    if sys.platform != "linux":
        unavailable("the exported programs are tried on Linux, as judges run them")
    prefix = TOOLS / f"python-{VERSION}"
    install_from_conda(f"python={VERSION}", prefix)
    return [str(prefix / "bin/python3"), "-I", "-S"]
