"""Installing what the tests need into .tools, on first use."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import pytest

from support.cli import ROOT

TOOLS = ROOT / ".tools"
DEBIAN_PACKAGES = {
    "gcc": ["build-essential"],
    "g++": ["build-essential"],
    "javac": ["default-jdk-headless"],
    "fpc": ["fp-compiler"],
    "wine": ["wine", "wine64"],
}
APT_SECONDS = 240
UNDER_WINE = sys.platform == "win32" and "WINEPREFIX" in os.environ


def needs_posix(part: str) -> None:
    """Skip the test on Windows. Whatever gives a test such a part calls this, or else the test."""
    if os.name != "posix":
        pytest.skip(f"needs {part}, which Windows lacks", allow_module_level=True)


def unavailable(reason: str) -> NoReturn:
    """Skip the test, except in CI, where no test may be left out."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@contextmanager
def install_lock(name: str) -> Iterator[None]:
    """One test process installs, and the others wait. On Windows it locks nothing."""
    TOOLS.mkdir(exist_ok=True)
    with open(TOOLS / f"{name}.lock", "w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def require_programs(*names: str) -> None:
    """Those that are missing are installed, if this is root on Debian or its like."""
    if not all(map(shutil.which, names)):
        with install_lock("apt"):
            missing = [name for name in names if not shutil.which(name)]
            install_from_apt(*sorted({each for name in missing for each in DEBIAN_PACKAGES[name]}))
    if missing := [name for name in names if not shutil.which(name)]:
        unavailable(f"not installed: {', '.join(missing)}")


def install_from_apt(*packages: str) -> None:
    """Does nothing unless this is root on Debian or its like. The caller sees what has come."""
    if packages and shutil.which("apt-get") and os.geteuid() == 0:
        for words in (["update"], ["install", "-y", "--no-install-recommends", *packages]):
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", *words],
                    env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
                    stdin=subprocess.DEVNULL,
                    timeout=APT_SECONDS,
                    check=False,
                )


def install_from_conda(package: str, prefix: Path, platform: str | None = None) -> None:
    """Put a package of conda-forge, such as "python=3.8", in `prefix`, unless it is there.

    A `platform`, such as "win-64", asks for another system's build.
    """
    with install_lock(prefix.name):
        if not (prefix / "installed").exists():
            # In a thread, since Playwright may be running its own event loop in this one.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _solve_and_install(package, prefix, platform)).result()
            (prefix / "installed").touch()


async def _solve_and_install(package: str, prefix: Path, platform: str | None) -> None:
    import rattler
    from rattler.exceptions import SolverError

    subdir = rattler.Subdir(platform) if platform else rattler.Subdir.current()
    system = [] if platform else rattler.VirtualPackage.detect()
    try:
        records = await rattler.solve(
            ["conda-forge"], [package], platforms=[subdir, "noarch"], virtual_packages=system
        )
    except SolverError as error:
        unavailable(f"conda-forge has no {package} for {subdir}: {error}")
    await rattler.install(records, prefix, platform=subdir, show_progress=False)
