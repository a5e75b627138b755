"""What the tests of flashing share."""

import pytest

import gridbot
from gridbot import BoardError
from gridbot._flash.bundle import POINTER
from gridbot._transports.base import BAUD
from gridbot._transports.serial_port import SerialTransport
from support.micropython_image import firmware_files, read_image
from support.usb import Usb

IDLING = "import time\nwhile True: time.sleep_ms(5)\n"


def posing_as(machine="Raspberry Pi Pico with RP2040", **implementation):
    """Set-up that makes the unix port describe itself as another interpreter."""
    facts = {"name": "micropython", "version": (1, 29, 0), "_mpy": 0x1306} | implementation
    return f"""
import os, sys
class Facts:
    def __init__(self, real=None, **facts):
        self._real = real
        for name in facts: setattr(self, name, facts[name])
    def __getattr__(self, name): return getattr(self._real, name)
sys.modules["os"] = Facts(os, uname=lambda: Facts(machine={machine!r}))
sys.modules["sys"] = Facts(sys, implementation=Facts(**{facts!r}))
"""


def open_transport(port):
    return SerialTransport(port, BAUD)


def flash(port, **options):
    said = []
    return gridbot.flash(port, progress=said.append, **options), "\n".join(said)


def refusal(port, kind=BoardError, **options):
    with pytest.raises(kind) as caught:
        gridbot.flash(port, **options)
    return str(caught.value)


def slot_of(board):
    files = read_image(board.image)
    prefix = files[POINTER].decode() + "/"
    return {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}


def info(port):
    with gridbot.connect(port) as connected:
        return connected.info


@pytest.fixture(autouse=True)
def usb(monkeypatch, tmp_path):
    return Usb(monkeypatch, tmp_path)


@pytest.fixture(autouse=True)
def compiled_once(monkeypatch):
    monkeypatch.setattr(
        "gridbot._flash.flash.compile_modules",
        lambda _, line_numbers: firmware_files(True, line_numbers=line_numbers),
    )
