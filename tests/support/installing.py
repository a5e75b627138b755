"""Installing what the tests need into .tools, on first use."""

import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import pytest

from support.cli import ROOT

TOOLS = ROOT / ".tools"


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


def install_from_conda(package: str, prefix: Path) -> None:
    """Put a package of conda-forge, such as "python=3.8", in `prefix`, unless it is there."""
    with install_lock(prefix.name):
        if not (prefix / "installed").exists():
            asyncio.run(_solve_and_install(package, prefix))
            (prefix / "installed").touch()


async def _solve_and_install(package: str, prefix: Path) -> None:
    import rattler
    from rattler.exceptions import SolverError

    system = rattler.VirtualPackage.detect()
    try:
        records = await rattler.solve(["conda-forge"], [package], virtual_packages=system)
    except SolverError as error:
        unavailable(f"conda-forge has no {package} for this system: {error}")
    await rattler.install(records, prefix, show_progress=False)
