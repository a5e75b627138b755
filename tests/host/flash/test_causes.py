"""A flash ends, and names the true cause, whatever else is on the board or the port."""

import json
import os
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

import gridbot
from gridbot import BoardError
from gridbot._flash import finding, repl
from gridbot._flash.bundle import MAIN, main_script
from support.flashing import IDLING, flash, info, posing_as, refusal
from support.installing import needs_posix
from support.micropython_board import FLASH_BYTES
from support.micropython_image import read_image, write_image

POLOLU = "Pololu 3pi+ 2040 Robot with RP2040"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("gridbot._flash.line.SECONDS", 6)
    monkeypatch.setattr(repl, "EXCHANGE_SECONDS", 2)
    monkeypatch.setattr(repl, "INTERRUPT_SECONDS", 0.4)


@contextmanager
def repeating(action):
    done = threading.Event()

    def repeat():
        while not done.wait(0.02):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_port_that_keeps_printing_is_quoted(impatient):
    needs_posix("a pseudo-terminal")
    import tty

    near, far = os.openpty()
    tty.setraw(far)
    os.set_blocking(near, False)

    def chatter():
        with suppress(BlockingIOError):
            os.write(near, b"\x1b[2Jtemperature 21.5\r\n")

    with repeating(chatter):
        message = refusal(os.ttyname(far))
    os.close(near)
    os.close(far)
    assert "no answer from MicroPython" in message
    assert "temperature 21.5" in message
    assert "\x1b" not in message


@pytest.mark.parametrize("after", [b"sys.implementation", b"'wb')\nw="])
def test_a_board_that_stops_answering_and_keeps_printing_is_given_up(board_with, impatient, after):
    board = board_with()

    def hang(data):
        if after in data:
            board.to_board = lambda _: b""
            hung.set()
        return data

    hung = threading.Event()
    board.to_board = hang
    with repeating(lambda: hung.is_set() and board.print(b"tick\r\n")):
        message = refusal(board.port, board="esp32")
    assert "keeps printing ('tick')" in message


def test_a_slow_boot_py_is_waited_for(board_with, monkeypatch):
    monkeypatch.setattr(repl, "BOOT_SECONDS", 0.2)
    board = board_with({"boot.py": "import time\ntime.sleep(1)"})
    done, said = flash(board.port, board="esp32")
    assert (done.profile, "boot.py is slow" in said) == ("esp32", True)


def test_a_boot_py_that_never_ends_is_named(board_with, monkeypatch):
    monkeypatch.setattr("gridbot._flash.line.SECONDS", 6)
    board = board_with()
    board.on_reset = lambda: write_image(board.image, {"boot.py": IDLING})
    message = refusal(board.port)
    assert "installed" in message
    assert "boot.py takes too long" in message
    assert "cable" not in message


def test_a_boot_py_that_fails_is_named(board_with):
    message = refusal(board_with({"boot.py": "import wlan_secrets"}).port)
    assert "boot.py fails" in message
    assert "wlan_secrets" in message


def test_files_named_like_micropythons_modules_do_not_stop_a_flash(board_with):
    files = dict.fromkeys(("os.py", "time.py", "lib/hashlib.py", "random.py"), "mine = 1")
    board = board_with(files | {"boot.py": "import hashlib, time"})
    assert flash(board.port, board="esp32")[0].profile == "esp32"
    assert read_image(board.image)["random.py"] == b"mine = 1"


def test_a_file_in_the_place_of_gridbots_folder_is_named_and_kept(board_with):
    board = board_with({"gridbot": "mine"}, flashed=None)
    assert "a file named gridbot" in refusal(board.port)
    assert read_image(board.image)["gridbot"] == b"mine"


def test_a_main_py_saved_over_gridbots_is_reported_once(board_with):
    board = board_with()
    assert "disabled" not in flash(board.port)[1]
    board.mpremote("exec", "with open('main.py', 'w') as file: file.write('print(1)')")
    with pytest.raises(BoardError, match=r"main\.py is not gridbot's.*XRPCode"):
        info(board.port)
    said = flash(board.port)[1]
    assert "gridbot was disabled" in said
    assert "XRPCode" in said
    assert read_image(board.image)[MAIN] == main_script()
    assert "disabled" not in flash(board.port)[1]


def test_a_3pi_with_its_factory_micropython_is_told_of_button_b(make_board):
    message = refusal(make_board(setup=posing_as(POLOLU, version=(1, 22, 1))).port)
    assert "1.22.1" in message
    assert "button B" in message
    assert "https://micropython.org/download/POLOLU_3PI_2040_ROBOT/" in message


@pytest.mark.parametrize("folder", ["MicroPython", "E/pololu_3pi_2040_robot"])
def test_a_3pi_is_not_written_to_until_its_drive_is_ejected(board_with, usb, folder):
    board = board_with({"main_menu.py": ""}, setup=posing_as(POLOLU))
    (usb.media / "PHOTOS").mkdir()
    (usb.media / folder).mkdir(parents=True)
    before = board.image.read_bytes()
    assert "Eject that drive" in refusal(board.port, board="esp32")
    assert board.image.read_bytes() == before
    assert info(board.port).profile == "pico"

    os.removedirs(usb.media / folder)
    done, said = flash(board.port, board="esp32")
    assert done.profile == "esp32"
    assert "main_menu.py" in said


@pytest.mark.parametrize(
    "write",
    [
        lambda board: board.store_sapper([("N", 1)]),
        lambda board: board.store_script("print(1)", "one.py"),
        lambda board: board.run_script("print(1)", "one.py", on_board=True, output=print),
        lambda board: board.request("calibrate 1000000 1000000 1000000"),
    ],
    ids=["program", "script", "on-board", "calibration"],
)
def test_nothing_is_stored_while_the_boards_drive_is_mounted(board_with, usb, write):
    board = board_with()
    (usb.media / "E/lib").mkdir(parents=True)
    (usb.media / "E/lib/gridbot_slot.txt").touch()
    with gridbot.connect(board.port) as robot:
        before = board.image.read_bytes()
        with pytest.raises(BoardError, match="Eject that drive"):
            write(robot)
        assert board.image.read_bytes() == before
        assert robot.go("N")

        (usb.media / "E/lib/gridbot_slot.txt").unlink()
        robot.store_sapper([("N", 1)])
        assert board.image.read_bytes() != before


def test_any_boards_drive_is_known_by_its_size(board_with, usb, monkeypatch):
    board = board_with()
    (usb.media / "PYBFLASH").mkdir()
    monkeypatch.setattr(finding.os.path, "ismount", lambda _: True)
    flash(board.port)
    monkeypatch.setattr(finding.shutil, "disk_usage", lambda _: SimpleNamespace(total=FLASH_BYTES))
    assert "PYBFLASH" in refusal(board.port)


# Pins as an RP2 has them: they outlive a soft reset, since their state is in a file on the PC.
LASTING_PINS = """
import json
states = open(STATES, "r+")
def change(number, *state):
    states.seek(0, 2)
    states.write(json.dumps([number] + list(state)) + "\\n")
    states.flush()
def state_of(number):
    states.seek(0)
    found = [row for row in map(json.loads, states.read().splitlines()) if row[0] == number]
    return found[-1][1:] if found else ["in", 0]
class Pin(machine.Pin):
    def __init__(self, number, mode=-1, pull=-1, *, value=None):
        super().__init__(number, mode, pull, value=value)
        self.number = number
        if mode == Pin.OUT: change(number, "out", value or 0)
    def value(self, level=None):
        if level is not None and state_of(self.number)[0] == "out":
            change(self.number, "out", level)
        return super().value(level)
    def __repr__(self):
        pwm = "ALT, alt=PWM" if self.number < 32 else "ALT, alt=4"  # as before 1.27
        mode = {"pwm": pwm, "out": "OUT", "in": "ALT, alt=31"}[state_of(self.number)[0]]
        return "Pin(GPIO%s, mode=%s)" % (self.number, mode)
machine.Pin, machine.PWM = Pin, lambda pin: change(pin.number, "pwm", 1)
"""
RADIO = "class Pin(Pin):\n    class board: WL_GPIO0 = 0\nmachine.Pin = Pin\n"
DRIVING = """\
from machine import Pin, PWM
PWM(Pin(15)), PWM(Pin(34))
for number in (9, 23, 26): Pin(number, Pin.OUT, value=1)
print('go')
"""


@pytest.mark.parametrize(
    ("machine", "radio_power"),
    [
        ("Raspberry Pi Pico with RP2040", []),
        ("Raspberry Pi Pico W with RP2040", [23]),
        ("SparkFun XRP Controller with RP2350", [26]),
    ],
)
def test_the_motors_of_a_users_main_py_stop_before_any_file_is_sent(
    board_with, tmp_path, machine, radio_power
):
    states = tmp_path / "pins"
    states.touch()
    setup = (
        f"STATES = {str(states)!r}" + LASTING_PINS + RADIO * len(radio_power) + posing_as(machine)
    )
    board = board_with({MAIN: DRIVING + IDLING}, setup=setup)
    board.wait_for(b"go")
    seen = {}

    def look(data):
        if b"def digests" in data:
            seen.update(
                (pin, state) for pin, *state in map(json.loads, states.read_text().splitlines())
            )
        return data

    board.to_board = look
    flash(board.port)
    for pin in (15, 34, 9, 23, 26):
        assert seen[pin] == ["out", pin in radio_power], pin


@pytest.mark.parametrize("flashed", [False, True])
def test_ctrl_c_during_a_flash_starts_no_main_py_but_gridbots(board_with, real_board, flashed):
    board = real_board if flashed else board_with({MAIN: "print('driving')\n" + IDLING})
    if not flashed:
        board.wait_for(b"driving")

    def interrupt(message):
        if message.startswith("Sending"):
            seen.append(len(board.output))
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(KeyboardInterrupt):
        gridbot.flash(board.port, board="esp32", progress=interrupt)
    if flashed:
        board.wait_for(b"soft reboot", since=seen[0])
    else:
        with pytest.raises(BoardError, match="is not gridbot's"):
            info(board.port)
        assert b"driving" not in board.output[seen[0] :]
