"""The code is made smaller for the board's compiler, and means the same."""

import ast
import importlib
import inspect
import re

import pytest

from gridbot._flash.bundle import module_name, sources
from gridbot._flash.compiler import compile_modules, prepared
from gridbot._flash.inlining import inline_constants
from gridbot._flash.shortening import SELF_CONTAINED, short_names
from support.micropython import run_micropython
from support.micropython_image import firmware_files, slot_files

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
print(user.values()[0] == user.values()[6], user.values()[7])
print("p.states" in sys.modules, sorted(name for name in dir(user) if name.isupper()))
try:
    user.fail()
except ValueError as error:
    sys.print_exception(error)
"""


@pytest.fixture
def no_firmware(monkeypatch):
    """Otherwise all of it is prepared along with a test's few modules."""
    monkeypatch.setattr("gridbot._flash.bundle.sources", dict)


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return {name: folder / name for name in files}


def test_values_and_line_numbers_stay_and_the_names_go(tmp_path, no_firmware):
    write(tmp_path / "board", compile_modules(write(tmp_path / "pc", PACKAGE)))
    lines = run_micropython(USE, tmp_path / "board").splitlines()
    assert lines[:3] == [
        "['IDLE', -5, '1', 0.5, 2]",
        "True 7",
        "False ['COUNT', 'LEAST']",
    ]
    assert lines[-2:] == ['  File "p.user", line 22, in fail', "ValueError: held"]


def test_without_line_numbers_a_traceback_still_names_the_module_and_the_function(
    tmp_path, no_firmware
):
    paths = write(tmp_path / "pc", PACKAGE)
    smaller = compile_modules(paths, line_numbers=False)
    assert len(smaller["p/user.mpy"]) < len(compile_modules(paths)["p/user.mpy"])
    write(tmp_path / "board", smaller)
    lines = run_micropython(USE, tmp_path / "board").splitlines()
    assert lines[-2:] == ['  File "p.user", line 1, in fail', "ValueError: held"]


def test_every_module_of_the_firmware_keeps_its_lines():
    """One is added at the end."""
    paths = sources()
    lengths = {name: text.count(b"\n") - 1 for name, text in prepared(paths).items()}
    assert lengths == {name: path.read_bytes().count(b"\n") for name, path in paths.items()}


def test_even_an_empty_module_has_a_constant_object(tmp_path, no_firmware):
    """An .mpy file has a header of four bytes, and then counts its names and its objects."""
    assert compile_modules(write(tmp_path, {"p.py": ""}))["p.mpy"][5] == 1


def test_the_rules_keep_their_constants_and_arguments_for_users_programs(tmp_path):
    write(tmp_path, slot_files(firmware_files(compiled=True), ""))
    script = f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
from gridbot_core.rules import grid
print(grid.WHOLE_STEP, grid.moved(cell=(0, 0), direction="N", cells=2))
"""
    assert run_micropython(script) == "1000000 (0, 2)\n"


FAMILY = {
    "q/__init__.py": "",
    "q/base.py": """\
class Base:
    def __init__(self, first, by_keyword):
        self._first, self._by_string, self._from_outside = first, by_keyword, "outside"

    def show(self):
        return f"{self._first} {self._overridden()} {getattr(self, '_by_string')}"

    def _overridden(self):
        return "base"
""",
    "q/child.py": """\
from q.base import Base


class Child(Base):
    def __init__(self, nline, range):
        super().__init__(nline, by_keyword=range)
        self._added = "\\nline"

    def _overridden(self):
        return self._added.strip() * len(list(range(2)))
""",
    "q/other.py": """\
from q.child import Child


def _peek(thing):
    return thing._from_outside


def show():
    child = Child(1, 2)
    return child.show(), _peek(child), sorted(child.__dict__)
""",
}


def test_shortened_names_mean_the_same_and_those_in_use_elsewhere_stay(tmp_path, no_firmware):
    write(tmp_path / "board", compile_modules(write(tmp_path / "pc", FAMILY)))
    shown = run_micropython("from q import other\nprint(other.show())", cwd=tmp_path / "board")
    text, peeked, names = ast.literal_eval(shown)
    assert (text, peeked) == ("1 lineline 2", "outside")
    assert [name for name in names if not name[1].isdigit()] == ["_by_string", "_from_outside"]


def test_no_class_of_the_firmware_has_two_members_of_one_short_name():
    """By the classes that Python really builds, however their bases are written."""
    short = short_names(inline_constants(sources()))
    own = {
        module_name(name): re.findall(r"\bself\.(\w+)", path.read_text("utf-8"))
        for name, path in sources().items()
    }
    for module in own:
        for _, cls in inspect.getmembers(importlib.import_module(module), inspect.isclass):
            members = set(dir(cls)).union(*(own.get(base.__module__, ()) for base in cls.__mro__))
            assert len({short.get(name, name) for name in members}) == len(members), cls


def test_the_modules_whose_borrowed_names_are_shortened_reach_nothing_of_micropythons_own():
    reach = re.compile(
        r"^ *import |^ *from (?!gridbot|math|typing|collections.abc)\S+ import "
        r"|\.(machine|rp2|time)\b",
        re.MULTILINE,
    )
    for name, path in sources().items():
        if SELF_CONTAINED.fullmatch(name):
            assert not reach.search(path.read_text("utf-8")), name
