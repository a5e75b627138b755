"""A script's files on real MicroPython: they come and go as one set, and touch nothing else."""

import shutil
import sys

import pytest

import gridbot
from support.cli import host
from support.micropython import HEAP_FOR_SOURCE
from support.micropython_board import wait_until
from support.micropython_image import firmware_image, read_image, write_image
from support.scripted import printed_on_board

HERS = {"helpers.py": b"WHO = 'the board'\n", "count.txt": b"100"}
COUNTS = """\
import helpers
count = int(open("count.txt").read()) + 1
with open("count.txt", "w") as file:
    file.write(str(count))
print(helpers.WHO, count)
"""
PRESS = """\
from gridbot_firmware import start
start._loop().requests.stored().start_countdown(0)
"""


@pytest.fixture
def real(make_board, tmp_path):
    (tmp_path / "helpers.py").write_text("WHO = 'the PC'")
    (tmp_path / "count.txt").write_text("0")
    return make_board(
        image=write_image(shutil.copy(firmware_image(), tmp_path), HERS), heap=HEAP_FOR_SOURCE
    )


def run_stored(real):
    real.mpremote("resume", "exec", PRESS)
    with gridbot.connect(real.port) as board:
        wait_until(lambda: board.status().state == "finished", "the script's end")
        return board.log().output


def hers(real):
    files = read_image(real.image)
    return {name: files[name] for name in HERS}


@pytest.mark.parametrize("compiled", [True, pytest.param(False, marks=pytest.mark.thorough)])
def test_the_set_comes_first_and_is_gone_afterwards(real, tmp_path, monkeypatch, compiled):
    if not compiled:
        monkeypatch.setitem(sys.modules, "mpy_cross", None)
    with gridbot.connect(real.port) as board:
        assert printed_on_board(board, COUNTS, folder=tmp_path) == "the PC 1\n"
        assert printed_on_board(board, "import helpers\nprint(helpers.WHO)") == "the board\n"
        (tmp_path / "helpers.py").write_text("\ndef f(a, /): pass")
        with pytest.raises(gridbot.InputError, match=r"helpers\.py, line 2: .*invalid syntax"):
            printed_on_board(board, COUNTS, folder=tmp_path)
    assert hers(real) == HERS
    assert not [name for name in read_image(real.image) if name.endswith(".data")]


@pytest.mark.thorough
def test_a_stored_set_keeps_its_data_and_is_replaced_whole_or_not_at_all(real, tmp_path):
    (tmp_path / "main.py").write_text(COUNTS)
    store = "run", "script", tmp_path / "main.py", "--store", "--port", real.port
    assert host(*store).returncode == 0
    real.power_cycle()
    assert [run_stored(real), run_stored(real)] == ["the PC 1\n", "the PC 2\n"]

    (tmp_path / "helpers.py").write_text("WHO = 'a friend'\ninput()")
    refused = host(*store)
    assert refused.returncode == 2 and "helpers.py, line 2: a stored script" in refused.stderr
    (tmp_path / "helpers.py").write_text("WHO = 'a friend'")
    real.to_board = lambda data: b"" if b"script store" in data and not real.power_off() else data
    assert host(*store).returncode != 0
    real.to_board = bytes
    real.power_on()
    assert run_stored(real) == "the PC 3\n"

    assert host(*store).returncode == 0
    real.mpremote("resume", "rm", "-r", "/gridbot/data/stored-script")
    assert run_stored(real) == "a friend 1\n"
    assert hers(real) == HERS


def test_the_board_restarts_after_a_script_that_used_its_hardware(real):
    with gridbot.connect(real.port) as board:
        assert printed_on_board(board, "import time\nprint(1)") == "1\n" and real.boots == 1
        assert printed_on_board(board, "import machine\nprint(2)") == "2\n" and real.boots == 2
        assert board.go("N") and board.position == (0, 1)


def test_what_only_the_pcs_board_has_is_refused_before_the_script_begins(real):
    text = "import gridbot\nrobot = gridbot.connect()\nrobot.go('N')\nprint(robot.track)"
    with gridbot.connect(real.port) as board:
        with pytest.raises(gridbot.BoardError, match="line 4: only a script on the PC has"):
            board.run_script(text, on_board=True)
        with pytest.raises(gridbot.BoardError, match="line 4"):
            board.store_script(text)
        assert printed_on_board(board, text.replace("go('N')", "track = 1")) == "1\n"
