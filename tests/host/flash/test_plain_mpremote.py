"""Installing with mpremote alone, by the very lines that the manual gives."""

import json
import math
import re
from pathlib import PurePosixPath

import pytest

import gridbot
from gridbot._flash.bundle import SLOTS, sources
from support.cli import ROOT
from support.manual import install_as_documented
from support.micropython import HEAP_FOR_SOURCE
from support.micropython_image import PICO_W_BLOCKS, read_image, write_image
from support.package_json import package_json

CHECK_ROOM = "firmware/check_room.py"
SCRIPT = """\
import json, gridbot
with gridbot.connect() as board:
    board.go("E")
    print(board.position, json.owner)
"""


def test_package_json_lists_exactly_the_boards_files():
    text = (ROOT / "package.json").read_text()
    assert text == package_json(), "run: python tests/support/package_json.py"
    modules = {
        path.relative_to(ROOT).as_posix()
        for folder in ("shared", "firmware")
        for path in (ROOT / folder).rglob("*.py")
    }
    listed = {source for _, source in json.loads(text)["urls"]}
    assert listed - modules == {"firmware/slot.txt"}
    left_out = {path for path in modules - listed if not path.startswith("shared/")}
    assert left_out == {"firmware/gridbot_firmware/main.py", CHECK_ROOM}
    assert "shared/gridbot_core/protocol/host_end.py" in modules - listed


def test_a_flash_that_is_too_small_for_the_source_is_refused_and_left_as_it_is(
    make_board, tmp_path
):
    board = make_board(image=write_image(tmp_path / "image", {}, PICO_W_BLOCKS))
    with pytest.raises(AssertionError, match="Use `host flash`") as refused:
        board.mpremote("run", CHECK_ROOM, "+", "mip", "install", "package.json", cwd=ROOT)
    assert read_image(board.image) == {}

    # littlefs gives a folder two blocks, and keeps a file of up to 512 bytes in them.
    sizes = [path.stat().st_size for path in sources().values()]
    blocks = sum(math.ceil(size / 4096) for size in sizes if size > 512)
    blocks += 2 * len({PurePosixPath(name).parent for name in sources()})
    assert 4 * blocks <= int(re.search(r"takes (\d+) KB", str(refused.value))[1])
    make_board().mpremote("run", CHECK_ROOM, cwd=ROOT)


def test_what_an_unfinished_mip_install_has_left_makes_room_for_a_flash(make_board, tmp_path):
    left = {"lib/gridbot_firmware/start.py": "#" * 800_000}
    board = make_board(image=write_image(tmp_path / "image", left, PICO_W_BLOCKS))
    assert gridbot.flash(board.port).profile == "pico"


@pytest.mark.thorough
def test_mip_and_host_flash_take_turns_on_one_board(make_board, tmp_path):
    pupils = write_image(tmp_path / "image", {"json.py": "owner = 'pupil'"})
    board = make_board(image=pupils, heap=HEAP_FOR_SOURCE)
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)

    def assert_scripts_run():
        # With a soft reset before it and, as Thonny may run a file, without one.
        assert board.mpremote("run", script, "+", "run", script) == "(1, 0) pupil\n" * 2
        board.mpremote("exec", "import gridbot")
        since = len(board.output)
        board.inject(b"gridbot()\r")
        with gridbot.connect(board.port) as connected:
            assert connected.run_script(SCRIPT, output=len, on_board=True).position == (1, 0)
        assert b"Error" not in board.output[since:]

    def running():
        with gridbot.connect(board.port) as connected:
            assert connected.go("E", 2)
            profile = connected.info.profile
        where = "import gridbot_core as c, gridbot_firmware as f; print(c.__file__, f.__file__)"
        folders = board.mpremote("resume", "exec", where).split()
        (slot,) = {folder.rsplit("/", 2)[0] for folder in folders}
        return slot, profile

    install_as_documented(board)
    assert running() == ("lib", "pico")
    assert_scripts_run()

    gridbot.flash(board.port, board="esp32")
    assert running() == (SLOTS[0], "esp32")
    files = read_image(board.image)
    assert not [name for name in sources() if f"lib/{name}" in files]
    assert "main_user.py" not in files
    assert_scripts_run()

    install_as_documented(board)
    assert running() == ("lib", "esp32")
