"""A board as the release left it keeps its profile, calibration, stored program and log."""

import bisect
import os
import shutil
import time

import pytest
import serial
from release import uses
from release.boards import (
    CLUB,
    LATER_RELEASES,
    RECORDED,
    assert_released_firmware_starts,
    each_release,
    has_another_protocol,
    pico_setup,
    recorded,
    released_files,
    released_image,
    users_data,
)

import gridbot
from gridbot._flash.bundle import MAIN, PACKAGE_INIT, POINTER
from gridbot_core.protocol import frame
from support.cli import host
from support.manual import install_as_documented
from support.micropython import HEAP_FOR_SOURCE
from support.micropython_board import FLASH_BYTES, wait_until
from support.micropython_image import read_image, write_image

BEFORE = recorded("stored")
OLD_SLOT = released_files()[POINTER]


@pytest.fixture
def board(make_board, tmp_path):
    return make_board(image=released_image(tmp_path), setup=pico_setup(tmp_path))


def assert_nothing_is_lost(board):
    found = uses.stored_data(board.port)
    assert uses.holds_all_of(found, BEFORE), f"{found}\nwas\n{BEFORE}"
    assert read_image(board.image).items() >= users_data().items()


def ask_released_firmware(port, *requests):
    """The words of the last reply. The frame is the same in every protocol."""
    session = os.urandom(3).hex()
    with serial.Serial(port, timeout=20) as line:
        for number, request in enumerate(["hello 1", *requests]):
            line.write(frame.encode(frame.TO_BOARD, session, number, request))
            while (reply := frame.decode(line.readline().strip()))[0] != session:
                pass
    return reply[2].split()


def assert_only_stops(board):
    for words in (["status"], ["jog", "N", "--at-start"]):
        refused = host(*words, "--port", board.port)
        assert refused.returncode == 4 and len(refused.stderr.splitlines()) == 1
        assert "with protocol 1" in refused.stderr and "`host flash`" in refused.stderr

    moving = ask_released_firmware(board.port, "new free -1 0 0 x", "queue N99", "start")
    assert moving[2] == "running"
    stopped = host("stop", "--port", board.port)
    assert stopped.returncode == 0
    assert "The motors are off" in stopped.stderr and "`host flash`" in stopped.stderr
    assert ask_released_firmware(board.port, "poll")[2::7] == ["stopped", "host"]


@each_release
def test_older_firmware_is_only_stopped_and_a_flash_keeps_its_data(make_board, tmp_path, release):
    board = make_board(image=released_image(tmp_path, release), setup=pico_setup(tmp_path))
    if has_another_protocol(release):
        assert_only_stops(board)
    gridbot.flash(board.port)
    assert_nothing_is_lost(board)


@pytest.mark.thorough
def test_after_a_flash_all_is_there_and_no_copy_of_gridbots_main_py_is_made(board):
    gridbot.flash(board.port)
    assert_nothing_is_lost(board)
    files = read_image(board.image)
    assert files[POINTER] != OLD_SLOT
    assert [name for name in files if name.startswith("main")] == [MAIN]


def test_after_a_flash_with_its_profile_the_button_runs_the_stored_program(board, tmp_path):
    gridbot.flash(board.port, board=CLUB)
    assert_nothing_is_lost(board)
    board.power_off()
    write_image(board.image, {"gridbot/data/log": "only a new run can make this whole"})
    board.power_on()
    gridbot.connect(board.port).close()
    for level in "101":  # a button counts only once it has been seen at rest
        (tmp_path / "button").write_text(level)
        time.sleep(0.4)
    with gridbot.connect(board.port) as connected:
        wait_until(lambda: connected.status().state == "silent", "the mine")
    assert uses.holds_all_of(uses.stored_data(board.port), BEFORE)


def test_the_manuals_mpremote_lines_upgrade_a_flashed_board(make_board, tmp_path):
    image = released_image(tmp_path, blocks=FLASH_BYTES // 4096)
    board = make_board(image=image, setup=pico_setup(tmp_path), heap=HEAP_FOR_SOURCE)
    install_as_documented(board)
    assert read_image(board.image)[POINTER].strip() == b"lib"
    assert_nothing_is_lost(board)


@pytest.mark.thorough
def test_the_modules_that_mip_leaves_from_the_release_are_never_loaded(make_board, tmp_path):
    """mip removes nothing. Each old module is replaced here by one that cannot be imported."""
    files, slot = {POINTER: "lib\n"}, OLD_SLOT.decode()
    for name, data in released_files().items():
        if name.endswith(".mpy"):
            source = name.replace(slot, "lib").removesuffix(".mpy") + ".py"
            files[source] = "raise SystemExit(__name__)"
        elif name != POINTER and not name.startswith(slot):
            files[name] = data
    image = write_image(tmp_path / "image", files)
    board = make_board(image=image, setup=pico_setup(tmp_path), heap=HEAP_FOR_SOURCE)
    install_as_documented(board)
    assert_nothing_is_lost(board)
    with gridbot.connect(board.port, at_start=True) as connected:
        assert connected.run_sapper([("W", 4)]).outcome == "arrived"
        assert gridbot.solve_chips(gridbot.ChipsGame(3, board=connected)).verdict == "Accepted"

    gridbot.flash(board.port)
    assert_nothing_is_lost(board)
    assert {n for n in read_image(board.image) if n.endswith(".py")} == {MAIN, PACKAGE_INIT}


@pytest.mark.parametrize(
    "release",
    [RECORDED, *(pytest.param(each, marks=pytest.mark.thorough) for each in LATER_RELEASES)],
    ids=lambda folder: folder.name,
)
def test_a_power_cut_during_the_upgrade_loses_nothing(make_board, tmp_path, release):
    """The cuts are spread over the upgrade, and fall just before and after the switch of slots."""
    board = make_board(image=released_image(tmp_path, release), setup=pico_setup(tmp_path))
    board.journal = tmp_path / "journal"
    gridbot.flash(board.port, board=CLUB)
    board.close()
    writes = [line.split() for line in board.journal.read_text().splitlines()]

    def cut_after(count):
        image = shutil.copy(tmp_path / "released.img", tmp_path / "cut.img")
        with open(image, "r+b") as chip:
            for offset, data in writes[:count]:
                chip.seek(int(offset))
                chip.write(bytes.fromhex(data))
        return image

    def has_switched(count):
        return read_image(cut_after(count))[POINTER] != released_files(release)[POINTER]

    switch = bisect.bisect_left(range(len(writes) + 1), True, key=has_switched)
    assert 0 < switch <= len(writes)
    for count in sorted({*range(1, len(writes), len(writes) // 3), switch - 1, switch}):
        with make_board(image=cut_after(count), setup=pico_setup(tmp_path)) as cut:
            if count < switch:
                assert_released_firmware_starts(release, lambda: gridbot.connect(cut.port))
                assert read_image(cut.image).items() >= users_data().items()
            if count == switch - 1:
                gridbot.flash(cut.port)
            if count >= switch - 1:
                assert_nothing_is_lost(cut)
