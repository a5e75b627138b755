"""Windows' own CPython under Wine, with this working tree installed in it on first use.

As a program, it is `dev.py windows`.
"""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement

from support.cli import ROOT
from support.installing import TOOLS, install_from_conda, install_lock, require_programs
from support.web_parts import CACHE, parts_at_hand

VERSION = "3.11"  # 3.12 does not start under Wine 8
PREFIX = TOOLS / "wine"
BASE_PYTHON = TOOLS / f"windows-python-{VERSION}/python.exe"
VENV = ROOT / ".venv/windows"
PYTHON = VENV / "Scripts/python.exe"
HOST = VENV / "Scripts/host.exe"

# What `--short` runs, of tests/windows and of the other tests.
SHORT_FROM_LINUX = ["-k", "com_port or keys"]
SHORT_UNDER_WINE = [
    "tests/host/judge/test_on_every_system.py",
    "tests/test_docs.py::test_the_commands_and_snippets_do_what_the_page_shows[5-first-script.md]",
]

_MARKERS = {"sys_platform": "win32", "platform_machine": "AMD64"}
_ONLY_FOR_LINT = ("import-linter", "mypy", "ruff", "types-")
_ALSO = (
    "colorama",  # pip reads markers as Linux does, and would miss it
    "editables",
    "pip",
    "pydantic==2.7.0",  # later wheels need bcryptprimitives.dll, which Wine 8 lacks
)
_PORT_LISTING = Path(__file__).with_name("wine_side") / "list_ports_windows.py"
_LOCAL_APP_DATA = PREFIX / "drive_c/local"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def environment():
    # Without CI, a test whose browser or compiler is missing there is skipped.
    left_out = ("CI", "PYTHON", "PYTEST", "VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if not name.startswith(left_out)} | {
        "WINEPREFIX": str(PREFIX.resolve()),
        "WINEPATH": windows_path(PYTHON.parent),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": windows_path(_LOCAL_APP_DATA),  # for platformdirs
        "LC_ALL": "C.UTF-8",  # for the names of files. The code pages are 1252 and 437.
    }


def run(*command, cwd=None, timeout=100, **variables):
    """The finished process, with its output as text."""
    return _run(["wine", *command], env=environment() | variables, cwd=cwd, timeout=timeout)


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"])
    needed = (each for each in listed if not each.marker or each.marker.evaluate(_MARKERS))
    return [*(f"{each.name}{each.specifier}" for each in needed), *_ALSO]


def pip(verb, *args):
    """This system's pip, for Windows' wheels. It is many times quicker than one under Wine."""
    windows = "--platform=win_amd64", f"--python-version={VERSION}", "--only-binary=:all:"
    _check(_run([sys.executable, "-m", "pip", verb, *windows, *args], timeout=600))


@functools.cache
def install():
    packages = [each for each in requirements() if not each.startswith(_ONLY_FOR_LINT)]
    wanted = hashlib.sha256(repr((packages, ROOT, _PORT_LISTING.read_text())).encode()).hexdigest()
    stamp = VENV / "installed"
    with install_lock("wine"):
        is_current = stamp.exists() and stamp.read_text() == wanted
        with ThreadPoolExecutor() as pool:
            jobs = [
                pool.submit(_make_prefix),
                pool.submit(install_from_conda, f"python={VERSION}", BASE_PYTHON.parent, "win-64"),
            ]
            if not is_current:
                _install_packages(packages)
            for job in jobs:
                job.result()
        if not is_current:
            _check(run(BASE_PYTHON, "-m", "venv", "--without-pip", windows_path(VENV)))
            offline = "--no-index", "--no-deps", "--no-build-isolation"
            _check(run(PYTHON, "-m", "pip", "install", *offline, "--editable", windows_path(ROOT)))
            stamp.write_text(wanted)


def _make_prefix():
    require_programs("wine")
    if not (PREFIX / "installed").exists():
        _check(run("wineboot", "--init", timeout=300))
        _check(run("reg", "add", r"HKCU\Software\Wine", "/v", "Version", "/d", "win10", "/f"))
        (PREFIX / "installed").touch()
    # Wine's cmd cannot run npm, so the page's parts are those that were fetched on Linux.
    cache = _LOCAL_APP_DATA / "gridbot/gridbot/Cache"
    cache.parent.mkdir(parents=True, exist_ok=True)
    cache.unlink(missing_ok=True)
    cache.symlink_to(CACHE.resolve() / "gridbot")


def _install_packages(packages):
    shutil.rmtree(VENV, ignore_errors=True)
    site = VENV / "Lib/site-packages"
    pip("install", "--no-compile", "--target", site, *packages)
    shutil.copy(_PORT_LISTING, site / "serial/tools")
    # Wine calls a read that has timed out error 1460, where Windows calls it a success.
    ports = site / "serial/serialwin32.py"
    aborted = "win32.ERROR_OPERATION_ABORTED"
    ports.write_text(ports.read_text().replace(f"!= {aborted}:", f"not in ({aborted}, 1460):"))


def _run(command, **options):
    return subprocess.run(
        list(map(str, command)),
        input="",
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
        **options,
    )


def _check(done):
    assert done.returncode == 0, done.stdout + done.stderr


def _test_from_linux(*args):
    return subprocess.call([sys.executable, "-m", "pytest", "-q", "tests/windows", *args], cwd=ROOT)


def _test_under_wine(*args):
    # Through a pipe, since Windows' Python does not start with a Linux file as one of its streams.
    with subprocess.Popen(
        ["wine", PYTHON, "-m", "pytest", "-q", "-o", "cache_dir=.pytest_cache/windows", *args],
        env=environment(),
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as tests:
        while printed := tests.stdout.read1():
            sys.stdout.buffer.write(printed)
            sys.stdout.flush()
    return tests.returncode


def main(*args):
    if sys.platform != "linux":
        return "This runs Wine on Linux. On Windows itself, use: py dev.py test"
    install()
    if args == ("--install",):
        return 0
    if args == ("--short",):
        return _test_from_linux(*SHORT_FROM_LINUX) | _test_under_wine(*SHORT_UNDER_WINE)
    with parts_at_hand():
        if args:
            return _test_under_wine(*args)
        everything = "-n", "2", "--dist", "worksteal", "-m", "not thorough"
        return _test_from_linux() | _test_under_wine(*everything)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
