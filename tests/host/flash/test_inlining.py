"""Constants are written out for the board's compiler, and the code means the same."""

from gridbot._flash.bundle import sources
from gridbot._flash.compiler import compile_modules
from gridbot._flash.inlining import inline_constants
from support.micropython import run_micropython
from support.micropython_image import firmware_files

PACKAGE = {
    "p/__init__.py": "",
    "p/states.py": 'IDLE = "idle"\nHELD = "held"\n',
    "p/limits.py": "MOST = 5\nLEAST = 1\nRATIO = 0.5\nCOUNT = 0\nCOUNT += 2\n",
    "p/user.py": """\
from p import states
from p.limits import (
    COUNT,
    LEAST,
    MOST as TOP,
    RATIO,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing

_UNIT = "°"
SHOWN = 7


def values():
    return ["°", states.IDLE.upper(), -TOP, f"{LEAST}", RATIO, COUNT, _UNIT, SHOWN]


def fail():
    raise ValueError(states.HELD)
""",
}
USE = """
import sys
sys.path.insert(0, sys.argv[1])
from p import user
print(user.values()[1:6])
print(user.values()[0] == user.values()[6], user.SHOWN)
print("p.states" in sys.modules, sorted(name for name in dir(user) if name.isupper()))
try:
    user.fail()
except ValueError as error:
    sys.print_exception(error)
"""


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return {name: folder / name for name in files}


def test_values_and_line_numbers_stay_and_the_names_go(tmp_path):
    write(tmp_path / "board", compile_modules(write(tmp_path / "pc", PACKAGE)))
    lines = run_micropython(USE, tmp_path / "board").splitlines()
    assert lines[:3] == [
        "['IDLE', -5, '1', 0.5, 2]",
        "True 7",
        "False ['COUNT', 'LEAST', 'RATIO', 'SHOWN']",
    ]
    assert lines[-2:] == ['  File "p/user.py", line 22, in fail', "ValueError: held"]


def test_every_module_of_the_firmware_keeps_its_lines():
    """One is added at the end."""
    paths = sources()
    lengths = {name: text.count(b"\n") - 1 for name, text in inline_constants(paths).items()}
    assert lengths == {name: path.read_bytes().count(b"\n") for name, path in paths.items()}


def test_even_an_empty_module_has_a_constant_object(tmp_path):
    """An .mpy file has a header of four bytes, and then counts its names and its objects."""
    assert compile_modules(write(tmp_path, {"p.py": ""}))["p.mpy"][5] == 1


def test_the_rules_keep_their_constants_for_users_programs(tmp_path):
    write(tmp_path, firmware_files(compiled=True))
    script = f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
from gridbot_core import limits
from gridbot_core.protocol import states
print(limits.MAX_RADARS, states.ARRIVED)
"""
    assert run_micropython(script) == "200 arrived\n"
