"""These tests run on Linux, which gives Windows' Python a real MicroPython and a terminal."""

import os

import pytest

from support import wine

COM_PORT = f"COM{os.getpid()}"  # one for each test process, since they share Wine's devices


@pytest.fixture(autouse=True, scope="session")
def installed():
    wine.install()


@pytest.fixture
def com_port():
    """Makes a board's pseudo-terminal a COM port, and gives its name."""
    link = wine.PREFIX / "dosdevices" / COM_PORT.lower()

    def plug_in(board):
        link.symlink_to(board.port)
        return COM_PORT

    yield plug_in
    link.unlink(missing_ok=True)
