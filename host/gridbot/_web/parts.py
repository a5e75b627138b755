"""The page's third-party parts, gathered once by npm and pip as the folder `pinned` lists them."""

import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from platformdirs import user_cache_path

from gridbot._errors import InputError

PINNED = Path(__file__).with_name("pinned")

_PIN_FILES = ("package.json", "package-lock.json", "requirements.txt")
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_NPM_INSTALL = ("ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund")
_PIP_DOWNLOAD = (
    "download",
    "--requirement=requirements.txt",
    "--dest=wheels",
    "--only-binary=:all:",
    "--no-deps",
    # These two describe the pinned Pyodide.
    "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
    # MarkupSafe has no wheel for that platform. It runs as plain Python from any other's.
    "--platform=win32",
)
_CLIENT_SECONDS = 600


class Parts:
    """A folder that `gather` has filled."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._packages = folder / "node_modules"

    def pyodide(self) -> dict[str, bytes]:
        return {name: (self._packages / "pyodide" / name).read_bytes() for name in _PYODIDE_FILES}

    def libraries(self) -> dict[str, bytes]:
        """The files of the Python libraries, by their paths."""
        files: dict[str, bytes] = {}
        for wheel in sorted(self._folder.glob("wheels/*.whl")):
            with ZipFile(wheel) as archive:
                files |= {name: archive.read(name) for name in archive.namelist()}
        return files

    def modules(self) -> dict[str, bytes]:
        """The libraries that the page imports, and theirs, by the names that they are imported as.

        Each begins with its licence, which asks to be passed on.
        """
        wanted = [name for name in _dependencies(PINNED) if name != "pyodide"]
        modules = {}
        while wanted:
            name = wanted.pop()
            if name not in modules:
                folder = self._packages / name
                licence = (folder / "LICENSE").read_bytes()
                exports = _manifest(folder)["exports"]
                source = (folder / exports.get(".", exports)["import"]).read_bytes()
                modules[name] = b"/*\n" + licence + b"*/\n" + source
                wanted += _dependencies(folder)
        return modules


def gather(progress: Callable[[str], None]) -> Parts:
    """The parts in the user's cache. Only the first call for these pins needs the network."""
    pins = b"".join((PINNED / name).read_bytes() for name in _PIN_FILES)
    folder = user_cache_path("gridbot") / f"web-{hashlib.sha256(pins).hexdigest()[:12]}"
    if not folder.is_dir():
        npm, pip = _clients()
        progress(f"Fetching Pyodide, CodeMirror and some Python libraries into {folder} (once) ...")
        try:
            _fill(folder, npm, pip)
        except OSError as error:
            raise InputError(
                f"{folder}: cannot save the page's libraries there: {error}."
            ) from None
    return Parts(folder)


def _clients() -> tuple[list[str], list[str]]:
    npm = shutil.which("npm")
    if npm is None:
        raise InputError(
            "npm is missing. It is needed once, to download the page's libraries."
            " Install Node.js, which includes npm, and run this again."
        )
    if find_spec("pip"):
        return [npm], [sys.executable, "-m", "pip"]
    if pip := shutil.which("pip3") or shutil.which("pip"):
        return [npm], [pip]
    raise InputError(
        "pip is missing. It is needed once, to download the page's Python libraries."
        f" Install it with: {sys.executable} -m ensurepip"
    )


def _fill(folder: Path, npm: list[str], pip: list[str]) -> None:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(shutil.copytree(PINNED, Path(scratch, "parts")))
        _run("npm", [*npm, *_NPM_INSTALL], draft)
        _run("pip", [*pip, *_PIP_DOWNLOAD], draft)
        if not folder.is_dir():  # Another gridbot may have been quicker.
            draft.rename(folder)


def _run(client: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_CLIENT_SECONDS,
            check=True,
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        last_lines = (error.stderr or b"").decode(errors="replace").strip().splitlines()[-8:]
        advice = f"{client} could not fetch the page's parts. Check the network, and try again."
        raise InputError("\n".join([advice, *last_lines])) from None


def _manifest(package: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((package / "package.json").read_bytes())
    return manifest


def _dependencies(package: Path) -> list[str]:
    return list(_manifest(package).get("dependencies", ()))
