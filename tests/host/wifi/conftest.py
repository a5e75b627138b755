import pytest

from support.flashing import compiled_once, usb  # noqa: F401 - fixtures for every test here
from support.wifi import paired_board


@pytest.fixture(autouse=True)
def config(monkeypatch, tmp_path):
    """This PC's configuration folder."""
    monkeypatch.setenv("GRIDBOT_CONFIG", str(tmp_path / "config"))
    return tmp_path / "config"


@pytest.fixture
def robot(make_board, tmp_path):
    """Starts a paired robot of that name on real MicroPython."""
    return lambda name="ada": paired_board(make_board, tmp_path / f"{name}.img", name)
