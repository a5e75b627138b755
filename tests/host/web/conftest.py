"""Starting Python in a browser costs seconds, so each test here is one user's whole visit."""

from contextlib import ExitStack

import pytest

from support.cli import host
from support.web import WEB_SERIAL, App, file_server
from support.web_parts import parts_at_hand

PATH = "class/7b/"  # The site must work under any path.


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www") / PATH
    with parts_at_hand():
        done = host("web", "-o", folder, timeout=500)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def server(site):
    with file_server(site.parents[1]) as running:
        running.site_url = running.url + PATH
        yield running


@pytest.fixture
def visit(chromium, server):
    """Opens the app in a fresh browser profile. With a `board`, that is on its one serial port."""
    apps = []

    def open_app(address="", *, board=None, before=None, **settings):
        settings.setdefault("viewport", {"width": 1366, "height": 768})
        context = contexts.enter_context(chromium.new_context(**settings))
        if board:
            server.device = board.port
            context.add_init_script(path=WEB_SERIAL)
        apps.append(App(context.new_page()))
        if before:
            before(context)
        apps[-1].load(address if "//" in address else server.site_url + address)
        return apps[-1]

    with ExitStack() as contexts:
        yield open_app
    assert [error for app in apps for error in app.errors] == []
