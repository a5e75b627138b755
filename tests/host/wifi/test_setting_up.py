"""Giving a board its Wi-Fi settings, and pairing, over USB on real MicroPython."""

import json
from pathlib import Path

import pytest

import gridbot
from gridbot import BoardError, InputError, load_profile
from gridbot._flash.bundle import sources
from gridbot._flash.wifi import SETTINGS
from gridbot._transports import pairings, search
from support.cli import HOST, invoke
from support.flashing import flash, refusal, slot_of
from support.micropython_image import (
    firmware_files,
    firmware_image,
    read_image,
    slot_files,
    write_image,
)
from support.terminal import Terminal
from support.wifi import KEY, NETWORK, PASSWORD, loopback_address, wifi_files, with_radio

CASES = Path(__file__).parents[2] / "cases/wifi"
PICO = load_profile("pico").for_board()


def host(*args, stdin="", exit_code=0):
    done = invoke(*args, stdin=stdin, exit_code=exit_code)
    assert PASSWORD not in done.output
    return done


def name_of(port):
    return json.loads(host("status", "--port", port, "--json").stdout).get("name")


@pytest.fixture
def pico_w(make_board):
    return lambda **radio: make_board(
        image=firmware_image(PICO), setup=with_radio(loopback_address(), **radio)
    )


def test_a_flash_pairs_and_later_ones_keep_rename_and_remove(pico_w, config, monkeypatch):
    board, network = pico_w(air={"Café 🤖": PASSWORD}), "Café 🤖"
    monkeypatch.setenv("GRIDBOT_WIFI_PASSWORD", PASSWORD)
    done = host("flash", "--port", board.port, "--wifi", network, "--name", "Ada", "--json")
    assert "Its port is wifi://ada." in done.stderr
    (key_file,) = (config / "robots").iterdir()
    assert (key_file.stat().st_mode & 0o777, key_file.parent.stat().st_mode & 0o777) == (
        0o600,
        0o700,
    )
    assert PASSWORD not in key_file.read_text()
    assert [n for n, data in read_image(board.image).items() if PASSWORD.encode() in data] == [
        SETTINGS
    ]
    key = pairings.load("ada").key
    assert key.hex() not in done.output

    monkeypatch.delenv("GRIDBOT_WIFI_PASSWORD")
    assert flash(board.port)[0].sent == ()
    assert name_of("wifi://ada") == "ada"

    flash(board.port, name="bob")
    assert (pairings.paired_names(), pairings.load("bob").key) == (["bob"], key)

    host("flash", "--port", board.port, "--no-wifi")
    assert (name_of(board.port), pairings.paired_names()) == (None, [])
    assert SETTINGS not in read_image(board.image)
    assert slot_of(board).items() >= slot_files(firmware_files(True, PICO), "").items()


def test_a_board_without_settings_is_sent_none_of_the_code():
    extra = sources(PICO, wifi=True).keys() - sources(PICO).keys()
    stems = {Path(name).stem for name in extra}
    firmware = {"wifi", "radio", "radio_watchdog", "udp"}
    assert stems == firmware | {"envelope", "wifi_messages"}


def test_another_pc_pairs_and_revokes_the_first_ones_key(robot, config, monkeypatch, tmp_path):
    ada = robot()
    monkeypatch.setenv("GRIDBOT_CONFIG", str(tmp_path / "another"))
    assert gridbot.pair(ada.port) == "wifi://ada"
    assert pairings.load("ada").key == ada.key
    host("pair", "--port", ada.port, "--revoke")
    assert name_of("wifi://ada") == "ada"

    monkeypatch.setenv("GRIDBOT_CONFIG", str(config))
    monkeypatch.setattr(search, "SEARCH_SECONDS", 1.5)
    assert "revoked" in host("stop", "--port", "wifi://ada", exit_code=4).stderr


@pytest.mark.parametrize(
    ("network", "cause"),
    [(NETWORK, "the password for 'School' is wrong"), ("school", "no network named 'school'")],
)
def test_a_wrong_password_and_a_missing_network_are_named(pico_w, monkeypatch, network, cause):
    monkeypatch.setattr("gridbot._flash.wifi.TRIES_TO_JOIN", 1)
    message = refusal(pico_w().port, wifi=network, password="not the one")
    assert cause in message and "not the one" not in message


def test_a_board_with_no_radio_is_named_and_left_as_it_was(real_board):
    before = read_image(real_board.image)
    assert "no Wi-Fi radio" in refusal(real_board.port, wifi=NETWORK, password=PASSWORD)
    with pytest.raises(BoardError, match="has no Wi-Fi settings"):
        gridbot.pair(real_board.port)
    assert (read_image(real_board.image), pairings.paired_names()) == (before, [])


def test_another_robots_name_is_refused_and_an_access_point_is_named_after_its_own(pico_w):
    board, options = pico_w(chip="esp32"), {"access_point": True, "password": PASSWORD}
    pairings.save(other := pairings.Pairing("ada", KEY, "0123"))
    message = refusal(board.port, InputError, name="ada", **options)
    assert "another robot named ada" in message and pairings.load("ada") == other

    assert "makes the network 'gridbot-bob'" in flash(board.port, name="bob", **options)[1]
    assert name_of("wifi://bob") == "bob"


def test_odd_settings_arrive_whole_on_a_chip_that_has_no_number(make_board):
    network, password = " 5'\"\\u00e9 #*\t", "'\"\\n $ü🤖 %s "
    setup = with_radio(loopback_address(), air={network: password}) + "del machine.unique_id"
    board = make_board(image=firmware_image(PICO), setup=setup)
    assert "has joined" in flash(board.port, wifi=network, password=password, name="ada")[1]
    with pytest.raises(InputError, match="another robot named ada"):
        pairings.require_free(pairings.Pairing("ada", KEY))


def test_a_new_password_is_asked_for_twice_and_never_shown(tmp_path):
    with Terminal([*HOST, "flash", "--port", tmp_path / "none", "--access-point"]) as terminal:
        for prompt in ("Choose a password", "Repeat"):
            terminal.wait_for(prompt)
            terminal.press(PASSWORD + "\r")
        assert terminal.finish() == 4 and b"no such port" in terminal.written
        assert PASSWORD.encode() not in terminal.written


def test_all_boards_are_listed_and_flashed_after_a_yes(pico_w, real_board, usb):
    boards = [pico_w(), real_board, pico_w()]
    for board in boards:
        usb.add(board.port)
    arguments = ("flash", "--all", "--wifi", NETWORK, "--json")
    for stdin in ("n\n", ""):
        refused = host(*arguments, stdin=stdin, exit_code=2)
        assert all(board.port in refused.stderr and board.boots == 1 for board in boards)
    done = json.loads(host(*arguments, stdin=f"y\n{PASSWORD}\n", exit_code=4).stdout)
    assert [each["port"] for each in done["boards"] if "error" in each] == [real_board.port]
    assert len({pairings.load(name).key for name in pairings.paired_names()}) == 2
    assert len(gridbot.list_robots()) == 2


def test_stored_settings_keep_opening_and_damaged_ones_leave_usb_working(make_board, tmp_path):
    stored = (CASES / "wifi").read_bytes()
    for settings, name in ((stored, "ada"), (stored[:40], None), (b"[]", None)):
        files = wifi_files("other", KEY) | {SETTINGS: settings, "boot.py": "webrepl = 1"}
        image = write_image(tmp_path / "image", files)
        board = make_board(image=image, setup=with_radio(loopback_address()))
        assert name_of(board.port) == name
        if settings != b"[]":
            assert ("WebREPL" if name else "settings are damaged") in flash(board.port)[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"wifi": NETWORK}, "GRIDBOT_WIFI_PASSWORD"),
        ({"wifi": NETWORK, "password": "1234567"}, "8 to 63"),
        ({"wifi": NETWORK, "password": "z" * 64}, "8 to 63"),
        ({"wifi": NETWORK, "password": "12345678\n"}, "8 to 63"),
        ({"access_point": True, "password": ""}, "must have one"),
        ({"wifi": "", "password": PASSWORD}, "1 to 32 bytes"),
        ({"wifi": "é" * 17, "password": PASSWORD}, "1 to 32 bytes"),
        ({"password": PASSWORD}, "needs a network"),
        ({"name": "../ada"}, "cannot be a robot's name"),
        ({"name": "1.2.3.4"}, "cannot be a robot's name"),
        ({"wifi": False, "name": "ada"}, "both removed and set up"),
    ],
)
def test_wrong_settings_are_refused_before_a_port_is_opened(options, cause):
    message = refusal("no such port", InputError, **options)
    assert cause in message and (options.get("password") or "?") not in message


@pytest.mark.parametrize("name", ["flash", "pair"])
def test_flashing_and_pairing_stay_on_usb(name):
    assert "needs USB" in host(name, "--port", "wifi://ada", exit_code=2).stderr


def test_a_key_that_cannot_be_saved_is_left_in_no_other_file(monkeypatch, tmp_path):
    monkeypatch.setenv("GRIDBOT_CONFIG", str(tmp_path))
    in_the_way = pairings.path_of("ada")
    in_the_way.mkdir(parents=True)
    with pytest.raises(gridbot.InputError, match="cannot save the robot's key"):
        pairings.save(pairings.Pairing("ada", bytes(32)))
    assert list(in_the_way.parent.iterdir()) == [in_the_way]
