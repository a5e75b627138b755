"""Imports go one way: the core knows nobody, and the firmware and the host know the core."""

import ast
import subprocess
import sys
from importlib import import_module

import pytest

import gridbot
from support.cli import EXAMPLES, ROOT
from support.micropython import run_micropython

CORE, FIRMWARE, HOST = "shared/gridbot_core", "firmware/gridbot_firmware", "host/gridbot"
# Only under `if TYPE_CHECKING`, which the test on MicroPython below holds them to.
TYPES = {"typing", "collections"}


def imports(package):
    for path in sorted((ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                names = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                yield from ((path.relative_to(ROOT / package).as_posix(), name) for name in names)


def modules(package):
    top = (ROOT / package).parent
    paths = (path.relative_to(top).with_suffix("") for path in (ROOT / package).rglob("*.py"))
    names = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    on_a_board_only = {f"gridbot_firmware.{name}" for name in ("main", "package_init", "start")}
    return sorted(names - on_a_board_only)


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        (CORE, {"gridbot_core", "binascii", "hashlib", "struct"}),
        (
            FIRMWARE,
            {
                "gridbot_core",
                "gridbot_firmware",
                "binascii",
                "gc",
                "math",
                "os",
                "random",
                "select",
                "struct",
                "sys",
            },
        ),
    ],
)
def test_the_boards_code_depends_on_nothing_else(package, allowed):
    strays = {
        (file, name)
        for file, name in imports(package)
        if name.split(".")[0] not in allowed | TYPES
        and not (file.startswith("scripts/") and name in ("builtins", "io"))
    }
    particular = {"main.py", "package_init.py", "start.py", "assembly.py", "archive.py"}
    assert {file for file, _ in strays} <= particular, strays


def test_only_the_simulator_imports_the_firmware():
    files = {file for file, name in imports(HOST) if name.startswith("gridbot_firmware")}
    assert files and all(file.startswith("_sim/") for file in files)


def test_only_the_command_line_imports_the_command_line():
    files = {file for file, name in imports(HOST) if name.startswith(("gridbot._cli.", "click"))}
    assert {file for file in files if not file.startswith("_cli/")} == {"__main__.py"}


def test_the_boards_code_loads_on_both_interpreters():
    names = modules(CORE) + modules(FIRMWARE)
    assert [import_module(name).__name__ for name in names] == names
    script = f"print([__import__(name, None, None, ['_']).__name__ for name in {names}])"
    assert run_micropython(script, heap="1M") == f"{names}\n"


def test_type_checkers_see_the_public_names_and_each_can_be_had():
    stub = ast.parse((ROOT / HOST / "__init__.pyi").read_text(encoding="utf-8"))
    # To a type checker, only a name that is imported `as` itself is public.
    typed = {node.asname for node in ast.walk(stub) if isinstance(node, ast.alias)}
    assert typed | {"__version__"} == {name for name in gridbot.__all__ if hasattr(gridbot, name)}


def test_planning_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "gridbot", "plan", "boat", "BOAT.DAT"]
    done = subprocess.run(
        command, cwd=EXAMPLES, capture_output=True, text=True, timeout=60, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    heavy = {"rich", "pydantic", "serial", "mpremote", "psutil", "jinja2", "gridbot_firmware"}
    assert not loaded & heavy
