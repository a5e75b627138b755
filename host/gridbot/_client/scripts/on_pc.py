"""Running a script in this process, where its `connect` gives the robot that it is run with."""

import contextlib
import io
import linecache
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from traceback import TracebackException
from types import CodeType, ModuleType
from typing import Any, TypeVar

import lazy_loader  # type: ignore[import-untyped]

import gridbot_core
from gridbot._client.preflight import Preflight
from gridbot._client.prompts import Output
from gridbot._client.scripts.source import Source, read_script
from gridbot._text import hints

# Given the port, the world and the beat in microseconds. None leaves it to `connect`.
Connect = Callable[[str, object, int, Preflight], Any]
Value = TypeVar("Value")

_OWN_FILES = (
    f"{Path(__file__).parents[2]}{os.sep}",
    f"{Path(gridbot_core.__file__).parent}{os.sep}",
    contextlib.__file__,
    lazy_loader.__file__,  # which raises for a name that gridbot lacks
    "<frozen importlib",
)
_MICROPYTHON_MODULES = (
    *("machine", "micropython", "rp2", "esp32", "neopixel", "network", "bluetooth", "framebuf"),
    *("utime", "uos", "urandom", "uasyncio", "XRPLib"),
)
_MICROPYTHON_TIME = ("'sleep_ms'", "'sleep_us'", "'ticks_")
_PRIVATE_MODULE = re.compile(r"^gridbot(_core)?\.[\w.]+\.(?=\w+(:|$))", re.MULTILINE)

# While a script runs, this is what `connect` calls in place of opening a port. It holds for every
# thread, since a script that is only being tried must never reach a real robot.
connect_overrides: list[Connect] = []


class _Stream(io.StringIO):
    def __init__(self, output: Output) -> None:
        super().__init__()
        self._output = with_present_stdout(output)

    def write(self, text: str, /) -> int:
        if text:
            self._output(text)
        return len(text)


def with_present_stdout(callback: Callable[[Value], object]) -> Callable[[Value], None]:
    """A callback of the caller's, made to print where it would if no script were running."""
    stdout = sys.stdout

    def call(value: Value) -> None:
        with redirect_stdout(stdout):
            callback(value)

    return call


def execute(source: Source, connect: Connect, output: Output | None) -> BaseException | None:
    """Run it as Python runs a file. Returns what it raised, unless that was a plain exit."""
    lines = source.text.splitlines(keepends=True)
    linecache.cache[source.name] = (len(source.text), None, lines, source.name)
    names = {"__name__": "__main__", "__file__": source.name}
    with _as_main(source, connect), redirect_stdout(_Stream(output) if output else sys.stdout):
        try:
            exec(source.code, names)  # noqa: S102
        except BaseException as error:  # noqa: BLE001 - it is the script's, and is reported
            return None if isinstance(error, SystemExit) and not error.code else error
    return None


def users_traceback(error: BaseException) -> str:
    """The traceback without gridbot's own lines."""
    whole = TracebackException.from_exception(error)
    part: TracebackException | None = whole
    while part:
        part.stack[:] = [each for each in part.stack if not each.filename.startswith(_OWN_FILES)]
        part = part.__cause__ or part.__context__
    text = _PRIVATE_MODULE.sub("", "".join(whole.format()))
    if _needs_micropython(error):
        text += f"Only MicroPython has that, and this script ran on the PC. {hints.ON_BOARD}\n"
    return text


def _needs_micropython(error: BaseException) -> bool:
    if isinstance(error, ModuleNotFoundError):
        return error.name in _MICROPYTHON_MODULES
    if isinstance(error, ImportError):
        return error.name == "time" and any(name in str(error) for name in _MICROPYTHON_TIME)
    is_of_time = isinstance(error, AttributeError) and error.obj is time
    return is_of_time and any(name in str(error) for name in _MICROPYTHON_TIME)


class _OwnModules:
    """Imports the modules of a script's folder, however they were saved, as a board gets them."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def holds(self, name: str, file: str | None) -> bool:
        """A package without an __init__.py has no file."""
        if self._folder is None:
            return False
        stem = self._folder.joinpath(*name.split("."))
        return file in (f"{stem}.py", str(stem / "__init__.py")) if file else stem.is_dir()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if not (spec and spec.origin and self.holds(name, spec.origin)):
            return None
        spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile(read_script(self.path).content, self.path, "exec", dont_inherit=True)


@contextmanager
def _as_main(source: Source, connect: Connect) -> Iterator[None]:
    arguments, sys.argv = sys.argv, [source.name]
    path, modules = sys.path[:], set(sys.modules)
    sys.path += [str(source.folder)] if source.folder else []
    own = _OwnModules(source.folder)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), own)
    connect_overrides.append(connect)
    try:
        yield
    finally:
        connect_overrides.pop()
        sys.argv, sys.path[:] = arguments, path
        sys.meta_path.remove(own)
        for name in set(sys.modules) - modules:
            # The next script may have another module of this name.
            if own.holds(name, getattr(sys.modules[name], "__file__", None)):
                del sys.modules[name]
