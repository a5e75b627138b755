"""A real Chromium for the tests of the replay: found, or else installed on first use."""

import functools
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from support.installing import UNDER_WINE, install_from_apt, install_lock, unavailable

SETTING = "GRIDBOT_CHROMIUM"  # names the browser's executable
NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
)
PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
INSTALL_SECONDS = 240


class NoBrowserError(Exception):
    pass


def find():
    if os.environ.get(SETTING):
        return os.environ[SETTING]
    found = (*map(shutil.which, NAMES), *(place for place in PLACES if Path(place).exists()))
    return next(filter(None, found), None)


@functools.cache
def executable():
    """The browser's path, or None for Playwright's own build."""
    if UNDER_WINE:
        raise NoBrowserError("Playwright does not start under Wine 8.")
    with install_lock("chromium"):
        if find() is None:
            install_from_apt("chromium-headless-shell")  # the least that runs a page; only Debian's
        if find() is None:
            _run(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium")
        return find()


def install_early():
    """Start the install, if one is needed, while other tests run."""

    def install():
        with suppress(NoBrowserError):  # the tests that need it will say so
            executable()

    if find() is None:
        threading.Thread(target=install, name="browser install").start()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    try:
        path = executable()
    except NoBrowserError as error:
        unavailable(f"no Chromium: install one, or name it in {SETTING}. {error}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


def _run(*command):
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=INSTALL_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise NoBrowserError(str(error)) from None
    if done.returncode:
        raise NoBrowserError(f"{' '.join(command)} failed: {(done.stdout + done.stderr)[-1000:]}")
