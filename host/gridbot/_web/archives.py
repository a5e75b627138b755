"""The zip files that the page unpacks into Pyodide."""

import io
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

BYTECODE = "gridbot_bytecode"  # a folder beside the packages

_PACKAGES = ("gridbot", "gridbot_boards", "gridbot_core", "gridbot_firmware")
_SUFFIXES = (".py", ".pyi", ".toml", ".txt", ".html", ".css", ".js")


def files_under(folder: Path, suffixes: tuple[str, ...]) -> dict[str, bytes]:
    """The content of the files with these endings, by their paths within the folder."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix in suffixes)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def gridbot_sources() -> dict[str, bytes]:
    """gridbot itself, just as it is installed here."""
    return {
        f"{package}/{name}": content
        for package in _PACKAGES
        for name, content in files_under(Path(str(files(package))), _SUFFIXES).items()
    }


def wheel_contents(wheels: Iterable[Path]) -> dict[str, bytes]:
    contents: dict[str, bytes] = {}
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            contents |= {name: archive.read(name) for name in archive.namelist()}
    return contents


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """The same contents give the same bytes, since no entry has a date."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
