"""The site: every file that a browser may ask for.

All but index.html and the service worker are in a folder that is named after its content. So a
browser never mixes the files of two versions, whatever a server says about caching.
"""

import base64
import hashlib
import io
import json
import os
import re
import shutil
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from gridbot._errors import InputError
from gridbot._flash.bundle import sources
from gridbot._flash.compiler import compile_modules
from gridbot._render.templates import render
from gridbot._text.files import require_ours
from gridbot._web import BYTECODE, markup
from gridbot._web.parts import Parts, gather

Site = dict[str, bytes]  # by path

INDEX = "index.html"

_PAGE = Path(__file__).with_name("page")
_PLAYER = Path(__file__).parents[1] / "_render" / "pictures" / "player"
_PACKAGES = ("gridbot", "gridbot_boards", "gridbot_core", "gridbot_firmware")
_PACKAGE_SUFFIXES = (".py", ".pyi", ".toml", ".txt", ".html", ".css", ".js")
_SERVICE_WORKER = "service-worker.js"
_SIGNATURES = {
    INDEX: b'<meta name="generator" content="gridbot',
    _SERVICE_WORKER: b"const OURS = `gridbot",
}
_VERSION_FOLDER = re.compile(r"gridbot-[0-9a-f]{12}")


def build_site(examples: Path, progress: Callable[[str], None]) -> Site:
    parts = gather(progress)
    runtime, modules = _runtime(parts, progress), parts.modules()
    files = _files_under(_PAGE, (".js", ".css", ".svg"))
    files |= _in_folder("player", _files_under(_PLAYER, (".js", ".css")))
    files |= _in_folder("runtime", runtime)
    files |= {_module_path(name): module for name, module in modules.items()}
    worker = files.pop(_SERVICE_WORKER)

    folder = f"gridbot-{_digest(*files.values(), worker)}"
    imports = {name: f"./{folder}/{_module_path(name)}" for name in modules}
    import_map = json.dumps({"imports": imports | {"player/": f"./{folder}/player/"}})
    index = render(
        f"_web/page/{INDEX}",
        **markup.contents(examples),
        sections=sorted(path.name for path in _PAGE.glob("sections/*.html")),
        folder=folder,
        import_map=import_map,
        import_map_hash=_script_hash(import_map.encode()),
        sandbox_hash=_script_hash(files["python/sandbox-frame.js"]),
        runtime={name: len(content) for name, content in runtime.items()},
    )
    site = _in_folder(folder, files)
    listing = {"version": _digest(index.encode()), "files": [INDEX, *site]}
    worker = worker.replace(b'"SITE"', json.dumps(json.dumps(listing)).encode())
    # The index comes last, so that a folder which is being written never names missing files.
    return site | {_SERVICE_WORKER: worker, INDEX: index.encode()}


def write_site(site: Site, folder: Path) -> None:
    """Write the site into a folder, in place of an older one. Other files there are kept."""
    for name, signature in _SIGNATURES.items():
        require_ours(folder / name, signature)
    try:
        for name, content in site.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        current = {name.partition("/")[0] for name in site}
        for name in set(os.listdir(folder)) - current:
            if _VERSION_FOLDER.fullmatch(name):
                shutil.rmtree(folder / name)
    except OSError as error:
        raise InputError(f"{folder}: cannot write the site there: {error.strerror}.") from None


def _runtime(parts: Parts, progress: Callable[[str], None]) -> Site:
    """What every Python worker starts from."""
    gridbot: Site = {}
    for package in _PACKAGES:
        installed = Path(str(resources.files(package)))
        gridbot |= _in_folder(package, _files_under(installed, _PACKAGE_SUFFIXES))
    try:
        gridbot |= _in_folder(BYTECODE, compile_modules(sources(), line_numbers=False))
    except OSError as error:
        progress(f"mpy-cross did not run ({error}), so boards will get the firmware as source.")
    archives = {"gridbot.zip": _zipped(gridbot), "libraries.zip": _zipped(parts.libraries())}
    return parts.pyodide() | archives


def _files_under(folder: Path, suffixes: tuple[str, ...]) -> Site:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in suffixes)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _zipped(files: Site) -> bytes:
    """The same files give the same bytes, since no entry has a date."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _module_path(module: str) -> str:
    return f"libraries/{module.removeprefix('@').replace('/', '-')}.js"


def _in_folder(folder: str, files: Site) -> Site:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def _script_hash(script: bytes) -> str:
    """How a Content Security Policy names an inline script. HTML reads every line end as LF."""
    digest = hashlib.sha256(script.replace(b"\r\n", b"\n")).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"
