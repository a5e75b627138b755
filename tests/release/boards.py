"""Boards as the release leaves them, on real MicroPython."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

import gridbot
from gridbot_core import versions
from support.micropython_image import PICO_W_BLOCKS, firmware_image, write_image

RECORDED = Path(__file__).with_name("recorded")
CLUB = RECORDED / "club.toml"
BUTTON = 14

LATER_RELEASES = sorted(RECORDED.parent.glob("recorded-*"))
each_release = pytest.mark.parametrize(
    "release", [RECORDED, *LATER_RELEASES], ids=lambda folder: folder.name
)
each_later_release = pytest.mark.parametrize(
    "release", LATER_RELEASES, ids=lambda folder: folder.name
)


def has_another_protocol(release):
    """Then today's PC can only stop its firmware."""
    return recorded("versions", release)["PROTOCOL"] != versions.PROTOCOL


def assert_released_firmware_starts(release, connect):
    if has_another_protocol(release):
        with pytest.raises(gridbot.BoardError, match="with protocol"):
            connect()
    else:
        with connect() as board:
            assert board.info.profile == "club"


# A Pico whose motor pins lead nowhere. Its button is down while the file BUTTON_FILE holds a 0.
_SETUP = """
import os, sys
button = open(BUTTON_FILE, "rb")
class Pin(machine.Pin):
    def __init__(self, name, *settings, **named):
        super().__init__(name, *settings, **named)
        self.name = name
    def value(self, level=None):
        if self.name != BUTTON:
            return super().value(level)
        button.seek(0)
        return int(button.read(1) != b"0")
class Unconnected:
    PERIODIC = ONE_SHOT = 0
    def __init__(self, *_, **__): pass
    init = deinit = duty_u16 = freq = __init__
class Os:
    machine = "Raspberry Pi Pico with RP2040"
    def uname(self): return self
    def __getattr__(self, name): return getattr(os, name)
machine.Pin, machine.PWM, machine.Timer = Pin, Unconnected, Unconnected
sys.modules["os"] = Os()
"""


def recorded(name, release=RECORDED):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def write_recorded(name, table, release=RECORDED):
    """One entry to a line."""
    if isinstance(table, dict):
        rows = [f"{json.dumps(key)}: {json.dumps(table[key], sort_keys=True)}" for key in table]
        text = "{\n" + ",\n".join(rows) + "\n}\n"
    else:
        text = "[\n" + ",\n".join(map(json.dumps, table)) + "\n]\n"
    (release / f"{name}.json").write_text(text, encoding="utf-8")


def pico_setup(folder):
    """The `setup` of a board. Writing 0 to the file `button` in `folder` presses its button."""
    button = Path(folder, "button")
    button.write_text("1")
    return f"BUTTON, BUTTON_FILE = {BUTTON}, {str(button)!r}" + _SETUP


def released_files(release=RECORDED):
    with zipfile.ZipFile(release / "board.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def users_data():
    files = released_files()
    return {name: files[name] for name in files if name.startswith("gridbot/data/")}


def released_image(folder, release=RECORDED, blocks=PICO_W_BLOCKS):
    """On the smallest flash, unless another is asked for."""
    return write_image(Path(folder, "released.img"), released_files(release), blocks)


def upgraded_image(folder):
    """The first release's profile and data, under today's firmware."""
    profile = json.loads(released_files()["lib/gridbot_profile.json"])
    return write_image(shutil.copy(firmware_image(profile), folder), users_data())
