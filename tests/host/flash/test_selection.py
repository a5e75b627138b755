"""A board gets the modules that its profile can use, and no others."""

import pytest

from gridbot import load_profile, shipped_profiles
from gridbot._flash.bundle import sources, used_modules
from support.micropython import run_micropython
from support.micropython_image import firmware_files, slot_files


def stems(name):
    modules = sources(load_profile(name).for_board())
    return {module.rpartition("/")[2].removesuffix(".py") for module in modules}


def test_each_robot_gets_its_own_drive_and_sensors():
    parts = {"virtual", "dc", "hbridge", "gantry", "uln2003", "bumper", "sonar", "uart", "host_end"}
    assert stems("pico") & parts == {"virtual"}
    assert stems("gantry") & parts == {"gantry", "bumper"}
    assert stems("hbridge") & parts == {"dc", "hbridge", "bumper"}
    assert stems("pico") >= {"boat", "sapper", "chips", "chips_solver", "terminal", "start"}


@pytest.mark.parametrize("name", shipped_profiles())
def test_all_that_is_sent_loads_with_nothing_else_at_hand(tmp_path, name):
    files = firmware_files(compiled=True, profile=load_profile(name).for_board())
    for file, data in slot_files(files, "").items():
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_bytes(data)
    modules = [f.removesuffix(".mpy").removesuffix("/__init__").replace("/", ".") for f in files]
    modules.remove("gridbot_firmware.archive")  # It is installed as the package.
    script = f"import sys\nsys.path[:] = ['']\nprint(len([__import__(m) for m in {modules}]))"
    assert int(run_micropython(script, cwd=tmp_path, heap="1M")) == len(modules)


def test_a_new_module_needs_no_entry_in_any_list(tmp_path):
    texts = {
        "start.py": "def later():\n from gridbot_firmware import lazy",
        "lazy.py": "if TYPE_CHECKING:\n import gridbot_firmware.sonar",
        "new_game.py": "",
        "sonar.py": "load('echo')",
        "echo.py": "",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    paths = {f"gridbot_firmware/{name}": tmp_path / name for name in texts}

    def used(**tables):
        found = used_modules(paths, {"drive": {"kind": "virtual"}} | tables)
        return {paths[name].stem for name in found}

    assert used() == {"start", "lazy", "new_game"}
    assert used(sonar={}) - used() == {"sonar", "echo"}
