"""Importing the firmware from its archive, on real MicroPython."""

import pytest

from support.micropython import run_micropython
from support.micropython_image import firmware_files, slot_files


@pytest.fixture(params=[True, False], ids=["bytecode", "source"])
def run(request, tmp_path):
    for name, data in slot_files(firmware_files(compiled=request.param), "").items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    start = f"import os, sys\nsys.path[:] = [{str(tmp_path)!r}]\n"
    return lambda script: run_micropython(start + script).split()


def test_a_module_that_is_not_there_is_an_import_error(run):
    script = """
from gridbot_firmware.loading import load
for name in ("a", "games.chess", "zz"):
    try:
        load(name)
    except ImportError:
        print("gridbot_firmware." + name in sys.modules)
"""
    assert run(script) == ["False"] * 3


def test_to_a_file_browser_it_is_an_empty_folder(run):
    script = """
import gridbot_core
print(".gb" in os.listdir("/"), os.stat("/.gb")[0], os.listdir("/.gb"))
"""
    assert run(script) == ["True", str(0x4000), "[]"]


def test_it_can_be_imported_again_with_no_reset(run):
    script = "import gridbot_firmware\nsys.modules.clear()\nfrom gridbot_core.rules import grid\n"
    assert run(script + "print(grid.WHOLE_STEP)") == ["1000000"]


def test_a_load_from_too_deep_is_a_runtime_error_at_every_depth(run):
    script = """
from gridbot_firmware.loading import load
def deeper():
    try:
        return deeper()
    except RuntimeError:
        return load("games.sapper")
print(deeper().__name__)
"""
    assert run(script) == ["gridbot_firmware.games.sapper"]
