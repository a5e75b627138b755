"""host flash, with the real mpremote and real MicroPython."""

import json
import sys
import time
from unittest.mock import ANY

import pytest

import gridbot
from gridbot import InputError
from gridbot._flash import compiler, install, repl
from gridbot._flash.bundle import MAIN, PROFILE, SLOTS, main_script
from gridbot._flash.fit import profile_for
from gridbot._flash.target import Target
from gridbot._profiles import load_profile
from gridbot_core.archive import ARCHIVE
from support.flashing import IDLING, flash, info, posing_as, refusal, slot_of
from support.micropython import HEAP_FOR_SOURCE
from support.micropython_image import (
    PICO_W_BLOCKS,
    firmware_files,
    firmware_image,
    read_image,
    slot_files,
    write_image,
)
from support.usb import CP210X, PICO

A, B = SLOTS
CLOCK = "gridbot_firmware/drivers/clock.mpy"


@pytest.fixture(scope="module")
def modules():
    profile = load_profile("pico").for_board()
    return firmware_files(True, profile)


def test_an_empty_pico_is_found_and_gets_bytecode_and_the_pico_profile(make_board, usb):
    board = make_board(setup=posing_as())
    usb.add(board.port)
    done, said = flash("auto")
    assert done[:4] == (board.port, gridbot.__version__, "pico", True)
    assert "Warning" not in said
    smaller = firmware_files(True, load_profile("pico").for_board(), line_numbers=False)
    assert slot_of(board) == slot_files(smaller, "") | {PROFILE: ANY}

    before = board.image.read_bytes()
    assert flash("auto")[0].sent == ()
    assert board.image.read_bytes() == before


def test_only_the_changed_file_crosses_the_wire(board_with, modules):
    board = board_with(slot_files(modules | {CLOCK: b"from another version"}))
    wire = bytearray()
    board.to_board = lambda data: wire.extend(data) or data
    assert flash(board.port)[0].sent == (CLOCK,)
    assert len(wire) < sum(map(len, modules.values())) / 3
    assert slot_of(board).items() >= slot_files(modules, "").items()


@pytest.mark.parametrize("lost", [1, 100_000])
def test_a_damaged_archive_is_replaced(board_with, modules, lost):
    archive = slot_files(modules, "")[ARCHIVE]
    board = board_with({f"{A}/{ARCHIVE}": archive[:20_000] + archive[20_000 + lost :]})
    flash(board.port)
    assert slot_of(board).items() >= slot_files(modules, "").items()


def test_stale_files_go_and_nobody_elses(board_with, modules):
    stale = {
        f"{A}/gridbot_firmware/__init__.py": "raise SystemExit  # it hides the bytecode",
        f"{B}/gridbot_firmware/start.py": "raise SystemExit",
        f"{B}/gridbot_firmware/drivers/clock/__init__.mpy": "a package that became a module",
        f"{B}/{CLOCK}": b"M\x05\x00\x1f",  # for an older interpreter
        "lib/gridbot_core/gone.py": "",
    }
    others = {
        "boot.py": b"",
        "my notes.txt": b"mine",
        "lib/ssd1306.py": b"a driver",
        "lib/gridbot_core_extras.py": b"mine",
        f"{B}/gridbot_core/заметки.txt": b"mine",
        "gridbot/data/calibration": b"measured",
        "gridbot/data/program": b"stored",
    }
    board = board_with(stale | others)
    flash(board.port)
    files = read_image(board.image)
    assert files.items() >= others.items()
    assert slot_of(board).keys() == {*slot_files(modules, ""), PROFILE, "gridbot_core/заметки.txt"}
    assert not [name for name in files if name in stale or name.startswith(A)]


def test_a_users_main_py_is_kept_and_no_earlier_one_is_overwritten(board_with):
    board = board_with({MAIN: IDLING, "main_user.py": "the first"})
    _, said = flash(board.port)
    files = read_image(board.image)
    assert (files["main_user.py"], files["main_user2.py"]) == (b"the first", IDLING.encode())
    assert files[MAIN] == main_script()
    assert "main_user2.py" in said


def test_the_profile_is_kept_until_another_is_named(board_with, tmp_path):
    board = board_with()
    (tmp_path / "club.toml").write_text('extends = "pico"\nled = 15\n')
    assert flash(board.port, board=tmp_path / "club.toml")[0].sent == (PROFILE,)
    assert flash(board.port)[0].profile == "club"
    assert json.loads(slot_of(board)[PROFILE])["led"] == 15
    assert flash(board.port, board="esp32")[0].profile == "esp32"


def test_a_damaged_profile_is_not_silently_replaced(board_with):
    board = board_with({f"{A}/{PROFILE}": '{"name": "xr'})
    assert "--board" in refusal(board.port)
    assert flash(board.port, board="pico")[0].profile == "pico"


def test_a_bad_profile_is_refused_before_the_board_is_touched(real_board, tmp_path):
    (tmp_path / "typo.toml").write_text('extends = "pico"\nlde = 15\n')
    assert "lde" in refusal(real_board.port, InputError, board=tmp_path / "typo.toml")
    assert (real_board.boots, real_board.output) == (1, b"")


def test_source_goes_to_an_interpreter_with_other_bytecode_and_starts(real_board):
    real_board.setup = posing_as(_mpy=7)
    assert not flash(real_board.port)[0].compiled
    assert not [name for name in slot_of(real_board) if name.endswith(".mpy")]
    real_board.setup = ""
    real_board.power_cycle()
    with gridbot.connect(real_board.port) as board:
        assert board.go("N", 2)
        assert board.position == (0, 2)
        failed = board.run_script("import gridbot\ngridbot.connect().go(5)", on_board=True)
    assert failed.traceback.count("File") == 1  # hers


@pytest.mark.thorough
def test_source_goes_where_mpy_cross_does_not_run(real_board, monkeypatch):
    monkeypatch.setattr("gridbot._flash.flash.compile_modules", compiler.compile_modules)
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    done, said = flash(real_board.port)
    assert not done.compiled
    assert "mpy-cross" in said


@pytest.mark.parametrize(
    ("machine", "profile", "warned"),
    [
        ("Generic ESP32 module with ESP32", "esp32", False),
        ("Generic ESP32S3 module with ESP32-S3", "pico", True),
        ("Raspberry Pi Pico2 with RP2350-RISCV", "pico", False),
    ],
)
@pytest.mark.thorough
def test_a_board_with_no_profile_gets_its_chips_own(make_board, machine, profile, warned):
    board = make_board(image=firmware_image(), setup=posing_as(machine))
    done, said = flash(board.port)
    assert (done.profile, "not recognised" in said) == (profile, warned)


def test_an_esp32_without_pulse_counters_is_given_no_encoders(board_with, tmp_path):
    (path := tmp_path / "car.toml").write_text(
        'extends = "xrp-beta"\nchip = "esp32"\nled = 2\nsonar = false\n'
        "gyro = false\nline = false\nbattery = false\ndrive.left = {dir = 18, pwm = 19}"
    )
    board = board_with(setup=posing_as("Generic ESP32 module with ESP32", version=(1, 25, 0)))
    assert "only with MicroPython 1.26 or later" in refusal(board.port, board=path)


TIMED = ['line = {kind = "timed", pins = [17, 18]}', "bumper = {pins = [17], emitter = 18}"]


@pytest.mark.parametrize(("sensors", "stepping"), [(TIMED[0], 2), (TIMED[1], 2), (TIMED[0], 8)])
def test_timed_sensors_go_only_on_an_rp2350_that_does_not_leak(
    board_with, tmp_path, sensors, stepping
):
    (path := tmp_path / "car.toml").write_text(f'extends = "hbridge-timed"\n{sensors}')
    chip_id = f"machine.mem32 = {{0x40000000: {stepping << 28 | 0x4927}}}"
    board = board_with(setup=posing_as("Raspberry Pi Pico2 with RP2350") + chip_id)
    if stepping == 2:
        assert "erratum E9" in refusal(board.port, board=path)
    else:
        assert flash(board.port, board=path)[0].profile == "car"


@pytest.mark.parametrize("name", ["xrp", "xrp-beta", "3pi-2040"])
def test_a_kept_profile_learns_whether_usb_feeds_its_motors(name):
    profile = load_profile(name).for_board()
    shares_usb = profile["battery"].pop("shares_usb")
    kept = profile_for(
        Target("", load_profile(name).processors[0], 6, 0, (1, 25), has_48_pins=True),
        None,
        json.dumps(profile),
        print,
    )
    assert kept["battery"].get("shares_usb", False) == shares_usb == name.startswith("xrp")


@pytest.mark.parametrize("setup", ["", posing_as("Generic ESP32 module with ESP32")])
def test_a_wired_profile_never_goes_on_another_chip(board_with, setup):
    board = board_with(setup=setup)
    before = board.image.read_bytes()
    assert "RP2040" in refusal(board.port, InputError, board="xrp-beta")
    assert board.image.read_bytes() == before
    assert info(board.port).profile == "pico"


@pytest.mark.parametrize(
    ("implementation", "words"),
    [({"name": "circuitpython"}, "CircuitPython"), ({"version": (1, 19, 1)}, "1.19.1")],
)
def test_the_wrong_interpreter_is_told_what_to_install(make_board, implementation, words):
    board = make_board(setup=posing_as(**implementation))
    message = refusal(board.port)
    assert words in message
    assert "--uf2" in message
    assert "https://micropython.org/download/RPI_PICO/" in message
    assert read_image(board.image) == {}


def test_circuitpython_is_known_by_its_banner_before_any_reset(make_board):
    board = make_board()
    banner = b"Adafruit CircuitPython 9.2.1 on 2024-11-20; Raspberry Pi Pico 2 with rp2350a "
    board.to_host = lambda data: data.replace(b"MicroPython ", banner)
    message = refusal(board.port)
    assert "runs CircuitPython" in message
    assert "https://micropython.org/download/RPI_PICO2/" in message
    assert board.boots == 1


def test_a_port_with_no_micropython_behind_it_gets_an_error_not_a_hang(make_board, monkeypatch):
    monkeypatch.setattr(repl, "INTERRUPT_SECONDS", 0.05)
    board = make_board()
    board.power_off()
    assert "no answer from MicroPython" in refusal(board.port)


def test_a_firmware_that_cannot_start_is_reported_with_the_reason(board_with):
    board = board_with(setup=posing_as() + "del type(machine).Timer")
    message = refusal(board.port, board="gantry")
    assert "does not start" in message
    assert "Timer" in message


def test_a_full_flash_leaves_the_old_program_running(make_board, tmp_path):
    board = make_board(image=write_image(tmp_path / "small", {MAIN: "print('mine')"}, blocks=20))
    board.wait_for(b"mine")
    seen = len(board.output)
    assert "flash is full" in refusal(board.port)
    board.wait_for(b"mine", since=seen)


@pytest.mark.parametrize(
    "setup", ["", pytest.param(posing_as(_mpy=7), id="source", marks=pytest.mark.thorough)]
)
def test_a_pico_w_has_room_for_two_firmwares_and_for_200_kb_of_her_own(make_board, tmp_path, setup):
    hers = {"notes.txt": b"hers" * 50_000, "gridbot/data/other": b"kept"}
    image = write_image(tmp_path / "small", hers, PICO_W_BLOCKS)
    board = make_board(image=image, setup=setup, heap=HEAP_FOR_SOURCE)
    flash(board.port)
    assert flash(board.port, board="esp32")[0].sent == (PROFILE,)
    assert read_image(board.image).items() >= hers.items()


def test_a_main_py_that_swallows_ctrl_c_can_be_flashed_over(board_with):
    swallowing = (
        "import time\nprint('up')\nwhile True:\n"
        " try: time.sleep(1)\n except KeyboardInterrupt: print('no'); time.sleep(0.5)\n"
    )
    board = board_with({MAIN: swallowing})
    board.wait_for(b"up")
    flash(board.port)
    assert b"no\n" in board.output
    assert read_image(board.image)[MAIN] == main_script()


def test_a_board_that_opening_the_port_resets_is_flashed_through_its_boot_log(board_with, usb):
    board = board_with()
    usb.add(board.port, CP210X)
    board.setup = r"print('ets Jun  8 2016\r\n\r\nrst:0x1 (POWERON_RESET),boot:0x13\r\n\xff>OK')"

    def reset_once(_):
        board.to_board = bytes
        board.power_cycle()
        return b""  # what came during the boot is lost

    board.to_board = reset_once
    assert flash("auto")[0].port == board.port
    assert b"POWERON_RESET" in board.output


def comes_back_renamed(board, usb):
    """As a Pico does: a reset takes the port away, and it returns under the next name."""

    def reappear():
        board.unplug()
        board.port += "'"
        usb.add(board.port, PICO, "e661")
        board.replug()

    usb.add(board.port, PICO, "e661")
    board.on_reset = reappear


def test_a_pico_is_followed_to_its_new_port_and_no_other_is_touched(board_with, make_board, usb):
    board, other = board_with(), make_board(image=firmware_image())
    usb.add(other.port, PICO, "e999")
    comes_back_renamed(board, usb)
    first = board.port
    assert flash(first)[0].port == first + "'"
    assert (other.boots, other.output) == (1, b"")


def test_a_board_whose_watchdog_is_armed_is_flashed(board_with, usb):
    feeding = "import machine\ndog = machine.WDT(timeout=1500)\nprint('armed')\n" + IDLING.replace(
        "time.sleep_ms(5)", "time.sleep_ms(50); dog.feed()"
    )
    # Each call to the board takes long enough for the watchdog to bite before the end.
    board = board_with({MAIN: feeding}, setup="import hardware; machine.WDT = hardware.Watchdog")
    board.to_host = slowly
    comes_back_renamed(board, usb)
    board.wait_for(b"armed")
    done, said = flash(board.port)
    assert "Trying again" in said
    assert info(done.port).profile == "pico"


def slowly(data):
    time.sleep(0.1 * data.count(b"R\x01"))
    return data


def test_cut_off_in_the_middle_it_says_so_and_the_next_flash_succeeds(board_with, monkeypatch):
    monkeypatch.setattr(install, "PORT_SECONDS", 0.2)
    board = board_with()

    def cut_at_the_first_file(data):
        if b"'wb')\nw=" in data:
            board.power_off()
            board.unplug()
        return data

    board.to_board = cut_at_the_first_file
    assert "flash again" in refusal(board.port, board="esp32")
    board.to_board = bytes
    board.replug()
    board.power_on()
    assert info(board.port).profile == "pico"
    assert flash(board.port, board="esp32")[0].profile == "esp32"


def test_a_file_damaged_on_the_wire_is_sent_again(board_with):
    board = board_with()

    def damage_once(data):
        if b'"esp32"' in data:
            board.to_board = bytes
        return data.replace(b'"esp32"', b'"esp33"')

    board.to_board = damage_once
    _, said = flash(board.port, board="esp32")
    assert "Trying again" in said
    assert json.loads(slot_of(board)[PROFILE]) == load_profile("esp32").for_board()
