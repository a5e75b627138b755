"""The compilers that the judge's tests need: found, or else installed on first use."""

import os
import shutil
import subprocess

from support.installing import install_lock, unavailable

DEBIAN_PACKAGES = {
    "gcc": "build-essential",
    "g++": "build-essential",
    "javac": "default-jdk-headless",
    "fpc": "fp-compiler",
}
INSTALL_SECONDS = 240


def require(*compilers):
    if not all(map(shutil.which, compilers)) and shutil.which("apt-get") and os.geteuid() == 0:
        _install()
    if missing := [name for name in compilers if not shutil.which(name)]:
        unavailable(f"not installed: {', '.join(missing)}")


def _install():
    with install_lock("compilers"):
        packages = {package for name, package in DEBIAN_PACKAGES.items() if not shutil.which(name)}
        if packages:
            _apt("update")
            _apt("install", "-y", "--no-install-recommends", *sorted(packages))


def _apt(*words):
    subprocess.run(
        ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", *words],
        env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
        stdin=subprocess.DEVNULL,
        timeout=INSTALL_SECONDS,
        check=False,
    )
