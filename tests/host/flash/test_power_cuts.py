"""The power fails after each write to the flash chip in turn.

One install is recorded, and every prefix of its writes is then booted. The firmware here is a
small one that says which files it is made of, behind the real main.py.
"""

import random

import pytest

from gridbot._flash.bundle import ARCHIVE_READER, MAIN, POINTER, PROFILE, main_script
from gridbot._flash.line import Line, Patience
from gridbot._flash.repl import Repl, raw_paste
from gridbot._flash.slots import Slots
from support.flashing import open_transport
from support.micropython_board import MicroPythonBoard
from support.micropython_image import firmware_files, read_image, slot_files, write_image

START = """\
import gridbot_core, gridbot_firmware
from gridbot_firmware import same
def main():
    profile = open(gridbot_firmware.__file__.rsplit("/", 2)[0] + "/gridbot_profile.json").read()
    print("booted", "{age}", gridbot_core.AGE, profile)
"""
OWN_MAIN = b"print('booted old old old')"


def modules(age):
    texts = {
        "gridbot_core/__init__.py": f"{'#' * 1500}\nAGE = '{age}'",
        "gridbot_firmware/__init__.py": "",
        "gridbot_firmware/same.py": "pass",
        f"gridbot_firmware/only_{age}.py": f"'{random.Random(age).randbytes(3000).hex()}'",
        "gridbot_firmware/start.py": START.format(age=age),
    }
    return {name: text.encode() for name, text in texts.items()}


def for_an_archive(age):
    """The first lines of the real packages lead to it."""
    real, core = firmware_files(compiled=False), "gridbot_core/__init__.py"
    own = modules(age)
    return own | {ARCHIVE_READER: real[ARCHIVE_READER], core: real[core] + own[core]}


def loose(age, slot):
    """As mip and the first releases leave them."""
    return {f"{slot}/{name}": data for name, data in (modules(age) | {PROFILE: age}).items()}


IN_B = {MAIN: main_script(), POINTER: "gridbot/b", f"gridbot/b/{PROFILE}": "old"}
BEFORE = {
    "a user's own program": lambda: {MAIN: OWN_MAIN},
    "installed by mip": lambda: loose("old", "lib") | {MAIN: main_script(), POINTER: "lib\n"},
    "flashed by releases": lambda: loose("old", "gridbot/b") | loose("older", "gridbot/a") | IN_B,
    "flashed": lambda: slot_files(for_an_archive("old"), "gridbot/b/") | IN_B,
}


def install(board):
    with Repl(Line(open_transport(board.port)), raw_paste, Patience()) as repl:
        Slots(repl, lambda _: None).install(for_an_archive("new"), b"new")


def booted(board):
    board.wait_for(b">>> ")
    return bytes(board.output).partition(b"MicroPython")[0].decode().strip()


def cuts(image, journal):
    """Changes `image` to each state in turn, and yields."""
    with open(image, "r+b", buffering=0) as chip:
        for line in journal.read_text().splitlines():
            offset, data = line.split()
            chip.seek(int(offset))
            chip.write(bytes.fromhex(data))
            yield


@pytest.mark.parametrize("before", BEFORE)
@pytest.mark.thorough
def test_cut_after_any_write_it_boots_the_old_or_the_new_and_flashes_again(tmp_path, before):
    before = BEFORE[before]()
    image = write_image(tmp_path / "image", before | {"gridbot/data/program": "kept"})
    with MicroPythonBoard(tmp_path, image=image) as board:
        board.journal = tmp_path / "journal"
        install(board)

    states = []
    for _ in cuts(image, tmp_path / "journal"):
        files = read_image(image)
        if states and files == states[-1][0]:
            continue  # littlefs has not committed the write yet
        with MicroPythonBoard(tmp_path, image=image) as board:
            states.append((files, booted(board)))
            install(board)
            board.power_off()
            board.output.clear()
            board.power_on()
            assert booted(board) == "booted new new new"
        after = read_image(board.image)
        assert after["gridbot/data/program"] == b"kept"
        kept = [data for name, data in after.items() if name.startswith("main_user")]
        assert kept == ([OWN_MAIN] if before[MAIN] == OWN_MAIN else [])

    boots = [boot for _, boot in states]
    assert len(boots) > 10
    assert set(boots) == {"booted old old old", "booted new new new"}
    assert boots == sorted(boots, reverse=True)  # never back to the old
