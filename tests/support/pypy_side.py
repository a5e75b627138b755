"""The other end of support/pypy.py. Its workers last, so that their compiled code does too."""

import __future__

import multiprocessing
import pickle
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]


def get_code(loader, name):
    """As on MicroPython, annotations are not evaluated. Python 3.9 would fail at `int | None`."""
    path = loader.get_filename(name)
    return compile(loader.get_data(path), path, "exec", __future__.annotations.compiler_flag)


def main():
    SourceFileLoader.get_code = get_code
    sys.path += [str(ROOT / folder) for folder in ("firmware", "shared", "tests")]
    sys.modules["gridbot"] = ModuleType("gridbot")  # without the imports of its __init__.py
    sys.modules["gridbot"].__path__ = [str(ROOT / "host/gridbot")]
    with multiprocessing.get_context("fork").Pool() as pool:
        while sys.stdin.buffer.peek():
            function, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(pool.map(function, arguments, chunksize=1), sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
