"""host web: the server, the folder, and the parts that they need."""

import re
import shutil
import signal
import subprocess
from importlib import import_module
from importlib.metadata import requires
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from gridbot import InputError
from gridbot._flash import bundle
from gridbot._profiles import load_profile, shipped_profiles
from gridbot._web import BYTECODE, actions, parts
from gridbot._web.server import SiteServer
from gridbot._web.site import write_site
from support.cli import HOST
from support.installing import needs_posix
from support.micropython_board import wait_until
from support.web_parts import parts_at_hand

pytestmark = pytest.mark.timeout(900)  # the first may wait for the parts to be fetched

fetch = build_opener(ProxyHandler({})).open


@pytest.mark.thorough
def test_it_serves_the_same_site_that_it_writes_until_ctrl_c(site, tmp_path, monkeypatch):
    needs_posix("signals and a POSIX shell")
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    command = [*HOST, "web", "--listen", "0"]
    with parts_at_hand(), subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            wait_until(lambda: opened.exists() and opened.read_text() == url, "the browser")
            index = fetch(url + "?from=class", timeout=30).read()
            assert index == (site / "index.html").read_bytes()
            script = re.search(rb'type="module" src="(.*?)"', index)[1].decode()
            assert fetch(url + script, timeout=30).headers["Content-Type"] == "text/javascript"
            with pytest.raises(HTTPError, match="404"):
                fetch(url + "no-such-file", timeout=30)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


def test_the_site_has_compiled_each_module_that_any_board_may_need(site):
    with ZipFile(next(site.glob("*/runtime/gridbot.zip"))) as archive:
        compiled = set(archive.namelist())
    for profile in map(load_profile, shipped_profiles()):
        needed = bundle.sources(profile.for_board(), wifi=True)
        assert {f"{BYTECODE}/{bundle.compiled_name(name)}" for name in needed} <= compiled


def test_every_action_that_the_page_names_exists(site):
    folder = Path(actions.__file__).parent
    pages = [site / "index.html", *folder.parent.glob("page/**/*.js")]
    text = "".join(path.read_text(encoding="utf-8") for path in pages)
    modules = "|".join(path.stem for path in folder.glob("*.py"))
    names = set(re.findall(rf'"({modules})\.(?!(?:js|html|py|css)")(\w+)"', text))
    assert len(names) > 25
    for module, function in names:
        assert callable(getattr(import_module(f"{actions.__name__}.{module}"), function))


def test_a_port_that_is_taken_is_named():
    with SiteServer({}, 0) as first, pytest.raises(InputError, match=f"port {first.server_port}"):
        SiteServer({}, first.server_port)


def test_a_new_site_replaces_the_old_and_nothing_else(site, tmp_path):
    for name in ("index.html", "service-worker.js"):
        shutil.copy(site / name, tmp_path)
    (tmp_path / "gridbot-0123456789ab").mkdir()
    (tmp_path / "gridbot-lessons").mkdir()
    write_site({"gridbot-ba9876543210/main.js": b"", "index.html": b"our school"}, tmp_path)
    folders = sorted(path.name for path in tmp_path.iterdir() if path.is_dir())
    assert folders == ["gridbot-ba9876543210", "gridbot-lessons"]

    with pytest.raises(InputError, match=r"index\.html is not gridbot's"):
        write_site({"index.html": b"gridbot"}, tmp_path)
    assert (tmp_path / "index.html").read_bytes() == b"our school"
    with pytest.raises(InputError, match="cannot write the site there"):
        write_site({"index.html": b""}, tmp_path / "index.html")


@pytest.mark.parametrize(
    ("npm", "has_pip", "complaint"),
    [
        (None, True, "npm is missing"),
        ("exit 0", False, "pip is missing"),
        ("echo no route >&2; exit 1", True, "npm could not fetch .*\nno route"),
    ],
)
def test_a_client_that_is_missing_or_fails_is_named(tmp_path, monkeypatch, npm, has_pip, complaint):
    if npm:
        needs_posix("a POSIX shell")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(parts, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(parts, "find_spec", lambda name: has_pip)
    if npm:
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "npm").chmod(0o755)
    with pytest.raises(InputError, match=complaint):
        parts.gather(print)
    assert list(tmp_path.glob("cache/*")) == []


def test_every_dependency_is_pinned_for_the_page_or_is_for_the_pc_alone():
    for_the_pc = {"click", "mpremote", "mpy-cross", "platformdirs", "psutil", "pyserial", "rich"}
    needed = {re.match(r"[\w-]+", line)[0] for line in requires("gridbot") if "extra" not in line}
    pinned = re.findall(
        r"^([\w-]+)==", (parts.PINNED / "requirements.txt").read_text(), re.MULTILINE
    )
    assert needed - for_the_pc - set(pinned) == set()
